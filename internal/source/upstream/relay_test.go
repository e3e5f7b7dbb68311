package upstream

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// relayed is a service, the client that may reach it, and a second client that sends through the first.
type relayed struct {
	host          string
	relay, worker *Client
	// down is how many more times the relay turns a request away.
	down atomic.Int64
}

func startRelayed(t *testing.T, service http.HandlerFunc) *relayed {
	server := httptest.NewServer(service)
	t.Cleanup(server.Close)
	r := &relayed{host: server.Listener.Addr().String()}
	options := Options{AllowedHosts: []string{r.host}, Backoff: time.Millisecond, MaxBackoff: time.Millisecond}
	r.relay = New(options)
	handler := r.relay.RelayHandler()
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if r.down.Add(-1) >= 0 || request.Header.Get("Authorization") != "token" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		handler.ServeHTTP(w, request)
	}))
	t.Cleanup(front.Close)
	options.Relay = Relay{URL: front.URL, Token: "token"}
	r.worker = New(options)
	return r
}

func (r *relayed) request(path string) Request {
	return Request{Service: JSOC, URL: &url.URL{Scheme: "http", Host: r.host, Path: path}, MaxBytes: 20}
}

func relayedText(reply []byte) (string, error) { return string(reply), nil }

func TestRelayPassesOnRepliesAndFailures(t *testing.T) {
	r := startRelayed(t, func(w http.ResponseWriter, request *http.Request) {
		switch request.URL.Path {
		case "/absent":
			w.WriteHeader(http.StatusNotFound)
		case "/outage":
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			_, _ = w.Write([]byte(request.URL.Path))
		}
	})
	r.down.Store(2)
	if text, err := Get(t.Context(), r.worker, r.request("/maps"), relayedText); text != "/maps" || err != nil {
		t.Errorf("after the relay came back: %q, %v", text, err)
	}
	if _, err := Get(t.Context(), r.worker, r.request("/absent"), relayedText); !errors.Is(err, ErrNotFound) {
		t.Errorf("a missing file: %v", err)
	}
	for path, cause := range map[string]string{"/outage": "HTTP 503", "/longer-than-the-limit": "limit of 20 bytes"} {
		if _, err := Get(t.Context(), r.worker, r.request(path), relayedText); err == nil || invalid.Is(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestRelayKeepsToItsOwnAllowedHosts(t *testing.T) {
	r := startRelayed(t, func(http.ResponseWriter, *http.Request) { t.Error("the host was reached") })
	delete(r.relay.allowed, r.host)
	if _, err := Get(t.Context(), r.worker, r.request("/"), relayedText); !invalid.Is(err) {
		t.Errorf("the error is %v", err)
	}
}

func TestRelayedRequestsWaitBehindLiveOnes(t *testing.T) {
	served := make(chan string, 2)
	r := startRelayed(t, func(_ http.ResponseWriter, request *http.Request) { served <- request.URL.Path })
	lane := r.relay.laneOf(r.request("/"))
	lane.pausedUntil = time.Now().Add(time.Hour) // holds back all but live requests, until one succeeds
	var both sync.WaitGroup
	both.Go(func() { _, _ = Get(t.Context(), r.worker, r.request("/shard"), relayedText) })
	for len(served) == 0 && lane.bulk.TryAcquire(1) {
		lane.bulk.Release(1)
		time.Sleep(time.Millisecond)
	}
	both.Go(func() { _, _ = Get(Live(t.Context()), r.relay, r.request("/forecast"), relayedText) })
	both.Wait()
	if order := []string{<-served, <-served}; !slices.Equal(order, []string{"/forecast", "/shard"}) {
		t.Errorf("the order was %v", order)
	}
}
