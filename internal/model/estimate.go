package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	// populationRows is plenty for a covariance.
	populationRows = 20_000
	// leastExplained is the share of a missing feature's variance that the others must account for. Any
	// less, and the estimate would mostly say that the region is a typical one, which is to say quiet.
	leastExplained = 0.5
	// ridge keeps the covariance of constant or repeated features invertible.
	ridge = 1e-6
)

// population describes the scaled training rows.
type population struct {
	Mean  []float64 `json:"mean"`
	Least []float64 `json:"least"`
	// Most is nil in format 1.
	Most       []float64 `json:"most,omitempty"`
	Covariance []float64 `json:"covariance"`
}

func (t *trainer) population(in inputs, train []int) *population {
	x := t.matrix(in, thin(train, populationRows, 0))
	rows := mat.NewDense(x.Rows(), x.Cols, x.Values)
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, rows, nil)
	p := &population{Covariance: mat.DenseCopyOf(&covariance).RawMatrix().Data}
	for j := range x.Cols {
		column := mat.Col(nil, j, rows)
		p.Mean, p.Least, p.Most = append(p.Mean, stat.Mean(column, nil)), append(p.Least, slices.Min(column)), append(p.Most, slices.Max(column))
	}
	return p
}

func (p *population) fits(features int) bool {
	return len(p.Mean) == features && len(p.Least) == features && len(p.Covariance) == features*features &&
		(p.Most == nil || len(p.Most) == features) &&
		allUsable(p.Mean) && allUsable(p.Least) && allUsable(p.Covariance)
}

// expect fills a row with what is typical when one input is known.
func (p *population) expect(row []float64, known int, input float64) {
	with := p.Covariance[known*len(row):]
	for j := range row {
		offset := with[j] / (math.Abs(with[known]) + ridge) * (input - p.Mean[known])
		row[j] = min(max(p.Mean[j]+offset, -maxDeviations), maxDeviations)
	}
}

// factorize takes the covariance among some of the features.
func (p *population) factorize(features []int) (*mat.Cholesky, bool) {
	among, width := mat.NewSymDense(len(features), nil), len(p.Mean)
	for a, i := range features {
		for b, j := range features[:a] {
			among.SetSym(a, b, p.Covariance[i*width+j])
		}
		among.SetSym(a, a, p.Covariance[i*width+i]+ridge)
	}
	var factors mat.Cholesky
	return &factors, factors.Factorize(among)
}

// Estimate replaces missing values by their linear regression on the others, and names them. It reports
// false if over a third are missing, if the others say too little of one, or if the model is not operational.
func (m *Model) Estimate(values []float64) (estimated []solar.Feature, ok bool) {
	var known, missing []int
	for i, value := range values {
		if Usable(value) {
			known = append(known, i)
		} else {
			missing = append(missing, i)
		}
	}
	p, scales, width := m.predictor.Population, m.predictor.Scales, len(m.Features)
	if len(missing) == 0 || p == nil || len(values) != width || 3*len(missing) > width {
		return nil, len(missing) == 0
	}
	offsets := mat.NewVecDense(len(known), nil)
	for a, i := range known {
		offsets.SetVec(a, scales[i].apply(values[i])-p.Mean[i])
	}
	factors, ok := p.factorize(known)
	if !ok {
		return nil, false
	}
	filled := slices.Clone(values)
	for _, i := range missing {
		var weights mat.VecDense
		with := mat.NewVecDense(len(known), gather(p.Covariance[i*width:], known))
		if factors.SolveVecTo(&weights, with) != nil || mat.Dot(&weights, with) < leastExplained*p.Covariance[i*width+i] {
			return nil, false
		}
		filled[i] = scales[i].reverse(max(p.Mean[i]+mat.Dot(&weights, offsets), p.Least[i]))
	}
	if !allUsable(filled) {
		return nil, false
	}
	copy(values, filled)
	return gather(m.Features, missing), true
}

// Effects says, for each of the values that Predict can score, how far it alone moves the log odds (or an
// uncalibrated score) from a typical training row's. The other features follow it as they do in training:
// held still, near-twins such as TOTUSJH and TOTUSJZ would show huge effects that cancel.
func (m *Model) Effects(values []float64) []float64 {
	p, width := &m.predictor, len(values)
	// The last row is the typical one.
	x := learn.Matrix{Values: make([]float64, width*(width+1)), Cols: width}
	for i, input := range p.scaled(values) {
		if x.Row(i)[i] = input; p.Population != nil {
			p.Population.expect(x.Row(i), i, input)
			x.Row(width)[i] = p.Population.Mean[i]
		}
	}
	effects := make([]float64, width+1)
	p.classifier.Score(effects, x)
	for i, score := range effects {
		if p.Calibration != nil {
			effects[i] = p.Calibration.Slope * p.Calibration.input(score)
		}
	}
	for i := range width {
		if effects[i] = effects[i] - effects[width]; math.IsNaN(effects[i]) || math.IsInf(effects[i], 0) {
			effects[i] = 0
		}
	}
	return effects[:width]
}
