package forecast_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

func TestFeaturesOfSunspotsAndFlaresAreServedAsTheyWereLearnt(t *testing.T) {
	start := time.Date(2013, time.January, 1, 0, 0, 0, 0, time.UTC)
	sun := simulate.New(1, solar.Period{Start: start, End: start.AddDate(1, 0, 0)})
	sources, spec := source.Set{Sharp: sun, Flares: sun}, dataset.Spec{
		Sampling: dataset.Operational, Cadence: 6 * time.Hour, MaxAngle: solar.DefaultMaxAngle, Features: []solar.Feature{"TOTUSJH", "SPOT_AREA", "FLARES_DAY"},
		Target: solar.Target{Class: solar.ClassM, Horizon: 24 * time.Hour, Scale: solar.ScaleAsReported},
	}
	if _, err := dataset.Build(t.Context(), spec, sources); !invalid.Is(err) || !strings.Contains(err.Error(), "spec.regions") {
		t.Errorf("without sunspot reports: %v", err)
	}
	sources.Spots = sun
	data, err := dataset.Build(t.Context(), spec, sources)
	if err != nil {
		t.Fatal(err)
	}
	trained, err := model.Train(t.Context(), data, model.Spec{Features: spec.Features})
	if err != nil {
		t.Fatal(err)
	}
	var withFlares int
	for row := 0; row < len(data.Labels); row += 37 {
		issued, err := forecast.Issue(t.Context(), trained, forecast.Feeds{Set: sources, MaxDataAge: time.Hour}, data.Times[row].Time())
		i := slices.IndexFunc(issued.Predictions, func(p forecast.Prediction) bool { return p.HARP == data.HARPs[row] })
		if err != nil || i < 0 {
			t.Fatalf("row %d is not in its forecast: %v", row, err)
		}
		if diff := cmp.Diff(data.Row(row), issued.Predictions[i].Values); diff != "" {
			t.Fatalf("row %d (-learnt +served):\n%s", row, diff)
		}
		if data.Row(row)[1] > 0 && data.Row(row)[2] > 0 {
			withFlares++
		}
	}
	if withFlares == 0 {
		t.Error("no row had sunspots and flares")
	}
}
