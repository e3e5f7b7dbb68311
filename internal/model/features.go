package model

import (
	"context"
	"slices"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

// paperFeatures are the fourteen that the paper's classifiers use.
var paperFeatures = slices.Concat(solar.PaperKeywords, []solar.Feature{"EPSZ", "TOTBSQ", "TOTFZ", "TOTABSTWIST"})

func chooseFeatures(data *dataset.Dataset, spec Spec) ([]solar.Feature, error) {
	features := slices.Clone(spec.Features)
	if len(features) == 0 {
		features = defaultFeatures(data, spec.Selection)
	}
	switch {
	case len(features) == 0:
		return nil, invalid.Errorf("the dataset has no values for any default feature: list features from %v", data.Features)
	case len(features) > maxFeatures:
		return nil, invalid.Errorf("%d features are too many: list at most %d", len(features), maxFeatures)
	case spec.Selection.Method == SelectFScore && spec.Selection.Count > len(features):
		return nil, invalid.Errorf("cannot select %d of %d features: use a smaller count", spec.Selection.Count, len(features))
	}
	for i, feature := range features {
		if !slices.Contains(data.Features, feature) {
			return nil, invalid.Errorf("unknown feature %q: the dataset has %v; to add a column of its files, list it in the dataset's spec.features", feature, data.Features)
		}
		if slices.Contains(features[:i], feature) {
			return nil, invalid.Errorf("feature %q is listed twice: remove one", feature)
		}
	}
	return features, nil
}

func defaultFeatures(data *dataset.Dataset, selection Selection) []solar.Feature {
	wanted := solar.PaperKeywords
	if data.Sampling == dataset.Table || selection.Method != "" {
		wanted = data.Features
	} else if data.Sampling == dataset.Sinha2022 {
		wanted = paperFeatures
	}
	// A dataset has any other column only because its spec asks for it.
	for _, feature := range data.Features {
		if !slices.Contains(slices.Concat(wanted, solar.Keywords, solar.MapFeatures), feature) {
			wanted = append(slices.Clip(wanted), feature)
		}
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(feature solar.Feature) bool {
		column := slices.Index(data.Features, feature)
		for row := 0; column >= 0 && row < len(data.Labels); row++ {
			if Usable(data.Row(row)[column]) {
				return false
			}
		}
		return true
	})
}

// column reads one feature's raw values into dst.
func (t *trainer) column(dst []float64, feature solar.Feature, rows []int) []float64 {
	column, width := slices.Index(t.data.Features, feature), len(t.data.Features)
	for i, row := range rows {
		dst[i] = t.data.Values[row*width+column]
	}
	return dst
}

// inputs are a classifier's features, with the scales that its training rows gave them.
type inputs struct {
	features []solar.Feature
	scales   []scale
}

func (t *trainer) fitInputs(features []solar.Feature, train []int) inputs {
	in := inputs{features, make([]scale, len(features))}
	_ = parallel.Blocks(context.Background(), len(features), 1, func(i, _ int) { // nothing here can fail
		values := t.column(make([]float64, len(train)), features[i], train)
		in.scales[i] = curveOf(t.protocol, features[i], values).fit(values)
	})
	return in
}

// selectInputs applies the spec's selection to the training rows.
func (t *trainer) selectInputs(train []int) (inputs, error) {
	in := t.fitInputs(t.features, train)
	if !slices.ContainsFunc(in.scales, func(s scale) bool { return s.Deviation > 0 }) {
		return in, invalid.Errorf("every feature of %v is constant in the training rows: use other features", t.features)
	}
	if t.spec.Selection.Method == "" {
		return in, nil
	}
	kept := t.spec.Selection.pick(t.matrix(in, train), t.labels(train))
	return inputs{features: gather(in.features, kept), scales: gather(in.scales, kept)}, nil
}

func (t *trainer) matrix(in inputs, rows []int) learn.Matrix {
	columns := solar.Indexes(in.features, t.data.Features)
	x := learn.Matrix{Values: make([]float64, len(rows)*len(columns)), Cols: len(columns)}
	_ = parallel.Blocks(context.Background(), len(rows), 4096, func(start, end int) { // nothing here can fail
		for r := start; r < end; r++ {
			values, scaled := t.data.Row(rows[r]), x.Row(r)
			for i, column := range columns {
				scaled[i] = in.scales[i].apply(values[column])
			}
		}
	})
	return x
}

func (t *trainer) problem(algorithm Algorithm, in inputs, rows []int) learn.Problem {
	return learn.Problem{
		X: t.matrix(in, rows), Y: t.labels(rows), Seed: t.spec.Seed,
		Balanced: t.protocol == ProtocolPaper || !families[algorithm].unweighted,
	}
}
