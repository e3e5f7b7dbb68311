package model

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	// mostSurprise is how many deviations a keyword may lie from what the others predict. Real records rarely pass 5,
	// and a wrong unit or a zero gives tens.
	mostSurprise = 7
	// A zero is what most faults leave, so it counts so many times more, except in a small patch, whose R_VALUE often is zero.
	surpriseOfZero = 2
	// vanishing is the share of a logarithmic scale's knee under which a value that is not zero has the wrong unit.
	vanishing = 1e-6
	// modest is the scaled size under which no value of a record speaks of a region that could flare.
	modest = 0.5
	// mostShrinkage is how many times smaller a patch may be than its R_VALUE suggests. About one real record in 1,000 is smaller still.
	mostShrinkage = 4.5
)

// sizes are the keywords that sum over a patch, so that one wrong factor can lower them all.
var sizes = []solar.Feature{"TOTUSJH", "TOTPOT", "TOTUSJZ", "ABSNJZH", "SAVNCPP", "USFLUX", "AREA_ACR"}

// envelope is what the training rows looked like.
type envelope struct {
	Scales     []scale     `json:"scales"`
	Population *population `json:"population"`
}

func (e *envelope) fits(features int) bool {
	return len(e.Scales) == features && e.Population != nil && e.Population.fits(features)
}

// Screen finds the values that are far outside what the model learnt from, or at odds with the others. It is safe for
// concurrent use.
type Screen struct {
	envelope
	features []solar.Feature
	// related are the places of the keywords that predict each other.
	related []int
	// precisions has the inverse covariance for each set of them, by its bits.
	precisions sync.Map
}

// NewScreen finds nothing for a model of the paper's protocol, which keeps no description of its rows.
func (m *Model) NewScreen() *Screen {
	if m.predictor.Envelope != nil {
		return newScreen(*m.predictor.Envelope, m.Features)
	}
	return newScreen(envelope{m.predictor.Scales, m.predictor.Population}, m.Features)
}

func newScreen(usual envelope, features []solar.Feature) *Screen {
	s := &Screen{envelope: usual, features: features}
	// The keywords are in proportion to each other, so only their logarithms lie near a plane.
	if slices.ContainsFunc(s.Scales, func(c scale) bool { return c.Knee > 0 }) {
		s.related = slices.DeleteFunc(solar.Indexes(solar.PaperKeywords, features), func(i int) bool { return i < 0 || s.Scales[i].Deviation == 0 })
	}
	return s
}

// Remove sets each implausible value to NaN, and names it. It also reports whether the record is small whichever of
// its values are right.
func (s *Screen) Remove(values []float64) (implausible []solar.Feature, small bool) {
	if s.Population == nil {
		return nil, false
	}
	offsets, small := make([]float64, len(values)), true
	remove := func(i int) { values[i], implausible = math.NaN(), append(implausible, s.features[i]) }
	for i, value := range values {
		if !Usable(value) {
			continue
		}
		input := s.Scales[i].apply(value)
		offsets[i] = input - s.Population.Mean[i]
		small = small && (s.Scales[i].Knee == 0 || math.Abs(value) <= s.Scales[i].reverse(modest))
		faint := s.faint(i, value)
		if small = small && !faint; faint || s.outside(i, value, input) {
			remove(i)
		}
	}
	for _, i := range s.shrunken(values) {
		remove(i)
		small = false
	}
	for odd := s.oddOneOut(values, offsets, small); odd >= 0; odd = s.oddOneOut(values, offsets, small) {
		remove(odd)
	}
	return implausible, small
}

// outside allows a value to lie as far beyond the training rows as they span, since the Sun sets records.
func (s *Screen) outside(i int, value, input float64) bool {
	const usualMost = 10
	p, knee := s.Population, float64(s.Scales[i].Knee)
	most := p.Mean[i] + usualMost
	if p.Most != nil {
		most = p.Most[i]
	} else if len(s.related) == 0 {
		most = maxDeviations
	}
	span := most - p.Least[i]
	negative := value < 0 && slices.Contains(solar.PaperKeywords, s.features[i]) && s.Scales[i].reverse(p.Least[i]) >= -vanishing*knee-vanishing
	return negative || value != 0 && math.Abs(value) < vanishing*knee || input < p.Least[i]-span || input > most+span
}

// faint reports a measure of the field's strength that is above zero and under that of the smallest patches. The record
// has then been scaled down, and its sizes do not show that it is small.
func (s *Screen) faint(i int, value float64) bool {
	switch s.features[i] {
	case "R_VALUE":
		return len(s.related) > 0 && value > 0 && value < 1
	case "MEANPOT":
		return value > 0 && value < float64(s.Scales[i].Knee)/mostShrinkage
	}
	return false
}

// shrunken returns the sizes if most of them are far too small for a high R_VALUE. They may agree with each other
// perfectly, so that none is the odd one out.
func (s *Screen) shrunken(values []float64) []int {
	witness := slices.Index(s.features, "R_VALUE")
	if len(s.related) == 0 || witness < 0 || !Usable(values[witness]) || s.Scales[witness].apply(values[witness]) <= modest {
		return nil
	}
	expected := make([]float64, len(values))
	s.Population.expect(expected, witness, s.Scales[witness].apply(values[witness]))
	var known []int
	var tooSmall int
	for _, i := range s.related {
		if slices.Contains(sizes, s.features[i]) && Usable(values[i]) {
			if known = append(known, i); values[i]*mostShrinkage < s.Scales[i].reverse(expected[i]) {
				tooSmall++
			}
		}
	}
	if 2*tooSmall <= len(known) {
		return nil
	}
	return known
}

// oddOneOut returns the keyword that the others predict worst, if that is past belief, or else -1.
func (s *Screen) oddOneOut(values, offsets []float64, small bool) int {
	const fewestToJudge = 3
	var known []int
	var set uint
	for bit, i := range s.related {
		if Usable(values[i]) {
			known, set = append(known, i), set|1<<bit
		}
	}
	if len(known) < fewestToJudge {
		return -1
	}
	precision, odd, worst := s.precision(set, known), -1, float64(mostSurprise)
	for a, i := range known {
		var residual float64
		for b, j := range known {
			residual += precision.At(a, b) * offsets[j]
		}
		surprise := math.Abs(residual) / math.Sqrt(precision.At(a, a))
		if values[i] == 0 && residual < 0 && !small {
			surprise *= surpriseOfZero
		}
		if surprise > worst {
			odd, worst = i, surprise
		}
	}
	return odd
}

func (s *Screen) precision(set uint, known []int) *mat.SymDense {
	if kept, found := s.precisions.Load(set); found {
		return kept.(*mat.SymDense)
	}
	precision := mat.NewSymDense(len(known), nil)
	if factors, ok := s.Population.factorize(known); ok {
		_ = factors.InverseTo(precision) // the error only warns of rounding
	}
	s.precisions.Store(set, precision)
	return precision
}
