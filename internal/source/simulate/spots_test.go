package simulate

import (
	"math"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

func TestSpotsReachTheLimbsAndForetellFlares(t *testing.T) {
	sun := New(1, years(2012, 2014))
	if len(sun.Reports) != 731 {
		t.Fatalf("%d reports in two years", len(sun.Reports))
	}
	groups, flaring := map[solar.Magnetic]float64{}, map[solar.Magnetic]float64{}
	var east, west float64
	for _, report := range sun.Reports {
		next := sun.List.Flares.Within(solar.Period{Start: report.Day, End: report.Day.Add(24 * time.Hour)})
		for _, group := range report.Groups {
			if solar.ParseMcIntosh(string(group.Spots.McIntosh)) == "" {
				t.Fatalf("%s is no class", group.Spots.McIntosh)
			}
			east, west = math.Min(east, float64(group.Position.Lon)), math.Max(west, float64(group.Position.Lon))
			groups[group.Spots.Magnetic]++
			for _, flare := range next {
				flaring[group.Spots.Magnetic] += count(flare.Region == group.Region && flare.Class.AtLeast(solar.ClassM))
			}
		}
	}
	if east > -88 || west < 88 {
		t.Errorf("groups lie from %v to %v", east, west)
	}
	t.Log(groups, flaring)
	previous := -1.0
	for _, class := range []solar.Magnetic{solar.Alpha, solar.Beta, solar.BetaGamma, solar.BetaGammaDelta} {
		rate := flaring[class] / groups[class]
		if groups[class] < 30 || rate <= previous {
			t.Errorf("%s: %v flares in %v days", class, flaring[class], groups[class])
		}
		previous = rate
	}
}
