// Package pretrained holds the built-in model, in five views, and the recipe for it.
package pretrained

import (
	"embed"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Names lists the views, each a class and a horizon.
var Names = []string{"C-24h", Main, "X-24h", "M-48h", "M-72h"}

// Main is the view whose target the classifier and the outlook were trained for.
const Main = "M-24h"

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
