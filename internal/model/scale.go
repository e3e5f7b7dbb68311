package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	// maxMagnitude is beyond any measurement, and small enough that sums of squares stay finite.
	maxMagnitude = 1e100
	// maxDeviations keeps the learners' arithmetic finite for values far outside the training rows.
	maxDeviations = 1e6
)

// Usable reports whether a value is a measurement: not missing, infinite or absurdly large.
func Usable(value float64) bool { return math.Abs(value) <= maxMagnitude }

func allUsable(values []float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return !Usable(value) })
}

// spansDecades lists the features that the operational protocol puts on a log scale. R_VALUE is a logarithm already.
var spansDecades = []solar.Feature{
	"TOTUSJH", "TOTPOT", "TOTUSJZ", "ABSNJZH", "SAVNCPP", "USFLUX", "AREA_ACR", "MEANPOT", "TOTBSQ", "TOTFZ", "TOTABSTWIST",
}

// Knee is the magnitude above which a scale turns from linear to logarithmic. Zero means linear throughout.
type Knee float64

// Compress gives sign(v)·ln(1 + |v|/knee), which is sound for zeros and keeps signs.
func (k Knee) Compress(value float64) float64 {
	if k == 0 {
		return value
	}
	return math.Copysign(math.Log(1+math.Abs(value)/float64(k)), value)
}

// Expand reverses Compress.
func (k Knee) Expand(compressed float64) float64 {
	if k == 0 {
		return compressed
	}
	return math.Copysign(math.Expm1(math.Abs(compressed))*float64(k), compressed)
}

// kneeOf puts the knee at about the first percentile of the magnitudes, so that it suits any unit.
func kneeOf(protocol Protocol, feature solar.Feature, values []float64) Knee {
	if protocol != ProtocolOperational || !slices.Contains(spansDecades, feature) {
		return 0
	}
	var magnitudes []float64
	for i := 0; i < len(values); i += len(values)/4096 + 1 {
		if magnitude := math.Abs(values[i]); magnitude > 1/maxMagnitude && Usable(magnitude) {
			magnitudes = append(magnitudes, magnitude)
		}
	}
	if len(magnitudes) == 0 {
		return 0
	}
	slices.Sort(magnitudes)
	return Knee(magnitudes[len(magnitudes)/100])
}

// scale turns one feature's raw values into a classifier's input, in training and serving alike.
type scale struct {
	Knee Knee `json:"knee,omitempty"`
	// Squared takes sign(v)·v² in place of the knee.
	Squared bool    `json:"squared,omitempty"`
	Mean    float64 `json:"mean"`
	// Deviation is zero for a feature that was constant in training, which then always gives zero.
	Deviation float64 `json:"deviation"`
}

// curveOf chooses how a feature is bent. R_VALUE is zero in a quarter of the rows, far below the values
// that tell regions apart, and the square spends the scale on those.
func curveOf(protocol Protocol, feature solar.Feature, values []float64) scale {
	return scale{Knee: kneeOf(protocol, feature, values), Squared: protocol == ProtocolOperational && feature == "R_VALUE"}
}

func (s scale) bend(value float64) float64 {
	if s.Squared {
		return min(max(value*math.Abs(value), -maxMagnitude), maxMagnitude)
	}
	return s.Knee.Compress(value)
}

// fit finds the mean and deviation. It overwrites values with their bent form.
func (s scale) fit(values []float64) scale {
	for i, value := range values {
		values[i] = s.bend(value)
	}
	mean, variance := stat.PopMeanVariance(values, nil)
	if isConstant(values) {
		variance = 0
	}
	s.Mean, s.Deviation = mean, math.Sqrt(max(variance, 0))
	return s
}

func (s scale) apply(value float64) float64 {
	if s.Deviation == 0 {
		return 0
	}
	return min(max((s.bend(value)-s.Mean)/s.Deviation, -maxDeviations), maxDeviations)
}

// reverse gives the raw value that apply turns into the input.
func (s scale) reverse(input float64) float64 {
	bent := s.Mean + input*s.Deviation
	if s.Squared {
		return math.Copysign(math.Sqrt(math.Abs(bent)), bent)
	}
	return s.Knee.Expand(bent)
}

func isConstant(values []float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return value != values[0] })
}
