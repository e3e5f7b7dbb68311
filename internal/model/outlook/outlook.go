// Package outlook is the second stage, which turns the regions' probabilities and the recent flares into
// a probability for the whole Sun. Training and forecasts share it.
//
// No weight is negative, so a source that shows more patches or flares than
// the training archive did can only raise the probability.
package outlook

import (
	"math"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	// RegionMemory is how long a region's last probability still counts. It outlasts gaps in the records,
	// and the hours by which sources differ on when a region leaves the angle.
	RegionMemory = 24 * time.Hour
	// FlareMemory is how far back the flare list must be complete.
	FlareMemory = 48 * time.Hour

	flareDecay = 12 * time.Hour
	// leastHazard keeps the logarithm finite on a Sun without regions.
	leastHazard = 0.01
	// leastProbability keeps a forecast from ever claiming certainty.
	leastProbability = 1e-6
)

// Inputs are all that the stage knows of one moment.
type Inputs struct {
	// Hazard is the sum of -ln(1 - p) over the regions.
	Hazard float64
	// Activity is the recent flares' flux, in units of C1.0, fading with their age.
	Activity float64
}

// Measure takes the last probability of each region within RegionMemory, and ignores flares that peak later than at.
func Measure(at time.Time, regions []float64, flares solar.Flares, target solar.Target) Inputs {
	var in Inputs
	for _, probability := range regions {
		in.Hazard -= math.Log1p(-min(probability, 1-leastProbability))
	}
	// An active Sun hides smaller flares, so lists differ on them.
	smallest := solar.Target{Class: solar.ClassC, Scale: target.Scale}
	for _, flare := range flares.Within(solar.Period{Start: at.Add(-FlareMemory), End: at}) {
		if smallest.Includes(flare) {
			in.Activity += float64(flare.ClassOn(target.Scale)/solar.ClassC) * math.Exp(-float64(at.Sub(flare.Peak))/float64(flareDecay))
		}
	}
	return in
}

func (in Inputs) terms() [2]float64 {
	return [2]float64{math.Log(leastHazard + in.Hazard), math.Log1p(in.Activity)}
}

// Stage is a logistic regression on the logarithms of the inputs.
type Stage struct {
	Weights   [2]float64 `json:"weights"`
	Intercept float64    `json:"intercept"`
	// Rate is the share of the training times that flared.
	Rate float64 `json:"rate"`
}

// Probability is never below the chance that at least one of the regions flares.
func (s *Stage) Probability(in Inputs) float64 {
	terms := in.terms()
	fitted := 1 / (1 + math.Exp(-s.Intercept-s.Weights[0]*terms[0]-s.Weights[1]*terms[1]))
	return min(max(fitted, -math.Expm1(-in.Hazard), leastProbability), 1-leastProbability)
}

// Sound reports whether Fit could have made the stage.
func (s *Stage) Sound() bool {
	const largest = 1e6
	within := func(value, low, high float64) bool { return value >= low && value <= high }
	return within(s.Weights[0], 0, largest) && within(s.Weights[1], 0, largest) && within(s.Intercept, -largest, largest) && within(s.Rate, 0, 1)
}
