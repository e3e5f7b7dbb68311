package study

import (
	"cmp"
	"context"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

func (r *runner) remove(ctx context.Context, logistic model.Candidate) error {
	if len(r.Ranking) < 2 {
		return invalid.Errorf("removing features needs at least two")
	}
	worstFirst := slices.Clone(r.Ranking)
	slices.Reverse(worstFirst)
	var (
		trials []model.Trial
		steps  []Step
	)
	for _, order := range [][]solar.Feature{worstFirst, r.Ranking} {
		var removed solar.Feature
		for i, next := range order {
			trials = append(trials, trial(logistic, skill.TSS, order[i:]))
			steps = append(steps, Step{Removed: removed, Remaining: len(order) - i})
			removed = next
		}
	}
	scores, err := r.bench.Try(ctx, "removing features one at a time", trials)
	if err != nil {
		return err
	}
	for i := range steps {
		steps[i].Scores = scores[i]
	}
	r.Removal = &Removal{WorstFirst: steps[:len(r.Ranking)], BestFirst: steps[len(r.Ranking):]}
	return nil
}

func (r *runner) correlate() {
	values, bestFirst := make([][]float64, len(r.Features)), make([]int, len(r.Features))
	for i := range r.Features {
		values[i], bestFirst[i] = r.columns[i].Values, slices.Index(r.Features, r.Ranking[i])
	}
	r.Correlogram = Correlogram{
		Matrix: model.Correlations(values), Limit: cmp.Or(r.spec.Selection.MaxCorrelation, model.DefaultMaxCorrelation),
	}
	for _, group := range model.CorrelatedGroups(r.Correlogram.Matrix, bestFirst, r.Correlogram.Limit) {
		var names []solar.Feature
		for _, i := range group {
			names = append(names, r.Features[i])
		}
		r.Correlogram.Groups = append(r.Correlogram.Groups, names)
		r.ReducedFeatures = append(r.ReducedFeatures, names[0])
	}
}

func (r *runner) reduce(ctx context.Context, logistic model.Candidate) error {
	scores, err := r.bench.Try(ctx, "testing the reduced set of features", []model.Trial{
		trial(logistic, skill.TSS, r.Features), trial(logistic, skill.TSS, r.ReducedFeatures),
	})
	if err == nil {
		r.Reduction = &Reduction{All: scores[0], Reduced: scores[1]}
	}
	return err
}
