package upstream

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

func serve(t *testing.T, options Options, handler http.HandlerFunc) (*Client, Request) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	address, err := url.Parse(server.URL + "/feed")
	if err != nil {
		t.Fatal(err)
	}
	options.AllowedHosts, options.Backoff = []string{address.Host}, time.Millisecond
	return New(options), Request{Service: SWPC, URL: address}
}

func text(reply []byte) (string, error) { return string(reply), nil }

// Endpoint only reads the setting, so this test opens no connection.
func TestEndpoint(t *testing.T) {
	const public = "https://www.lmsal.com/hek/her"
	client := New(Options{AllowedHosts: []string{"Mirror.test", "127.0.0.1:8080"}})
	for setting, want := range map[string]string{
		"":                                 public,
		"http://127.0.0.1:8080":            "http://127.0.0.1:8080/hek/her",
		"https://mirror.test/x":            "https://mirror.test/x",
		"http://127.0.0.1:8081":            "",
		"https://mirror.test:8443":         "",
		"https://www.lmsal.com.other.test": "",
		"https://me:secret@mirror.test":    "",
		"https://me:secret@mirror.test/%":  "",
		"ftp://mirror.test":                "",
		"mirror.test":                      "",
		"https://mirror.test/x?page=2":     "",
	} {
		got, err := client.Endpoint(setting, public)
		if want == "" && (!invalid.Is(err) || strings.Contains(err.Error(), "secret")) || want != "" && (err != nil || got.String() != want) {
			t.Errorf("%q gave %v, %v; want %q", setting, got, err, want)
		}
	}
}

func TestRedirectsStayOnAllowedHosts(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a host that is not allowed was reached") }))
	defer other.Close()
	client, request := serve(t, Options{UserAgent: "agent/1"}, func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		fmt.Fprint(w, r.UserAgent())
	})
	request.URL.RawQuery = "to=/moved"
	if got, err := Get(t.Context(), client, request, text); got != "agent/1" {
		t.Errorf("a redirect on the same host gave %q, %v", got, err)
	}
	request.URL.RawQuery = "to=" + other.URL
	if _, err := Get(t.Context(), client, request, text); !invalid.Is(err) {
		t.Errorf("a redirect to another port gave %v", err)
	}
	request.URL.Host = other.Listener.Addr().String()
	if _, err := Get(t.Context(), client, request, text); !invalid.Is(err) {
		t.Errorf("a request to another port gave %v", err)
	}
}

func TestSizeIsBoundedAfterDecompression(t *testing.T) {
	client, request := serve(t, Options{}, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		_, _ = packer.Write(make([]byte, 100_000))
		packer.Close()
	})
	for limit, fits := range map[int64]bool{99_999: false, 100_000: true} {
		request.MaxBytes = limit
		if _, err := Get(t.Context(), client, request, text); (err == nil) != fits {
			t.Errorf("limit %d: %v", limit, err)
		}
	}
}

func TestRejectedRepliesAreRetriedAndNotEchoed(t *testing.T) {
	for name, parse := range map[string]func([]byte) (string, error){
		"invalid": func(r []byte) (string, error) { return "", invalid.Errorf("%s", r) },
		"panic":   func(r []byte) (string, error) { panic(string(r)) },
	} {
		var outcomes []RequestResult
		client, request := serve(t, Options{Observe: func(_ Service, o RequestResult) { outcomes = append(outcomes, o) }}, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, strings.Repeat("\x1b[2J<b>\n", 1000))
		})
		_, err := Get(t.Context(), client, request, parse)
		if err == nil || invalid.Is(err) || len(err.Error()) > 300 || strings.ContainsAny(err.Error(), "\x1b<\n") {
			t.Errorf("%s: %q", name, err)
		}
		if !slices.Equal(outcomes, []RequestResult{BadReply, BadReply, BadReply}) {
			t.Errorf("%s: outcomes %v", name, outcomes)
		}
	}
}

func TestABlipIsRetried(t *testing.T) {
	var requests atomic.Int32
	client, request := serve(t, Options{}, func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusBadGateway)
		}
	})
	if _, err := Get(t.Context(), client, request, text); err != nil || requests.Load() != 2 {
		t.Errorf("%d requests: %v", requests.Load(), err)
	}
}

func TestLiveWorkFailsAtOnceDuringRetryAfter(t *testing.T) {
	var requests atomic.Int32
	client, request := serve(t, Options{}, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	for _, want := range []string{"HTTP 429", "asked for a pause"} {
		if _, err := Get(Live(t.Context()), client, request, text); err == nil || !strings.Contains(err.Error(), want) || requests.Load() != 1 {
			t.Errorf("%d requests, and %v; want %q", requests.Load(), err, want)
		}
	}
}

func TestLaneServesLiveWorkFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := New(Options{}).laneOf(Request{URL: &url.URL{}})
		if err := l.enter(t.Context()); err != nil {
			t.Fatal(err)
		}
		var order []string
		quitter, quit := context.WithCancel(t.Context())
		for i, ctx := range []context.Context{t.Context(), quitter, t.Context(), Live(t.Context())} {
			go func() {
				if l.enter(ctx) == nil {
					order = append(order, fmt.Sprint(i))
					l.leave(attempt{outcome: OK})
				}
			}()
			synctest.Wait()
		}
		quit()
		synctest.Wait()
		if len(order) > 0 {
			t.Fatalf("%v entered a busy lane", order)
		}
		l.leave(attempt{outcome: OK})
		synctest.Wait()
		if !slices.Equal(order, []string{"3", "0", "2"}) {
			t.Errorf("order %v", order)
		}
	})
}

func TestLanePauses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := New(Options{}).laneOf(Request{URL: &url.URL{}})
		wait := func(ctx context.Context, then attempt) time.Duration {
			start := time.Now()
			if err := l.enter(ctx); err != nil {
				t.Fatal(err)
			}
			l.leave(then)
			return time.Since(start)
		}
		failure := attempt{transient: true}
		for range 10 {
			wait(t.Context(), failure)
		}
		if got := wait(t.Context(), failure); got < 90*time.Second || got > 150*time.Second {
			t.Errorf("bulk work waited %s in an outage", got)
		}
		failed := time.Now()
		if l.rest(t.Context()); time.Since(failed) != 5*time.Second {
			t.Errorf("live work rested %s before a retry", time.Since(failed))
		}
		wait(Live(t.Context()), failure)
		if got := wait(Live(t.Context()), attempt{outcome: OK}); got != 0 {
			t.Errorf("live work waited %s for another's failure", got)
		}
		if got := wait(t.Context(), attempt{transient: true, retryAfter: 10 * time.Minute}); got != 0 {
			t.Errorf("waited %s after a success", got)
		}
		if got := wait(t.Context(), failure); got != 10*time.Minute {
			t.Errorf("waited %s after Retry-After", got)
		}
	})
}

func TestShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := New(Options{})
		var runs, stopped atomic.Int32
		work := func(ctx context.Context) (int32, error) {
			run := runs.Add(1)
			select {
			case <-time.After(time.Second):
				return run, nil
			case <-ctx.Done():
				stopped.Add(1)
				return 0, ctx.Err()
			}
		}
		expect := func(ctx context.Context, want int32) {
			if got, err := Share(ctx, client, "key", work); got != want {
				t.Errorf("got run %d, %v; want %d", got, err, want)
			}
		}
		var group sync.WaitGroup
		impatient := func() {
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			defer cancel()
			expect(ctx, 0)
		}
		group.Go(impatient)
		synctest.Wait()
		for range 5000 {
			group.Go(func() { expect(t.Context(), 1) })
		}
		group.Wait()
		time.Sleep(59 * time.Second)
		expect(Live(t.Context()), 1)

		time.Sleep(2 * time.Second)
		impatient()
		synctest.Wait()
		if stopped.Load() != 1 {
			t.Errorf("%d runs were stopped; want only the one that nobody waited for", stopped.Load())
		}
		expect(t.Context(), 3)
	})
}

func TestFailuresAreSharedBriefly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, runs := New(Options{}), 0
		for i, want := range []int{1, 1, 2} {
			_, err := Share(t.Context(), client, "key", func(context.Context) (int, error) { runs++; return 0, io.EOF })
			if !errors.Is(err, io.EOF) || runs != want {
				t.Errorf("call %d: %d runs, %v", i, runs, err)
			}
			time.Sleep(6 * time.Second)
		}
	})
}

type brokenCache struct{ err error }

func (c brokenCache) Load(context.Context, string) ([]byte, bool, error) {
	return []byte("junk"), true, c.err
}
func (c brokenCache) Save(context.Context, string, []byte) error { return c.err }

func TestABrokenCacheCostsOnlyADownload(t *testing.T) {
	for _, cache := range []brokenCache{{}, {io.ErrClosedPipe}} {
		got, err := Cached(t.Context(), New(Options{Cache: cache}), HEK, "key", func(context.Context) (int, bool, error) { return 7, true, nil })
		if got != 7 || err != nil {
			t.Errorf("%v: got %d, %v", cache, got, err)
		}
	}
}
