package report

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/schedule"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// The values are sines and cosines of the angles given.
func TestProjection(t *testing.T) {
	for _, c := range []struct {
		lat, lon, b0, x, y float64
		visible            bool
	}{
		{0, -30, 0, -0.5, 0, true},
		{30, 0, 0, 0, 0.5, true},
		{7, 0, 7, 0, 0, true},
		{23, 0, -7, 0, 0.5, true},
		{60, 90, 7, 0.5, 0.85957, true},
		{90, 0, -7, 0, 1, false},
		{0, 120, 0, 1, 0, false},
	} {
		x, y, visible := project(solar.At(c.lat, c.lon), solar.At(c.b0, 0))
		if math.Hypot(x-c.x, y-c.y) > 1e-5 || visible != c.visible {
			t.Errorf("%+v: got %g, %g, %t", c, x, y, visible)
		}
	}
}

func TestShadesGrowDarker(t *testing.T) {
	last := uint8(255)
	for _, probability := range []float64{0, 0.01, 0.05, 0.2, 0.5} {
		grey := color.GrayModel.Convert(shades[shadeIndex(solar.ClassM, probability)]).(color.Gray).Y
		if int(grey) > int(last)-20 {
			t.Errorf("%g has the brightness %d, after %d", probability, grey, last)
		}
		last = grey
	}
}

func hour(n int) time.Time { return made.Add(time.Duration(n) * time.Hour) }

func hours(from, to int) solar.Period { return solar.Period{Start: hour(from), End: hour(to)} }

// gappy has an all-clear every six hours but at 12, each lasting three. Flares are known until 42, and one came at 46.
func gappy(t *testing.T) PastForecasts {
	t.Helper()
	slots, err := schedule.Parse("0 */6 * * *", "UTC")
	check(t, err)
	book := export.Book{Coverage: solar.Cover(hours(0, 42)), Flares: solar.Flares{
		{Peak: hour(1), Class: solar.ClassM / 2, Scale: solar.ScaleCurrent}, {Peak: hour(46), Class: solar.ClassM, Scale: solar.ScaleCurrent},
	}}
	for _, n := range []int{0, 6, 18, 24} {
		book.Entries = append(book.Entries, ledger.Entry{Slot: hour(n), Forecast: forecast.Forecast{IssuedAt: hour(n), Target: mClass,
			Disk: &forecast.Disk{Probability: 0.01}, Clearance: forecast.Clearance{Answer: forecast.Clear, Until: hour(n + 3)}}})
	}
	book.Outcomes = []verify.Case{{IssuedAt: hour(0), Outcome: verify.Quiet}, {IssuedAt: hour(6), Outcome: verify.Unverifiable}, {IssuedAt: hour(18), Outcome: verify.Waiting}}
	return PastForecasts{Period: hours(0, 48), Book: book, Schedule: slots}
}

func TestHistoryKeepsGapsAndUnknowns(t *testing.T) {
	var chart timeline
	chart.turns, chart.flares = gappy(t).turns()
	for name, c := range map[string]struct{ got, want solar.Coverage }{
		"forecast":  {chart.when(func(t turn) solar.Period { return t.Period }), solar.Coverage{hours(0, 12), hours(18, 30)}},
		"all clear": {chart.when(turn.cleared), solar.Coverage{hours(0, 3), hours(6, 9), hours(18, 21), hours(24, 27)}},
		"quiet":     {chart.followedBy(verify.Quiet), solar.Coverage{hours(0, 6)}},
		"flared":    {chart.followedBy(verify.Flared), solar.Coverage{hours(24, 30)}},
	} {
		if diff := cmp.Diff(c.want, c.got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	var drawn recorder.Canvas
	same := func(v float64) vg.Length { return vg.Length(v) }
	chart.drawSteps(frame{Canvas: draw.NewCanvas(&drawn, 1, 1), x: same, y: same}, diskLine, turn.disk)
	var lines int
	for _, action := range drawn.Actions {
		if _, ok := action.(*recorder.Stroke); ok {
			lines++
		}
	}
	if lines != 2 {
		t.Errorf("a history with one gap is drawn as %d lines", lines)
	}
}

func renderPage(t *testing.T, page Page) string {
	t.Helper()
	var html bytes.Buffer
	check(t, Write(&html, page))
	return html.String()
}

func TestForecastPage(t *testing.T) {
	f := clearUntil(hour(3))
	f.Status.Conditions[0].Status, f.Status.Probability, f.History = metav1.ConditionUnknown, new(1e-6), gappy(t)
	f.Status.Predictions = []v1alpha1.Prediction{{Region: v1alpha1.Region{HARP: 5}, Probability: new(0.9999)}}
	f.History.Book.Damaged = []string{"some-key"}
	page := renderPage(t, Page{Forecasts: []Forecast{f}, Made: made, Now: made})
	pictures(t, page)
	wantText(t, page, "? UNKNOWN", "<b><0.1%</b>", ">99%", "<dt>No position</dt><dd>HARP 5</dd>", "NOT DRAWN", "Forecasts: 4,",
		"Partly unavailable", "some-key", "<td>C7.0 (M1.0 on today's scale)</td><td>unknown</td><td>no forecast</td>", "skill in service is unknown")
	if strings.Contains(page, "refresh") || strings.Contains(page, "REPLAY") {
		t.Error("a saved page of the present reloads, or is called a replay")
	}
}

func TestLivePageEndsWithItsAllClear(t *testing.T) {
	for left, want := range map[time.Duration][]string{
		time.Hour:               {`content="30"`, "animation-delay: 45s"},
		40 * time.Second:        {`content="30"`, "animation-delay: 40s"},
		2500 * time.Millisecond: {`content="3"`, "animation-delay: 2s"},
	} {
		wantText(t, renderPage(t, Page{Forecasts: []Forecast{clearUntil(made.Add(left))}, Now: made,
			Live: &Live{Refresh: 30 * time.Second, Patience: 15 * time.Second}}), want...)
	}
}

func TestCrowdedMarkersDoNotOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	sun := globe{Canvas: draw.NewCanvas(&recorder.Canvas{}, 348, 344), centre: solar.At(0, 0)}
	for range 20 {
		markers, lon := make([]marker, 25), 200*random.Float64()-100
		for i := range markers {
			markers[i] = marker{alarm: i < 3, name: fmt.Sprint("HARP ", 10000+i), position: solar.At(15+random.NormFloat64(), lon)}
		}
		var taken []vg.Rectangle
		for _, s := range sun.seats(markers, nil) {
			if overlapsAny(taken, s.footprint(s.at)) {
				t.Errorf("%s lies on another at longitude %.0f", s.name, lon)
			}
			taken = append(taken, s.footprint(s.at))
		}
		if len(taken) != len(markers) {
			t.Errorf("%d of %d markers are drawn at longitude %.0f", len(taken), len(markers), lon)
		}
	}
}

func TestTheNewestWordOnAFlareCounts(t *testing.T) {
	flare := func(n int, class solar.Class, ongoing bool) solar.Flare {
		return solar.Flare{Peak: hour(n), Class: class, Ongoing: ongoing, Scale: solar.ScaleCurrent}
	}
	h := PastForecasts{Period: hours(0, 48)}
	for _, seen := range []struct {
		at  int
		day forecast.LastDay
	}{
		{20, forecast.LastDay{Coverage: solar.Cover(hours(0, 20)), Flares: solar.Flares{flare(2, solar.ClassC, false), flare(19, solar.ClassM, true)}}},
		{30, forecast.LastDay{Coverage: solar.Cover(hours(6, 30)), Flares: solar.Flares{flare(20, solar.ClassX, false), flare(30, solar.ClassC, true)}}},
		{31, forecast.LastDay{}}, // the list could not be read
	} {
		h.Book.Entries = append(h.Book.Entries, ledger.Entry{Forecast: forecast.Forecast{IssuedAt: hour(seen.at), LastDay: &seen.day}})
	}
	want := solar.Flares{flare(2, solar.ClassC, false), flare(20, solar.ClassX, false), flare(30, solar.ClassC, false)}
	if diff := cmp.Diff(want, h.activity().flares); diff != "" {
		t.Error(diff)
	}
}

// clearUntil is an all-clear that was issued when the page was made.
func clearUntil(lapse time.Time) (f Forecast) {
	f.Status.Conditions = []metav1.Condition{
		{Type: v1alpha1.ConditionAllClear, Status: metav1.ConditionTrue}, {Type: v1alpha1.ConditionDataFresh, Status: metav1.ConditionTrue},
	}
	f.Status.Forecast = v1alpha1.Forecast{IssuedAt: convert.Time(made), AllClearUntil: &metav1.Time{Time: lapse}, ValidUntil: convert.Time(hour(24))}
	f.Status.NextRunAt = convert.Time(hour(1))
	return f
}

func TestStaleness(t *testing.T) {
	type object = v1alpha1.FlareForecast
	for name, c := range map[string]struct {
		after  time.Duration
		change func(*object)
		stale  string
		answer forecast.Answer
	}{
		"current":      {after: time.Hour + allclear.Lateness, answer: forecast.Clear},
		"overdue":      {after: 2 * time.Hour, stale: "was due 1h ago", answer: forecast.Clear},
		"lapsed":       {after: 3 * time.Hour, stale: "grown too old", answer: forecast.Unknown},
		"ended":        {after: 25 * time.Hour, stale: "ended 1h ago", answer: forecast.Unknown},
		"clock behind": {after: -time.Hour, stale: "clocks is wrong", answer: forecast.Unknown},
		"new spec":     {change: func(f *object) { f.Generation++ }, stale: "earlier spec", answer: forecast.Unknown},
		"new object":   {change: func(f *object) { f.Status = v1alpha1.FlareForecastStatus{} }, answer: forecast.Unknown},
		"a flare long ago": {after: 17 * time.Hour, stale: "grown too old", answer: forecast.Unknown, change: func(f *object) {
			allClear := &f.Status.Conditions[0]
			allClear.Status, allClear.Reason = metav1.ConditionFalse, v1alpha1.ReasonFlareInProgress
			f.Status.AllClearUntil, f.Status.NextRunAt = nil, f.Status.ValidUntil // a daily schedule
		}},
		"suspended": {change: func(f *object) { f.Spec.Suspend, f.Status.Conditions[0].Status = true, metav1.ConditionUnknown },
			stale: "suspended", answer: forecast.Unknown},
	} {
		f := clearUntil(hour(3))
		if c.change != nil {
			c.change(&f.FlareForecast)
		}
		got := f.judge(made.Add(c.after))
		if got.Answer != c.answer || !strings.Contains(got.Stale, c.stale) || (got.Stale == "") != (c.stale == "") {
			t.Errorf("%s: got %s and %q, want %s and %q", name, got.Answer, got.Stale, c.answer, c.stale)
		}
	}
}
