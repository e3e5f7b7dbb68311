package study

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	histogramBins  = 40
	pairedFeatures = 5
	pointsPerClass = 500
)

func (r *runner) describe() {
	var ranked []model.Column
	for _, feature := range r.Ranking {
		column := r.columns[slices.Index(r.Features, feature)]
		ranked = append(ranked, column)
		r.Distributions = append(r.Distributions, histogram(feature, column))
	}
	if len(ranked) < 2 {
		r.Unavailable = append(r.Unavailable, Unavailable{Figure: 11, Reason: "pairs need at least two features"})
		return
	}
	top := min(len(ranked), pairedFeatures)
	r.Pairs = samplePairs(r.Ranking[:top], ranked[:top], r.spec.Seed)
}

func histogram(feature solar.Feature, column model.Column) Distribution {
	low, high := slices.Min(column.Values), slices.Max(column.Values)
	if low == high {
		high += max(1, high, -high)
	}
	d := Distribution{
		Feature: feature, Knee: column.Knee, Edges: floats.Span(make([]float64, histogramBins+1), low, high),
		Quiet: make([]int, histogramBins), Flaring: make([]int, histogramBins),
	}
	for i, edge := range d.Edges {
		d.Edges[i] = column.Knee.Expand(edge)
	}
	for i, value := range column.Values {
		bin := min(int((value-low)/(high-low)*histogramBins), histogramBins-1)
		if column.Flared[i] {
			d.Flaring[bin]++
		} else {
			d.Quiet[bin]++
		}
	}
	return d
}

func samplePairs(features []solar.Feature, columns []model.Column, seed uint64) *Pairs {
	pairs, flared := &Pairs{Features: features}, columns[0].Flared
	for _, row := range rand.New(rand.NewPCG(seed, 0)).Perm(len(flared)) {
		class := &pairs.Quiet
		if flared[row] {
			class = &pairs.Flaring
		}
		if len(*class) == pointsPerClass {
			continue
		}
		point := make([]float64, len(columns))
		for i, column := range columns {
			point[i] = column.Knee.Expand(column.Values[row])
		}
		*class = append(*class, point)
	}
	return pairs
}
