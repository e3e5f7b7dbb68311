package artifacts_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/kube/artifacts"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

type site struct {
	testing.TB
	*artifacts.Server
	store *store.Store
}

func open(t testing.TB, dir string) site {
	kept, err := store.Open(t.Context(), dir)
	must(t, err)
	server, err := artifacts.New(t.Context(), kept, "")
	must(t, err)
	return site{t, server, kept}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s site) save(namespace, content string) (link string, digest store.Digest) {
	saved, err := s.store.Namespace(namespace).Save(s.Context(), store.Models, func() ([]byte, error) { return []byte(content), nil })
	must(s.TB, err)
	return s.Link(namespace, store.Models, saved.Digest), saved.Digest
}

func (s site) ask(method, link string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	s.Handler().ServeHTTP(reply, httptest.NewRequest(method, link, nil))
	return reply
}

func TestALinkOpensOneArtifact(t *testing.T) {
	s := open(t, t.TempDir())
	link, mine := s.save("mine", "my model")
	_, other := s.save("mine", "private, with no link")
	s.save("theirs", "my model")
	_, theirs := s.save("theirs", "private")
	if reply := s.ask(http.MethodGet, link); reply.Code != http.StatusOK || reply.Body.String() != "my model" {
		t.Fatalf("got HTTP %d: %s", reply.Code, reply.Body)
	}
	unsigned, signature, _ := strings.Cut(link, "?")
	for altered, want := range map[string]int{
		unsigned:                 http.StatusForbidden,
		unsigned + "?signature=": http.StatusForbidden,
		link[:len(link)-1]:       http.StatusForbidden,
		strings.Replace(link, "mine", "theirs", 1):                               http.StatusForbidden,
		strings.Replace(link, "models", "reports", 1):                            http.StatusForbidden,
		strings.Replace(link, string(mine), string(other), 1):                    http.StatusForbidden,
		unsigned + "/../../../theirs/models/" + string(theirs) + "?" + signature: http.StatusForbidden,
		open(t, t.TempDir()).Link("mine", store.Models, mine):                    http.StatusForbidden,
		strings.Replace(link, "mine/", "mine%2F", 1):                             http.StatusNotFound,
		s.Link("mine", store.Models, theirs):                                     http.StatusNotFound,
	} {
		if reply := s.ask(http.MethodGet, altered); reply.Code != want || strings.Contains(reply.Body.String(), "private") {
			t.Errorf("%s gives HTTP %d, want %d: %s", altered, reply.Code, want, reply.Body)
		}
	}
	for _, method := range []string{http.MethodPut, http.MethodPost, http.MethodDelete} {
		if reply := s.ask(method, link); reply.Code != http.StatusMethodNotAllowed {
			t.Errorf("%s gives HTTP %d", method, reply.Code)
		}
	}
}

func TestLinksOutlastARestartAndDamageIsNotServed(t *testing.T) {
	dir := t.TempDir()
	link, digest := open(t, dir).save("mine", "my model")
	if reply := open(t, dir).ask(http.MethodGet, link); reply.Code != http.StatusOK {
		t.Errorf("after a restart: HTTP %d", reply.Code)
	}
	must(t, os.Truncate(filepath.Join(dir, "namespaces", "mine", store.Models.Key(digest)), 2))
	if reply := open(t, dir).ask(http.MethodGet, link); reply.Code != http.StatusNotFound || strings.Contains(reply.Body.String(), dir) {
		t.Errorf("a damaged file: HTTP %d: %s", reply.Code, reply.Body)
	}
	must(t, os.Truncate(filepath.Join(dir, "shared", "link-secret.json"), 2))
	if reply := open(t, dir).ask(http.MethodGet, link); reply.Code != http.StatusForbidden {
		t.Errorf("after the secret was damaged: HTTP %d", reply.Code)
	}
}

func TestALedgerLinkReachesNoFurtherThanWhenItWasMade(t *testing.T) {
	s, midnight := open(t, t.TempDir()), time.Date(2025, time.April, 1, 0, 0, 0, 0, time.UTC)
	at := func(minutes int) time.Time { return midnight.Add(time.Duration(minutes) * time.Minute) }
	// The slot of 02:00 was issued late, after the link was made.
	for slot, issued := range map[int]int{0: 0, 60: 60, 120: 150, 180: 180} {
		_, err := ledger.Ledger{Space: s.store.Namespace("mine"), Name: "hourly"}.Record(t.Context(), ledger.Entry{
			Trigger: ledger.OnSchedule, Slot: at(slot), Forecast: forecast.Forecast{IssuedAt: at(issued), Target: solar.Target{Class: 1e-5, Horizon: time.Hour}},
		})
		must(t, err)
	}
	link := s.LedgerLink("mine", "hourly", at(130))
	for query, want := range map[string][]int{
		"": {0, 1}, "&to=2030-01-01": {0, 1}, "&from=2025-04-01T00:30:00Z": {1}, "&to=2025-04-01T00:30:00Z": {0}, "&from=2025-04-01T02:30:00Z": nil,
	} {
		book, err := export.Collect(export.Receive(s.ask(http.MethodGet, link+query).Body))
		must(t, err)
		var hours []int
		for _, entry := range book.Entries {
			hours = append(hours, entry.Slot.Hour())
		}
		if !slices.Equal(hours, want) {
			t.Errorf("%q gives the hours %v, want %v", query, hours, want)
		}
	}
	_, signature, _ := strings.Cut(link, "?")
	later, _, _ := strings.Cut(s.LedgerLink("mine", "hourly", at(200)), "?")
	for altered, want := range map[string]int{
		later + "?" + signature:                     http.StatusForbidden,
		strings.Replace(link, "hourly", "daily", 1): http.StatusForbidden,
		link + "&from=yesterday":                    http.StatusBadRequest,
	} {
		if reply := s.ask(http.MethodGet, altered); reply.Code != want {
			t.Errorf("%s gives HTTP %d, want %d", altered, reply.Code, want)
		}
	}
}

// stuck is a client that reads nothing.
type stuck struct {
	http.ResponseWriter
	gone <-chan struct{}
}

func (s stuck) Write([]byte) (int, error) {
	<-s.gone
	return 0, context.Canceled
}

func TestSlowDownloadsHoldUpNoOtherNamespace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, t.TempDir())
		slow, _ := s.save("theirs", "their model")
		link, _ := s.save("mine", "my model")
		for range 20 {
			go s.Handler().ServeHTTP(stuck{httptest.NewRecorder(), t.Context().Done()}, httptest.NewRequestWithContext(t.Context(), http.MethodGet, slow, nil))
		}
		synctest.Wait()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		reply := httptest.NewRecorder()
		if s.Handler().ServeHTTP(reply, httptest.NewRequestWithContext(ctx, http.MethodGet, link, nil)); reply.Body.String() != "my model" {
			t.Errorf("got %q", reply.Body)
		}
	})
}
