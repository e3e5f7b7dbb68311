package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// contest is the algorithms tuned on one set of training rows.
type contest struct {
	in      inputs
	train   []int
	entries []tuned
	winner  int
}

// evidence gathers one forecaster's results over the test periods.
type evidence struct {
	outcomes []skill.Trial
	splits   []Split
}

// refits reports whether the served model learns from all rows, and not only from those of a single split.
func (t *trainer) refits() bool { return len(t.parts) > 1 || t.spec.Refit }

func (t *trainer) servedRows() []int {
	if t.refits() {
		return t.rows
	}
	return t.parts[0].train
}

func (t *trainer) flaringShare(rows []int) float64 {
	_, flaring := t.byClass(rows)
	return float64(len(flaring)) / float64(len(rows))
}

func (t *trainer) trainOperational(ctx context.Context, algorithms []Algorithm) (*Model, error) {
	return t.validate(ctx, len(algorithms), func(train []int) (contest, error) { return t.compete(ctx, algorithms, train) })
}

// validate holds a contest of so many entries before each test period, and returns the model to serve.
func (t *trainer) validate(ctx context.Context, entries int, compete func(train []int) (contest, error)) (*Model, error) {
	var (
		last      contest
		err       error
		ofWinners evidence
	)
	ofEach := make([]evidence, entries)
	wholeDisk := t.newOutlookTrial()
	for period, p := range t.parts {
		if last, err = compete(p.train); err != nil {
			return nil, err
		}
		if err := wholeDisk.test(ctx, last, period); err != nil {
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
	if t.refits() {
		if last, err = compete(t.servedRows()); err != nil {
			return nil, err
		}
		if err := wholeDisk.fit(ctx, last, t.data.Log.Period.End); err != nil {
			return nil, err
		}
	}
	candidates := make([]Candidate, entries)
	for i, entry := range last.entries {
		candidates[i] = Candidate{Algorithm: entry.algorithm, Params: entry.params, HeldOut: entry.metric, Validation: t.validation(ofEach[i])}
	}
	m := t.newModel(candidates[last.winner], t.servedRows(), last.in, last.entries[last.winner].predictor)
	m.Candidates, m.predictor.Population = candidates, t.population(last.in, last.train)
	m.Rate = t.flaringShare(last.train)
	if len(t.parts) > 1 && entries > 1 {
		m.Validation = t.validation(ofWinners)
		m.note("Each year was tested on the algorithm that won on the years before it.")
	}
	m.Validation.Baselines = t.regionBaselines(wholeDisk.validation.Sun, m.Validation.TSS)
	t.noteTuning(m, last)
	return m, wholeDisk.conclude(ctx, m)
}

func (t *trainer) compete(ctx context.Context, algorithms []Algorithm, train []int) (c contest, err error) {
	c.train = train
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

func (t *trainer) testOperational(entry tuned, in inputs, p part) ([]skill.Trial, Split) {
	split := Split{Tested: solar.Period{Start: p.from, End: t.span(p.test).End}, Params: entry.params}
	outcomes := make([]skill.Trial, len(p.test))
	for i, prediction := range entry.predictor.predict(t.matrix(in, p.test)) {
		row := p.test[i]
		outcomes[i] = skill.Trial{Probability: 1, Alarm: prediction.Alarm, Flared: t.data.Labels[row], Group: int(t.data.Groups[row])}
		if !prediction.Unknown {
			outcomes[i].Probability = *prediction.Probability
		}
		split.Confusion.Record(t.data.Labels[row], prediction.Alarm)
	}
	return outcomes, split
}

func (e *evidence) add(outcomes []skill.Trial, split Split) {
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
	for _, entry := range slices.DeleteFunc(slices.Clone(c.entries), func(e tuned) bool { return len(e.sample.rows) == m.TrainRows }) {
		m.note("%s learnt from a subsample of %d of the %d training rows, and was calibrated for them all.",
			entry.algorithm, len(entry.sample.rows), m.TrainRows)
	}
	winner := c.entries[c.winner]
	if winner.sample.folds.Count < t.spec.Folds {
		m.note("Tuning used %d folds, one for each flaring training region.", winner.sample.folds.Count)
	}
	if !winner.cut.Allowed {
		m.note("No alarm threshold met the gate's other minimums on the training folds, so the one with the best TSS is used.")
	}
}
