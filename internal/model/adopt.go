package model

import (
	"context"
	"slices"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Calibrate makes a paper-protocol model operational, with its classifier unchanged: it fits a calibration,
// an alarm threshold and a whole-disk stage on the dataset's training rows, and validates them as Train
// does. Of the spec it reads Metric, TestFrom, Folds, Seed and Gate.
func Calibrate(ctx context.Context, paper *Model, operational *dataset.Dataset, spec Spec) (*Model, error) {
	if err := checkAdoption(paper, operational); err != nil {
		return nil, err
	}
	t, err := newTrainer(operational, Spec{
		Features: paper.Features, Metric: spec.Metric, TestFrom: spec.TestFrom, Folds: spec.Folds, Seed: spec.Seed, Gate: spec.Gate,
	})
	if err != nil {
		return nil, err
	}
	m, err := t.validate(ctx, 1, func(train []int) (contest, error) { return t.adopt(ctx, paper, train) })
	if err != nil {
		return nil, err
	}
	m.PaperValidation, m.Simulated = new(paper.Validation), m.Simulated || paper.Simulated
	m.note("The classifier learnt from %d rows under the paper's protocol. Only its calibration, alarm threshold and "+
		"whole-disk stage come from the operational dataset.", paper.TrainRows)
	if paper.Trained.End.IsZero() || paper.Trained.End.After(m.Validation.Tested.Start) {
		m.note("The classifier's own rows may include regions of the test period, which would flatter these scores.")
	}
	if paper.Target.Scale != m.Target.Scale {
		m.note("The probabilities are for classes on the %s scale, which is the operational dataset's.", m.Target.Scale)
	}
	if !paper.Trained.End.IsZero() {
		both := solar.Cover(paper.Trained, m.Trained)
		m.Trained = solar.Period{Start: both[0].Start, End: both[len(both)-1].End}
	}
	return m, nil
}

func checkAdoption(paper *Model, data *dataset.Dataset) error {
	lacking := slices.DeleteFunc(slices.Clone(paper.Features), func(f solar.Feature) bool { return slices.Contains(data.Features, f) })
	switch {
	case paper.Protocol != ProtocolPaper:
		return invalid.Errorf("the model was trained on operational rows, and is calibrated already: remove calibrationRef")
	case data.Sampling != dataset.Operational:
		return invalid.Errorf("the calibration dataset has %s sampling: name one with %s sampling", data.Sampling, dataset.Operational)
	case paper.Target.Class.String() != data.Target.Class.String() || paper.Target.Horizon != data.Target.Horizon:
		return invalid.Errorf("the model forecasts %s and the calibration dataset is labelled for %s: give both datasets one target", paper.Target, data.Target)
	case len(lacking) > 0:
		return invalid.Errorf("the calibration dataset lacks %v: add them to it, or list the model's features from %v", lacking, data.Features)
	}
	return nil
}

// adopt stands in for tuning. The classifier was not fitted to these rows, so its own scores serve as held-out ones.
func (t *trainer) adopt(ctx context.Context, paper *Model, train []int) (contest, error) {
	s, err := t.sample(train, len(train))
	if err != nil {
		return contest{}, err
	}
	in := inputs{features: paper.Features, scales: paper.predictor.Scales}
	var scores []float64
	for rows := range slices.Chunk(s.rows, thinRowBudget) {
		if err := ctx.Err(); err != nil {
			return contest{}, err
		}
		scores = append(scores, t.scores(paper.predictor.classifier, in, rows)...)
	}
	flared := t.labels(s.rows)
	entry := t.settle(t.judge(paper.Algorithm, paper.Params, scores, flared, s), scores, flared, s)
	entry.predictor.Scales, entry.predictor.classifier = in.scales, paper.predictor.classifier
	return contest{in: in, train: train, entries: []tuned{entry}}, nil
}
