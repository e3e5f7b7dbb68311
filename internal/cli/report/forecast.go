package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

// Forecast is a FlareForecast, with its ledger.
type Forecast struct {
	v1alpha1.FlareForecast
	History PastForecasts

	// verdict is what the status means at the page's Now.
	verdict allclear.Verdict
}

// judge lets a simulated all-clear through, since the page shows it as nothing more than that.
func (f Forecast) judge(now time.Time) allclear.Verdict {
	return allclear.Judge(&f.FlareForecast, allclear.Question{Now: now, AllowSimulated: true})
}

func (f Forecast) stale() bool { return f.verdict.Stale != "" }

// issued is empty unless the status has a forecast for the present spec.
func (f Forecast) issued() v1alpha1.Forecast {
	if !f.HasForecast() {
		return v1alpha1.Forecast{}
	}
	return f.Status.Forecast
}

// class is that of the target. It is zero if there is none.
func (f Forecast) class() solar.Class {
	target, _ := solar.ParseTarget(f.Status.Target) // empty before the first run
	return target.Class
}

func (f Forecast) status(page Page) status {
	st := status{Tone: unknown, Headline: "UNKNOWN: do not assume that it is safe", Text: []string{sentence(f.verdict.Why)}}
	switch f.verdict.Answer {
	case forecast.NotClear:
		st.Tone, st.Headline = bad, "NOT CLEAR"
	case forecast.Clear:
		st.Tone, st.Headline = good, "ALL CLEAR"
		lapse := "It lapses at %s unless it is renewed."
		if f.Status.Simulated {
			st.Tone, st.Headline = unknown, "Clear on the SIMULATED Sun only"
		}
		if page.Live == nil {
			st.Headline += " as of " + moment(page.Now)
			lapse = "It was to lapse at %s. Run “flare gate” before you act."
		}
		st.Text = append(st.Text, fmt.Sprintf(lapse, moment(f.verdict.Until)))
	}
	switch probability := f.Status.Probability; {
	case !f.HasForecast():
		st.Text = append(st.Text, "There is no forecast, which does not mean a quiet Sun.")
	case probability != nil && !f.stale(): // an old number in large type would read as today's
		st.Figure = &fact{Name: f.Status.Target + " anywhere on the Sun", Value: solar.Percent(*probability)}
	}
	if ready := v1alpha1.Condition(&f, v1alpha1.ConditionReady); ready.Status != metav1.ConditionTrue && ready.Message != f.verdict.Why {
		st.Text = append(st.Text, "Not ready: "+sentence(ready.Message))
	}
	if skillful := v1alpha1.Condition(&f, v1alpha1.ConditionSkillful); skillful.Reason == v1alpha1.ReasonSkillLost {
		st.Caution = sentence(skillful.Message)
	}
	// The receivers' names are left out, as a page may be public.
	if v1alpha1.Condition(&f, v1alpha1.ConditionNotified).Status == metav1.ConditionFalse {
		st.Caution = strings.TrimSpace(st.Caution + " A receiver is not getting this forecast's messages; the condition Notified says why.")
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
	a := entryOf(&f.FlareForecast, f.Status.Simulated)
	a.ID, a.Link = anchor(ForecastPath, index), page.link(ForecastPath, f.Namespace, f.Name, index)
	a.Stale, a.Status = f.verdict.Stale, f.status(page)
	a.Glance = &glance{Outlook: f.grid(), Facts: known([]fact{{"Top region", f.topRegion()}, {"Age of the data", f.ages(page.Now)}})}
	a.problem = a.problem || f.verdict.Answer == forecast.Unknown || f.stale() || a.Status.Caution != "" || len(f.Status.Lost) > 0
	return a
}

func (f Forecast) describe(a article, page Page) article {
	p, past := painter{simulated: f.Status.Simulated}, painter{simulated: f.Status.Simulated || f.History.simulated()}
	a.Board = &board{glance: *a.Glance, Plan: f.planner(p, page), Regions: f.regionList(), LastDay: f.History.lastDay(past)}
	if f.HasForecast() || len(f.Status.Unscored) > 0 {
		a.Board.Sun = new(f.disk(p, cmp.Or(convert.When(f.issued().IssuedAt), page.Now)))
	}
	about := section{Title: "This forecast", Facts: f.facts(page.Now), Notes: f.Status.Notes}
	model := f.Spec.ModelRef.Name
	about.Link = &link{Text: "Report of the model " + model, To: page.link(ModelPath, f.Namespace, model,
		slices.IndexFunc(page.Models, func(m Model) bool { return m.Namespace == f.Namespace && m.Name == model }))}
	a.Sections = []section{about, f.History.describe(past), f.verification(past), {Title: "Words on this page", Terms: vocabulary}}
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
	for _, kind := range v1alpha1.AllEvidence {
		name := strings.ToLower(string(kind))
		if slices.Contains(f.Status.Lost, kind) {
			ages = append(ages, "NO FRESH "+name)
		} else if seen := f.Status.NewestData(kind); seen != nil {
			ages = append(ages, name+"\u00a0"+solar.FormatDuration(max(now.Sub(seen.Time), 0)))
		}
	}
	return strings.Join(ages, " · ")
}

func (f Forecast) facts(now time.Time) []fact {
	dated := func(t *metav1.Time) string {
		switch {
		case t == nil:
			return ""
		case t.After(now):
			return fmt.Sprintf("%s (in\u00a0%s)", moment(t.Time), solar.FormatDuration(t.Sub(now)))
		}
		return fmt.Sprintf("%s (%s\u00a0ago)", moment(t.Time), solar.FormatDuration(now.Sub(t.Time)))
	}
	issued := f.issued()
	var disk, regions string
	if f.HasForecast() {
		disk = "No probability was given"
		if issued.Probability != nil {
			disk = solar.Percent(*issued.Probability)
		}
		alarms := slices.DeleteFunc(slices.Clone(issued.Predictions), func(p v1alpha1.Prediction) bool { return !p.Alarm })
		regions = fmt.Sprintf("%d scored, %d in alarm, %d unscored", len(issued.Predictions), len(alarms), len(f.Status.Unscored))
		if f.stale() {
			disk, regions = disk+" (STALE)", regions+" (STALE)"
		}
	}
	var unplaced []string
	for _, m := range f.markers() {
		if !m.position.Known {
			unplaced = append(unplaced, m.name)
		}
	}
	return known([]fact{
		{"Target", f.Status.Target}, {"Whole disk", disk}, {"Regions", regions},
		{"No position", strings.Join(unplaced, ", ")},
		{"Issued", dated(issued.IssuedAt)}, {"Horizon ends", dated(issued.ValidUntil)},
		{"Next due", dated(f.Status.NextRunAt)}, {"Model revision", store.Digest(issued.ModelDigest).Short()},
	})
}
