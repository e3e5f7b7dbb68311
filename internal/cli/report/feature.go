package report

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// featureAxis spans raw values from low to high. Its coordinates are those of knee.Compress.
func (s subject) featureAxis(feature solar.Feature, knee model.Knee, low, high float64, length vg.Length) axis {
	const tickSpacing = 36
	label, steps := s.labels[feature]+unitOf(feature), float64(length/tickSpacing)
	linear := linearAxis(label, low, high, min(steps+0.5, 6), 0)
	if knee == 0 {
		return linear
	}
	a := axis{label: label, low: knee.Compress(low), high: knee.Compress(high)}
	apart := (a.high - a.low) / steps
	a.ticks = spreadTicks(knee, low, high, apart, decades(knee, max(-low, high)))
	if len(a.ticks) < 2 {
		a.ticks = spreadTicks(knee, low, high, apart, append(each(linear.ticks, func(t plot.Tick) float64 { return t.Value }), low, high))
	}
	return a
}

// decades lists the powers of ten from limit down to the knee, with either sign, and then zero.
func decades(knee model.Knee, limit float64) []float64 {
	var values []float64
	for power := int(math.Log10(max(limit, float64(knee)))); math.Pow10(power) > float64(knee)/2; power-- {
		values = append(values, math.Pow10(power), -math.Pow10(power))
	}
	return append(values, 0)
}

// spreadTicks takes, in order, each value that is in range and far enough from those taken before.
func spreadTicks(knee model.Knee, low, high, apart float64, values []float64) []plot.Tick {
	var ticks []plot.Tick
	for _, value := range values {
		at := knee.Compress(value)
		crowded := slices.ContainsFunc(ticks, func(t plot.Tick) bool { return math.Abs(t.Value-at) <= apart })
		if value >= low && value <= high && !crowded {
			ticks = append(ticks, plot.Tick{Value: at, Label: quantity(value)})
		}
	}
	return ticks
}

// kneeOf makes an axis logarithmic where a linear one would crush a quarter of the values against zero.
func kneeOf(values []float64) model.Knee {
	const crushed = 30
	magnitudes := slices.DeleteFunc(each(values, math.Abs), func(v float64) bool { return !model.Usable(1 / v) })
	slices.Sort(magnitudes)
	if n := len(magnitudes); n > 0 && magnitudes[n-1] > crushed*magnitudes[n/4] {
		return model.Knee(magnitudes[n/100])
	}
	return 0
}
