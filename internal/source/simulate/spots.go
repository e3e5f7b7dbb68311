package simulate

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// blankReports has a report without groups for each midnight of the period.
func blankReports(period solar.Period) (reports solar.SpotReports) {
	for midnight := period.Start.UTC().Truncate(24 * time.Hour); midnight.Before(period.End); midnight = midnight.AddDate(0, 0, 1) {
		if period.Contains(midnight) {
			reports = append(reports, solar.SpotReport{Day: midnight, Issued: midnight.Add(solar.SpotReportDelay), Simulated: true})
		}
	}
	return reports
}

// observer enters the sunspots of one patch in the daily reports.
type observer struct {
	random  *rand.Rand
	reports solar.SpotReports
}

// sketch lists a group for each of the patch's numbers. A second group is smaller, and trails the first.
func (o observer) sketch(midnight time.Time, now state, position solar.Position, regions []solar.NOAA) {
	const limb, trailingDegrees, trailingSize = 90, 5, -0.4
	for i, region := range regions {
		spots := spotsOf(state{now.size + trailingSize*float64(i) + 0.1*o.random.NormFloat64(), now.stress + 0.4*o.random.NormFloat64()})
		lon := math.Round(float64(position.Lon)) - trailingDegrees*float64(i)
		report := o.reports.Newest(midnight.Add(solar.SpotReportDelay))
		if report != nil && report.Day.Equal(midnight) && spots.Area > 0 && math.Abs(lon) <= limb {
			report.Groups = append(report.Groups, solar.SpotGroup{Region: region, Position: solar.At(math.Round(float64(position.Lat)), lon), Spots: &spots})
		}
	}
}

// TypicalSpots is the group that goes with a patch's unsigned flux, in Mx.
func TypicalSpots(flux float64) solar.Spots { return spotsOf(state{size: math.Log10(flux) - 22}) }

// spotsOf makes a group larger with the patch's flux, and more crowded and mixed with its stress.
func spotsOf(now state) solar.Spots {
	area := math.Pow(10, 1.9+1.15*now.size+0.1*now.stress)
	complexity := 1.6*now.size + 0.6*now.stress
	spots := solar.Spots{
		Area:   10 * int(math.Round(area/10)),
		Count:  1 + int(math.Pow(10, 0.75+0.45*complexity)),
		Extent: 1 + int(math.Pow(10, 0.8+0.5*now.size+0.05*now.stress)),
	}
	spots.Magnetic = band(complexity, []float64{-0.9, 0.8, 1.4}, solar.Alpha, solar.Beta, solar.BetaGamma, solar.BetaGammaDelta)
	switch {
	case spots.Magnetic == solar.Alpha:
		spots.McIntosh = band[solar.McIntosh](area, []float64{15, 250}, "Axx", "Hsx", "Hhx")
	case area < 60:
		spots.McIntosh = band[solar.McIntosh](area, []float64{15, 35}, "Bxo", "Cro", "Cao")
	default:
		spots.McIntosh = solar.McIntosh(band(float64(spots.Extent), []float64{11, 16}, "D", "E", "F") +
			band(area, []float64{100, 250}, "s", "a", "k") + band(complexity, []float64{0.5, 1.2}, "o", "i", "c"))
	}
	return spots
}

// band returns the name for the first of the rising limits that the value is below, or else the last name.
func band[T any](value float64, limits []float64, names ...T) T {
	for i, limit := range limits {
		if value < limit {
			return names[i]
		}
	}
	return names[len(limits)]
}
