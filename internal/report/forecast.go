package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Forecast is a FlareForecast, as judged at the page's Now.
type Forecast struct {
	Object
	// Answer is shown as unknown unless it is Clear or NotClear. Why explains it.
	Answer forecast.Answer
	Why    string
	// ClearUntil is when a Clear answer lapses.
	ClearUntil time.Time
	// Stale says why the forecast is out of date, or is empty.
	Stale string

	// Target is short, as in M1.0+/24h.
	Target string
	// Horizon is zero if there is no forecast. There is then no Probability and no Predictions.
	Horizon            solar.Period
	ObservedAt, NextAt time.Time
	Probability        *float64
	Predictions        []forecast.Prediction
	Unscored           []forecast.Unscored
	Notes              []string

	// Model is the name of a FlareModel in the same namespace, and Revision the digest that made the forecast.
	Model, Revision string
	History         PastForecasts
	Verification    Verification
}

func (f Forecast) issued() bool { return !f.Horizon.Start.IsZero() }

func (f Forecast) status(page Page) status {
	st := status{Tone: unknown, Headline: "UNKNOWN: do not assume that it is safe", Text: []string{sentence(f.Why)}}
	switch f.Answer {
	case forecast.NotClear:
		st.Tone, st.Headline = bad, "NOT CLEAR"
	case forecast.Clear:
		st.Tone, st.Headline = good, "ALL CLEAR"
		lapse := "It lapses at %s unless a new forecast renews it."
		if f.Simulated {
			st.Tone, st.Headline = unknown, "Clear on the SIMULATED Sun only"
		}
		if page.Live == nil {
			st.Headline += " as of " + moment(page.Now)
			lapse = "It was to lapse at %s. Run “flare gate” before you act."
		}
		st.Text = append(st.Text, fmt.Sprintf(lapse, moment(f.ClearUntil)))
	}
	switch {
	case !f.issued():
		st.Text = append(st.Text, "There is no forecast, which does not mean a quiet Sun.")
	case f.Probability != nil && f.Stale == "": // an old number in large type would read as today's
		st.Figure = &fact{Name: f.Target + " anywhere on the Sun", Value: solar.Percent(*f.Probability)}
	}
	if !f.Ready && f.Message != f.Why {
		st.Text = append(st.Text, "Not ready: "+sentence(f.Message))
	}
	if f.Verification.Lost {
		st.Caution = sentence(f.Verification.Standing)
	}
	return st
}

func (f Forecast) describe(a article, page Page) article {
	p := painter{simulated: f.Simulated}
	sun := section{Facts: f.facts(page.Now), Notes: f.Notes, Tables: f.regionTables()}
	if f.issued() || len(f.Unscored) > 0 {
		sun.Beside = new(f.disk(p, cmp.Or(f.Horizon.Start, f.ObservedAt, page.Now)))
	}
	sun.Link = &link{Text: "Report of the model " + f.Model, To: page.link(ModelPath, Object{Namespace: f.Namespace, Name: f.Model},
		slices.IndexFunc(page.Models, func(m Model) bool { return m.Namespace == f.Namespace && m.Name == f.Model }))}
	if len(f.Predictions) > 0 {
		sun.Terms = []fact{
			{"Alarm", "The model's yes or no, at the threshold that its skill was measured with"},
			{"Drivers", "The features that move the region furthest from a typical one, each with its value and its effect " +
				"on the log odds or the score; above 0 is more dangerous"},
		}
	}
	past := painter{simulated: f.Simulated || f.History.simulated()}
	a.Sections = []section{sun, f.History.describe(past), f.Verification.describe(past)}
	return a
}

func (f Forecast) facts(now time.Time) []fact {
	dated := func(t time.Time) string {
		switch {
		case t.IsZero():
			return ""
		case t.After(now):
			return fmt.Sprintf("%s (in\u00a0%s)", moment(t), solar.FormatDuration(t.Sub(now)))
		}
		return fmt.Sprintf("%s (%s\u00a0ago)", moment(t), solar.FormatDuration(now.Sub(t)))
	}
	var disk, regions string
	if f.issued() {
		disk = "No probability was given"
		if f.Probability != nil {
			disk = solar.Percent(*f.Probability)
		}
		alarms := slices.DeleteFunc(slices.Clone(f.Predictions), func(p forecast.Prediction) bool { return !p.Alarm })
		regions = fmt.Sprintf("%d scored, %d in alarm, %d unscored", len(f.Predictions), len(alarms), len(f.Unscored))
		if f.Stale != "" {
			disk, regions = disk+" (STALE)", regions+" (STALE)"
		}
	}
	var unplaced []string
	for _, m := range f.markers() {
		if !m.Position.Known {
			unplaced = append(unplaced, m.Name())
		}
	}
	return known([]fact{
		{"Target", f.Target}, {"Whole disk", disk}, {"Regions", regions},
		{"No position", strings.Join(unplaced, ", ")},
		{"Issued", dated(f.Horizon.Start)}, {"Horizon ends", dated(f.Horizon.End)},
		{"Newest data", dated(f.ObservedAt)}, {"Next due", dated(f.NextAt)}, {"Model revision", f.Revision},
	})
}

var unscoredReasons = map[solar.Reason]string{
	solar.BeyondAngle:        "Too near the limb to be measured well",
	solar.BadQuality:         "Its record is flagged as bad",
	solar.NoPosition:         "Its record has no position",
	solar.MissingValue:       "Its record lacks a value",
	solar.NoMaps:             "It has no magnetogram",
	outlook.StaleRecord:      "Its newest record is too old",
	forecast.NoRecord:        "NOAA or the flare list knows it, but SHARP has no record",
	outlook.ImplausibleValue: "Its record has implausible values",
	outlook.EmptyPatch:       "Its patch has no magnetic flux",
}

func (f Forecast) regionTables() []table {
	scored := table{Caption: "Regions, most dangerous first", Head: []string{"Region", "Probability", "Alarm", "Location", "Drivers"}, Words: true, Stacked: true}
	if f.Stale != "" {
		scored.Caption = "STALE. " + scored.Caption
	}
	for _, p := range f.Predictions {
		value, alarm := fmt.Sprintf("%+.2f", p.Score), "no"
		if p.Probability != nil {
			value = solar.Percent(*p.Probability)
		} else {
			scored.Head[1] = "Score (not a probability)"
		}
		if p.Alarm {
			alarm = "YES"
		}
		drivers := strings.Join(each(p.Drivers, func(d forecast.Driver) string {
			return fmt.Sprintf("%s\u00a0%s\u00a0(%+.1f)", d.Feature, quantity(d.Value), d.Effect)
		}), ", ")
		if len(p.Estimated) > 0 {
			drivers += "; estimated, not measured: " + featureList(p.Estimated)
		}
		scored.add(regionName(p.Region), value, alarm, location(p.Region), drivers)
	}
	unscored := table{Caption: "Unscored regions, which may flare like any other", Head: []string{"Region", "Location", "Why it has no score"}, Words: true}
	for _, u := range f.Unscored {
		unscored.add(regionName(u.Region), location(u.Region), cmp.Or(unscoredReasons[u.Reason], string(u.Reason)))
	}
	return filled(scored, unscored)
}

func location(r forecast.Region) string { return cmp.Or(r.Position.String(), "no position") }

func regionName(r forecast.Region) string {
	numbers := strings.Join(each(r.NOAA, func(n solar.NOAA) string { return fmt.Sprint(n) }), ", ")
	if numbers == "" || r.HARP == 0 {
		return cmp.Or(numbers, r.Name())
	}
	return fmt.Sprintf("%s (HARP\u00a0%d)", numbers, r.HARP)
}
