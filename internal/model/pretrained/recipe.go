package pretrained

import (
	"context"
	"fmt"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/files"
)

// The main files of the archive, under a data directory.
const (
	SharpFile   = "sharp-cycle24/hourly.csv.gz"
	FlaresFile  = "flares/goes_events.csv"
	RegionsFile = "regions/noaa_regions_1996_2024.csv.gz"
)

var (
	// Learnt is the period of the built-in model.
	Learnt = solar.Period{Start: time.Date(1996, time.September, 1, 0, 0, 0, 0, time.UTC), End: time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)}
	// TestFrom starts the years on which its recipe was tested.
	TestFrom = time.Date(2020, time.January, 1, 0, 0, 0, 0, time.UTC)

	testedSpec = model.Spec{Gate: Gate, TestFrom: TestFrom}
	refitSpec  = model.Spec{Gate: Gate, TestFrom: TestFrom, Refit: true}
)

// Archive names the sources in a data directory.
func Archive(reader *files.Reader) source.Set {
	// The early list has no flare under C1.0, so its silences are the Sun's and not holes.
	listed := solar.Period{Start: Learnt.Start.AddDate(0, -1, 0), End: Learnt.End}
	return source.Set{
		Sharp:  reader.Sharp([]string{SharpFile, "sharp-cycle25/mornings_2020_2023.csv.gz"}),
		Flares: reader.Flares([]string{"flares/goes_events_1996_2009.csv.gz", FlaresFile}, files.FlareOptions{Coverage: []solar.Period{listed}}),
		Spots:  reader.Spots([]string{RegionsFile}),
	}
}

// Rebuild trains each of Names on all of Learnt. Its scores are those of the same recipe, trained up to TestFrom.
func Rebuild(ctx context.Context, archive source.Set) (map[string]*model.Model, error) {
	data, err := build(ctx, Main, archive)
	if err != nil {
		return nil, err
	}
	early, err := model.Train(ctx, data, testedSpec)
	if err != nil {
		return nil, err
	}
	views := map[string]*model.Model{}
	if views[Main], err = model.Train(ctx, data, refitSpec); err != nil {
		return nil, err
	}
	for _, name := range Names {
		if name == Main {
			continue
		}
		if views[name], err = view(ctx, name, archive, early, views[Main]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return views, nil
}

// view takes its scores from a view of the early model, since the whole one has seen the test period.
func view(ctx context.Context, name string, archive source.Set, early, whole *model.Model) (*model.Model, error) {
	data, err := build(ctx, name, archive)
	if err != nil {
		return nil, err
	}
	tested, err := early.View(ctx, data, testedSpec)
	if err != nil {
		return nil, err
	}
	served, err := whole.View(ctx, data, refitSpec)
	if err != nil {
		return nil, err
	}
	served.Validation, served.Candidates, served.Disk, served.Bases = tested.Validation, tested.Candidates, tested.Disk, tested.Bases
	return served, nil
}

func build(ctx context.Context, name string, archive source.Set) (*dataset.Dataset, error) {
	class, err := solar.ParseClass(name[:1])
	if err != nil {
		return nil, err
	}
	horizon, err := time.ParseDuration(name[2:])
	if err != nil {
		return nil, err
	}
	return dataset.Build(ctx, dataset.Spec{
		Sampling: dataset.Operational, Period: Learnt, Cadence: time.Hour, MaxAngle: solar.DefaultMaxAngle,
		Target: solar.Target{Class: class, Horizon: horizon, Scale: solar.ScaleCurrent},
	}, archive)
}
