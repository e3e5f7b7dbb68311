package outlook

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// fewestExamples is how many flaring examples, and how many quiet ones, anything is fitted to.
const fewestExamples = 10

// table is what a RateModel learns from.
type table struct {
	width  int
	inputs []float64
	labels []labels
	// weights says how many examples each row stands for.
	weights []float64
}

func (t *table) add(inputs []float64, outcome labels) {
	if outcome.known != 0 {
		if len(t.inputs)+len(inputs) > cap(t.inputs) {
			t.inputs = slices.Grow(t.inputs, len(t.inputs)) // append alone grows a long table by only a quarter
		}
		t.width, t.inputs = len(inputs), append(t.inputs, inputs...)
		t.labels, t.weights = append(t.labels, outcome), append(t.weights, 1)
	}
}

func (t *table) row(i int) []float64 { return t.inputs[i*t.width : (i+1)*t.width] }

// first is the table with only so many of its inputs.
func (t *table) first(inputs int) *table {
	narrow := &table{width: inputs, labels: t.labels, weights: t.weights}
	for i := range t.labels {
		narrow.inputs = append(narrow.inputs, t.row(i)[:inputs]...)
	}
	return narrow
}

func (t *table) enough() bool {
	var flaring, quiet int
	for _, outcome := range t.labels {
		flaring, quiet = flaring+min(bits.OnesCount64(outcome.flared), 1), quiet+min(bits.OnesCount64(outcome.known&^outcome.flared), 1)
	}
	return min(flaring, quiet) >= fewestExamples
}

// thinned keeps up to so many evenly spaced examples for each letter of flare that followed, and for none. The rare
// large flares thus all count, while a fit's cost does not grow with the years.
func (t *table) thinned(cells []Cell, most int) *table {
	var reaching [3]uint64
	for i, cell := range cells {
		for letter, class := range [...]solar.Class{solar.ClassC, solar.ClassM, solar.ClassX} {
			reaching[letter] |= uint64(feature.Indicator(cell.Class.AtLeast(class))) << i
		}
	}
	kindOf := func(outcome labels) (kind int) {
		for kind < len(reaching) && outcome.flared&reaching[kind] != 0 {
			kind++
		}
		return kind
	}
	var all, passed [len(reaching) + 1]int
	for _, outcome := range t.labels {
		all[kindOf(outcome)]++
	}
	kept := &table{}
	for i, outcome := range t.labels {
		kind := kindOf(outcome)
		keep := min(most, all[kind])
		if passed[kind]++; passed[kind]*keep%all[kind] < keep {
			kept.add(t.row(i), outcome)
			kept.weights[len(kept.weights)-1] = t.weights[i] * float64(all[kind]) / float64(keep)
		}
	}
	return kept
}

// standardise gives each input a mean of 0 and a deviation of 1. A constant one becomes 0, and gets no weight.
func (t *table) standardise() (means, deviations []float64) {
	column := make([]float64, len(t.labels))
	for j := range t.width {
		for i := range column {
			column[i] = t.row(i)[j]
		}
		mean, deviation := stat.PopMeanStdDev(column, t.weights)
		if !(deviation > 1e-9) {
			deviation = math.Inf(1)
		}
		for i, value := range column {
			t.row(i)[j] = (value - mean) / deviation
		}
		means, deviations = append(means, mean), append(deviations, deviation)
	}
	return means, deviations
}
