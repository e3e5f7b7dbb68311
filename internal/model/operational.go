package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/flare-operator/flare-operator/internal/progress"
	"github.com/flare-operator/flare-operator/internal/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// contest is the algorithms tuned on one set of training rows.
type contest struct {
	in      inputs
	entries []tuned
	winner  int
}

// evidence gathers one forecaster's results over the test periods.
type evidence struct {
	outcomes []skill.Outcome
	splits   []Split
}

// servedRows are the training rows of a single split or, after several, all rows.
func (t *trainer) servedRows() []int {
	if len(t.parts) == 1 {
		return t.parts[0].train
	}
	return t.rows
}

func (t *trainer) trainOperational(ctx context.Context, algorithms []Algorithm) (*Model, error) {
	var (
		last      contest
		err       error
		ofWinners evidence
	)
	ofEach := make([]evidence, len(algorithms))
	for _, p := range t.parts {
		if last, err = t.compete(ctx, algorithms, p.train); err != nil {
			return nil, err
		}
		for i, entry := range last.entries {
			outcomes, split := t.testOperational(entry, last.in, p)
			ofEach[i].add(outcomes, split)
			if i == last.winner {
				ofWinners.add(outcomes, split)
			}
		}
	}
	if len(t.parts) > 1 {
		if last, err = t.compete(ctx, algorithms, t.servedRows()); err != nil {
			return nil, err
		}
	}
	candidates := make([]Candidate, len(algorithms))
	for i, entry := range last.entries {
		candidates[i] = Candidate{Algorithm: entry.algorithm, Params: entry.params, HeldOut: entry.metric, Validation: t.validation(ofEach[i])}
	}
	m := t.newModel(candidates[last.winner], t.servedRows(), last.in, last.entries[last.winner].predictor)
	m.Candidates = candidates
	if len(t.parts) > 1 && len(algorithms) > 1 {
		m.Validation = t.validation(ofWinners)
		m.note("Each year was tested on the algorithm that won on the years before it.")
	}
	t.noteTuning(m, last)
	return m, ctx.Err()
}

func (t *trainer) compete(ctx context.Context, algorithms []Algorithm, train []int) (c contest, err error) {
	if c.in, err = t.selectInputs(train); err != nil {
		return c, err
	}
	var merits []merit
	for i, algorithm := range algorithms {
		progress.Report(ctx, fmt.Sprintf("tuning %s", algorithm), i, len(algorithms))
		entry, err := t.tune(ctx, algorithm, c.in, train)
		if err != nil {
			return c, err
		}
		c.entries, merits = append(c.entries, entry), append(merits, entry.merit)
	}
	c.winner = choose(merits)
	return c, nil
}

func (t *trainer) testOperational(entry tuned, in inputs, p part) ([]skill.Outcome, Split) {
	split := Split{Tested: solar.Period{Start: p.from, End: t.span(p.test).End}, Params: entry.params}
	outcomes := make([]skill.Outcome, len(p.test))
	for i, prediction := range entry.predictor.predict(t.matrix(in, p.test)) {
		row := p.test[i]
		outcomes[i] = skill.Outcome{Probability: 1, Alarm: prediction.Alarm, Flared: t.data.Labels[row], Group: int(t.data.Groups[row])}
		if !prediction.Unknown {
			outcomes[i].Probability = *prediction.Probability
		}
		split.Confusion.Record(t.data.Labels[row], prediction.Alarm)
	}
	return outcomes, split
}

func (e *evidence) add(outcomes []skill.Outcome, split Split) {
	e.outcomes, e.splits = append(e.outcomes, outcomes...), append(e.splits, split)
}

func (t *trainer) validation(e evidence) Validation {
	var tested []int
	for _, p := range t.parts {
		tested = append(tested, p.test...)
	}
	regions, scores := t.regions(tested), skill.OverGroups(e.outcomes, t.spec.Seed)
	return Validation{
		Scores: scores, TestRows: scores.Confusion.Rows(), TestPositives: scores.Confusion.Positives(),
		TestRegions: len(regions), FlaringTestRegions: len(flaringOnly(regions)),
		Tested:      solar.Period{Start: t.parts[0].from, End: t.span(tested).End},
		Reliability: skill.Reliability(e.outcomes), Splits: e.splits,
	}
}

func (t *trainer) noteTuning(m *Model, c contest) {
	for _, entry := range slices.DeleteFunc(slices.Clone(c.entries), func(e tuned) bool { return e.rows == m.TrainRows }) {
		m.note("%s learnt from a subsample of %d of the %d training rows, and was calibrated for them all.",
			entry.algorithm, entry.rows, m.TrainRows)
	}
	winner := c.entries[c.winner]
	if winner.folds < t.spec.Folds {
		m.note("Tuning used %d folds, one for each flaring training region.", winner.folds)
	}
	if !winner.cut.Allowed {
		m.note("No alarm threshold met the gate's other minimums on the training folds, so the one with the best TSS is used.")
	}
}
