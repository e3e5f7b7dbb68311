package store_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/testutil/tests3"
)

// fakeS3 returns the location of a store on a server that gives whatever answer it is told to.
func fakeS3(t *testing.T, answer http.HandlerFunc) string {
	tests3.SetCredentials(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		answer(w, r)
	}))
	t.Cleanup(server.Close)
	return tests3.URL(server.Listener.Addr().String(), "")
}

func refuse(status int, code string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprintf(w, "<Error><Code>%s</Code><Message>Not for %s</Message></Error>", code, tests3.AccessKey)
	}
}

// openFake passes the check at start-up, and leaves all else to answer.
func openFake(t *testing.T, answer http.HandlerFunc) *store.Store {
	return open(t, fakeS3(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "create-once-check") {
			refuse(http.StatusPreconditionFailed, "PreconditionFailed")(w, r)
			return
		}
		answer(w, r)
	}))
}

func TestServerThatIgnoresIfNoneMatchIsRefused(t *testing.T) {
	_, err := store.Open(t.Context(), fakeS3(t, func(http.ResponseWriter, *http.Request) {}))
	if err == nil || !strings.Contains(err.Error(), "ignores If-None-Match") {
		t.Errorf("got %v", err)
	}
}

func TestFailureNeverPassesForAMissingKey(t *testing.T) {
	for cause, answer := range map[string]http.HandlerFunc{
		"create the bucket":      refuse(http.StatusNotFound, "NoSuchBucket"),
		"check the endpoint":     http.NotFound,
		"must be allowed":        refuse(http.StatusForbidden, "AccessDenied"),
		"did not answer in time": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"cannot be reached":      func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		t.Run(cause, func(t *testing.T) {
			opened := openFake(t, answer)
			if strings.Contains(cause, "in time") {
				opened.SetPatience(50 * time.Millisecond)
			}
			ctx, records := t.Context(), numbers(opened.Shared())
			_, readErr := records.Read(ctx, "r")
			_, listErr := records.Space.List(ctx, "r")
			for _, err := range []error{readErr, listErr, records.Create(ctx, "r", 1), records.Space.Check(ctx, store.Models, store.DigestOf(nil))} {
				wantFailure(t, err, cause, "127.0.0.1")
			}
		})
	}
}

func TestConflictingCreateIsTriedAgain(t *testing.T) {
	var attempts atomic.Int32
	opened := openFake(t, func(w http.ResponseWriter, r *http.Request) {
		if attempts.Add(1) == 1 {
			refuse(http.StatusConflict, "ConditionalRequestConflict")(w, r)
			return
		}
		refuse(http.StatusPreconditionFailed, "PreconditionFailed")(w, r)
	})
	wantError(t, numbers(opened.Shared()).Create(t.Context(), "r", 1), store.ErrExists)
}

func TestBadLocationIsRefusedWithoutRepeatingIt(t *testing.T) {
	good := fakeS3(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
	for location, want := range map[string]string{
		"":                                      "no directory",
		strings.Replace(good, "s3:", "ftp:", 1): "must be a directory or a URL",
		good + "&secret_key=hunter2":            `unknown query parameter "secret_key"`,
		strings.Replace(good, "//", "//me:hunter2@", 1):           "no credentials",
		strings.Replace(good, "//", "//me:hunter2/x@", 1):         "must be a directory or a URL",
		strings.Replace(good, "http://", "http://me:hunter2@", 1): "no credentials",
	} {
		if _, err := store.Open(t.Context(), location); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", location, err, want)
		}
	}
}

func TestS3RefusalsAndOutage(t *testing.T) {
	server := tests3.Start(t)
	ctx, location := t.Context(), tests3.URL(server.Address, "one")
	for _, variable := range []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, "mistyped")
			_, err := store.Open(ctx, location)
			wantFailure(t, err, "check "+variable, "mistyped")
		})
	}
	records := numbers(open(t, location).Shared())
	must(t, records.Create(ctx, "r", 7))
	_, err := numbers(open(t, tests3.URL(server.Address, "two")).Shared()).Read(ctx, "r")
	wantError(t, err, store.ErrMissing)

	server.Stop()
	_, err = records.Read(ctx, "r")
	wantFailure(t, err, "connection refused")
	server.Restart()
	wantError(t, records.Create(ctx, "r", 8), store.ErrExists)
	if number, err := records.Read(ctx, "r"); number != 7 {
		t.Errorf("got %d, %v", number, err)
	}
}
