package serve

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/report"
)

const (
	refresh = 30 * time.Second
	// modelRefresh is longer, since a model's page is for reading and gives no all-clear.
	modelRefresh = 10 * time.Minute
	// readLimit is how long one page waits for the cluster. It is well within the patience of the page before.
	readLimit = 10 * time.Second
	patience  = 15 * time.Second
)

// Server serves live pages on loopback.
type Server struct {
	// URL is the overview's. It holds a secret, without which other users of the machine get nothing.
	URL string

	viewer   *Viewer
	listener net.Listener
	root     string
}

// Listen opens a port, or for 0 any free one.
func (v *Viewer) Listen(port uint16) (*Server, error) {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return nil, err
	}
	// The secret is in the path, since a cookie would be sent to every other port of the machine too.
	root := "/" + rand.Text() + "/"
	return &Server{URL: "http://" + listener.Addr().String() + root, viewer: v, listener: listener, root: root}, nil
}

// Serve answers until the context ends.
func (s *Server) Serve(ctx context.Context) error {
	routes := http.NewServeMux()
	routes.HandleFunc(s.root+"{$}", s.overview)
	routes.Handle(s.root+report.ForecastPath+"/{namespace}/{name}", s.object(v1alpha1.KindForecast, refresh))
	routes.Handle(s.root+report.ModelPath+"/{namespace}/{name}", s.object(v1alpha1.KindModel, modelRefresh))
	server := &http.Server{Handler: s.guard(routes), ReadHeaderTimeout: readLimit, IdleTimeout: 2 * refresh}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // there is nobody left to tell
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", report.Policy+"; frame-ancestors 'none'")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		// Any port will do, as through an SSH tunnel. Another name is a web site that resolves to this machine.
		switch host, path := (&url.URL{Host: r.Host}).Hostname(), r.URL.Path; {
		case !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, strings.ToLower(host)):
			http.Error(w, "flare ui answers only to 127.0.0.1 and localhost", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(path[:min(len(path), len(s.root))]), []byte(s.root)) != 1:
			http.Error(w, "open the whole address that flare ui printed; it changes at each start", http.StatusForbidden)
		case r.Method != http.MethodGet:
			w.Header().Set("Allow", http.MethodGet)
			http.Error(w, "flare ui only shows; use GET", http.StatusMethodNotAllowed)
		default:
			ctx, cancel := context.WithTimeout(r.Context(), readLimit)
			defer cancel()
			next.ServeHTTP(w, r.WithContext(ctx))
		}
	})
}

func (s *Server) overview(w http.ResponseWriter, r *http.Request) {
	var objects []v1alpha1.Object
	var problems []string
	for _, kind := range slices.Backward(v1alpha1.Kinds) {
		listed, err := s.viewer.cluster.List(r.Context(), kind)
		if objects = append(objects, listed...); err != nil {
			problems = append(problems, fmt.Sprintf("%ss: %s", kind, explain(err)))
		}
	}
	page, code := s.viewer.page(r.Context(), objects, true), http.StatusOK
	if page.Problems = problems; len(problems) == len(v1alpha1.Kinds) {
		code = http.StatusBadGateway
	}
	s.send(w, code, page, refresh)
}

func (s *Server) object(kind string, every time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		object, err := s.viewer.cluster.Get(r.Context(), kind, r.PathValue("namespace"), r.PathValue("name"))
		if err == nil {
			s.send(w, http.StatusOK, s.viewer.page(r.Context(), []v1alpha1.Object{object}, false), every)
			return
		}
		// This page reloads too, so that the forecast comes back with the cluster.
		page, code := s.viewer.page(r.Context(), nil, false), http.StatusBadGateway
		if page.Problems = []string{explain(err)}; apierrors.IsNotFound(err) {
			code = http.StatusNotFound
		}
		s.send(w, code, page, refresh)
	}
}

func (s *Server) send(w http.ResponseWriter, code int, page report.Page, every time.Duration) {
	page.Live = &report.Live{Root: s.root, Refresh: every, Patience: patience}
	var html bytes.Buffer
	if err := report.Write(&html, page); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(code)
	_, _ = w.Write(html.Bytes()) // the browser has gone if this fails
}
