package outlook

import (
	"math"
	"slices"
)

// The terms of a RateModel. Each is linear in the inputs, and is the logarithm of something positive.
const (
	// level is that of the steady rate. The next two are relative to it: the fast rate, and the rate that slowly gives
	// way to the steady one. That may be the lower of the two, since a lull on an active Sun does not last.
	level = iota
	fastShare
	slowShare
	// lowSlope and highSlope are those of ln CPerM and ln MPerX.
	lowSlope
	highSlope
	clustering
	terms
)

// termRange keeps every curve sound, however far its inputs lie from those of training.
var termRange = [terms][2]float64{{-20, 6}, {-10, 6}, {-4, 6}, {-3, 2}, {-3, 2}, {-6, 3}}

// RateModel turns the inputs of a region, or of the whole Sun, into a Curve.
type RateModel struct {
	// Weights has, for each term, an intercept and then a weight for each input.
	Weights [terms][]float64 `json:"weights"`
}

// Curve takes finite inputs.
func (m *RateModel) Curve(inputs []float64) Curve { return curveOf(m.terms(inputs)) }

func (m *RateModel) terms(inputs []float64) (values [terms]float64) {
	for t, weights := range &m.Weights {
		sum := weights[0]
		for i, weight := range weights[1:] {
			sum += weight * inputs[i]
		}
		values[t] = min(max(sum, termRange[t][0]), termRange[t][1])
	}
	return values
}

func curveOf(t [terms]float64) Curve {
	steady := math.Exp(t[level])
	return Curve{
		Fast: steady * math.Exp(t[fastShare]), Slow: steady * (math.Exp(t[slowShare]) - 1), Steady: steady,
		CPerM: math.Exp(math.Exp(t[lowSlope])), MPerX: math.Exp(math.Exp(t[highSlope])), Clustering: math.Exp(t[clustering]),
	}
}

// fits reports whether the model is sound for so many inputs.
func (m *RateModel) fits(inputs int) bool {
	return m != nil && !slices.ContainsFunc(m.Weights[:], func(weights []float64) bool { return !soundWeights(weights, inputs) })
}

func soundWeights(weights []float64, inputs int) bool {
	const largest = 1e9
	return len(weights) == inputs+1 && !slices.ContainsFunc(weights, func(w float64) bool { return !(math.Abs(w) <= largest) })
}
