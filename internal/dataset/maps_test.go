package dataset_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

type mapsFunc func(solar.HARP, solar.Instant) (map[solar.Feature]float64, error)

func (f mapsFunc) Features(_ context.Context, harp solar.HARP, at solar.Instant) (map[solar.Feature]float64, error) {
	return f(harp, at)
}

func TestFeaturesFromMagnetograms(t *testing.T) {
	first := time.Date(2014, time.January, 1, 0, 0, 0, 0, time.UTC)
	sun := simulate.New(1, solar.Period{Start: first, End: first.AddDate(0, 0, 20)})
	build := func(maps source.Maps, features ...solar.Feature) (*dataset.Dataset, error) {
		spec := specFor(dataset.Operational, solar.ClassM, solar.ScaleAsReported)
		spec.Features = features
		return dataset.Build(t.Context(), spec, source.Set{Sharp: sun, Flares: sun, Maps: maps})
	}
	broken := errors.New("unreadable")
	failing := mapsFunc(func(solar.HARP, solar.Instant) (map[solar.Feature]float64, error) { return nil, broken })
	keywords, err := build(failing, "USFLUX", "R_VALUE")
	if err != nil {
		t.Fatalf("keywords need no magnetograms, got %v", err)
	}

	evenOnly := mapsFunc(func(harp solar.HARP, at solar.Instant) (map[solar.Feature]float64, error) {
		if harp%2 == 1 {
			return nil, source.ErrNoMaps
		}
		return map[solar.Feature]float64{"USFLUX": float64(harp), "VTWIST": float64(at)}, nil
	})
	got, err := build(evenOnly, "USFLUX", "R_VALUE", "VTWIST")
	if err != nil {
		t.Fatal(err)
	}
	var want []float64
	for i, harp := range keywords.HARPs {
		if harp%2 == 0 {
			want = append(want, float64(harp), keywords.Values[2*i+1], float64(keywords.Times[i]))
		}
	}
	if len(want) == 0 || !slices.Equal(got.Values, want) {
		t.Errorf("got %d values, want %d: R_VALUE from the keywords, and the rest from each row's own maps", len(got.Values), len(want))
	}
	if lost := got.Dropped[solar.NoMaps]; lost == 0 || lost != keywords.Rows-got.Rows {
		t.Errorf("%d of %d rows are left, and %d lack maps", got.Rows, keywords.Rows, lost)
	}
	checkRoundTrip(t, got)

	if _, err := build(failing, "VTWIST"); !errors.Is(err, broken) || !strings.Contains(err.Error(), "HARP") {
		t.Errorf("a failure should name its record, got %v", err)
	}
	for name, maps := range map[string]source.Maps{"no maps": nil, "maps that do not yield it": evenOnly} {
		if _, err := build(maps, "TOTBSQ"); !invalid.Is(err) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
