package model

import (
	"context"
	"slices"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Calibrate makes a paper-protocol model operational, with its classifier unchanged: it fits a calibration,
// an alarm threshold and an outlook on the dataset's training rows, and validates them as Train
// does. Of the spec it reads Metric, TestFrom, Folds, Seed and Gate.
func Calibrate(ctx context.Context, paper *Model, operational *dataset.Dataset, spec Spec) (*Model, error) {
	if err := checkAdoption(paper, operational); err != nil {
		return nil, err
	}
	m, t, err := paper.recalibrate(ctx, operational, spec)
	if err != nil {
		return nil, err
	}
	logarithmic := t.fitInputs(m.Features, t.servedRows())
	m.predictor.Envelope = &envelope{logarithmic.scales, t.population(logarithmic, t.servedRows())}
	m.PaperValidation, m.Simulated = new(paper.Validation), m.Simulated || paper.Simulated
	m.note("The classifier learnt from %d rows under the paper's protocol. Only its calibration, alarm threshold and "+
		"outlook come from the operational dataset.", paper.TrainRows)
	if paper.Trained.End.IsZero() || paper.Trained.End.After(m.Validation.Tested.Start) {
		m.note("The classifier's own rows may include regions of the test period, which would flatter these scores.")
	}
	if paper.Target.Scale != m.Target.Scale {
		m.note("The probabilities are for classes on the %s scale, which is the operational dataset's.", m.Target.Scale)
	}
	m.alsoLearntFrom(paper.Trained)
	return m, nil
}

// View is an operational model for the dataset's target, with m's own classifier and outlook. Only the alarm and the
// classifier's calibration are fitted again. The caller must see to it that m has not learnt from the spec's test period.
func (m *Model) View(ctx context.Context, data *dataset.Dataset, spec Spec) (*Model, error) {
	view, _, err := m.recalibrate(ctx, data, spec)
	if err != nil {
		return nil, err
	}
	view.alsoLearntFrom(m.Trained)
	view.note("The classifier and the outlook are those of a model of %s.", m.Target)
	return view, nil
}

func (m *Model) recalibrate(ctx context.Context, data *dataset.Dataset, spec Spec) (*Model, *trainer, error) {
	t, err := newTrainer(data, Spec{
		Features: m.Features, Metric: spec.Metric, TestFrom: spec.TestFrom, Refit: spec.Refit, Folds: spec.Folds, Seed: spec.Seed, Gate: spec.Gate,
	})
	if err != nil {
		return nil, nil, err
	}
	recalibrated, err := t.validate(ctx, 1, func(train []int) (contest, error) { return t.adopt(ctx, m, train) })
	return recalibrated, t, err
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
func (t *trainer) adopt(ctx context.Context, given *Model, train []int) (contest, error) {
	s, err := t.sample(train, len(train))
	if err != nil {
		return contest{}, err
	}
	in := inputs{features: given.Features, scales: given.predictor.Scales}
	var scores []float64
	for rows := range slices.Chunk(s.rows, thinRowBudget) {
		if err := ctx.Err(); err != nil {
			return contest{}, err
		}
		scores = append(scores, t.scores(given.predictor.classifier, in, rows)...)
	}
	flared := t.labels(s.rows)
	entry := t.settle(t.judge(given.Algorithm, given.Params, scores, flared, s), scores, flared, s)
	entry.predictor.Scales, entry.predictor.classifier = in.scales, given.predictor.classifier
	if given.HasOutlook() {
		entry.predictor.Outlook, entry.predictor.OutlookCalibration = given.predictor.Outlook, given.predictor.forOutlook()
	}
	return contest{in: in, train: train, entries: []tuned{entry}}, nil
}
