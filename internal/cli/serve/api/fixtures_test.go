package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const hourly = forecastsPath + "/ops/hourly"

var (
	// issued is the time of the newest forecast.
	issued = time.Date(2025, time.March, 1, 0, 0, 0, 0, time.UTC)
	mClass = solar.Target{Class: solar.ClassM, Horizon: day, Scale: solar.ScaleCurrent}
	curve  = outlook.Curve{Fast: 0.01, Slow: 0.01, Steady: 0.02, CPerM: 10, MPerX: 10, Clustering: 0.5}
	// errDown has what no reader may see.
	errDown = errors.New(`Get "https://cluster.test/ledger?signature=secret": connection refused`)
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// entryAt is an all-clear, with one region that is scored and one that is not.
func entryAt(slot time.Time) ledger.Entry {
	probability, until := curve.Probability(outlook.CellOf(mClass)), slot.Add(3*time.Hour)
	caveats := forecast.Caveats{FreshUntil: until}
	return ledger.Entry{Trigger: ledger.OnSchedule, Slot: slot, Forecast: forecast.Forecast{
		IssuedAt: slot, Target: mClass, Data: forecast.Fresh, Basis: outlook.Flares | outlook.Sunspots, Disk: &forecast.Disk{Probability: probability},
		Outlook: &forecast.Outlook{Curve: curve, Reach: outlook.Reach, Caveats: caveats}, Clearance: caveats.Judge(solar.ClassM, probability, 0.05),
		Predictions: []forecast.Prediction{{
			Region:      forecast.Region{HARP: 7, NOAA: []solar.NOAA{14001}, Position: solar.At(-10, 20), ObservedAt: slot.Add(-time.Hour)},
			Probability: new(0.02), Chances: &forecast.Chances{C: 0.2, M: 0.02, X: 0.002},
		}},
		Unscored: []forecast.Unscored{{Region: forecast.Region{HARP: 8, ObservedAt: slot}, Reason: forecast.NoRecord}},
	}}
}

// site is an API over the forecast ops/hourly, whose ledger is made up as it is read.
type site struct {
	*httptest.Server
	t      testing.TB
	object *v1alpha1.FlareForecast
	now    time.Time
	first  time.Time
	// edit may change each part of the ledger, or fail in its place.
	edit   func(*export.Book) error
	down   bool
	logged []error
}

func newSite(t testing.TB) *site {
	s := &site{t: t, now: issued.Add(5 * time.Minute), first: issued.AddDate(0, 0, -60), edit: func(*export.Book) error { return nil }}
	s.object = &v1alpha1.FlareForecast{ObjectMeta: metav1.ObjectMeta{Namespace: "ops", Name: "hourly"}}
	s.object.Spec.Schedule, s.object.Spec.TimeZone = "0 * * * *", "UTC"
	s.object.Status.LedgerURL = "/ledger?signature=secret"
	convert.Show(s.object, entryAt(issued))
	s.Server = httptest.NewServer(New(s, func() time.Time { return s.now }, func(err error) { s.logged = append(s.logged, err) }))
	t.Cleanup(s.Close)
	return s
}

func (s *site) List(context.Context, string) ([]v1alpha1.Object, error) {
	if s.down {
		return nil, errDown
	}
	return []v1alpha1.Object{s.object}, nil
}

func (s *site) Get(_ context.Context, _, namespace, name string) (v1alpha1.Object, error) {
	switch {
	case s.down:
		return nil, errDown
	case namespace != s.object.Namespace || name != s.object.Name:
		return nil, apierrors.NewNotFound(v1alpha1.GroupVersion.WithResource("flareforecasts").GroupResource(), name)
	}
	return s.object, nil
}

func (s *site) Ledger(_ context.Context, _ *v1alpha1.FlareForecast, period solar.Period) export.Parts {
	return func(yield func(export.Book, error) bool) {
		if _, err := period.End.MarshalText(); err != nil { // as the operator could not read it
			yield(export.Book{}, err)
			return
		}
		for start := s.first; !start.After(issued); start = start.Add(day) {
			var part export.Book
			for slot := start; slot.Before(start.Add(day)) && !slot.After(issued); slot = slot.Add(time.Hour) {
				if period.Contains(slot) {
					part.Entries = append(part.Entries, entryAt(slot))
				}
			}
			if len(part.Entries) == 0 {
				continue
			}
			if err := s.edit(&part); !yield(part, err) || err != nil {
				return
			}
		}
	}
}

// fetched is a reply. Its err says that the body was cut off.
type fetched struct {
	*http.Response
	body string
	err  error
}

func (s *site) get(path string) fetched {
	s.t.Helper()
	reply, err := http.Get(s.URL + path)
	must(s.t, err)
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if bytes.Contains(body, []byte("secret")) || bytes.Contains(body, []byte("cluster.test")) {
		s.t.Errorf("%s gives away a link: %s", path, body)
	}
	return fetched{reply, string(body), err}
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.300s", err, text)
	}
	return value
}

// schemaIn compiles the schema at a JSON pointer in a document.
func schemaIn(t testing.TB, document, pointer string, draft *jsonschema.Draft) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(draft)
	compiler.AssertFormat()
	must(t, compiler.AddResource("document", decode[any](t, document)))
	schema, err := compiler.Compile("document#" + pointer)
	must(t, err)
	return schema
}

func lines(text string) []string { return slices.Collect(strings.Lines(text)) }
