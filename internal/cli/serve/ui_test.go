package serve

import (
	"context"
	"errors"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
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
