package feature_test

import (
	"fmt"
	"time"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// A patch without a number finds its sunspots by position, and through their number its flares.
func ExampleSun_Survey() {
	noon := time.Date(2024, time.May, 8, 12, 0, 0, 0, time.UTC)
	midnight := noon.Add(-12 * time.Hour)
	sun := feature.NewSun(feature.Evidence{
		Archive: &solar.Archive{Tracks: []solar.Track{{HARP: 9, Times: []solar.Instant{solar.InstantOf(noon)}, Positions: []solar.Position{solar.At(-18, 10)}}}},
		Reports: solar.SpotReports{{Day: midnight, Issued: midnight, Groups: []solar.SpotGroup{{Region: 13664, Position: solar.At(-19, 4)}}}},
		Flares:  solar.FlareList{Flares: solar.Flares{{Peak: midnight, Class: solar.ClassM, Region: 13664}}},
	}, solar.Period{Start: noon, End: noon})
	for _, region := range sun.Survey(noon, feature.Views{Patches: sun.Patches(noon), Report: sun.Report(noon), Flares: true}).Regions {
		fmt.Println(region.HARP(), region.NOAA, region.Position, region.Flares.Today)
	}
	// Output: 9 [13664] S18W10 1
}
