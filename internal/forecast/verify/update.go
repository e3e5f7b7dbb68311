package verify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
)

const (
	// Window is how far back Update's summary reaches.
	Window = 365 * day
	// reread is how far back a source is asked for corrections. One that gives more is believed for more.
	reread = 30 * day
	// noaaPatience bounds how long an optional feed can delay an update.
	noaaPatience = 30 * time.Second
)

// NOAAForecasts gives SWPC's own forecasts, as a *swpc.Source does.
type NOAAForecasts interface {
	Probabilities(ctx context.Context) ([]swpc.DailyForecast, error)
}

// Job is one ledger to bring up to date.
type Job struct {
	Ledger ledger.Ledger
	Flares source.Flares
	// NOAA may be nil. Its failure blocks nothing.
	NOAA   NOAAForecasts
	Target solar.Target
	Now    time.Time
}

// Update scores the scheduled entries that have become due, rescores those that a correction to the flare list
// touches, and summarizes the last Window. It reads each entry once in its life, and writes only what changed.
// If the flare source fails, or its list leaves out target flares, it returns that error, and nothing is lost.
func Update(ctx context.Context, job Job) (Summary, error) {
	period := solar.Period{Start: job.Now.Add(-Window), End: job.Now.Add(time.Second)}
	months, err := loadMonths(ctx, job.Ledger, job.Target, period)
	if err != nil {
		return Summary{}, err
	}
	grown, err := job.catchUp(ctx, months)
	if err != nil {
		return Summary{}, err
	}
	var cases []Case
	var kept evidence
	var damaged int
	before := make([][]Outcome, len(months))
	for i, m := range months {
		before[i] = outcomes(m.page.Cases)
		cases = append(cases, m.page.Cases...)
		kept.join(m.evidence)
		damaged += len(m.page.Damaged)
	}
	notes, err := job.gather(ctx, &kept, cases)
	if err != nil {
		return Summary{}, err
	}
	Label(cases, job.Target, kept.list(), job.Now)

	// Oldest first, since catchUp takes the months before the newest case for complete.
	rest := cases
	for i := range months {
		m := &months[i]
		m.page.Cases, rest = rest[:len(m.page.Cases)], rest[len(m.page.Cases):]
		if err := m.saveEvidence(ctx, &kept); err != nil {
			return Summary{}, err
		}
		if m.evidenceDamaged {
			notes = append(notes, fmt.Sprintf("The flares kept for %s were damaged in the store. Outcomes that were already decided stand.", m.period.Start.Format("January 2006")))
		}
		if grown[i] || m.pageDamaged || !slices.Equal(before[i], outcomes(m.page.Cases)) {
			if err := m.savePage(ctx); err != nil {
				return Summary{}, err
			}
		}
	}

	summary := Summarize(slices.DeleteFunc(cases, func(c Case) bool { return !period.Contains(c.Slot) }), job.Target, kept.list(), kept.NOAAForecasts)
	if summary.Damaged = damaged; damaged > 0 {
		summary.note("Forecasts left out because they are damaged in the store: %d. Restore them from a backup.", damaged)
	}
	summary.Notes = append(summary.Notes, notes...)
	return summary, nil
}

func outcomes(cases []Case) []Outcome {
	var all []Outcome
	for _, c := range cases {
		all = append(all, c.Outcome)
		for _, region := range c.Regions {
			all = append(all, region.Outcome)
		}
	}
	return all
}

// catchUp adds the entries that the pages lack, and says which pages changed. Slots are issued in order, so a
// sound page before the newest one is complete.
func (j Job) catchUp(ctx context.Context, months []month) ([]bool, error) {
	grown := make([]bool, len(months))
	overtaken := false
	for i := range slices.Backward(months) {
		m := &months[i]
		if !overtaken || !m.pageFound || len(m.page.Damaged) > 0 {
			var err error
			if grown[i], err = j.addEntries(ctx, m); err != nil {
				return nil, err
			}
		}
		overtaken = overtaken || m.pageFound
	}
	return grown, nil
}

func (j Job) addEntries(ctx context.Context, m *month) (changed bool, err error) {
	refs, err := j.Ledger.List(ctx, m.period)
	if err != nil {
		return false, err
	}
	known := map[int64]bool{}
	for _, c := range m.page.Cases {
		known[c.Slot.Unix()] = true
	}
	for _, slot := range m.page.Others {
		known[slot.Unix()] = true
	}
	entries, damaged, err := j.Ledger.Load(ctx, slices.DeleteFunc(refs, func(ref ledger.Ref) bool { return !ref.Scheduled || known[ref.Slot.Unix()] }))
	if err != nil {
		return false, err
	}
	for _, entry := range entries {
		if nameOf(entry.Target) == nameOf(j.Target) {
			m.page.Cases = append(m.page.Cases, NewCase(entry))
		} else {
			m.page.Others = append(m.page.Others, entry.Slot)
		}
	}
	slices.SortFunc(m.page.Cases, func(a, b Case) int { return a.Slot.Compare(b.Slot) })
	changed = len(entries) > 0 || !slices.Equal(damaged, m.page.Damaged)
	m.page.Damaged = damaged
	return changed, nil
}

// gather adds to the evidence what the sources now say of the cases' windows, as far as they have settled.
func (j Job) gather(ctx context.Context, kept *evidence, cases []Case) (notes []string, err error) {
	if len(cases) == 0 {
		return nil, nil
	}
	first, last := cases[0].IssuedAt, cases[len(cases)-1].IssuedAt
	settled := solar.Period{Start: first, End: solar.Earlier(last.Add(max(j.Target.Horizon, outlook.Reach)), j.Now.Add(-Settling))}
	asked := solar.Period{Start: solar.Later(first, j.Now.Add(-reread)), End: settled.End}
	if open := slices.IndexFunc(cases, func(c Case) bool { return !c.Outcome.Known() }); open >= 0 {
		asked.Start = solar.Earlier(asked.Start, cases[open].IssuedAt)
	}
	if !asked.Start.Before(asked.End) {
		return nil, nil
	}
	// The extra day keeps the first window clear of the fraying start of the list's coverage.
	list, err := j.Flares.Flares(ctx, solar.Period{Start: asked.Start.Add(-day), End: j.Now})
	if err != nil {
		return nil, fmt.Errorf("reading the flare list: %w", err)
	}
	if err := list.Flares.Check(j.Target, asked); err != nil {
		return nil, err
	}
	kept.correct(list, j.Target, settled)

	if j.NOAA != nil {
		ctx, cancel := context.WithTimeout(ctx, noaaPatience)
		defer cancel()
		published, err := j.NOAA.Probabilities(ctx)
		if err != nil {
			return []string{fmt.Sprintf("SWPC's recent forecasts could not be read: %v.", err)}, nil
		}
		kept.addNOAAForecasts(published, solar.Period{Start: first.Truncate(day), End: solar.Earlier(last.Add(day), j.Now)})
	}
	return nil, nil
}
