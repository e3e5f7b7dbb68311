package operator

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
	"github.com/flare-operator/flare-operator/internal/testutil/tests3"
)

func TestOperatorWaitsForItsStoreAliveButNotReady(t *testing.T) {
	tests3.SetCredentials(t)
	probes := testcluster.FreeAddress(t)
	probe := func(path string) int {
		reply, err := http.Get("http://" + probes + path)
		if err != nil {
			return 0
		}
		defer reply.Body.Close()
		return reply.StatusCode
	}
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		if alive, ready := probe("/healthz"), probe("/readyz"); alive != http.StatusOK || ready != http.StatusServiceUnavailable {
			t.Errorf("the probes gave %d and %d", alive, ready)
		}
		w.WriteHeader(http.StatusPreconditionFailed)
		fmt.Fprint(w, "<Error><Code>PreconditionFailed</Code></Error>")
	}))
	defer server.Close()

	options := ClusterOptions{Options: Options{Store: tests3.URL(server.Listener.Addr().String(), "")}, ProbeAddress: probes}
	env, err := options.awaitEnvironment(t.Context(), time.Now, "")
	if err != nil {
		t.Fatal(err)
	}
	defer env.Store.Close()
	if status := probe("/healthz"); status != 0 {
		t.Errorf("the address is still taken, and gave %d", status)
	}
}
