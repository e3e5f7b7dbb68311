package model

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

const (
	// momentStep is the least time between two of the stage's examples. Closer ones would repeat each other.
	momentStep = 6 * time.Hour
	// freshRow is the age up to which a row shows that the archive has no hole at a moment.
	freshRow = 3 * time.Hour

	// The stage needs this many separate flaring horizons, and as many quiet ones.
	leastToTrain, leastToTest = 15, 5
)

var allClearLimits = []float64{0.01, 0.02, 0.05, 0.1}

// moment is a time at which a whole-disk forecast could have been issued and checked.
type moment struct {
	at time.Time
	// rows has each region's newest row within disk.RegionMemory.
	rows []int
}

// DiskStage is nil exactly when m.Disk is.
func (m *Model) DiskStage() *outlook.Stage { return m.predictor.Stage }

// momentStep is a multiple of the cadence, so that rows are as fresh at each moment as in a forecast.
func (t *trainer) momentStep() time.Duration {
	cadence := max(t.data.Cadence, solar.RecordCadence)
	return (momentStep + cadence - 1) / cadence * cadence
}

// moments lists, in order, those with a fresh row and a complete flare list before and after.
func (t *trainer) moments() []moment {
	if len(t.data.Log.Coverage) == 0 {
		return nil
	}
	step, times := solar.Instant(t.momentStep()/time.Second), t.data.Times
	rowsAt := map[solar.Instant][]int{}
	for i, row := range t.rows {
		last := times[row].Add(outlook.RegionMemory)
		if i+1 < len(t.rows) && t.data.HARPs[t.rows[i+1]] == t.data.HARPs[row] {
			last = min(last, times[t.rows[i+1]]-1)
		}
		for at := (times[row] + step - 1) / step * step; at <= last; at += step {
			rowsAt[at] = append(rowsAt[at], row)
		}
	}
	var moments []moment
	for at, rows := range rowsAt {
		known := solar.Period{Start: at.Add(-outlook.FlareMemory).Time(), End: at.Add(t.data.Target.Horizon).Time()}
		if slices.ContainsFunc(rows, func(row int) bool { return times[row].Add(freshRow) >= at }) && t.data.Log.Coverage.Covers(known) {
			moments = append(moments, moment{at.Time(), rows})
		}
	}
	slices.SortFunc(moments, func(a, b moment) int { return a.at.Compare(b.at) })
	return moments
}

func countBefore(moments []moment, at time.Time) int {
	return sort.Search(len(moments), func(i int) bool { return !moments[i].at.Before(at) })
}

// examples scores the moments' rows, which it passes to score in one list.
func (t *trainer) examples(moments []moment, c *calibration, score func(rows []int) ([]float64, error)) ([]outlook.Example, error) {
	var rows []int
	for _, m := range moments {
		rows = append(rows, m.rows...)
	}
	scores, err := score(rows)
	if err != nil {
		return nil, err
	}
	flares, target := t.data.Log.Flares, t.data.Target
	examples := make([]outlook.Example, len(moments))
	for i, m := range moments {
		regions := scores[:len(m.rows)]
		scores = scores[len(m.rows):]
		for j, score := range regions {
			regions[j] = c.probability(score)
		}
		examples[i] = outlook.Example{
			At: m.at, Inputs: outlook.Measure(m.at, regions, flares, target),
			Flared: slices.ContainsFunc(flares.Within(target.Window(m.at)), target.Includes),
		}
	}
	return examples, nil
}

func (t *trainer) scores(classifier learn.Classifier, in inputs, rows []int) []float64 {
	scores := make([]float64, len(rows))
	if len(rows) > 0 {
		classifier.Score(scores, t.matrix(in, rows))
	}
	return scores
}

// heldOutScores scores training rows by fits that did not see their regions. A forest or KNN knows
// its own training rows by heart, and a stage that learnt from such scores would trust them too much.
func (t *trainer) heldOutScores(ctx context.Context, c contest, rows []int) ([]float64, error) {
	entry := c.entries[c.winner]
	s, scores := entry.sample, make([]float64, len(rows))
	if len(s.rows) == len(c.train) {
		for i, row := range rows {
			at, _ := slices.BinarySearch(s.rows, row)
			scores[i] = entry.heldOut[at]
		}
		return scores, nil
	}
	foldOf, count := t.groupFolds(c.train)
	return scores, parallel.For(ctx, count, func(fold int) error {
		inFold := func(row int) bool { return foldOf[t.data.Groups[row]] == fold }
		problem := t.problem(entry.algorithm, c.in, slices.DeleteFunc(slices.Clone(s.rows), inFold))
		classifier, err := families[entry.algorithm].learner.Fit(ctx, problem, s.forFold(entry.params))
		if err != nil {
			return err
		}
		held := slices.DeleteFunc(steps(0, len(rows)-1, 1), func(i int) bool { return !inFold(rows[i]) })
		for i, score := range t.scores(classifier, c.in, gather(rows, held)) {
			scores[held[i]] = score
		}
		return nil
	})
}

// stageTrial follows the whole-disk stage through the test periods.
type stageTrial struct {
	t       *trainer
	moments []moment
	// stage is the latest fit, and examples are what it learnt from.
	stage    *outlook.Stage
	examples []outlook.Example
	tested   solar.Period
	outcomes []skill.Trial
}

// fit trains a stage on the moments whose rows are all among the contest's training rows.
func (s *stageTrial) fit(ctx context.Context, c contest) (err error) {
	t := s.t
	moments := s.moments[:countBefore(s.moments, t.span(c.train).End.Add(time.Second-t.data.Target.Horizon))]
	// Near a hole some regions are missing, while their flares are not.
	moments = slices.DeleteFunc(slices.Clone(moments), func(m moment) bool {
		return slices.ContainsFunc(t.data.Gaps, func(gap solar.Period) bool {
			return m.at.After(gap.Start) && m.at.Before(gap.End.Add(outlook.RegionMemory))
		})
	})
	s.examples, err = t.examples(moments, c.entries[c.winner].predictor.Calibration, func(rows []int) ([]float64, error) {
		return t.heldOutScores(ctx, c, rows)
	})
	if err == nil {
		s.stage, err = outlook.Fit(ctx, s.examples)
	}
	return err
}

// test fits a stage for test period i, and tries it there.
func (s *stageTrial) test(ctx context.Context, c contest, i int) error {
	if err := s.fit(ctx, c); err != nil {
		return err
	}
	t, moments := s.t, s.moments
	if i+1 < len(t.parts) {
		moments = moments[:countBefore(moments, t.parts[i+1].from)]
	}
	if moments = moments[countBefore(moments, t.parts[i].from):]; len(moments) == 0 {
		return nil
	}
	served := c.entries[c.winner].predictor
	examples, err := t.examples(moments, served.Calibration, func(rows []int) ([]float64, error) {
		return t.scores(served.classifier, c.in, rows), ctx.Err()
	})
	s.tested = solar.Period{Start: t.parts[0].from, End: moments[len(moments)-1].at.Add(t.data.Target.Horizon)}
	s.outcomes = append(s.outcomes, s.stage.Test(examples)...)
	return err
}

// conclude gives the model the stage if it has shown skill, and else a note.
func (s *stageTrial) conclude(ctx context.Context, m *Model) error {
	heldOut, err := outlook.HeldOut(ctx, s.examples)
	if err != nil {
		return err
	}
	for _, fault := range []string{s.fault("training", heldOut, leastToTrain), s.fault("test", s.outcomes, leastToTest)} {
		if fault != "" {
			m.note("There is no whole-disk probability and no all-clear, because %s.", fault)
			return nil
		}
	}
	scores := skill.OverGroups(s.outcomes, s.t.spec.Seed)
	m.predictor.Stage = s.stage
	m.Disk = &DiskSkill{
		Tested: s.tested, Forecasts: len(s.outcomes), Flaring: scores.Confusion.Positives(),
		BSS: *scores.BSS, AUC: *scores.AUC, Reliability: skill.Reliability(s.outcomes),
	}
	for _, limit := range allClearLimits {
		var under skill.Confusion
		for _, outcome := range s.outcomes {
			under.Record(outcome.Flared, outcome.Probability >= limit)
		}
		m.Disk.AllClears = append(m.Disk.AllClears, AllClears{Below: limit, Given: under.TN + under.FN, Wrong: under.FN})
	}
	return nil
}

func (s *stageTrial) fault(period string, outcomes []skill.Trial, least int) string {
	var counts skill.Confusion
	for _, outcome := range outcomes {
		counts.Record(outcome.Flared, false)
	}
	step := s.t.momentStep()
	overlap := float64(max(s.t.data.Target.Horizon, step)) / float64(step)
	flaring, quiet := int(float64(counts.Positives())/overlap), int(float64(counts.Negatives())/overlap)
	if min(flaring, quiet) < least {
		return fmt.Sprintf("the %s period has %d flaring and %d quiet horizons with complete data, and needs %d of each: use a longer one",
			period, flaring, quiet, least)
	}
	if bss := skill.BSS(outcomes); !(bss > 0) {
		return fmt.Sprintf("the second stage showed no skill on unseen days of the %s period (BSS %.3f)", period, bss)
	}
	return ""
}
