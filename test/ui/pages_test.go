package ui

import (
	"bytes"
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/report"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	forecastPage = "forecast/default/m-class"
	modelPage    = "model/default/m-class"
	savedPage    = "saved"

	markup = `"><u>x</u></svg><img src=x><script>document.title='ran'</script>`
)

func withMarkup(c *cluster) {
	long := markup + strings.Repeat("W", 200)
	c.forecast.Name, c.model.Name, c.dataset.Name, c.forecast.Spec.ModelRef.Name = long, long, long, long
	for _, object := range []v1alpha1.Object{c.forecast, c.model, c.dataset} {
		mark(object, v1alpha1.ConditionReady, metav1.ConditionFalse, "message "+long)
	}
	mark(c.forecast, v1alpha1.ConditionAllClear, metav1.ConditionUnknown, "answer "+long)
	status := &c.forecast.Status
	status.Target, status.Notes, status.Verification.Baselines[0].Name = markup, []string{"note " + long}, markup
	status.Predictions[0].Why, status.Predictions[0].Spots = "why "+long, "spots "+long
	status.Predictions[0].Drivers[0].Feature, status.Predictions[0].Estimated = "driver "+markup, []v1alpha1.Feature{markup}
	status.Unscored = []v1alpha1.UnscoredRegion{{Region: v1alpha1.Region{HARP: 7, Location: markup}, Reason: "reason " + markup}}
	c.card = new(*c.card)
	c.card.Model = new(*c.card.Model)
	c.card.Model.Features = []solar.Feature{"feature " + markup}
}

func clearFor(lasts time.Duration) func(*cluster) { return func(c *cluster) { c.clear(lasts) } }

func withoutArtifacts(c *cluster) {
	c.noArtifacts = errors.New(`Get "/ledger?signature=0a1b": the store is down`)
}

func unreachable(c *cluster) {
	c.clear(time.Hour)
	c.unreachable = errors.New("connection refused")
}

var states = []struct {
	name, page string
	change     func(*cluster)
	want       []string
}{
	{"simulated", forecastPage, func(*cluster) {}, []string{"SIMULATED DATA: nothing here", "✗ NOT CLEAR", "anywhere on the Sun", "The Sun at 2025-03-08 00:00",
		"Open one for details", "the flares that came", "Persistence", "Climatology", "Report of the model", "!STALE", "!navailable", "!out of date"}},
	{"overview", "", func(*cluster) {}, []string{"Forecasts", "Models", "Datasets", "SIMULATED", "✗ NOT CLEAR"}},
	{"model", modelPage, func(*cluster) {}, []string{"SIMULATED DATA: nothing here", "Whole disk: reliability diagram", "Share wrong"}},
	{"clear", forecastPage, clearFor(time.Hour), []string{"✓ ALL CLEAR", "1.2%", "lapses at 2025-03-08 01:20", "!SIMULATED", "!STALE"}},
	{"simulated-clear", forecastPage, func(c *cluster) { c.clear(time.Hour); c.forecast.Status.Simulated = true }, []string{"SIMULATED Sun only", "!ALL CLEAR"}},
	{"lapsed", forecastPage, clearFor(0), []string{"STALE: the data", "? UNKNOWN", "lapsed at", "no outlook for the present", "!Starting now", "!ALL CLEAR", "!anywhere on the Sun"}},
	{"lapsed-overview", "", clearFor(0), []string{"STALE", "? UNKNOWN", "!ALL CLEAR"}},
	{"unheard", "", func(c *cluster) {
		mark(c.forecast, v1alpha1.ConditionNotified, metav1.ConditionFalse, "Receiver pager")
	},
		[]string{"Needs attention", "A receiver is not getting", "!pager"}},
	{"expired", forecastPage, func(c *cluster) { c.now = now.Add(3 * day) }, []string{"SIMULATED DATA", "STALE: this forecast ended 2d ago", "STALE: the Sun as it was"}},
	{"new-spec", forecastPage, func(c *cluster) { c.clear(time.Hour); c.forecast.Generation++ }, []string{"? UNKNOWN", "not handled this spec", "!ALL CLEAR", "!1.2%"}},
	{"outage", forecastPage, func(c *cluster) {
		c.forecast.Status.Forecast = v1alpha1.Forecast{Target: "M1.0+/24h", Simulated: true, Unscored: []v1alpha1.UnscoredRegion{
			{Region: v1alpha1.Region{NOAA: []int32{14001}, Location: "S10W100"}, Reason: "NoRecord"}, {Region: v1alpha1.Region{HARP: 9}, Reason: "NoPosition"}}}
		mark(c.forecast, v1alpha1.ConditionDataFresh, metav1.ConditionFalse, "SHARP has no fresh record")
		mark(c.forecast, v1alpha1.ConditionAllClear, metav1.ConditionUnknown, "SHARP has no fresh record")
	}, []string{"STALE", "? UNKNOWN", "does not mean a quiet Sun", "NO FORECAST", "No position\nHARP 9"}},
	{"scores", forecastPage, func(c *cluster) {
		status := &c.forecast.Status
		status.Probability, status.Outlook = nil, nil
		for i := range status.Predictions {
			status.Predictions[i].Probability, status.Predictions[i].Score = nil, new(0.5-float64(i))
		}
		mark(c.forecast, v1alpha1.ConditionAllClear, metav1.ConditionUnknown, "The model is not calibrated")
	}, []string{"? UNKNOWN", "Score (not a probability)", "-0.50", "!anywhere on the Sun"}},
	{"no-ledger", forecastPage, withoutArtifacts, []string{"Open one for details", "Persistence", "the store is down", "!0a1b"}},
	{"no-card", modelPage, withoutArtifacts, []string{"SIMULATED DATA", "the store is down"}},
	{"unreachable", forecastPage, unreachable, []string{"? UNKNOWN", "onnection refused", "!ALL CLEAR"}},
	{"unreachable-overview", "", unreachable, []string{"? UNKNOWN", "onnection refused", "!ALL CLEAR", "!There is no forecast"}},
	{"bad-question", forecastPage + "?class=" + url.QueryEscape(markup), func(*cluster) {}, []string{"Unavailable: Class:", "✗ NOT CLEAR", "!Starting now"}},
	{"too-long", forecastPage + "?for=9d", func(*cluster) {}, []string{"Unavailable:", "✗ NOT CLEAR", "!Starting now"}},
	{"saved", savedPage, clearFor(time.Hour), []string{"Made at 20", "This file does not update", "REPLAY", "ALL CLEAR as of 2025-03-08 00:20", "The whole disk"}},
	{"markup", savedPage, withMarkup, []string{"default/" + markup, "Message " + markup, "Answer " + markup, "note " + markup,
		"driver " + markup, "Why " + markup, "spots " + markup, "reason " + markup, "feature " + markup, "Regions TSS\t" + markup}},
}

func (c *cluster) save(t *testing.T) string {
	t.Helper()
	page, _ := c.viewer().Report(t.Context(), []v1alpha1.Object{c.forecast, c.dataset})
	var html bytes.Buffer
	must(t, report.Write(&html, page))
	path := filepath.Join(t.TempDir(), "report.html")
	must(t, os.WriteFile(path, html.Bytes(), 0o600))
	return "file://" + path
}

func TestStates(t *testing.T) {
	b := startBrowser(t)
	for _, state := range states {
		t.Run(state.name, func(t *testing.T) {
			c := newCluster(t)
			state.change(c)
			address, _ := c.serve(t)
			if address += state.page; state.page == savedPage {
				address = c.save(t)
			}
			b.open(t, address)
			b.evaluate(t, "document.querySelectorAll('.regions details').forEach(details => details.open = true)")
			b.wantText(t, state.want...)
			b.checkLayout(t)
			if got := b.evaluate(t, "document.querySelectorAll('u, img, main script, link, iframe, object, [src]').length"); got != "0" {
				t.Errorf("%s elements came from users' text, or load something", got)
			}
			if requested := slices.Compact(b.requested); !slices.Equal(requested, []string{address}) {
				t.Errorf("the browser asked for %q, want only the page", requested)
			}
		})
	}
}

// updateNow spares a test the wait for the next update.
const updateNow = "dispatchEvent(new Event('online'))"

func TestLivePage(t *testing.T) {
	b := startBrowser(t)
	open := func(t *testing.T, lasts time.Duration, onUpdate func(context.Context) error) {
		c := newCluster(t)
		c.clear(lasts)
		var reads atomic.Int32
		c.onGet = func(ctx context.Context) error {
			if reads.Add(1) > 1 {
				return onUpdate(ctx)
			}
			return nil
		}
		address, _ := c.serve(t)
		b.open(t, address+forecastPage)
		b.wantText(t, "ALL CLEAR")
		b.evaluate(t, updateNow)
	}
	hang := func(context.Context) error { <-t.Context().Done(); return errors.New("too late") }
	t.Run("links", func(t *testing.T) {
		address, _ := newCluster(t).serve(t)
		b.open(t, address)
		for _, step := range [][2]string{{"nav a", "FlareForecast"}, {"article section a", "FlareModel"}, {"header a", "Datasets"}} {
			b.evaluate(t, "document.querySelector('"+step[0]+"').click()")
			b.awaitLoad(t)
			b.wantText(t, step[1])
		}
	})
	t.Run("cluster-lost", func(t *testing.T) {
		open(t, time.Hour, func(context.Context) error { return errors.New("no route") })
		b.awaitText(t, "No route")
		b.wantText(t, "? UNKNOWN", "!ALL CLEAR")
	})
	t.Run("never-updated", func(t *testing.T) {
		open(t, 3*time.Second, hang)
		b.await(t, covered)
		b.checkLayout(t)
	})
	t.Run("woken-from-sleep", func(t *testing.T) {
		open(t, time.Hour, hang)
		b.wantTrue(t, "(Date.now = () => new Date().getTime() + 60e3, document.dispatchEvent(new Event('visibilitychange')), "+covered+")")
	})
	t.Run("without-scripts", func(t *testing.T) {
		b.call(t, "Emulation.setScriptExecutionDisabled", object{"value": true}, nil)
		open(t, 3*time.Second, func(context.Context) error { return errors.New("no route") })
		b.awaitLoad(t)
		b.wantText(t, "No route", "!ALL CLEAR")
	})
}
