// Package pretrained holds models that were trained on the 2010-2015 archive, and the recipe for them.
package pretrained

import (
	"context"
	"embed"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Names lists the models, each a class and a horizon.
var Names = []string{"C-24h", "M-24h", "X-24h", "M-48h", "M-72h"}

// The archive's files, under a data directory.
const (
	SharpFile  = "sharp-cycle24/hourly.csv.gz"
	FlaresFile = "flares/goes_events.csv"
)

// Gate is the default one of a FlareModel.
var Gate = model.Gate{MinTSS: 0.5}

//go:embed models/*.json
var models embed.FS

// Load returns a model as bytes for model.Decode. An unknown name is an invalid error.
func Load(name string) ([]byte, error) {
	if !slices.Contains(Names, name) {
		return nil, invalid.Errorf("there is no pretrained model %.60q; choose among %v", name, Names)
	}
	return models.ReadFile("models/" + name + ".json")
}

// Rebuild trains one of Names from the archive, as a FlareModel with no settings would.
func Rebuild(ctx context.Context, name string, archive source.Set) (*model.Model, error) {
	class, err := solar.ParseClass(name[:1])
	if err != nil {
		return nil, err
	}
	horizon, err := time.ParseDuration(name[2:])
	if err != nil {
		return nil, err
	}
	data, err := dataset.Build(ctx, dataset.Spec{
		Sampling: dataset.Operational, Cadence: time.Hour, MaxAngle: solar.DefaultMaxAngle,
		Target: solar.Target{Class: class, Horizon: horizon, Scale: solar.ScaleCurrent},
	}, archive)
	if err != nil {
		return nil, err
	}
	return model.Train(ctx, data, model.Spec{Gate: Gate})
}
