// Package operate_test checks the metrics, alerts and dashboard, and the operator that serves them.
package operate_test

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/metrics"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

// objects stands in for a cache that holds a model, and a forecast that was clear at midnight.
type objects struct {
	client.Reader
	allClear  string
	simulated bool
}

func (o objects) List(_ context.Context, list client.ObjectList, _ ...client.ListOption) error {
	switch list.(type) {
	case *v1alpha1.FlareModelList:
		return yaml.Unmarshal([]byte(`items: [{metadata: {name: m}, status: {serving: {skill: {tss: 0.7}}}}]`), list)
	case *v1alpha1.FlareForecastList:
		regions := "{harp: 0, probability: 0.01},"
		for harp := range 30 {
			regions += fmt.Sprintf("{harp: %d, probability: 0.01},", harp)
		}
		return yaml.Unmarshal(fmt.Appendf(nil, `items: [{metadata: {name: f, namespace: a}, status: {
  conditions: [{type: DataFresh, status: "True"}, {type: AllClear, status: %q}], probability: 0.02, alarms: 0, simulated: %t,
  target: M1.0+/24h, basis: [Flares, Magnetograms], lost: [Sunspots], outlook: {grid: [{class: X1.0, day2: 0.003}, {class: X1.0}]},
  issuedAt: "2015-01-01T00:00:00Z", dataObservedAt: "2014-12-31T23:00:00Z", nextRunAt: "2015-01-01T01:00:00Z",
  allClearUntil: "2015-01-01T02:00:00Z", validUntil: "2015-01-02T00:00:00Z",
  notifications: {concerns: [{topic: Alarm, subject: "12297"}]}, verification: {regions: {tss: 0.6}}, predictions: [%s]}}]`, o.allClear, o.simulated, regions), list)
	}
	return nil
}

func scrape(t *testing.T, cache objects, after time.Duration, leads bool) string {
	t.Helper()
	elected, registry := make(chan struct{}), prometheus.NewRegistry()
	if leads {
		close(elected)
	}
	metrics.Requests.Reset()
	metrics.CountRequest(upstream.JSOC, upstream.OK)
	registry.MustRegister(metrics.Requests, metrics.Objects{
		Cache: cache, Elected: elected, Owns: func(v1alpha1.Object) bool { return true },
		Now: func() time.Time { return time.Date(2015, 1, 1, 0, 0, 0, 0, time.UTC).Add(after) },
	})
	reply := httptest.NewRecorder()
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/", nil))
	if reply.Code != http.StatusOK {
		t.Fatal(reply.Body)
	}
	return reply.Body.String()
}

func TestASimulatedAllClearIsUnknownAsAtTheGate(t *testing.T) {
	if text := scrape(t, objects{allClear: "True", simulated: true}, 0, true); !strings.Contains(text, `all_clear{name="f",object_namespace="a"} -1`) {
		t.Errorf("got\n%s", text)
	}
}

func TestMetricsGoByTheClock(t *testing.T) {
	const labels = `{name="f",object_namespace="a"} `
	for _, test := range []struct {
		allClear string
		after    time.Duration
		text     string
		count    int
	}{
		{"True", 0, "all_clear" + labels + "1\n", 1},
		{"True", 2 * time.Hour, "all_clear" + labels + "-1\n", 1},
		{"False", 0, "all_clear" + labels + "0\n", 1},
		{"Unknown", 0, "all_clear" + labels + "-1\n", 1},
		{"True", 0, "lateness_seconds" + labels + "0\n", 1},
		{"True", 2 * time.Hour, "lateness_seconds" + labels + "3600\n", 1},
		{"True", time.Hour, "data_age_seconds" + labels + "7200\n", 1},
		{"True", 0, "region_probability{", 9}, // the first ten, one of them repeated
		{"True", 0, `outlook_probability{class="X1.0",name="f",object_namespace="a",window="24h-48h"} 0.003`, 1},
		{"True", 0, `source_lost{name="f",object_namespace="a",source="Sunspots"} 1`, 1},
		{"True", 0, `basis{name="f",object_namespace="a",source="Sunspots"} 0`, 1},
		{"True", 24 * time.Hour, "probability", 0},
	} {
		if text := scrape(t, objects{allClear: test.allClear}, test.after, true); strings.Count(text, test.text) != test.count {
			t.Errorf("%+v: got\n%s", test, text)
		}
	}
	if text := scrape(t, objects{allClear: "True"}, 0, false); strings.Contains(text, "object_namespace") {
		t.Errorf("a standby reports objects:\n%s", text)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(testcluster.Repository(path))
	must(t, err)
	return string(text)
}

const files = "charts/flare-operator/files/"

func TestAlertsDashboardAndDocsNameRealMetrics(t *testing.T) {
	served, docs, metric := scrape(t, objects{allClear: "True"}, 0, true), read(t, "docs/reference/monitoring.md"), regexp.MustCompile(`\bflare_\w+`)
	for _, name := range metric.FindAllString(read(t, files+"alerts.yaml")+read(t, files+"dashboard.json")+docs, -1) {
		if !strings.Contains(served, "\n"+name+"{") {
			t.Errorf("there is no metric %s", name)
		}
	}
	for _, name := range metric.FindAllString(served, -1) {
		if !strings.Contains(docs, "`"+name+"`") {
			t.Errorf("%s is not in the docs", name)
		}
	}
}

func promtool(t *testing.T, arguments ...string) {
	t.Helper()
	if printed, err := exec.Command(testcluster.Tool(t, "promtool"), arguments...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, printed)
	}
}

func TestAlerts(t *testing.T) { promtool(t, "test", "rules", "testdata/alerts_test.yaml") }

type panel struct {
	ID      int
	Title   string
	GridPos struct{ X, Y, W, H int }
	Targets []struct{ Expr string }
}

func (p panel) area() image.Rectangle {
	return image.Rect(0, 0, p.GridPos.W, p.GridPos.H).Add(image.Pt(p.GridPos.X, p.GridPos.Y))
}

func dashboardPanels(t *testing.T) []panel {
	var dashboard struct{ Panels []panel }
	must(t, json.Unmarshal([]byte(read(t, files+"dashboard.json")), &dashboard))
	return dashboard.Panels
}

func TestEachPanelHasItsOwnIDAndPlace(t *testing.T) {
	panels := dashboardPanels(t)
	for i, a := range panels {
		for _, b := range panels[:i] {
			if a.ID == b.ID || a.area().Overlaps(b.area()) {
				t.Errorf("%q has the id or the place of %q", a.Title, b.Title)
			}
		}
	}
}

func TestDashboardQueriesParse(t *testing.T) {
	rules, path := "", t.TempDir()+"/rules.yaml"
	for i, panel := range dashboardPanels(t) {
		for j, target := range panel.Targets {
			rules += fmt.Sprintf("{record: q%d_%d, expr: %q},", i, j, target.Expr)
		}
	}
	if rules == "" {
		t.Fatal("the dashboard has no queries")
	}
	must(t, os.WriteFile(path, []byte("groups: [{name: dashboard, rules: ["+rules+"]}]"), 0o600))
	promtool(t, "check", "rules", path)
}
