// Package serve turns a cluster's objects into report pages, and serves them beside the API.
package serve

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/report"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/schedule"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task"
)

const (
	// historyLength is one turn of the Sun.
	historyLength = 27 * 24 * time.Hour
	// keptFor outlasts the longest time between two reloads of a page.
	keptFor = 2 * modelRefresh
)

// Cluster reads with the user's own rights.
type Cluster interface {
	List(ctx context.Context, kind string) ([]v1alpha1.Object, error)
	Get(ctx context.Context, kind, namespace, name string) (v1alpha1.Object, error)
	Card(ctx context.Context, artifact v1alpha1.Artifact) (*registry.Card, error)
	Book(ctx context.Context, forecast *v1alpha1.FlareForecast, period solar.Period) (export.Book, error)
}

// Viewer makes pages. It keeps artifacts, but never an object. It is safe for concurrent use.
type Viewer struct {
	cluster Cluster
	now     func() time.Time
	// Each object has one card or book here, its newest.
	cards task.Cache[string, *registry.Card]
	books task.Cache[string, export.Book]
}

// New returns a Viewer that judges forecasts by the given clock.
func New(cluster Cluster, now func() time.Time) *Viewer {
	return &Viewer{cluster: cluster, now: now, cards: task.Cache[string, *registry.Card]{Keep: keptFor}, books: task.Cache[string, export.Book]{Keep: keptFor}}
}

// Report makes a page to be saved, of the objects and of the forecasts' models. It also says what it had to leave out.
func (v *Viewer) Report(ctx context.Context, objects []v1alpha1.Object) (page report.Page, lacking []string) {
	all := slices.Clone(objects)
	for _, object := range objects {
		f, ok := object.(*v1alpha1.FlareForecast)
		if !ok || slices.ContainsFunc(all, func(o v1alpha1.Object) bool {
			return v1alpha1.KindOf(o) == v1alpha1.KindModel && o.GetNamespace() == f.Namespace && o.GetName() == f.Spec.ModelRef.Name
		}) {
			continue
		}
		if used, err := v.cluster.Get(ctx, v1alpha1.KindModel, f.Namespace, f.Spec.ModelRef.Name); err != nil {
			lacking = append(lacking, Explain(err))
		} else {
			all = append(all, used)
		}
	}
	page = v.page(ctx, all, false, nil)
	for _, f := range page.Forecasts {
		lacking = append(lacking, f.History.Unavailable)
	}
	for _, m := range page.Models {
		lacking = append(lacking, m.Unavailable)
	}
	return page, slices.DeleteFunc(lacking, func(why string) bool { return why == "" })
}

// page fetches no artifacts for an overview. Asked is the query in its address.
func (v *Viewer) page(ctx context.Context, objects []v1alpha1.Object, overview bool, asked url.Values) report.Page {
	page := report.Page{Overview: overview, Asked: asked}
	for _, object := range objects {
		switch object := object.(type) {
		case *v1alpha1.FlareDataset:
			page.Datasets = append(page.Datasets, object)
		case *v1alpha1.FlareModel:
			m := report.Model{FlareModel: *object}
			if !overview && object.Status.Report != nil {
				m.Card, m.Unavailable = v.card(ctx, object)
			}
			page.Models = append(page.Models, m)
		case *v1alpha1.FlareForecast:
			f := report.Forecast{FlareForecast: *object}
			if !overview {
				f.History = v.history(ctx, object)
			}
			page.Forecasts = append(page.Forecasts, f)
		}
	}
	// The clock is read last, since an all-clear may lapse during a download.
	page.Made, page.Now = time.Now(), v.now()
	return page
}

func (v *Viewer) card(ctx context.Context, object *v1alpha1.FlareModel) (_ *registry.Card, unavailable string) {
	card, err := cached(ctx, &v.cards, object.Namespace+"/"+object.Name, object.Status.Report.Digest, func(ctx context.Context) (*registry.Card, error) {
		return v.cluster.Card(ctx, *object.Status.Report)
	})
	if err != nil {
		return nil, fmt.Sprintf("cannot fetch the report of %s: %s", object.Name, Explain(err))
	}
	return card, ""
}

func (v *Viewer) history(ctx context.Context, object *v1alpha1.FlareForecast) report.PastForecasts {
	status, end := object.Status, v.now()
	if issued := convert.When(status.IssuedAt); !issued.IsZero() && end.Sub(issued) > historyLength {
		end = issued
	}
	h := report.PastForecasts{Period: solar.Period{Start: end.Add(-historyLength).Truncate(time.Hour), End: end}}
	if status.LedgerURL == "" && status.Target == "" {
		return h // nothing was ever issued
	}
	h.Schedule, _ = schedule.Parse(object.Spec.Schedule, object.Spec.TimeZone) // the Ready condition reports a bad one
	// The link changes with each forecast, and the outcomes with each check.
	version := fmt.Sprint(status.LedgerURL, h.Period.Start.Unix())
	if status.Verification != nil {
		version += status.Verification.CheckedAt.String()
	}
	var err error
	h.Book, err = cached(ctx, &v.books, object.Namespace+"/"+object.Name, version, func(ctx context.Context) (export.Book, error) {
		return v.cluster.Book(ctx, object, solar.Period{Start: h.Period.Start})
	})
	if err != nil {
		h.Unavailable = fmt.Sprintf("cannot fetch the ledger of %s: %s", object.Name, Explain(err))
	}
	return h
}

func cached[T any](ctx context.Context, cache *task.Cache[string, T], key, version string, fetch func(context.Context) (T, error)) (T, error) {
	return cache.Get(ctx, task.Request[string]{Key: key, Version: version}, func(ctx context.Context) (T, int, error) {
		fetched, err := fetch(ctx)
		return fetched, 0, err
	})
}

var signature = regexp.MustCompile(`signature=\w+`)

// Explain keeps signed links out of pages and logs, which get passed around.
func Explain(err error) string { return signature.ReplaceAllString(err.Error(), "signature=…") }
