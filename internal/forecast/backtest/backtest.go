// Package backtest replays a schedule over a past period, through the code that issues and verifies live forecasts.
package backtest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/schedule"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// The limits of one run.
const (
	maxSlots = 200_000
	maxYears = 30
	maxDelay = 7 * 24 * time.Hour
)

// Plan says what to replay.
type Plan struct {
	Model       *model.Model
	ModelDigest store.Digest
	Feeds       forecast.Feeds
	Schedule    *schedule.Schedule
	// Period holds the slots from Start up to, but not at, End.
	Period solar.Period
	// Delay is how long a SHARP record takes to arrive.
	Delay time.Duration
	// AllowTrained permits a period that the model learnt from.
	AllowTrained bool
	// NOAA has SWPC's forecasts of the period, to be scored beside ours. It may be nil.
	NOAA []verify.NOAAForecast
	// CostRatio is how many needless waits one wrong all-clear is worth, or zero if that is not known.
	CostRatio float64
}

// Result is what the schedule would have issued, and how well that did.
type Result struct {
	ModelDigest store.Digest `json:"modelDigest"`
	Target      solar.Target `json:"target"`
	// Below is the limit that was in use.
	Below float64 `json:"below"`
	// Slots counts all of the period's, and NotFresh those that gave no forecast for lack of fresh data.
	Slots    int `json:"slots"`
	NotFresh int `json:"notFresh"`
	// Summary's Notes include those on the replay itself.
	Summary verify.Summary `json:"summary"`
	// Reasons counts the slots by their answer. Limits is empty if there were no whole-disk probabilities.
	Reasons   []ReasonCount `json:"reasons"`
	Limits    []Limit       `json:"limits,omitempty"`
	CostRatio float64       `json:"costRatio,omitempty"`
	// Answers has every slot, and Cases those with fresh data, oldest first.
	Answers []Answer      `json:"-"`
	Cases   []verify.Case `json:"-"`
	// Flares is the list by which they were scored.
	Flares solar.FlareList `json:"-"`
}

// WriteCSV writes the columns issuedAt, harp, noaa, probability, alarm and flared.
func (r Result) WriteCSV(w io.Writer) error { return export.WriteCases(w, r.Cases) }

// Run issues a forecast for every slot, and scores them.
func Run(ctx context.Context, plan Plan) (Result, error) {
	r, err := Replay(ctx, plan)
	if err != nil {
		return r, err
	}
	r.Summary = verify.Summarize(r.Cases, r.Target, r.Flares, plan.NOAA)
	r.Summary.Notes = append(r.Summary.Notes, plan.Notes()...)
	if plan.NOAA != nil && !r.metNOAA() {
		r.Summary.Notes = append(r.Summary.Notes, "SWPC's forecasts could not be compared. That takes flaring and quiet days, a slot at or before "+
			"22:00 UTC, and, before December 2019, target.scale: AsReported.")
	}
	r.CostRatio, r.Reasons = plan.CostRatio, countReasons(r.Answers)
	if r.Summary.Disk != nil {
		r.Limits = r.tryLimits(plan)
	}
	return r, nil
}

// Replay issues and labels the forecasts, but leaves out the Summary, Reasons and Limits.
func Replay(ctx context.Context, plan Plan) (Result, error) {
	if err := plan.check(); err != nil {
		return Result{}, err
	}
	slots, err := plan.slots()
	if err != nil {
		return Result{}, err
	}
	forecaster, err := forecast.Replay(ctx, plan.Model, plan.Feeds, solar.Period{Start: slots[0], End: slots[len(slots)-1]}, plan.Delay)
	if err != nil {
		return Result{}, err
	}
	target, flares := forecaster.Target, forecaster.Sun.Flares
	if err := flares.Flares.Check(target, solar.Period{Start: plan.Period.Start, End: plan.Period.End.Add(target.Horizon)}); err != nil {
		return Result{}, err
	}

	cases, answers := make([]verify.Case, len(slots)), make([]Answer, len(slots))
	advance := progress.Counter(ctx, "replaying forecasts", len(slots))
	err = parallel.For(ctx, len(slots), func(i int) error {
		issued, err := forecaster.Issue(ctx, slots[i])
		answers[i] = Answer{Slot: slots[i], Answer: issued.Clearance.Answer, Reason: issued.Clearance.Reason}
		if err == nil {
			cases[i] = verify.NewCase(ledger.Entry{Slot: slots[i], Forecast: issued})
		} else if !errors.Is(err, forecast.ErrNotFresh) {
			return fmt.Errorf("the forecast of %s: %w", slots[i].Format(time.RFC3339), err)
		}
		advance(1)
		return nil
	})
	if err != nil {
		return Result{}, err
	}
	cases = slices.DeleteFunc(cases, func(c verify.Case) bool { return c.Slot.IsZero() })
	switch {
	case len(cases) == 0:
		return Result{}, invalid.Errorf("none of the %d slots has fresh data: a SHARP record younger than %s, or whatever else the forecast needs; "+
			"choose a period that the sources cover, and a delay under maxDataAge", len(slots), solar.FormatDuration(plan.Feeds.MaxDataAge))
	case len(flares.Flares.Within(plan.Period)) == 0 && slices.ContainsFunc(cases, verify.Case.Unheard):
		return Result{}, invalid.Errorf("the flare list has no entry in the period, although there are active regions, so every all-clear would seem right; use a complete list")
	}
	verify.Label(cases, target, flares, plan.Period.End.Add(target.Horizon+verify.Settling))
	link(answers, cases)
	return Result{
		ModelDigest: plan.ModelDigest, Target: target, Below: cases[0].Below, Slots: len(slots), NotFresh: len(slots) - len(cases),
		Answers: answers, Cases: cases, Flares: flares,
	}, nil
}

func (p Plan) check() error {
	from, to := p.Period.Start, p.Period.End
	switch {
	case from.IsZero() || !to.After(from):
		return invalid.Errorf("the period is empty; give a --from, and a --to that is later")
	case to.After(from.AddDate(maxYears, 0, 0)):
		return invalid.Errorf("the period is longer than %d years; shorten it", maxYears)
	case p.Delay < 0 || p.Delay > maxDelay:
		return invalid.Errorf("a delay of %s is out of range; give one from 0 to %s, such as 80m", p.Delay, solar.FormatDuration(maxDelay))
	case p.overlapsTraining() && !p.AllowTrained:
		trained := p.Model.Trained
		return invalid.Errorf("the model learnt from data since %s, so this period would overstate its skill; start at %s or later, or pass --allow-trained",
			trained.Start.UTC().Format(time.DateOnly), trained.End.Add(time.Second-1).UTC().Format(time.RFC3339))
	}
	return nil
}

// overlapsTraining also counts a last window that reaches into the training period, as it shares its flares.
func (p Plan) overlapsTraining() bool {
	trained := p.Model.Trained
	return p.Period.Start.Before(trained.End) && p.Period.End.Add(p.Model.Target.Horizon).After(trained.Start)
}

func (p Plan) slots() ([]time.Time, error) {
	var slots []time.Time
	for slot := p.Schedule.Next(p.Period.Start.Add(-time.Nanosecond)); p.Period.Contains(slot); slot = p.Schedule.Next(slot) {
		if len(slots) == maxSlots {
			return nil, invalid.Errorf("the period has more than %d slots; end it by %s, or use a sparser schedule", maxSlots, slot.Format(time.RFC3339))
		}
		slots = append(slots, slot)
	}
	if len(slots) == 0 {
		return nil, invalid.Errorf("the schedule has no slot in the period; lengthen it")
	}
	return slots, nil
}

// Notes say what limits the scores of a replay.
func (p Plan) Notes() []string {
	var notes []string
	switch {
	case p.overlapsTraining():
		notes = append(notes, "The model learnt from this period, so these scores overstate its skill.")
	case p.Model.Trained.End.IsZero():
		notes = append(notes, "The model learnt from a table without times, so whether it has seen this period is unknown.")
	}
	if p.Delay > 0 {
		notes = append(notes, fmt.Sprintf("SHARP records were delayed by %s.", solar.FormatDuration(p.Delay)))
	}
	return notes
}
