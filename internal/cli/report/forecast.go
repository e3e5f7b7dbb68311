package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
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
	Horizon     solar.Period
	NextAt      time.Time
	Sources     []Source
	Probability *float64
	// Outlook is empty unless it speaks of the present. Caveat says what keeps its windows from being clear.
	Outlook []OutlookRow
	Caveat  string
	Planner Planner
	// Predictions has the most dangerous first.
	Predictions []Prediction
	Unscored    []forecast.Unscored
	Notes       []string

	// Model is the name of a FlareModel in the same namespace, and Revision the digest that made the forecast.
	Model, Revision string
	History         PastForecasts
	Verification    Verification
}

// Source is one kind of evidence. At is the time of its newest data, or zero.
type Source struct {
	Name string
	At   time.Time
	Lost bool
}

// class is that of the Target. It is zero if there is none.
func (f Forecast) class() solar.Class {
	target, _ := solar.ParseTarget(f.Target) // empty before the first run
	return target.Class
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

// glance is the little that a reader needs besides the answer.
type glance struct {
	Outlook *grid
	Facts   []fact
}

// board is the part of a forecast's page that fits one large screen.
type board struct {
	glance
	Plan    planView
	Sun     *figure
	Regions regionList
	LastDay section
}

func (f Forecast) entry(page Page, index int) article {
	return article{
		ID: anchor(ForecastPath, index), Kind: forecastKind, Title: f.title(), Link: page.link(ForecastPath, f.Object, index),
		Simulated: f.Simulated, Stale: f.Stale, Status: f.status(page),
		Glance: &glance{Outlook: f.grid(), Facts: known([]fact{{"Top region", f.topRegion()}, {"Age of the data", f.ages(page.Now)}})},
		problem: f.Answer != forecast.Clear && f.Answer != forecast.NotClear || f.Stale != "" || !f.Ready || f.Verification.Lost ||
			slices.ContainsFunc(f.Sources, func(s Source) bool { return s.Lost }),
	}
}

func (f Forecast) describe(a article, page Page) article {
	p, past := painter{simulated: f.Simulated}, painter{simulated: f.Simulated || f.History.simulated()}
	a.Board = &board{glance: *a.Glance, Plan: f.Planner.describe(p, page), Regions: f.regionList(), LastDay: f.History.lastDay(past)}
	if f.issued() || len(f.Unscored) > 0 {
		a.Board.Sun = new(f.disk(p, cmp.Or(f.Horizon.Start, page.Now)))
	}
	about := section{Title: "This forecast", Facts: f.facts(page.Now), Notes: f.Notes}
	about.Link = &link{Text: "Report of the model " + f.Model, To: page.link(ModelPath, Object{Namespace: f.Namespace, Name: f.Model},
		slices.IndexFunc(page.Models, func(m Model) bool { return m.Namespace == f.Namespace && m.Name == f.Model }))}
	a.Sections = []section{about, f.History.describe(past), f.Verification.describe(past), {Title: "Words on this page", Terms: vocabulary}}
	for i := range a.Sections {
		a.Sections[i].anchor(a.ID)
	}
	return a
}

var vocabulary = []fact{
	{"C, M, X", "Classes of flare by their peak in X-rays, each ten times the one before. M2.0 is twice M1.0, and M1.0+ is M1.0 or larger"},
	{"R1 to R3", "NOAA's levels of radio blackout, from minor to strong"},
	{"Whole disk", "Anywhere on the side of the Sun that faces us. Its edge is the limb"},
	{"Region", "A patch of strong magnetic field, usually with sunspots, under the number that NOAA gave it"},
	{"HARP", "HMI Active Region Patch: the number under which NASA's magnetograph, HMI, tracks a region"},
	{"Alarm", "The model's yes or no for one region, at the threshold that its skill was measured with"},
}

func (f Forecast) ages(now time.Time) string {
	var ages []string
	for _, s := range f.Sources {
		if s.Lost {
			ages = append(ages, "NO FRESH "+s.Name)
		} else if !s.At.IsZero() {
			ages = append(ages, s.Name+"\u00a0"+solar.FormatDuration(max(now.Sub(s.At), 0)))
		}
	}
	return strings.Join(ages, " · ")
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
		alarms := slices.DeleteFunc(slices.Clone(f.Predictions), func(p Prediction) bool { return !p.Alarm })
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
		{"Next due", dated(f.NextAt)}, {"Model revision", f.Revision},
	})
}
