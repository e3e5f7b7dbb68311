package serve

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/serve/api"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const present = "/api/v1/forecasts/a/b"

// oneForecast is a cluster in which every name is one forecast's.
type oneForecast struct{ counting }

func (*oneForecast) Get(context.Context, string, string, string) (v1alpha1.Object, error) {
	return clearForecast(), nil
}

func (*oneForecast) Ledger(context.Context, *v1alpha1.FlareForecast, solar.Period) export.Parts {
	return func(func(export.Book, error) bool) {}
}

// handlerOf is the server without its socket.
func handlerOf(options Options) http.Handler { return serverOf(options).handler() }

func serverOf(options Options) *Server {
	if options.Rates == (Rates{}) {
		options.Rates = DefaultRates
	}
	options.Pages, options.API = New(&oneForecast{}, time.Now), api.New(&oneForecast{}, time.Now, nil)
	return newServer(options)
}

func ask(handler http.Handler, path string, change func(*http.Request)) *httptest.ResponseRecorder {
	reply, request := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil)
	if request.Host = "127.0.0.1:8080"; change != nil {
		change(request)
	}
	handler.ServeHTTP(reply, request)
	return reply
}

func tokenIn(t *testing.T, text string) (*Token, error) {
	path := filepath.Join(t.TempDir(), "token")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return ReadToken(path)
}

func header(name, value string) func(*http.Request) {
	return func(r *http.Request) { r.Header.Set(name, value) }
}

func TestWhoIsAdmitted(t *testing.T) {
	token, err := tokenIn(t, "open-sesame\n")
	must(t, err)
	host := func(name string) func(*http.Request) { return func(r *http.Request) { r.Host = name } }
	secret, guarded := Options{Key: "the-key"}, Options{Token: token}
	for name, test := range map[string]struct {
		options Options
		prefix  string
		change  func(*http.Request)
		want    int
	}{
		"loopback":            {want: http.StatusOK},
		"a tunnel":            {change: host("localhost:9000"), want: http.StatusOK},
		"a rebound name":      {change: host("localhost.example"), want: http.StatusForbidden},
		"public":              {Options{Public: true}, "", host("flares.example"), http.StatusOK},
		"the secret path":     {secret, "/SECRET", nil, http.StatusOK},
		"no secret path":      {secret, "", nil, http.StatusForbidden},
		"an earlier secret":   {secret, strings.TrimSuffix(serverOf(secret).root, "/"), nil, http.StatusForbidden},
		"a longer secret":     {secret, "/SECRETS", nil, http.StatusForbidden},
		"a bearer token":      {guarded, "", func(r *http.Request) { r.Host = "flares.example"; r.Header.Set("Authorization", "bearer open-sesame") }, http.StatusOK},
		"a password":          {guarded, "", func(r *http.Request) { r.SetBasicAuth("anyone", "open-sesame") }, http.StatusOK},
		"no token":            {guarded, "", nil, http.StatusUnauthorized},
		"an empty token":      {guarded, "", header("Authorization", "Bearer "), http.StatusUnauthorized},
		"part of the token":   {guarded, "", header("Authorization", "Bearer open"), http.StatusUnauthorized},
		"the token as a user": {guarded, "", func(r *http.Request) { r.SetBasicAuth("open-sesame", "") }, http.StatusUnauthorized},
		"a write":             {change: func(r *http.Request) { r.Method = http.MethodPost }, want: http.StatusMethodNotAllowed},
		"a body":              {change: func(r *http.Request) { r.ContentLength = -1 }, want: http.StatusRequestEntityTooLarge},
		"a long address":      {change: func(r *http.Request) { r.RequestURI += strings.Repeat("x", maxAddressLen) }, want: http.StatusRequestURITooLong},
	} {
		for _, path := range []string{"/", "/forecast/a/b", present, "/hapi/catalog"} {
			server := serverOf(test.options)
			root := strings.Trim(server.root, "/")
			reply := ask(server.handler(), strings.Replace(test.prefix, "SECRET", root, 1)+path, test.change)
			body, headers := reply.Body.String(), reply.Header()
			told := root != "" && (strings.Contains(fmt.Sprint(body, headers), root) || strings.Contains(fmt.Sprint(body, headers), "the-key"))
			if reply.Code != test.want || strings.Contains(body, "private-name") != (test.want == http.StatusOK) || test.want != http.StatusOK && told {
				t.Errorf("%s, %s: HTTP %d with %.80q", name, path, reply.Code, body)
			}
			if !strings.HasPrefix(headers.Get("Content-Security-Policy"), "default-src 'none'") || headers.Get("Cache-Control") != "no-store" ||
				(headers.Get("WWW-Authenticate") != "") != (test.want == http.StatusUnauthorized) ||
				(headers.Get("Access-Control-Allow-Origin") != "") != (test.options.Public && api.Serves(path)) {
				t.Errorf("%s, %s: the headers are %v", name, path, headers)
			}
		}
	}
}

// Check opens no socket.
func TestOnlyLoopbackNeedsNoToken(t *testing.T) {
	for address, allowed := range map[string]bool{
		"127.0.0.1:0": true, "[::1]:80": true, "localhost:80": true, ":80": false, "0.0.0.0:80": false, "[::]:80": false, "192.0.2.1:80": false, "": false,
	} {
		if err := (Options{Address: address}).Check(); (err == nil) != allowed {
			t.Errorf("%q: %v", address, err)
		}
		must(t, Options{Address: address, Public: true}.Check())
		must(t, Options{Address: address, Token: &Token{}}.Check())
	}
}

func TestATokenFileIsCheckedAndFollowed(t *testing.T) {
	for _, text := range []string{"", " \n", "two\nlines", strings.Repeat("x", 1001)} {
		if _, err := tokenIn(t, text); err == nil {
			t.Errorf("%.20q is taken for a token", text)
		}
	}
	synctest.Test(t, func(t *testing.T) {
		token, err := tokenIn(t, "old")
		must(t, err)
		handler := handlerOf(Options{Token: token})
		for _, text := range []string{"new", ""} {
			must(t, os.WriteFile(token.path, []byte(text), 0o600))
			time.Sleep(tokenLife)
			for _, given := range []string{"old", "new", ""} {
				if code := ask(handler, present, header("Authorization", "Bearer "+given)).Code; (code == http.StatusOK) != (text != "" && given == text) {
					t.Errorf("with %q in the file, %q gets HTTP %d", text, given, code)
				}
			}
		}
	})
}

func TestEachClientHasItsRates(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		token, err := tokenIn(t, "token")
		must(t, err)
		handler := handlerOf(Options{Token: token, Rates: Rates{Answers: 5, Costly: 1}})
		admitted := func(path, client, token string) (count int) {
			for i := range 40 {
				if ask(handler, path, func(r *http.Request) {
					r.RemoteAddr = fmt.Sprint(client, ":", 1000+i)
					r.Header.Set("Authorization", "Bearer "+token)
					r.Header.Set("X-Forwarded-For", fmt.Sprint("192.0.2.", i))
				}).Code == http.StatusOK {
					count++
				}
			}
			return count
		}
		got := []int{
			admitted(present, "192.0.2.1", "wrong"), admitted(present, "192.0.2.1", "token"), admitted(present+"/history", "192.0.2.1", "token"),
			admitted("/hapi/catalog", "192.0.2.1", "token"), admitted(present, "192.0.2.2", "token"),
			admitted(present, "[2001:db8::1]", "token"), admitted(present, "[2001:db8::2]", "token"),
		}
		time.Sleep(time.Second)
		if got, want := fmt.Sprint(append(got, admitted(present, "192.0.2.1", "token"))), "[0 10 2 30 10 10 0 5]"; got != want {
			t.Errorf("admitted %s, want %s", got, want)
		}
	})
}
