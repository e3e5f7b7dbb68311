// Package ui tests the pages in Chromium, mostly over a stand-in for the cluster that holds a simulated Sun's forecasts.
package ui

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/serve"
	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/store"
)

const (
	day     = 24 * time.Hour
	cadence = 3 * time.Hour
)

var now = time.Date(2025, time.March, 8, 0, 20, 0, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// past is a model, and the forecasts that it issued up to now, with an outage among them.
type past struct {
	card    *registry.Card
	book    export.Book
	summary verify.Summary
}

var simulatedPast = sync.OnceValues(func() (p past, err error) {
	ctx, start := context.Background(), now.Truncate(day).Add(-40*day)
	target := solar.Target{Class: solar.ClassM, Horizon: day, Scale: solar.ScaleCurrent}
	before := simulate.New(0, solar.Period{Start: start.AddDate(-2, 0, 0), End: start})
	sun := simulate.New(0, solar.Period{Start: start.AddDate(-2, 0, 0), End: now})
	rows, err := dataset.Build(ctx, dataset.Spec{Sampling: dataset.Operational, Target: target, Cadence: 6 * time.Hour, MaxAngle: solar.DefaultMaxAngle},
		source.Set{Sharp: before, Flares: before})
	if err != nil {
		return p, err
	}
	trained, err := model.Train(ctx, rows, model.Spec{Folds: 2, Grid: model.Grid{C: []float64{1}}})
	if err != nil {
		return p, err
	}
	encoded, err := trained.Encode()
	if err != nil {
		return p, err
	}
	p.card = &registry.Card{Digest: store.DigestOf(encoded), Model: trained, AlarmAbove: trained.AlarmProbability(),
		Verdict: model.Gate{}.Check(trained), Dataset: rows.Summary}
	dir, err := os.MkdirTemp("", "flare-ui")
	if err != nil {
		return p, err
	}
	defer os.RemoveAll(dir)
	kept, err := store.Open(ctx, dir)
	if err != nil {
		return p, err
	}
	defer kept.Close()
	issued, outage := ledger.Ledger{Space: kept.Namespace("default"), Name: "m-class"}, solar.Period{Start: now.Add(-12 * day), End: now.Add(-10 * day)}
	for slot := start; slot.Before(now); slot = slot.Add(cadence) {
		entry := ledger.Entry{Trigger: ledger.OnSchedule, Slot: slot, ModelDigest: p.card.Digest}
		entry.Forecast, err = forecast.Issue(ctx, trained, forecast.Feeds{Set: source.Set{Sharp: sun, Flares: sun}, MaxDataAge: 4 * time.Hour, AllClearBelow: 0.1}, slot)
		if err == nil {
			addXRays(&entry.Forecast)
		}
		if err == nil && !outage.Contains(slot) {
			_, err = issued.Record(ctx, entry)
		}
		if err != nil && !errors.Is(err, forecast.ErrNotFresh) {
			return p, err
		}
	}
	if p.summary, err = verify.Update(ctx, verify.Job{Ledger: issued, Flares: sun, Target: target, Now: now}); err != nil {
		return p, err
	}
	p.book, err = export.Collect(export.Stream(ctx, "", issued, solar.Period{Start: now.Add(-27 * day)}))
	return p, err
})

// addXRays invents the flux that a live feed would have given with the forecast's flares.
func addXRays(f *forecast.Forecast) {
	var series []solar.XRayFlux
	for at := f.IssuedAt.Add(-6 * time.Hour); !at.After(f.IssuedAt); at = at.Add(time.Minute) {
		flux := solar.XRayFlux{At: at, Class: solar.ClassB * solar.Class(6+math.Sin(float64(at.Unix())/9000))}
		for _, flare := range f.LastDay.Flares {
			minutes := at.Sub(flare.Peak).Minutes()
			flux.Class = max(flux.Class, flare.Class*solar.Class(math.Exp(min(minutes/3, -minutes/18))))
		}
		series = append(series, flux)
	}
	f.LastDay.XRays = solar.TraceOf(series)
}

// cluster has one object of each kind.
type cluster struct {
	past
	forecast *v1alpha1.FlareForecast
	model    *v1alpha1.FlareModel
	dataset  *v1alpha1.FlareDataset
	// others are listed before them.
	others []v1alpha1.Object
	now    time.Time
	// unreachable fails every read, and noArtifacts those of artifacts.
	unreachable, noArtifacts error
	// onGet, if set, is called before each object is read.
	onGet func(context.Context) error
}

func mark(object v1alpha1.Object, conditionType string, status metav1.ConditionStatus, message string) {
	common := object.Common()
	common.Conditions = append(slices.DeleteFunc(common.Conditions, func(c metav1.Condition) bool { return c.Type == conditionType }),
		metav1.Condition{Type: conditionType, Status: status, Message: message})
}

func newCluster(t *testing.T) *cluster {
	t.Helper()
	p, err := simulatedPast()
	must(t, err)
	named, newest := metav1.ObjectMeta{Namespace: "default", Name: "m-class"}, p.book.Entries[len(p.book.Entries)-1]
	c := &cluster{past: p, now: now,
		forecast: &v1alpha1.FlareForecast{ObjectMeta: named}, model: &v1alpha1.FlareModel{ObjectMeta: named}, dataset: &v1alpha1.FlareDataset{ObjectMeta: named}}
	c.forecast.Spec.ModelRef.Name, c.forecast.Spec.Schedule, c.forecast.Spec.TimeZone = named.Name, "0 */3 * * *", "UTC"
	status := &c.forecast.Status
	status.Forecast, status.Verification, status.NextRunAt = convert.Forecast(newest), convert.Verification(p.summary, now), convert.Time(newest.Slot.Add(cadence))
	c.model.Status.Attempt = convert.Attempt(registry.Revision{Card: p.card})
	c.model.Status.Serving = &v1alpha1.Revision{Artifact: v1alpha1.Artifact{Digest: string(p.card.Digest)}}
	c.dataset.Status.Simulated = true
	mark(c.dataset, v1alpha1.ConditionReady, metav1.ConditionTrue, fmt.Sprint(p.card.Dataset.Rows, " rows"))
	mark(c.model, v1alpha1.ConditionReady, metav1.ConditionTrue, p.card.Verdict.Message)
	c.model.Status.Conditions[0].Reason, c.model.Status.Artifact = v1alpha1.ReasonGatePassed, &c.model.Status.Serving.Artifact
	mark(c.forecast, v1alpha1.ConditionReady, metav1.ConditionTrue, "Forecasting")
	mark(c.forecast, v1alpha1.ConditionDataFresh, metav1.ConditionTrue, newest.Evidence)
	mark(c.forecast, v1alpha1.ConditionSkillful, metav1.ConditionUnknown, p.summary.Judge(model.Gate{}).Message)
	if newest.Clearance.Answer != forecast.NotClear {
		t.Fatalf("the tests start from an active Sun, but the answer is %+v", newest.Clearance)
	}
	mark(c.forecast, v1alpha1.ConditionAllClear, metav1.ConditionFalse, newest.Clearance.Message)
	status.Conditions[len(status.Conditions)-1].Reason = status.Reason
	return c
}

// clear makes the status an all-clear of the real Sun that lasts for some time.
func (c *cluster) clear(lasts time.Duration) {
	status := &c.forecast.Status
	status.Simulated, status.Probability, status.AllClearUntil = false, new(0.012), convert.Time(c.now.Add(lasts))
	status.Predictions, status.Verification, c.book = status.Predictions[len(status.Predictions)-1:], nil, export.Book{}
	mark(c.forecast, v1alpha1.ConditionAllClear, metav1.ConditionTrue, "The whole-disk probability of 0.012 is under the limit of 0.1")
}

func (c *cluster) List(_ context.Context, kind string) ([]v1alpha1.Object, error) {
	if c.unreachable != nil {
		return nil, c.unreachable
	}
	return slices.DeleteFunc(slices.Concat(c.others, []v1alpha1.Object{c.forecast, c.model, c.dataset}), func(o v1alpha1.Object) bool { return v1alpha1.KindOf(o) != kind }), nil
}

func (c *cluster) Get(ctx context.Context, kind, _, name string) (v1alpha1.Object, error) {
	objects, err := c.List(ctx, kind)
	if err == nil && c.onGet != nil {
		err = c.onGet(ctx)
	}
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(objects, func(o v1alpha1.Object) bool { return o.GetName() == name }); i >= 0 {
		return objects[i], nil
	}
	return nil, apierrors.NewNotFound(v1alpha1.GroupVersion.WithResource(kind).GroupResource(), name)
}

func (c *cluster) Card(context.Context, v1alpha1.Artifact) (*registry.Card, error) {
	return c.card, c.noArtifacts
}

func (c *cluster) Book(context.Context, *v1alpha1.FlareForecast, solar.Period) (export.Book, error) {
	return c.book.Outline(), c.noArtifacts
}

func (c *cluster) viewer() *serve.Viewer { return serve.New(c, func() time.Time { return c.now }) }

// serve returns the overview's address, and a function that stops the server.
func (c *cluster) serve(t *testing.T) (string, context.CancelFunc) {
	t.Helper()
	return c.serveAt(t, "127.0.0.1:0", "")
}

// serveAt is `flare ui` with a key, and `flare serve` without.
func (c *cluster) serveAt(t *testing.T, address, key string) (string, context.CancelFunc) {
	t.Helper()
	server, err := serve.Listen(serve.Options{Address: address, Key: key, Rates: serve.DefaultRates, Pages: c.viewer()})
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error, 1)
	go func() { served <- server.Serve(ctx) }()
	t.Cleanup(func() { must(t, <-served) })
	return server.URL, stop
}
