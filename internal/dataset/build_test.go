package dataset_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
)

const epoch = solar.Instant(1_400_000_000)

type sun struct {
	archive *solar.Archive
	list    solar.FlareList
}

func (s sun) Records(context.Context, source.Query) (*solar.Archive, error) { return s.archive, nil }
func (s sun) Flares(context.Context, solar.Period) (solar.FlareList, error) { return s.list, nil }

// randomSun has three patches 40° apart, of which the third is unnumbered. Values from changeFrom on are negated.
func randomSun(t *testing.T, seed uint64, changeFrom solar.Instant) (sun, int) {
	random := rand.New(rand.NewPCG(seed, 0))
	builder := solar.ArchiveBuilder{Features: []solar.Feature{"MEANJZH"}, HasPositions: true, HasQuality: true}
	const records = 1500
	for range records {
		harp, at := random.IntN(3), epoch+720*solar.Instant(random.IntN(600))
		record := solar.Record{
			HARP: solar.HARP(harp), Time: at, Position: solar.At(0, float64(40*harp-40)), Values: []float64{float64(at)},
			Regions: [][]solar.NOAA{{12001}, {12002}, nil}[harp], Quality: solar.Quality(random.IntN(0x11000)),
		}
		if at >= changeFrom {
			record.Values[0] *= -1
		}
		builder.Add(&record)
	}
	archive, err := builder.Archive()
	if err != nil {
		t.Fatal(err)
	}
	return sun{archive, solar.FlareList{
		Flares:   solar.Flares{{Peak: epoch.Add(48 * time.Hour).Time(), Class: solar.ClassX, Scale: solar.ScaleCurrent, Region: 12001}},
		Coverage: solar.Cover(solar.Period{Start: epoch.Time(), End: epoch.Add(130 * time.Hour).Time()}),
	}}, records
}

func TestEveryRecordIsAccountedForAndNoneLooksAhead(t *testing.T) {
	for seed := range uint64(40) {
		changeFrom := epoch.Add(time.Duration(3*seed) * time.Hour)
		s, records := randomSun(t, seed, changeFrom)
		spec := specFor([]dataset.Sampling{dataset.Operational, dataset.Sinha2022}[seed%2], solar.ClassM, solar.ScaleCurrent)
		spec.Cadence = solar.RecordCadence * time.Duration(1+seed)
		d := mustBuild(t, spec, source.Set{Sharp: s, Flares: s})
		if got := accounted(d); got != records {
			t.Errorf("seed %d: %d of %d records are accounted for", seed, got, records)
		}
		for i, at := range d.Times {
			if at < changeFrom && d.Row(i)[0] != float64(at) {
				t.Fatalf("seed %d: row %d holds another time's value", seed, i)
			}
		}
		checkRoundTrip(t, d)
	}
}

func TestLocate(t *testing.T) {
	s, _ := randomSun(t, 1, solar.EndOfTime)
	locator := solar.NewLocator(s.archive.Tracks)
	for name, c := range map[string]struct {
		region           solar.NOAA
		position         solar.Position
		tracks, suspects []int
	}{
		"by number":             {12002, solar.At(0, 40), []int{1}, nil},
		"by position":           {0, solar.At(5, -38), []int{0}, nil},
		"impossible number":     {13995, solar.At(0, 0), []int{1}, nil},
		"a neighbour's number":  {12003, solar.At(0, 0), nil, nil},
		"numbered before SHARP": {12003, solar.At(0, 40), []int{2}, nil},
		"no clue":               {0, solar.Position{}, nil, []int{2}},
	} {
		tie := locator.Locate(solar.Flare{Peak: s.list.Flares[0].Peak, Region: c.region, Position: c.position})
		if !slices.Equal(tie.Sources, c.tracks) || !slices.Equal(tie.Suspects, c.suspects) {
			t.Errorf("%s: got %+v", name, tie)
		}
	}
}

func TestAListThatCoversNoRowSaysWhatItCovers(t *testing.T) {
	s, _ := randomSun(t, 1, solar.EndOfTime)
	s.list.Coverage = solar.Cover(solar.Period{Start: epoch.Time(), End: epoch.Add(time.Hour).Time()})
	s.list.Flares[0].Peak = epoch.Time()
	_, err := dataset.Build(t.Context(), specFor(dataset.Operational, solar.ClassM, solar.ScaleCurrent), source.Set{Sharp: s, Flares: s})
	if want := "covers 2014-05-13T16:53:20Z to 2014-05-13T17:53:20Z, with 1 flare(s), the newest X1.0"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}
