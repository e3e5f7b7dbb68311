package serve

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/report"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/solar"
)

var issued = time.Date(2015, time.March, 1, 0, 0, 0, 0, time.UTC)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func clearForecast() *v1alpha1.FlareForecast {
	f := &v1alpha1.FlareForecast{ObjectMeta: metav1.ObjectMeta{Name: "private-name"}}
	f.Status.Conditions = []metav1.Condition{
		{Type: v1alpha1.ConditionAllClear, Status: metav1.ConditionTrue}, {Type: v1alpha1.ConditionDataFresh, Status: metav1.ConditionTrue},
	}
	f.Status.Forecast = v1alpha1.Forecast{
		IssuedAt: convert.Time(issued), AllClearUntil: convert.Time(issued.Add(3 * time.Hour)), ValidUntil: convert.Time(issued.AddDate(0, 0, 1)),
	}
	f.Status.NextRunAt, f.Status.LedgerURL = convert.Time(issued.Add(time.Hour)), "/ledger/1"
	return f
}

// counting is a cluster that counts downloads.
type counting struct {
	cards, books int
	failure      error
}

func (*counting) List(context.Context, string) ([]v1alpha1.Object, error) {
	return []v1alpha1.Object{clearForecast()}, nil
}

func (*counting) Get(context.Context, string, string, string) (v1alpha1.Object, error) {
	trained := &v1alpha1.FlareModel{}
	trained.Status.Report = &v1alpha1.Artifact{Digest: "sha256:0"}
	return trained, nil
}

func (c *counting) Card(context.Context, v1alpha1.Artifact) (*registry.Card, error) {
	c.cards++
	return &registry.Card{}, c.failure
}

func (c *counting) Book(context.Context, *v1alpha1.FlareForecast, solar.Period) (export.Book, error) {
	c.books++
	return export.Book{}, c.failure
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
		"suspended": {change: func(f *object) { f.Spec.Suspend, f.Status.Conditions[0].Status = true, metav1.ConditionUnknown },
			stale: "suspended", answer: forecast.Unknown},
	} {
		f := clearForecast()
		if c.change != nil {
			c.change(f)
		}
		got := describeForecast(f, report.PastForecasts{}, nil, issued.Add(c.after))
		if got.Answer != c.answer || !strings.Contains(got.Stale, c.stale) || (got.Stale == "") != (c.stale == "") {
			t.Errorf("%s: got %s and %q, want %s and %q", name, got.Answer, got.Stale, c.answer, c.stale)
		}
	}
}

func TestArtifactsAreKeptButFailuresAreNot(t *testing.T) {
	cluster, f := &counting{failure: errors.New("down")}, clearForecast()
	viewer := New(cluster, func() time.Time { return issued })
	for i, step := range []struct {
		change                func()
		cards, books, lacking int
	}{
		{func() {}, 1, 1, 2},
		{func() { cluster.failure = nil }, 2, 2, 0},
		{func() {}, 2, 2, 0},
		{func() { f.Status.LedgerURL = "/ledger/2" }, 2, 3, 0},
		{func() { f.Status.Verification = &v1alpha1.Verification{} }, 2, 4, 0},
	} {
		step.change()
		_, lacking := viewer.Report(t.Context(), []v1alpha1.Object{f})
		if cluster.cards != step.cards || cluster.books != step.books || len(lacking) != step.lacking {
			t.Errorf("step %d: %d cards and %d books were fetched, and the report lacks %q", i, cluster.cards, cluster.books, lacking)
		}
	}
}
