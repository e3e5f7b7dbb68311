package upstream

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// redirector stands in for the network, so that no connection is opened. It sends JSOC's requests on to a host.
type redirector string

func (host redirector) RoundTrip(r *http.Request) (*http.Response, error) {
	reply := httptest.NewRecorder()
	if r.URL.Host == "jsoc.stanford.edu" {
		http.Redirect(reply, r, "https://"+string(host)+r.URL.Path, http.StatusFound)
	} else {
		_, _ = reply.WriteString("map")
	}
	return reply.Result(), nil
}

func TestJSOCMayRedirectToItsFileServerAlone(t *testing.T) {
	for host, allowed := range map[redirector]bool{"jsoc1.stanford.edu": true, "jsoc1.stanford.edu:8443": false, "jsoc1.stanford.edu.other.test": false} {
		client := New(Options{})
		client.http.Transport = host
		got, err := Get(t.Context(), client, Request{Service: JSOC, URL: &url.URL{Scheme: "http", Host: "jsoc.stanford.edu", Path: "/SUM41/D1/Br.fits"}}, text)
		if (got == "map") != allowed || invalid.Is(err) == allowed {
			t.Errorf("%s: %q, %v", host, got, err)
		}
	}
}
