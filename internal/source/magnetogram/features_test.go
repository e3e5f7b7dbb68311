package magnetogram

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/fits/fitstest"
)

const testWidth, testHeight = 30, 40

var (
	nan = math.NaN()
	// harp377Geometry makes a pixel 0.5087643 arcseconds, or pixelMetres, wide.
	harp377Geometry = Geometry{CDELT1: 0.03, RSunRef: 696e6, RSunObs: 971.671936, DSunObs: 147746220503.41}
)

const pixelMetres = 364423.35

func constant(value float64) func(x, y float64) float64 {
	return func(_, _ float64) float64 { return value }
}

// record makes files that hold a vertical field of 1000 G inside the mask, except for the given maps.
func record(given map[Segment]func(x, y float64) float64) map[Segment][]byte {
	files := map[Segment][]byte{}
	for segment, value := range map[Segment]float64{Br: 1000, Bp: 0, Bt: 0, Bitmap: 34, ConfDisambig: 90} {
		pixel := given[segment]
		if pixel == nil {
			pixel = constant(value)
		}
		files[segment] = fitstest.Image(testWidth, testHeight, pixel)
	}
	return files
}

func featuresOf(t *testing.T, given map[Segment]func(x, y float64) float64) map[solar.Feature]float64 {
	t.Helper()
	features, err := Features(t.Context(), record(given), harp377Geometry)
	if err != nil {
		t.Fatal(err)
	}
	return features
}

func TestEveryComputableFeatureIsGiven(t *testing.T) {
	features := featuresOf(t, nil)
	for _, name := range slices.Concat(solar.Keywords, solar.MapFeatures) {
		if _, found := features[name]; found == (name == "R_VALUE" || name == "AREA_ACR") {
			t.Errorf("%s: found is %v", name, found)
		}
	}
}

func TestUniformInclinedField(t *testing.T) {
	// Away from the edges a uniform Bz has a level potential, so all of the horizontal field is free energy.
	got := featuresOf(t, map[Segment]func(x, y float64) float64{
		Br: constant(-400), Bp: constant(300), Bt: constant(400),
		Bitmap: func(x, y float64) float64 {
			if 12 <= x && x < 17 && 15 <= y && y < 25 {
				return 30
			}
			return 29
		},
	})
	const n, area = 50, 1e4 * pixelMetres * pixelMetres
	angle := math.Atan(500.0/400) * 180 / math.Pi
	expect(t, got, map[solar.Feature]float64{
		"CMASK": n, "USFLUX": n * area * 400, "MEANGAM": angle, "MEANSHR": angle, "SHRGT45": 100,
		"MEANPOT": 250000 / (8 * math.Pi), "TOTPOT": n * area * 250000 / (8 * math.Pi),
		"TOTBSQ": n * 410000, "EPSZ": 9.0 / 41, "TOTFZ": 5.28412e-7 * n * 90000,
		"TOTUSJZ": 0, "MEANGBT": 0, "TOTABSTWIST": 0,
	}, 1e-6)
}

func TestUniformTwist(t *testing.T) {
	// Bx = -2y and By = 3x have a curl of 5 everywhere, the edges included.
	got := featuresOf(t, map[Segment]func(x, y float64) float64{
		Br: constant(-500), Bp: func(_, y float64) float64 { return -2 * y }, Bt: func(x, _ float64) float64 { return -3 * x },
	})
	const n, alpha, amperes = testWidth * testHeight, -1e6 * 5 / 500 / pixelMetres, 1e-4 * pixelMetres * 5 / mu0
	expect(t, got, map[solar.Feature]float64{
		"TOTUSJZ": n * amperes, "SAVNCPP": n * amperes / (0.5087643 * 0.5087643), "MEANJZD": 0.5 / (mu0 * pixelMetres),
		"TOTUSJH": n * 2500 / pixelMetres, "ABSNJZH": n * 2500 / pixelMetres, "MEANJZH": -2500 / pixelMetres,
		"MEANALP": alpha, "AVGTWIST": alpha, "AVGABSTWIST": -alpha, "AVG90PABSTWIST": -alpha, "TOTABSTWIST": -n * alpha,
	}, 1e-6)
}

func TestDerivativesAreExactForAParabola(t *testing.T) {
	got := featuresOf(t, map[Segment]func(x, y float64) float64{
		Br: func(x, _ float64) float64 { return x * x }, Bp: func(_, y float64) float64 { return y * y },
	})
	expect(t, got, map[solar.Feature]float64{"MEANGBZ": testWidth - 1, "MEANGBH": testHeight - 1}, 1e-12)
}

func TestTwistDistribution(t *testing.T) {
	for _, test := range []struct {
		values []float64
		want   distribution
	}{
		{[]float64{-2}, distribution{2, -2, 0, 2}},
		// numpy.percentile gives 9.1 for the sizes 1 to 10, and 9 for 0 to 10.
		{[]float64{-10, 1, 2, 3, 4, 5, 6, 7, 8, 9}, distribution{55, 3.5, 26.25, 10}},
		{[]float64{10, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, distribution{55, 5, 10, 9.5}},
	} {
		if got := describe(test.values); got != test.want {
			t.Errorf("got %+v, want %+v", got, test.want)
		}
	}
}

func TestWeakFieldHasNoTwist(t *testing.T) {
	got := featuresOf(t, map[Segment]func(x, y float64) float64{Br: constant(300), Bt: func(x, _ float64) float64 { return x }})
	expect(t, got, map[solar.Feature]float64{"TOTABSTWIST": 0, "AVGABSTWIST": nan, "AVGTWIST": nan, "AVG90PABSTWIST": nan, "VTWIST": nan}, 0)
}

func TestEmptyMask(t *testing.T) {
	sums := []solar.Feature{"CMASK", "USFLUX", "TOTUSJZ", "TOTUSJH", "ABSNJZH", "SAVNCPP", "TOTPOT", "TOTBSQ", "TOTFZ", "TOTABSTWIST"}
	for name, value := range featuresOf(t, map[Segment]func(x, y float64) float64{ConfDisambig: constant(69)}) {
		if isSum := slices.Contains(sums, name); isSum && value != 0 || !isSum && !math.IsNaN(value) {
			t.Errorf("%s = %v", name, value)
		}
	}
}

func TestBlankMapIsNotAQuietRegion(t *testing.T) {
	for _, segment := range Segments {
		for name, value := range featuresOf(t, map[Segment]func(x, y float64) float64{segment: constant(nan)}) {
			if !math.IsNaN(value) {
				t.Errorf("with %s blank, %s = %v", segment, name, value)
			}
		}
	}
}

func TestMissingPixelsAreSkipped(t *testing.T) {
	got := featuresOf(t, map[Segment]func(x, y float64) float64{Bp: constant(200), Br: func(x, y float64) float64 {
		if x == 5 && y == 5 {
			return nan
		}
		return 1000
	}})
	expect(t, got, map[solar.Feature]float64{"CMASK": testWidth*testHeight - 1, "TOTBSQ": (testWidth*testHeight - 1) * 1040000}, 0)
	for name, value := range got {
		if math.IsNaN(value) {
			t.Errorf("%s is NaN", name)
		}
	}
}

func TestResultDoesNotDependOnCores(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	noise := func(_, _ float64) float64 { return 500 * random.NormFloat64() }
	files := record(map[Segment]func(x, y float64) float64{Br: noise, Bp: noise, Bt: noise})
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one, err := Features(t.Context(), files, harp377Geometry)
	runtime.GOMAXPROCS(4)
	if four, _ := Features(t.Context(), files, harp377Geometry); err != nil || !reflect.DeepEqual(one, four) {
		t.Errorf("one core gives %v, %v; four give %v", one, err, four)
	}
}

func TestFaultsNameTheirSegment(t *testing.T) {
	image := func(width, height int, cards ...string) []byte {
		return fitstest.Image(width, height, constant(1), cards...)
	}
	for _, test := range []struct {
		segment Segment
		file    []byte
		want    string
	}{
		{Bt, nil, "missing or empty"},
		{Bp, image(testWidth, testHeight)[:4000], "cut off"},
		{Bitmap, image(testHeight, testWidth), "40 x 30 pixels, but Br has 30 x 40"},
		{Br, image(2, 50), "derivatives need 3"},
		{Bt, image(testWidth, testHeight, "HARPNUM = 378"), `HARPNUM is "378"`},
		{Bp, image(testWidth, testHeight, "T_REC   = '2011.02.15_02:12:00_TAI'"), "T_REC is"},
		{Br, image(testWidth, testHeight), "CDELT1 is missing"},
		{Br, image(testWidth, testHeight, "CDELT1  = 0.504"), "CDELT1 is 0.504"},
	} {
		files := record(nil)
		files[Br] = image(testWidth, testHeight, "HARPNUM = 377", "T_REC   = '2011.02.15_02:00:00_TAI'")
		files[ConfDisambig] = image(testWidth, testHeight, "T_REC   = '2011.02.15_02:00:00.000_TAI'")
		files[test.segment] = test.file
		_, err := Features(t.Context(), files, Geometry{})
		if fault, ok := errors.AsType[*SegmentError](err); !ok || fault.Segment != test.segment || !strings.Contains(err.Error(), test.want) {
			t.Errorf("error is %v, want one of %s with %q", err, test.segment, test.want)
		}
	}
}

func TestGeometryInOtherUnitsIsRefused(t *testing.T) {
	geometry := harp377Geometry
	geometry.DSunObs /= 1000
	if _, err := Features(t.Context(), record(nil), geometry); err == nil || !strings.Contains(err.Error(), "DSUN_OBS") {
		t.Errorf("error is %v", err)
	}
}

func TestEndedContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Features(ctx, record(nil), harp377Geometry); !errors.Is(err, context.Canceled) {
		t.Errorf("error is %v", err)
	}
}
