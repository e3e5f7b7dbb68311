package serve

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/report"
	"github.com/flare-operator/flare-operator/internal/cli/serve/mirror"
)

const (
	refresh = 10 * time.Second
	// modelRefresh is longer, since a model's page is for reading and gives no all-clear.
	modelRefresh = 10 * time.Minute
	// readLimit is how long one page waits for the cluster. It is well within the patience of the page before.
	readLimit = 10 * time.Second
	patience  = 15 * time.Second
)

// pages answers paths from which the server's root has been taken off.
func (s *Server) pages() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("/{$}", s.overview)
	routes.Handle("/"+report.ForecastPath+"/{namespace}/{name}", s.object(v1alpha1.KindForecast, refresh))
	routes.Handle("/"+report.ModelPath+"/{namespace}/{name}", s.object(v1alpha1.KindModel, modelRefresh))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), readLimit)
		defer cancel()
		routes.ServeHTTP(w, r.WithContext(ctx))
	})
}

func (s *Server) overview(w http.ResponseWriter, r *http.Request) {
	var objects []v1alpha1.Object
	var problems []string
	for _, kind := range slices.Backward(v1alpha1.Kinds) {
		listed, err := s.viewer.cluster.List(r.Context(), kind)
		if objects = append(objects, listed...); err != nil {
			problems = append(problems, fmt.Sprintf("%ss: %s", kind, Explain(err)))
		}
	}
	page, code := s.viewer.page(r.Context(), objects, true, nil), http.StatusOK
	if page.Problems = problems; len(problems) == len(v1alpha1.Kinds) {
		code = http.StatusBadGateway
	}
	s.send(w, code, page, refresh)
}

func (s *Server) object(kind string, every time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		object, err := s.viewer.cluster.Get(r.Context(), kind, r.PathValue("namespace"), r.PathValue("name"))
		if err == nil {
			s.send(w, http.StatusOK, s.viewer.page(r.Context(), []v1alpha1.Object{object}, false, r.URL.Query()), every)
			return
		}
		// This page is live too, so that the forecast comes back with the cluster.
		page, code := s.viewer.page(r.Context(), nil, false, nil), http.StatusBadGateway
		if apierrors.IsNotFound(err) {
			page.Missing, code = missing(kind, r.PathValue("namespace"), r.PathValue("name"), err), http.StatusNotFound
		} else {
			page.Problems = []string{Explain(err)}
		}
		s.send(w, code, page, refresh)
	}
}

var cures = map[string]string{
	v1alpha1.KindModel:    "Apply a FlareModel of that name, or correct spec.modelRef.name in the forecast that led here.",
	v1alpha1.KindForecast: "No forecast does not mean a quiet Sun. Apply a FlareForecast of that name, or correct the address.",
}

func missing(kind, namespace, name string, err error) *report.Missing {
	if errors.As(err, new(mirror.NotShown)) {
		return &report.Missing{Headline: "Not shown here", Text: []string{"This server cannot say whether it exists: " + Explain(err) + "."}}
	}
	return &report.Missing{Headline: "Does not exist", Text: []string{
		fmt.Sprintf("There is no %s %s in the namespace %s.", kind, name, namespace),
		"What to do: " + cures[kind] + " The overview lists what there is, and this page will show it once it exists.",
	}}
}

func (s *Server) send(w http.ResponseWriter, code int, page report.Page, every time.Duration) {
	page.Live = &report.Live{Root: s.root, Key: s.options.Key, Refresh: every, Patience: patience}
	var html bytes.Buffer
	if err := report.Write(&html, page); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(code)
	_, _ = w.Write(html.Bytes()) // the browser has gone if this fails
}
