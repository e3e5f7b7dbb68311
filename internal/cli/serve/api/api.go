// Package api serves forecasts to programs: as JSON under /api/v1, and as HAPI 3.2 under /hapi.
//
// Its readers are strangers to the cluster. They get no signed link, and no error's own text.
package api

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/kube/artifacts"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const (
	jsonRoot      = "/api/"
	forecastsPath = jsonRoot + "v1/forecasts"
	hapiRoot      = "/hapi"
)

//go:embed openapi.yaml
var openAPI []byte

// Cluster is where forecasts are read from. List and Get are called for every request, so they must be cheap.
type Cluster interface {
	List(ctx context.Context, kind string) ([]v1alpha1.Object, error)
	Get(ctx context.Context, kind, namespace, name string) (v1alpha1.Object, error)
	// Ledger gives the forecasts whose slots lie in a period, which may be open at either end.
	Ledger(ctx context.Context, forecast *v1alpha1.FlareForecast, period solar.Period) export.Parts
}

// API is an http.Handler for the paths that Serves accepts.
type API struct {
	http.Handler
	cluster Cluster
	now     func() time.Time
	log     func(error)
	// streams bounds the ledgers that are read at once, and firsts has the time of each one's first forecast.
	streams *semaphore.Weighted
	firsts  task.Cache[string, time.Time]
}

// New judges forecasts by the given clock. Log is told why a request could not be answered.
func New(cluster Cluster, now func() time.Time, log func(error)) *API {
	routes := http.NewServeMux()
	a := &API{Handler: routes, cluster: cluster, now: now, log: log, streams: semaphore.NewWeighted(maxStreams)}
	a.firsts.Keep, a.firsts.Clock = time.Hour, time.Now
	const one = forecastsPath + "/{namespace}/{name}"
	for pattern, serve := range map[string]handler{
		jsonRoot + "v1/openapi.yaml": serveOpenAPI,
		forecastsPath:                a.list,
		one:                          a.present,
		one + "/risk":                a.risk,
		one + "/history":             a.history,
		jsonRoot:                     unknownPath,
		hapiRoot:                     a.hapi,
		hapiRoot + "/":               a.hapi,
	} {
		routes.Handle(pattern, a.handle(serve))
	}
	return a
}

// Serves reports whether a path is the API's.
func Serves(path string) bool { return strings.HasPrefix(path, jsonRoot) || IsHAPI(path) }

// IsHAPI reports whether a path is HAPI's.
func IsHAPI(path string) bool { return path == hapiRoot || strings.HasPrefix(path, hapiRoot+"/") }

// IsAnswer reports whether a path asks for one forecast's present answer, which costs next to nothing.
func IsAnswer(path string) bool {
	rest, found := strings.CutPrefix(path, forecastsPath+"/")
	return found && (strings.Count(rest, "/") < 2 || strings.HasSuffix(rest, "/risk"))
}

// refusal is an error whose text is for the reader.
type refusal struct {
	code int
	// hapiCode is zero where HAPI has none more exact than its 1400 or 1500.
	hapiCode hapiCode
	message  string
}

func (r refusal) Error() string { return r.message }

type handler func(http.ResponseWriter, *http.Request) error

// handle breaks the connection if serve fails midway, so that no client takes a part for the whole.
func (a *API) handle(serve handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer := &artifacts.Reply{ResponseWriter: w, Patience: longestWrite}
		err := serve(answer, r)
		if err == nil {
			return
		}
		refused, told := errors.AsType[refusal](err)
		switch {
		case told:
		case invalid.Is(err):
			refused = refusal{code: http.StatusBadRequest, message: err.Error()}
		default:
			refused = refusal{http.StatusServiceUnavailable, upstreamFailed, "the forecasts cannot be read just now, which does not mean a quiet Sun"}
			if r.Context().Err() == nil {
				a.log(err)
			}
		}
		if answer.Begun {
			panic(http.ErrAbortHandler)
		}
		refused.send(w, r.URL.Path)
	}
}

// Refuse turns a request away in the form that the clients of its path read.
func Refuse(w http.ResponseWriter, path string, code int, message string) {
	refusal{code: code, message: message}.send(w, path)
}

func (r refusal) send(w http.ResponseWriter, path string) {
	if r.code == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "1")
	}
	if IsHAPI(path) {
		_ = sendJSON(w, r.code, r.hapiHeader()) // nothing in it can fail to encode
		return
	}
	_ = sendJSON(w, r.code, struct {
		AllClear forecast.Answer `json:"allClear"`
		Current  bool            `json:"current"`
		Error    string          `json:"error"`
	}{AllClear: forecast.Unknown, Error: r.message})
}

func sendJSON[T any](w http.ResponseWriter, code int, body T) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_, _ = w.Write(append(encoded, '\n')) // the client has gone if this fails
	return nil
}

func serveOpenAPI(w http.ResponseWriter, _ *http.Request) error {
	w.Header().Set("Content-Type", "application/yaml")
	_, err := w.Write(openAPI)
	return err
}

func unknownPath(http.ResponseWriter, *http.Request) error {
	return refusal{code: http.StatusNotFound, message: "there is no such path; " + jsonRoot + "v1/openapi.yaml lists them"}
}

// parameters refuses what it does not know, or gets twice: an answer to another question than was meant could pass
// for an all-clear.
func parameters(r *http.Request, known ...string) (url.Values, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, invalid.Errorf("the query cannot be read: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if !slices.Contains(known, name) {
			return nil, refusal{http.StatusBadRequest, unknownOption, fmt.Sprintf("%.40q is not a parameter here; they are %v", name, known)}
		}
		if len(query[name]) > 1 {
			return nil, invalid.Errorf("%s is given more than once", name)
		}
		// A client's unset variable must not become the default.
		if query.Get(name) == "" && !IsHAPI(r.URL.Path) {
			return nil, invalid.Errorf("%s is empty", name)
		}
	}
	return query, nil
}

func (a *API) forecast(ctx context.Context, namespace, name string) (*v1alpha1.FlareForecast, error) {
	object, err := a.cluster.Get(ctx, v1alpha1.KindForecast, namespace, name)
	if apierrors.IsNotFound(err) {
		return nil, refusal{http.StatusNotFound, unknownDataset, "no such forecast is shown here"}
	}
	if err != nil {
		return nil, err
	}
	return object.(*v1alpha1.FlareForecast), nil
}

func (a *API) forecastInPath(r *http.Request) (*v1alpha1.FlareForecast, error) {
	return a.forecast(r.Context(), r.PathValue("namespace"), r.PathValue("name"))
}
