// Package artifacts serves the store, read-only, to whoever holds a signed link.
//
// Links stand only in an object's status, and each opens one unchanging thing. So a link gives exactly what
// its holder could read from the object at the time, however they logged in to the cluster.
package artifacts

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"path"

	"github.com/flare-operator/flare-operator/internal/store"
)

// Server signs links and answers them. A nil Server has no links.
type Server struct {
	store *store.Store
	// base is the path on the API server that leads to Handler.
	base   string
	secret string
}

// New makes the installation's signing secret, or finds it in the store.
func New(ctx context.Context, kept *store.Store, base string) (*Server, error) {
	const key = "link-secret.json"
	records := store.Records[string]{Space: kept.Shared(), Format: 1}
	if err := records.Create(ctx, key, rand.Text()); err != nil && !errors.Is(err, store.ErrExists) {
		return nil, err
	}
	secret, err := records.Read(ctx, key)
	if errors.Is(err, store.ErrDamaged) {
		secret = rand.Text() // statuses get new links at their next check
		err = records.Replace(ctx, key, secret)
	}
	return &Server{store: kept, base: base, secret: secret}, err
}

// Link is the path, on the API server, of one artifact.
func (s *Server) Link(namespace string, kind store.Kind, digest store.Digest) string {
	if s == nil {
		return ""
	}
	return s.link("/artifacts", namespace, string(kind), string(digest))
}

func (s *Server) link(elements ...string) string {
	target := path.Join(elements...)
	return s.base + target + "?signature=" + s.sign(target)
}

func (s *Server) sign(target string) string {
	mac := hmac.New(sha256.New, []byte(s.secret))
	mac.Write([]byte(target))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// Handler answers links, with their base stripped.
func (s *Server) Handler() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /artifacts/{namespace}/{kind}/{digest}", s.serveArtifact)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !hmac.Equal([]byte(r.URL.Query().Get("signature")), []byte(s.sign(r.URL.Path))) {
			http.Error(w, "this link is not signed by the operator; take it from the object's status", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		routes.ServeHTTP(w, r)
	})
}

func (s *Server) serveArtifact(w http.ResponseWriter, r *http.Request) {
	data, err := s.store.Namespace(r.PathValue("namespace")).Get(r.Context(), store.Kind(r.PathValue("kind")), store.Digest(r.PathValue("digest")))
	reply(w, data, err)
}

func reply(w http.ResponseWriter, data []byte, err error) {
	switch {
	case store.Lost(err):
		http.Error(w, err.Error(), http.StatusNotFound)
	case err != nil:
		http.Error(w, "the store cannot be read", http.StatusServiceUnavailable)
	default:
		_, _ = w.Write(data) // the client has gone if this fails
	}
}
