package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/schedule"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// PastForecasts is a period of a forecast's ledger.
type PastForecasts struct {
	Period solar.Period
	Book   export.Book
	// Schedule tells a gap from the wait for the next slot. If it is nil, each forecast stands for an hour.
	Schedule *schedule.Schedule
	// Unavailable says why there is no Book.
	Unavailable string
}

func (h PastForecasts) simulated() bool {
	return slices.ContainsFunc(h.Book.Entries, func(e ledger.Entry) bool { return e.Simulated })
}

// turn is the time for which one forecast was the current one.
type turn struct {
	solar.Period
	*ledger.Entry
	// outcome is empty unless it is known.
	outcome verify.Outcome
}

func (t turn) disk() *float64 {
	if t.Disk == nil {
		return nil
	}
	return &t.Disk.Probability
}

func (t turn) topRegion() *float64 {
	if len(t.Predictions) == 0 {
		return nil
	}
	return t.Predictions[0].Probability
}

// issued points at the entries that had been issued by the end of the period. There may be 40,000, so none is copied.
func (h PastForecasts) issued() (entries []*ledger.Entry) {
	for i := range h.Book.Entries {
		if entry := &h.Book.Entries[i]; !entry.IssuedAt.After(h.Period.End) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// turns has the forecasts for the newest target, oldest first, and that target's flares.
func (h PastForecasts) turns() ([]turn, solar.Flares) {
	entries := h.issued()
	target := entries[len(entries)-1].Target
	entries = slices.DeleteFunc(entries, func(e *ledger.Entry) bool { return e.Target != target })
	slices.SortStableFunc(entries, func(a, b *ledger.Entry) int { return a.IssuedAt.Compare(b.IssuedAt) })
	// Verification lags by half a day. Until it has checked a time, the forecasts' own word counts.
	checked := activity{flares: h.Book.Flares, coverage: h.Book.Coverage}
	flares := slices.Concat(checked.flares, slices.DeleteFunc(h.activity().flares, checked.accountsFor))
	slices.SortStableFunc(flares, byPeak)
	flares = slices.DeleteFunc(flares, func(f solar.Flare) bool { return !target.Includes(f) })
	quiet := map[int64]bool{}
	for _, c := range h.Book.Outcomes {
		quiet[c.IssuedAt.Unix()] = c.Outcome == verify.Quiet
	}
	turns := make([]turn, len(entries))
	for i, e := range entries {
		window, due := target.Window(e.IssuedAt), e.IssuedAt.Add(time.Hour)
		if h.Schedule != nil {
			due = h.Schedule.Next(e.IssuedAt)
		}
		end := solar.Earlier(due, window.End)
		if i+1 < len(entries) && !entries[i+1].Slot.After(end) {
			end = solar.Earlier(entries[i+1].IssuedAt, window.End)
		}
		turns[i] = turn{Period: solar.Period{Start: e.IssuedAt, End: solar.Earlier(end, h.Period.End)}, Entry: e}
		if len(flares.Within(window)) > 0 {
			turns[i].outcome = verify.Flared
		} else if quiet[e.IssuedAt.Unix()] && h.Book.Coverage.Covers(window) {
			turns[i].outcome = verify.Quiet
		}
	}
	return turns, flares
}

func (h PastForecasts) describe(p painter) section {
	issued := len(h.issued())
	fig := figure{}
	if damaged := h.Book.Damaged; len(damaged) > 0 {
		fig = fig.lacking(fmt.Sprintf("Damaged records are left out: %d, such as %s. Restore them from a backup.", len(damaged), damaged[0]))
	}
	switch {
	case h.Unavailable != "":
		return section{Title: "History", Figures: []figure{fig.lacking(sentence(h.Unavailable))}}
	case issued == 0:
		return section{Title: "History", Figures: []figure{fig.lacking("The ledger has no forecast from " + period(h.Period) + ".")}}
	}
	turns, flares := h.turns()
	// A short history is not squeezed into a corner.
	shown := solar.Period{Start: solar.Earlier(turns[0].Start, h.Period.End.Add(-24*time.Hour)), End: h.Period.End}
	chart := timeline{shown: shown, turns: turns, flares: flares.Within(shown), coverage: h.Book.Coverage}
	fig.Panels = []panel{chart.draw(p, wide), chart.draw(p, narrow)}
	fig.Panels[0].Only, fig.Panels[1].Only = "roomy", "cramped"
	fig.Caption = "A break in a line is a time with no probability. “Followed by” is what came within the horizon of the forecast " +
		"issued then. Hatching is unknown, not quiet: there was no forecast, its outcome is still open, or the flare list has not been checked that far."
	fig.Caption += scaleNote(chart.flares)
	text := []string{fmt.Sprintf("Forecasts: %s, from %s.", count(len(turns)), period(shown))}
	if others := issued - len(turns); others > 0 {
		text = append(text, fmt.Sprintf("Forecasts for an earlier target are left out: %s.", count(others)))
	}
	fig.Tables = filled(chart.flareTable())
	return section{Title: "History", Text: text, Figures: []figure{fig}}
}

func (t timeline) flareTable() table {
	numbers := table{Caption: "The flares that came, and the forecast that stood at each peak", Head: []string{"Peak", "Class", "Region", "Whole disk", "All clear"}}
	for _, flare := range t.flares {
		disk, allClear := "no forecast", "no"
		if i := slices.IndexFunc(t.turns, func(t turn) bool { return t.Start.Before(flare.Peak) && !flare.Peak.After(t.End) }); i >= 0 {
			disk = "no probability"
			if probability := t.turns[i].disk(); probability != nil {
				disk = solar.Percent(*probability)
			}
			if t.turns[i].cleared().End.After(flare.Peak) {
				allClear = "YES"
			}
		}
		numbers.add(moment(flare.Peak), className(flare), flareRegion(flare), disk, allClear)
	}
	return numbers
}

// cleared is the part of the turn that was an all-clear, or zero.
func (t turn) cleared() solar.Period {
	if t.Clearance.Answer != forecast.Clear {
		return solar.Period{}
	}
	return solar.Period{Start: t.Start, End: solar.Earlier(t.End, t.Clearance.Until)}
}
