package magnetogram

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// mu0 is the permeability of free space, in SI units.
const mu0 = 4e-7 * math.Pi

// Features computes solar.MapFeatures, CMASK and all solar.Keywords but R_VALUE and AREA_ACR from the
// FITS files of a record's Segments. A zero Geometry is read from the header of Br.
//
// An empty mask gives zero sums and NaN means. Maps that are blank say nothing of the region, and give
// NaN throughout. A fault in a file is a *SegmentError.
func Features(ctx context.Context, files map[Segment][]byte, geometry Geometry) (map[solar.Feature]float64, error) {
	images, err := parse(files)
	if err != nil {
		return nil, err
	}
	pixel, err := images.scale(geometry)
	if err != nil {
		return nil, err
	}
	field, err := images.decode(ctx)
	if err != nil {
		return nil, err
	}
	phi, err := field.potential(ctx)
	if err != nil {
		return nil, err
	}
	sums, err := field.sum(ctx, phi)
	if err != nil {
		return nil, err
	}
	features := sums.features(pixel)
	blank := field.blankMask || sums.pixels > 0 && sums.of[bSquared].count == 0
	for name, value := range features {
		if blank || math.IsInf(value, 0) {
			features[name] = math.NaN()
		}
	}
	return features, nil
}

func (m images) scale(geometry Geometry) (scale, error) {
	if geometry != (Geometry{}) {
		return geometry.scale()
	}
	pixel, err := geometryOf(m[Br].Header).scale()
	if err != nil {
		return scale{}, &SegmentError{Br, fmt.Errorf("its header does not give the size of a pixel, as that of a JSOC export does: %w", err)}
	}
	return pixel, nil
}

// features puts the sums into the units of JSOC's keywords and of the paper's table.
func (s *sums) features(pixel scale) map[solar.Feature]float64 {
	var (
		of      = &s.of
		d       = pixel.metres
		area    = 1e4 * d * d    // cm²
		amperes = 1e-4 * d / mu0 // through a pixel, for a curl of one gauss per pixel
		perMm   = 1e6 / d
		twist   = describe(s.twists)
	)
	return map[solar.Feature]float64{
		"CMASK":   of[absBz].count,
		"USFLUX":  area * of[absBz].sum,
		"TOTUSJZ": amperes * of[absCurrent].sum,
		"TOTUSJH": of[absHelicity].sum / d,
		"ABSNJZH": math.Abs(of[helicity].sum) / d,
		// The division by the pixel's size in arcseconds is JSOC's own, and is kept to match its keyword.
		"SAVNCPP": amperes * (math.Abs(of[currentUp].sum) + math.Abs(of[currentDown].sum)) / (pixel.arcsec * pixel.arcsec),
		"MEANPOT": of[freeEnergy].mean() / (8 * math.Pi),
		"TOTPOT":  area * of[freeEnergy].sum / (8 * math.Pi),
		"SHRGT45": 100 * of[sheared].count / of[shear].count,
		"MEANSHR": degreesPerRadian * of[shear].mean(),
		"MEANGAM": degreesPerRadian * of[inclination].mean(),
		"MEANGBT": of[gradientB].mean(),
		"MEANGBZ": of[gradientBz].mean(),
		"MEANGBH": of[gradientBh].mean(),
		"MEANJZD": 0.1 * of[current].mean() / (mu0 * d),
		"MEANALP": perMm * of[helicity].sum / of[bzSquared].sum,
		"MEANJZH": of[helicity].mean() / d,

		"TOTBSQ":         of[bSquared].sum,
		"TOTFZ":          1e-20 * area * of[lorentz].sum / (8 * math.Pi),
		"EPSZ":           of[lorentz].sum / of[bSquared].sum,
		"TOTABSTWIST":    perMm * twist.sumAbs,
		"AVGABSTWIST":    perMm * twist.sumAbs / float64(len(s.twists)),
		"AVGTWIST":       perMm * twist.mean,
		"AVG90PABSTWIST": perMm * twist.meanTopTenth,
		"VTWIST":         perMm * perMm * twist.variance,
	}
}

type distribution struct{ sumAbs, mean, variance, meanTopTenth float64 }

// describe overwrites values.
func describe(values []float64) distribution {
	if len(values) == 0 {
		return distribution{mean: math.NaN(), variance: math.NaN(), meanTopTenth: math.NaN()}
	}
	var d distribution
	d.mean, d.variance = stat.PopMeanVariance(values, nil)
	for i, value := range values {
		values[i] = math.Abs(value)
	}
	d.sumAbs = floats.Sum(values)
	slices.Sort(values)
	// An interpolated 90th percentile lies at rank 0.9(n-1), so the values that reach it start at the next whole rank.
	first, _ := slices.BinarySearch(values, values[len(values)*9/10])
	d.meanTopTenth = stat.Mean(values[first:], nil)
	return d
}
