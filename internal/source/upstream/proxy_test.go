package upstream

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"testing"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Go reads the proxy settings once in a process, so the client runs in a process of its own.
func TestProxySettings(t *testing.T) {
	const child = "FLARE_TEST_PROXY_CHILD"
	if os.Getenv(child) != "" {
		checkProxied(t)
		return
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host != "mirror.test" {
			t.Errorf("the proxy was asked for %s", r.Host)
		}
		fmt.Fprint(w, "proxied ", r.Method, " ", r.URL.Scheme, " ", r.URL.Host, r.URL.Path)
	}))
	defer proxy.Close()
	client := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestProxySettings$", "-test.timeout=30s")
	client.Env = []string{child + "=1", "HTTP_PROXY=" + proxy.URL, "HTTPS_PROXY=" + proxy.URL + "/secure", "NO_PROXY=direct.test"}
	if out, err := client.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func checkProxied(t *testing.T) {
	client := New(Options{AllowedHosts: []string{"mirror.test"}})
	// These only ask which proxy the transport would take, and open no connection.
	for address, want := range map[url.URL]string{
		{Scheme: "http", Host: "mirror.test"}:  os.Getenv("HTTP_PROXY"),
		{Scheme: "https", Host: "mirror.test"}: os.Getenv("HTTPS_PROXY"),
		{Scheme: "https", Host: "direct.test"}: "<nil>",
	} {
		choose := client.http.Transport.(*http.Transport).Proxy
		if choose == nil {
			t.Fatal("the client takes no proxy")
		}
		if got, err := choose(&http.Request{URL: &address}); err != nil || fmt.Sprint(got) != want {
			t.Fatalf("%s goes through %v (%v), want %s", &address, got, err, want)
		}
	}
	get := func(host string) (string, error) {
		return Get(t.Context(), client, Request{Service: SWPC, URL: &url.URL{Scheme: "http", Host: host, Path: "/feed"}}, text)
	}
	if got, err := get("mirror.test"); err != nil || got != "proxied GET http mirror.test/feed" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := get("other.test"); !invalid.Is(err) {
		t.Errorf("a proxy must not widen the allowed hosts, got %v", err)
	}
}
