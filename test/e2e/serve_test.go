package e2e

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/embedded"
	"github.com/flare-operator/flare-operator/internal/kube/operator"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

const (
	servedPath = "api/v1/forecasts/default/hourly"
	// servedManifests are for the namespace that is given.
	servedManifests = `
{apiVersion: flare-operator.io/v1alpha1, kind: FlareModel, metadata: {name: built-in, namespace: %s}, spec: {pretrained: {name: M-24h}}}
---
apiVersion: flare-operator.io/v1alpha1
kind: FlareForecast
metadata: {name: hourly, namespace: %[1]s}
spec: {modelRef: {name: built-in}, sharp: {files: [sharp.csv]}, flares: {files: [flares.csv]}, regions: {files: [regions.csv]}}
`
)

// served is `flare serve` in front of `flare up`, with a proxy between them that counts requests and can be cut.
type served struct {
	t        testing.TB
	url      string
	process  *testcluster.Process
	cluster  client.Client
	proxy    *httptest.Server
	requests atomic.Int64
	cut      atomic.Bool
	http     http.Client
}

func startServing(t testing.TB, flags ...string) *served {
	now, data, state := time.Date(2025, time.March, 8, 0, 20, 0, 0, time.UTC), t.TempDir(), t.TempDir()
	must(t, simulate.New(0, solar.Period{Start: now.AddDate(0, -3, 0), End: now.AddDate(0, 0, 1)}).WriteFiles(data))
	up := testcluster.Run(t, exec.Command("flare", append(fakesun.Start(t, fakesun.Data{}).Flags(),
		"up", "--state-dir", state, "--data-dir", data, "--at", now.Format(time.RFC3339))...))
	testcluster.Eventually(t, "flare up", func() bool { return strings.Contains(up.Log(), "Ready.") })
	access, err := clientcmd.BuildConfigFromFlags("", filepath.Join(state, "kubeconfig"))
	must(t, err)
	s := &served{t: t, http: http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	s.cluster, err = client.New(access, client.Options{Scheme: operator.Scheme()})
	must(t, err)
	for _, namespace := range []string{"default", "private"} {
		manifests, err := embedded.ReadManifests("manifests", strings.NewReader(fmt.Sprintf(servedManifests, namespace)))
		must(t, err)
		for _, manifest := range manifests {
			must(t, embedded.Apply(t.Context(), s.cluster, manifest, false))
		}
	}

	token := filepath.Join(state, "serve-token")
	must(t, os.WriteFile(token, []byte("the-token\n"), 0o600))
	s.process = testcluster.Run(t, exec.Command("flare", append(flags, "serve", "--kubeconfig", s.startProxy(access),
		"--listen", "127.0.0.1:0", "--token-file", token, "--at", now.Add(10*time.Minute).Format(time.RFC3339))...))
	testcluster.Eventually(t, "an address", func() bool {
		s.url = regexp.MustCompile(`http://\S+/`).FindString(s.process.Log())
		return s.url != ""
	})
	s.await(servedPath, http.StatusOK, `"current":true`)
	return s
}

func (s *served) startProxy(access *rest.Config) (kubeconfig string) {
	target, err := url.Parse(access.Host)
	must(s.t, err)
	forward := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0)}
	forward.Transport, err = rest.TransportFor(access)
	must(s.t, err)
	s.proxy = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.requests.Add(1); s.cut.Load() {
			panic(http.ErrAbortHandler)
		}
		forward.ServeHTTP(w, r)
	}))
	s.t.Cleanup(s.proxy.Close)
	return manifest(s.t, fmt.Sprintf("{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: %q}}]}", s.proxy.URL))
}

// get gives an error in the place of a body, so that any goroutine may call it.
func (s *served) get(path string) (code int, body string) {
	request, err := http.NewRequest(http.MethodGet, s.url+path, nil)
	if err != nil {
		return 0, err.Error()
	}
	request.Header.Set("Authorization", "Bearer the-token")
	reply, err := s.http.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	if err != nil {
		return 0, err.Error()
	}
	return reply.StatusCode, string(text)
}

func (s *served) await(path string, wantCode int, want string) {
	s.t.Helper()
	testcluster.Eventually(s.t, fmt.Sprintf("HTTP %d with %s from %s", wantCode, want, path), func() bool {
		code, body := s.get(path)
		return code == wantCode && strings.Contains(body, want)
	})
}

func TestServeShowsItsNamespaceFromOneWatch(t *testing.T) {
	s := startServing(t)
	for range 100 {
		s.await(servedPath, http.StatusOK, `"simulated":true`)
	}
	between(t, "requests to the API server", int(s.requests.Load()), 1, 2) // a list may come before the watch

	for path, want := range map[string]string{
		"":                                     "200 hourly",
		"forecast/default/hourly":              "200 SIMULATED",
		"model/default/built-in":               "200 pretrained",
		"api/v1/forecasts":                     `200 "name":"hourly"`,
		servedPath + "/risk?class=X1&for=6h":   `200 "probability":`,
		servedPath + "/history":                `200 "scope":"WholeDisk"`,
		"hapi/catalog":                         "200 default_hourly_REGIONS",
		"api/v1/forecasts/private/hourly":      "404 no such forecast",
		"hapi/info?id=private_hourly_FULLDISK": "404 1406",
		"hapi/info?id=default_hourly_FULLDISK": `200 "startDate":"2025-03-08T00:2`,
		"hapi/data?id=default_hourly_REGIONS&time.min=2025Z&time.max=2026Z": "200 ,M1.0,1440,",
	} {
		code, body := s.get(path)
		if fmt.Sprint(code) != want[:3] || !strings.Contains(body, want[4:]) || strings.Contains(body, "signature") || code == http.StatusOK && strings.Contains(body, "private") {
			t.Errorf("%q: HTTP %d with %.300s, want %s", path, code, body, want)
		}
	}
	reply, err := http.Get(s.url + servedPath)
	must(t, err)
	must(t, reply.Body.Close())
	between(t, "the status without the token", reply.StatusCode, http.StatusUnauthorized, http.StatusUnauthorized)

	// What changes while the cluster is out of reach must not be missed.
	s.cut.Store(true)
	s.proxy.CloseClientConnections()
	s.await(servedPath, http.StatusServiceUnavailable, `"allClear":"Unknown"`)
	s.await("forecast/default/hourly", http.StatusBadGateway, "UNKNOWN")
	object := &v1alpha1.FlareForecast{}
	object.Namespace, object.Name = "default", "hourly"
	must(t, s.cluster.Patch(t.Context(), object, client.RawPatch("application/merge-patch+json", []byte(`{"spec":{"suspend":true}}`))))
	s.cut.Store(false)
	s.await(servedPath, http.StatusOK, "suspended")
	must(t, s.cluster.Delete(t.Context(), object))
	s.await(servedPath, http.StatusNotFound, "no such forecast")
	if !strings.Contains(s.process.Log(), "Cannot answer") {
		t.Errorf("the outage was not logged: %s", s.process.Log())
	}
}

// The clients share the machine with the server.
func BenchmarkServe(b *testing.B) {
	s := startServing(b, "--max-rate=1e9")
	b.SetParallelism(8)
	b.ResetTimer()
	b.RunParallel(func(turns *testing.PB) {
		for turns.Next() {
			if code, body := s.get(servedPath); code != http.StatusOK {
				b.Errorf("HTTP %d with %s", code, body)
				return
			}
		}
	})
	b.StopTimer()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "requests/s")
	b.ReportMetric(float64(s.requests.Load()), "API-server-requests")
	s.process.Stop(os.Interrupt)
	b.ReportMetric(float64((s.process.ProcessState.UserTime()+s.process.ProcessState.SystemTime()).Microseconds())/float64(b.N), "server-CPU-µs/op")
}
