package model

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// exampleStep is the least time between two of the outlook's examples. Closer ones would repeat each other.
const exampleStep = 6 * time.Hour

var allClearLimits = []float64{0.01, 0.02, 0.05, 0.1}

// Outlook is nil unless the model is calibrated. If no basis is served, it only rates patches and finds doubts.
func (m *Model) Outlook() *outlook.Model {
	if m.predictor.Outlook != nil || !m.Calibrated() {
		return m.predictor.Outlook
	}
	return &outlook.Model{Patches: outlook.PatchScale{Cell: outlook.CellOf(m.Target), Rate: m.Rate}}
}

// HasOutlook reports whether the model answers for any class and window. It also works on a card's description.
func (m *Model) HasOutlook() bool {
	return slices.ContainsFunc(m.Bases, func(s outlook.Skill) bool { return s.Withheld == "" })
}

// Reach is how far ahead the outlook's windows may end.
func (m *Model) Reach() time.Duration { return max(outlook.Reach, m.Target.Horizon) }

// DiskStage is nil unless the model has format 1 and forecasts the whole Sun.
func (m *Model) DiskStage() *Stage { return m.predictor.Stage }

// PatchProbability turns a calibrated model's score into the probability that its Outlook expects.
func (m *Model) PatchProbability(score float64) float64 {
	return m.predictor.forOutlook().probability(score)
}

// outlookTrial follows the outlook through the test periods.
type outlookTrial struct {
	t          *trainer
	validation outlook.Validation
	// firstRow has the row of each HARP's first record.
	firstRow map[solar.HARP]int
	// latest is the newest fit, which learnt from the period trained.
	latest  *outlook.Model
	trained solar.Period
	// obstacle says why there can be no outlook.
	obstacle string
}

func (t *trainer) newOutlookTrial() *outlookTrial {
	o, log := &outlookTrial{t: t, firstRow: map[solar.HARP]int{}}, &t.data.Log
	if omission := log.Flares.Omission(outlook.NeededFlares, log.Period); omission != nil {
		o.obstacle = omission.String() + ": use a list with every C flare"
	} else if len(log.Coverage) == 0 {
		o.obstacle = "the dataset has no flare list"
	}
	// The step is a multiple of the cadence, so that rows are as fresh in each example as in a forecast.
	cadence := max(t.data.Cadence, solar.RecordCadence)
	o.validation.Past = outlook.Past{Sun: t.data.Sun(), Target: t.data.Target, Step: (exampleStep + cadence - 1) / cadence * cadence, Gaps: t.data.Gaps}
	for row, harp := range slices.Backward(t.data.HARPs) {
		o.firstRow[harp] = row
	}
	return o
}

// fit learns from all that is known before a time.
func (o *outlookTrial) fit(ctx context.Context, c contest, until time.Time) (err error) {
	if o.obstacle != "" {
		return nil
	}
	if given := c.entries[c.winner].predictor.Outlook; given != nil {
		o.latest = new(*given)
		o.latest.Disk = maps.Clone(given.Disk)
		return nil
	}
	progress.Report(ctx, "fitting the outlook", 0, 1)
	o.trained = solar.Period{Start: o.t.data.Log.Period.Start, End: until}
	o.latest, err = outlook.Train(ctx, o.validation.Past, o.trained, o.t.flaringShare(c.train), o.scorer(ctx, c))
	return err
}

// test fits an outlook for test period i, and tries it there.
func (o *outlookTrial) test(ctx context.Context, c contest, i int) error {
	parts := o.t.parts
	period := solar.Period{Start: parts[i].from, End: o.t.data.Log.Period.End}
	if i+1 < len(parts) {
		period.End = parts[i+1].from
	}
	if err := o.fit(ctx, c, period.Start.Add(-time.Second)); err != nil || o.latest == nil {
		return err
	}
	return o.validation.Test(ctx, o.latest, period, o.scorer(ctx, c))
}

// scorer gives a training row its held-out score. Any other complete row gets the classifier's, and is screened as in a forecast.
func (o *outlookTrial) scorer(ctx context.Context, c contest) outlook.Scorer {
	t, served := o.t, c.entries[c.winner].predictor
	screen, columns := newScreen(envelope{c.in.scales, t.population(c.in, c.train)}, c.in.features), solar.Indexes(c.in.features, t.data.Features)
	return func(patches []outlook.Patch) error {
		var seen, unseen struct{ places, rows []int }
		for i, patch := range patches {
			row := o.firstRow[patch.Track.HARP] + patch.Record
			if _, trained := slices.BinarySearch(c.train, row); trained {
				seen.places, seen.rows = append(seen.places, i), append(seen.rows, row)
			} else if _, complete := slices.BinarySearch(t.rows, row); complete {
				unseen.places, unseen.rows = append(unseen.places, i), append(unseen.rows, row)
				patches[i].Suspect = suspect(screen, patch.Patch, columns)
			}
		}
		heldOut, err := t.heldOutScores(ctx, c, seen.rows)
		places := append(seen.places, unseen.places...)
		for i, score := range append(heldOut, t.scores(served.classifier, c.in, unseen.rows)...) {
			patches[places[i]].Probability = served.forOutlook().probability(score)
		}
		return err
	}
}

// suspect reports that no fresh record of a patch is plausible, or at least small.
func suspect(screen *Screen, patch feature.Patch, columns []int) bool {
	stale := patch.Track.Newest(patch.Observed().Add(-outlook.FreshRow))
	for record := patch.Record; record > stale; record-- {
		if implausible, small := screen.Remove(gather(patch.Track.Row(record), columns)); len(implausible) == 0 || small {
			return false
		}
	}
	return true
}

func (t *trainer) scores(classifier learn.Classifier, in inputs, rows []int) []float64 {
	scores := make([]float64, len(rows))
	if len(rows) > 0 {
		classifier.Score(scores, t.matrix(in, rows))
	}
	return scores
}

// heldOutScores scores training rows by fits that did not see their regions. A forest or KNN knows
// its own training rows by heart, and an outlook that learnt from such scores would trust them too much.
func (t *trainer) heldOutScores(ctx context.Context, c contest, rows []int) ([]float64, error) {
	entry := c.entries[c.winner]
	s, scores := entry.sample, make([]float64, len(rows))
	if len(s.rows) == len(c.train) || len(rows) == 0 {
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

// conclude gives the model each basis that has shown skill, and a note on the others.
func (o *outlookTrial) conclude(ctx context.Context, m *Model) (err error) {
	const none = "There is no outlook, and so no whole-disk probability and no all-clear, because %s."
	if m.predictor.Outlook = nil; o.obstacle != "" {
		m.note(none, o.obstacle)
		return ctx.Err()
	}
	if m.Bases, err = o.validation.Conclude(ctx, o.latest); err != nil {
		return err
	}
	if !m.HasOutlook() {
		m.note(none, m.Bases[0].Withheld)
		return nil
	}
	for _, basis := range m.Bases {
		if basis.Withheld != "" {
			m.note("There is no outlook from %s, because %s.", basis.Basis, basis.Withheld)
		}
	}
	m.predictor.Outlook, m.Disk = o.latest, diskSkill(o.validation.Served(o.latest), m.Target, o.t.spec.Seed)
	m.alsoLearntFrom(o.trained)
	return nil
}

func diskSkill(served []outlook.Served, target solar.Target, seed uint64) *DiskSkill {
	trials, naive := make([]skill.Trial, len(served)), make([]skill.Trial, len(served))
	for i, forecast := range served {
		trials[i], naive[i] = forecast.Trial, skill.Trial{Probability: forecast.Climate, Alarm: forecast.JustFlared, Flared: forecast.Flared, Group: forecast.Group}
	}
	scores := skill.OverGroups(trials, seed)
	disk := &DiskSkill{Forecasts: len(trials), Flaring: scores.Confusion.Positives(), BSS: *scores.BSS, AUC: *scores.AUC, Reliability: skill.Reliability(trials)}
	disk.Baselines = newBaselines(scores.TSS, naive, seed)
	if len(served) > 0 {
		disk.Tested = solar.Period{Start: served[0].At, End: target.Window(served[len(served)-1].At).End}
	}
	for _, limit := range allClearLimits {
		var answers skill.Confusion
		for _, forecast := range served {
			answers.Record(forecast.Flared, !forecast.Clearable || forecast.Probability >= limit)
		}
		disk.AllClears = append(disk.AllClears, AllClears{Below: limit, Given: answers.TN + answers.FN, Wrong: answers.FN})
	}
	return disk
}
