package dataset_test

import (
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// flaringSun has a region for each week of three years from 2011, and an X flare from it, which edit may change.
func flaringSun(t *testing.T, positions bool, edit func(week int, flare *solar.Flare)) sun {
	start := time.Date(2011, 1, 1, 0, 0, 0, 0, time.UTC)
	builder := solar.ArchiveBuilder{Features: []solar.Feature{"USFLUX"}, HasPositions: positions}
	list := solar.FlareList{Coverage: solar.Coverage{{Start: start, End: start.AddDate(4, 0, 0)}}}
	for week := range 156 {
		at, number := start.AddDate(0, 0, 7*week), solar.NOAA(11000+week)
		for day := range 2 {
			builder.Add(&solar.Record{
				HARP: solar.HARP(week + 1), Time: solar.InstantOf(at.AddDate(0, 0, day)), Regions: []solar.NOAA{number}, Position: solar.At(0, 0), Values: []float64{1},
			})
		}
		flare := solar.Flare{Peak: at.Add(time.Hour), Class: solar.ClassX, Scale: solar.ScaleCurrent, Region: number}
		edit(week, &flare)
		list.Flares = append(list.Flares, flare)
	}
	archive, err := builder.Archive()
	if err != nil {
		t.Fatal(err)
	}
	return sun{archive, list}
}

func TestLabelsThatWouldBeMostlyWrongAreRefused(t *testing.T) {
	fiveInSix := func(week int) bool { return week%6 != 0 }
	for name, c := range map[string]struct {
		positions bool
		changed   func(week int) bool
		region    solar.NOAA
		position  solar.Position
		want      string
	}{
		"most have no clue":           {true, fiveInSix, 0, solar.Position{}, "130 of the 156 flares of X1.0 or above could be tied to no region"},
		"only the flares have places": {false, fiveInSix, 0, solar.At(0, 0), "130 of the 156"},
		"one year has no clue":        {true, func(week int) bool { return week >= 53 && week < 100 }, 0, solar.Position{}, "47 of the 52 flares of X1.0 or above in 2012"},
		"some have no clue":           {true, func(week int) bool { return week%4 == 0 }, 0, solar.Position{}, ""},
		"both have places":            {true, fiveInSix, 0, solar.At(0, 0), ""},
		"most are at the limb":        {false, fiveInSix, 0, solar.At(0, 88), ""},
		"most are of other regions":   {false, fiveInSix, 12000, solar.Position{}, ""},
	} {
		s := flaringSun(t, c.positions, func(week int, flare *solar.Flare) {
			if c.changed(week) {
				flare.Region, flare.Position = c.region, c.position
			}
		})
		_, err := dataset.Build(t.Context(), specFor(dataset.Operational, solar.ClassX, solar.ScaleCurrent), source.Set{Sharp: s, Flares: s})
		if c.want == "" && err != nil || c.want != "" && (!invalid.Is(err) || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestSimulatedFlaresAloneMakeADatasetSimulated(t *testing.T) {
	for _, simulated := range []bool{false, true} {
		s := flaringSun(t, true, func(int, *solar.Flare) {})
		s.list.Simulated = simulated
		spec := specFor(dataset.Operational, solar.ClassX, solar.ScaleCurrent)
		spec.Features = s.archive.Features
		if d := mustBuild(t, spec, source.Set{Sharp: s, Flares: s}); d.Simulated != simulated {
			t.Errorf("a list with Simulated %v gives a dataset with %v", simulated, d.Simulated)
		}
	}
}
