package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// runner fills in a study.
type runner struct {
	*Study
	bench *model.Bench
	spec  model.Spec
	// columns is in the order of Features.
	columns []model.Column
}

// Run studies the features, given the model that model.Train made from the same dataset and spec.
// It reuses the model's splits and candidates, and tunes only the classifiers that the model lacks.
func Run(ctx context.Context, data *dataset.Dataset, spec model.Spec, trained *model.Model) (*Study, error) {
	every := spec
	every.Algorithm = model.AlgorithmBest
	release, err := model.Reserve(ctx, data, every)
	if err != nil {
		return nil, err
	}
	defer release()
	bench, err := model.NewBench(data, spec)
	if err != nil {
		return nil, err
	}
	r := runner{bench: bench, spec: spec, Study: &Study{
		Format: formatVersion, Protocol: trained.Protocol, Simulated: trained.Simulated,
		Basis: basis(trained), Features: bench.Features(),
	}}
	for _, feature := range r.Features {
		r.columns = append(r.columns, bench.Column(feature))
	}
	r.scoreByF(data.Features)
	if err := r.compareClassifiers(ctx, trained.Candidates); err != nil {
		return nil, err
	}
	if err := r.rankAlone(ctx); err != nil {
		return nil, err
	}
	r.sumPoints()
	r.correlate()
	r.describe()
	if err := r.varyLogistic(ctx); err != nil {
		return nil, err
	}
	return r.Study, nil
}

func basis(trained *model.Model) string {
	if trained.Protocol == model.ProtocolOperational {
		return "The feature analyses use training rows only: each score is the mean over held-out folds of whole regions, on a subsample of rows."
	}
	return fmt.Sprintf("Each score is the mean over %d stratified random splits.", len(trained.Validation.Splits))
}

// excuse turns a refusal, such as of work that would cost too much, into an entry in Unavailable.
func (r *runner) excuse(figure int, err error) error {
	if !invalid.Is(err) {
		return err
	}
	r.Unavailable = append(r.Unavailable, Unavailable{Figure: figure, Reason: err.Error()})
	return nil
}

func (r *runner) compareClassifiers(ctx context.Context, known []model.Candidate) error {
	for _, algorithm := range model.Algorithms {
		candidate, found := find(known, algorithm)
		var err error
		if !found {
			candidate, err = r.bench.Candidate(ctx, algorithm)
		}
		if err == nil {
			r.Classifiers = append(r.Classifiers, candidate)
		} else if err := r.excuse(5, fmt.Errorf("%s is left out: %w", algorithm, err)); err != nil {
			return err
		}
	}
	return nil
}

func find(candidates []model.Candidate, algorithm model.Algorithm) (model.Candidate, bool) {
	if at := slices.IndexFunc(candidates, func(c model.Candidate) bool { return c.Algorithm == algorithm }); at >= 0 {
		return candidates[at], true
	}
	return model.Candidate{}, false
}

// trial is the candidate as tuned for the metric. An operational one differs only in its threshold.
func trial(candidate model.Candidate, metric skill.Metric, features []solar.Feature) model.Trial {
	return model.Trial{
		Algorithm: candidate.Algorithm, Params: cmp.Or(candidate.Winners[metric], candidate.Params),
		Metric: metric, Features: features,
	}
}

// varyLogistic runs the analyses that the paper does with logistic regression alone.
func (r *runner) varyLogistic(ctx context.Context) error {
	logistic, found := find(r.Classifiers, model.AlgorithmLogistic)
	for i, analyse := range []func(context.Context, model.Candidate) error{r.rankLeanings, r.remove, r.reduce} {
		err := invalid.Errorf("logistic regression could not be tuned")
		if found {
			err = analyse(ctx, logistic)
		}
		if err := r.excuse(8+i, err); err != nil {
			return err
		}
	}
	return nil
}
