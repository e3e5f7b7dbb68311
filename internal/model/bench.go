package model

import (
	"context"
	"math"
	"slices"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Bench scores variations of a spec. Under the paper's protocol it uses the splits that Train used.
// Under the operational one it uses folds of a subsample of the training regions, so that a choice
// made by its scores leaves the test period unseen.
type Bench struct {
	t *trainer
}

// Trial is one classifier on some of the bench's features.
type Trial struct {
	Algorithm Algorithm
	Params    learn.Params
	Features  []solar.Feature
	// Metric is what an operational threshold is tuned for.
	Metric skill.Metric
}

// Column is one feature's usable values, on the scale that the protocol gives it but not standardised.
type Column struct {
	Knee   Knee
	Values []float64
	Flared []bool
}

// NewBench takes the arguments of Train.
func NewBench(data *dataset.Dataset, spec Spec) (*Bench, error) {
	t, err := newTrainer(data, spec)
	if err != nil {
		return nil, err
	}
	return &Bench{t: t}, nil
}

// Features are the spec's, before any selection. Their columns all have the same rows.
func (b *Bench) Features() []solar.Feature { return b.t.features }

// Column reads any of the dataset's features: over all rows under the paper's protocol, and else over the training rows.
func (b *Bench) Column(feature solar.Feature) Column {
	rows := b.t.rows
	if b.t.protocol == ProtocolOperational {
		rows = b.t.servedRows()
	}
	raw := b.t.column(make([]float64, len(rows)), feature, rows)
	column := Column{Knee: kneeOf(b.t.protocol, feature, raw), Values: raw[:0]}
	for i, value := range raw {
		if Usable(value) {
			column.Values = append(column.Values, column.Knee.Compress(value))
			column.Flared = append(column.Flared, b.t.data.Labels[rows[i]])
		}
	}
	return column
}

// Candidate tunes and validates an algorithm as Train would, on the same splits.
func (b *Bench) Candidate(ctx context.Context, algorithm Algorithm) (Candidate, error) {
	if err := b.t.checkSearchCost([]Algorithm{algorithm}, len(b.t.parts)); err != nil {
		return Candidate{}, err
	}
	if b.t.protocol == ProtocolPaper {
		return b.t.paperCandidate(ctx, algorithm)
	}
	m, err := b.t.trainOperational(ctx, []Algorithm{algorithm})
	if err != nil {
		return Candidate{}, err
	}
	return m.Candidates[0], nil
}

// Try scores each trial over the splits or folds, and reports progress under the given name.
// Trials whose cost would be absurd are an invalid error.
func (b *Bench) Try(ctx context.Context, name string, trials []Trial) ([]skill.Scores, error) {
	t := b.t
	try, shape := t.tryOnSplits, job{folds: 1, splits: len(t.parts), rows: len(t.rows)}
	if t.protocol == ProtocolOperational {
		s, err := t.sample(t.servedRows(), thinRowBudget)
		if err != nil {
			return nil, err
		}
		shape = job{folds: s.folds.Count, splits: 1, rows: len(s.rows)}
		try = func(ctx context.Context, trial Trial) ([]skill.Confusion, error) { return t.tryOnFolds(ctx, trial, s) }
	}
	jobs := slices.Repeat([]job{shape}, len(trials))
	for i, trial := range trials {
		jobs[i].algorithm, jobs[i].grid, jobs[i].cols = trial.Algorithm, []learn.Params{trial.Params}, len(trial.Features)
	}
	if err := checkCost(jobs); err != nil {
		return nil, err
	}
	scores := make([]skill.Scores, len(trials))
	return scores, forEach(ctx, name, len(trials), func(i int) error {
		matrices, err := try(ctx, trials[i])
		if err == nil {
			scores[i] = skill.OverSplits(matrices)
		}
		return err
	})
}

func (t *trainer) tryOnSplits(ctx context.Context, trial Trial) (matrices []skill.Confusion, err error) {
	matrices = make([]skill.Confusion, len(t.parts))
	for i, p := range t.parts {
		if matrices[i], err = t.testPaper(ctx, trial.Algorithm, trial.Params, t.fitInputs(trial.Features, p.train), p); err != nil {
			return nil, err
		}
	}
	return matrices, nil
}

// tryOnFolds judges each fold by a threshold chosen on the other folds' held-out scores.
// The other two metrics need only reach zero, since few lone features could meet the spec's gate.
func (t *trainer) tryOnFolds(ctx context.Context, trial Trial, s sample) ([]skill.Confusion, error) {
	problem := t.problem(trial.Algorithm, t.fitInputs(trial.Features, s.rows), s.rows)
	heldOut, err := s.heldOut(ctx, trial.Algorithm, problem, []learn.Params{trial.Params})
	if err != nil {
		return nil, err
	}
	matrices := make([]skill.Confusion, s.folds.Count)
	for fold := range matrices {
		others := slices.DeleteFunc(steps(0, len(s.rows)-1, 1), func(i int) bool { return s.folds.Of[i] == fold })
		cut := skill.BestCut(gather(heldOut[0], others), gather(problem.Y, others), trial.Metric, Gate{}.allows(trial.Metric))
		matrices[fold] = s.weights.restore(byFold(heldOut[0], problem.Y, s.folds, cut.Threshold)[fold])
	}
	return matrices, nil
}

// restore scales a subsample's counts up to all rows, or its precision would flatter.
func (w classWeights) restore(c skill.Confusion) skill.Confusion {
	times := func(count int, weight float64) int { return int(math.Round(float64(count) * weight)) }
	return skill.Confusion{TP: times(c.TP, w.flaring), FN: times(c.FN, w.flaring), FP: times(c.FP, w.quiet), TN: times(c.TN, w.quiet)}
}
