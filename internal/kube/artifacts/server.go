// Package artifacts serves the store, read-only, to whoever holds a signed link.
//
// Links stand only in an object's status, and each opens only what existed when it was made. So a link gives exactly what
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
	"slices"
	"strconv"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Server signs links and answers them. A nil Server has no links.
type Server struct {
	store *store.Store
	// base is the path on the API server that leads to Handler.
	base   string
	secret string
	// These bound the memory that downloads take. One namespace's slow readers cannot fill them.
	artifacts, ledgers *task.Lane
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
	return &Server{store: kept, base: base, secret: secret, artifacts: task.NewLane(4, 2), ledgers: task.NewLane(4, 2)}, err
}

// Link is the path, on the API server, of one artifact.
func (s *Server) Link(namespace string, kind store.Kind, digest store.Digest) string {
	return s.link("/artifacts", namespace, string(kind), string(digest))
}

// LedgerLink is the path of a forecast's ledger, as far as it reaches at the given time. The query may add
// outline, and in RFC 3339: issuedBy, and from and to or else at, for the one forecast in force. The reply is for export.Receive.
func (s *Server) LedgerLink(namespace, name string, until time.Time) string {
	return s.link("/ledger", namespace, name, strconv.FormatInt(until.Unix(), 10))
}

func (s *Server) link(elements ...string) string {
	if s == nil {
		return ""
	}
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
	routes.HandleFunc("GET /artifacts/{namespace}/{kind}/{digest}", inTurn(s.artifacts, s.serveArtifact))
	routes.HandleFunc("GET /ledger/{namespace}/{name}/{until}", inTurn(s.ledgers, s.serveLedger))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !hmac.Equal([]byte(r.URL.Query().Get("signature")), []byte(s.sign(r.URL.Path))) {
			http.Error(w, "this link is not signed by the operator; take it from the object's status", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		routes.ServeHTTP(w, r)
	})
}

// Reply is an answer under way. Its client may take any time over the whole, but only Patience over one write.
type Reply struct {
	http.ResponseWriter
	Patience time.Duration
	Begun    bool
}

func (r *Reply) Write(data []byte) (int, error) {
	r.Begun = true
	_ = http.NewResponseController(r.ResponseWriter).SetWriteDeadline(time.Now().Add(r.Patience)) // not every writer has one
	return r.ResponseWriter.Write(data)
}

// inTurn breaks the connection if serve fails midway, so that no client takes a part for the whole.
func inTurn(lane *task.Lane, serve func(*Reply, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		leave, err := lane.Enter(r.Context(), r.PathValue("namespace"))
		if err != nil {
			return // the client has gone
		}
		defer leave()
		answer := &Reply{ResponseWriter: w, Patience: 5 * time.Minute}
		switch err := serve(answer, r); {
		case err == nil, r.Context().Err() != nil:
		case answer.Begun:
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		default:
			cause, status := explain(err)
			http.Error(w, cause, status)
		}
	}
}

func explain(err error) (cause string, status int) {
	switch {
	case store.Lost(err):
		return err.Error(), http.StatusNotFound
	case invalid.Is(err):
		return err.Error(), http.StatusBadRequest
	default:
		return "the store cannot be read", http.StatusServiceUnavailable
	}
}

func (s *Server) serveArtifact(w *Reply, r *http.Request) error {
	space, kind, digest := s.store.Namespace(r.PathValue("namespace")), store.Kind(r.PathValue("kind")), store.Digest(r.PathValue("digest"))
	if err := space.Check(r.Context(), kind, digest); err != nil {
		return err
	}
	return space.Copy(r.Context(), w, kind, digest)
}

func (s *Server) serveLedger(w *Reply, r *http.Request) error {
	until, _ := strconv.ParseInt(r.PathValue("until"), 10, 64) // LedgerLink wrote it
	from, fromErr := v1alpha1.Timestamp(r.FormValue("from")).Parse()
	to, toErr := v1alpha1.Timestamp(r.FormValue("to")).Parse()
	at, atErr := v1alpha1.Timestamp(r.FormValue("at")).Parse()
	issuedBy, byErr := v1alpha1.Timestamp(r.FormValue("issuedBy")).Parse()
	if err := errors.Join(fromErr, toErr, atErr, byErr); err != nil {
		return invalid.Errorf("%w", err)
	}
	if !issuedBy.IsZero() {
		until = min(until, issuedBy.Unix())
	}
	limit := time.Unix(until+1, 0)
	if to.IsZero() || to.After(limit) {
		to = limit
	}
	namespace := r.PathValue("namespace")
	issued := ledger.Ledger{Space: s.store.Namespace(namespace), Name: r.PathValue("name")}
	parts := export.Stream(r.Context(), namespace, issued, solar.Period{Start: from, End: to})
	if !at.IsZero() {
		parts = export.InForce(r.Context(), namespace, issued, solar.Earlier(at, time.Unix(until, 0)))
	}
	err := export.Send(w, func(yield func(export.Book, error) bool) {
		for part, err := range parts {
			// A slot from before the link was made may have been issued after it.
			part.Entries = slices.DeleteFunc(part.Entries, func(entry ledger.Entry) bool { return !entry.IssuedAt.Before(limit) })
			part.Outcomes = slices.DeleteFunc(part.Outcomes, func(outcome verify.Case) bool { return !outcome.IssuedAt.Before(limit) })
			if r.Form.Has("outline") {
				part = part.Outline()
			}
			if !yield(part, err) {
				return
			}
		}
	})
	if err != nil && w.Begun {
		cause, _ := explain(err)
		export.SendFailure(w, cause)
	}
	return err
}
