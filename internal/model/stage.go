package model

import (
	"math"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Stage is what a model of format 1 has in place of an outlook: a logistic regression that forecasts the whole Sun
// for the model's one target. None is trained any more.
type Stage struct {
	Weights   [2]float64 `json:"weights"`
	Intercept float64    `json:"intercept"`
	// Rate is the share of the training times that flared.
	Rate float64 `json:"rate"`
}

// StageInputs names what Stage.Forecast gives as its inputs.
var StageInputs = []string{"regionsHazard", "flareActivity"}

// Forecast is never below the chance that at least one of the scene's patches flares.
func (s *Stage) Forecast(scene *outlook.Scene, flares solar.Flares, scale solar.Scale) (probability float64, inputs []float64) {
	const flareDecay, leastHazard, least = 12 * time.Hour, 0.01, 1e-6
	var hazard, activity float64
	for i := range scene.Patches {
		if patch := &scene.Patches[i]; scene.Counts(patch) {
			hazard -= math.Log1p(-min(patch.Probability, 1-least))
		}
	}
	for _, flare := range flares.Within(solar.Period{Start: scene.At.Add(-outlook.CompleteFlares), End: scene.At}) {
		if class := flare.ClassOn(scale); class.AtLeast(solar.ClassC) {
			activity += float64(class/solar.ClassC) * math.Exp(-float64(scene.At.Sub(flare.Peak))/float64(flareDecay))
		}
	}
	fitted := sigmoid(s.Intercept + s.Weights[0]*math.Log(leastHazard+hazard) + s.Weights[1]*math.Log1p(activity))
	return min(max(fitted, -math.Expm1(-hazard), least), 1-least), []float64{hazard, activity}
}

func (s *Stage) sound() bool {
	const largest = 1e6
	within := func(value, low, high float64) bool { return value >= low && value <= high }
	return within(s.Weights[0], 0, largest) && within(s.Weights[1], 0, largest) && within(s.Intercept, -largest, largest) && within(s.Rate, 0, 1)
}
