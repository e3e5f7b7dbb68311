package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/kube/artifacts"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

func mustSucceed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runFlare(t testing.TB, arguments ...string) (printed string, err error) {
	var out bytes.Buffer
	command := root()
	command.SetArgs(arguments)
	command.SetOut(&out)
	command.SetErr(&bytes.Buffer{})
	err = command.ExecuteContext(t.Context())
	return out.String(), err
}

// serveLedger makes the ledger hourly, with a forecast in each of January and February, in the store dir.
// It returns the kubeconfig of a stand-in for a cluster, whose links pass through wrap.
func serveLedger(t *testing.T, dir string, wrap func(http.Handler) http.Handler) string {
	kept, err := store.Open(t.Context(), dir)
	mustSucceed(t, err)
	for _, month := range []time.Month{time.January, time.February} {
		slot := time.Date(2025, month, 1, 0, 0, 0, 0, time.UTC)
		_, err := ledger.Ledger{Space: kept.Namespace("default"), Name: "hourly"}.Record(t.Context(), ledger.Entry{
			Trigger: ledger.OnSchedule, Slot: slot, Forecast: forecast.Forecast{IssuedAt: slot, Target: solar.Target{Class: solar.ClassM, Horizon: time.Hour}},
		})
		mustSucceed(t, err)
	}
	links, err := artifacts.New(t.Context(), kept, "")
	mustSucceed(t, err)
	var object v1alpha1.FlareForecast
	object.Status.LedgerURL = links.LedgerLink("default", "hourly", time.Now())
	return serveObject(t, object, wrap(links.Handler()))
}

// serveObject returns the kubeconfig of a stand-in for a cluster that has one forecast.
func serveObject(t *testing.T, object v1alpha1.FlareForecast, links http.Handler) string {
	routes := http.NewServeMux()
	routes.Handle("/ledger/", links)
	routes.HandleFunc("/apis/flare-operator.io/v1alpha1/namespaces/default/flareforecasts/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(object)
	})
	routes.HandleFunc("/apis/flare-operator.io/v1alpha1/namespaces/default/flareforecasts", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch query := r.URL.Query(); {
		case query.Has("sendInitialEvents"):
			w.WriteHeader(http.StatusBadRequest)
		case query.Has("watch"):
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		default:
			_ = json.NewEncoder(w).Encode(v1alpha1.FlareForecastList{Items: []v1alpha1.FlareForecast{object}})
		}
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	mustSucceed(t, os.WriteFile(kubeconfig, fmt.Appendf(nil,
		"{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: %q}}]}", server.URL), 0o600))
	return kubeconfig
}

func unchanged(handler http.Handler) http.Handler { return handler }

func TestAFailedExportLeavesTheOldFileAndSaysWhy(t *testing.T) {
	firstHalf := func(then func()) func(http.Handler) http.Handler {
		return func(links http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				whole := httptest.NewRecorder()
				links.ServeHTTP(whole, r)
				_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
				_ = http.NewResponseController(w).Flush()
				then()
			})
		}
	}
	for name, c := range map[string]struct {
		wrap             func(http.Handler) http.Handler
		unreadable, want string
	}{
		"a broken connection":         {wrap: firstHalf(func() { panic(http.ErrAbortHandler) }), want: "cut off"},
		"a proxy that ends it neatly": {wrap: firstHalf(func() {}), want: "cut off"},
		"the store fails at once":     {unchanged, "2025-01", "reading from the operator: the store cannot be read"},
		"the store fails midway":      {unchanged, "2025-02", "could not send all of the ledger: the store cannot be read"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, out := t.TempDir(), filepath.Join(t.TempDir(), "out.csv")
			kubeconfig := serveLedger(t, dir, c.wrap)
			if c.unreadable != "" {
				mustSucceed(t, os.Symlink("loop", filepath.Join(dir, "namespaces/default/ledger/hourly", c.unreadable, "loop")))
			}
			mustSucceed(t, os.WriteFile(out, []byte("yesterday's"), 0o600))
			if _, err := runFlare(t, "export", "hourly", "--kubeconfig", kubeconfig, "-o", out); err == nil ||
				!strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "entries") {
				t.Errorf("got %v, want %q", err, c.want)
			}
			files, _ := os.ReadDir(filepath.Dir(out))
			if left, _ := os.ReadFile(out); string(left) != "yesterday's" || len(files) != 1 {
				t.Errorf("it left %v, with %q", files, left)
			}
		})
	}
}

func TestExportFromAStore(t *testing.T) {
	dir := t.TempDir()
	fromCluster, err := runFlare(t, "export", "hourly", "--kubeconfig", serveLedger(t, dir, unchanged))
	mustSucceed(t, err)
	if fromStore, err := runFlare(t, "export", "hourly", "--store", dir); fromStore != fromCluster || strings.Count(fromStore, "WholeDisk") != 2 {
		t.Errorf("the store gives %q, %v, and the cluster %q", fromStore, err, fromCluster)
	}
	for arguments, want := range map[string]string{
		"huorly":                     "no ledger named huorly in the namespace default, which has hourly",
		"hourly -n other":            "in the namespace other, which has none",
		"hourly --from 2025-03-01":   "no forecast in that period",
		"dataset/x -o " + os.DevNull: "does not keep datasets by name",
	} {
		printed, err := runFlare(t, append([]string{"export", "--store", dir}, strings.Fields(arguments)...)...)
		if err == nil || !strings.Contains(err.Error(), want) || printed != "" {
			t.Errorf("%s: got %v after %q, want %q", arguments, err, printed, want)
		}
	}
}

func TestAnOutputThatCannotBeWrittenIsRefusedFirst(t *testing.T) {
	dir := t.TempDir()
	kubeconfig, link := serveLedger(t, dir, unchanged), filepath.Join(dir, "link")
	mustSucceed(t, os.Symlink(t.TempDir(), link))
	for _, path := range []string{filepath.Join(dir, "nodir", "x"), link, filepath.Join(kubeconfig, "x"), filepath.Join(dir, strings.Repeat("x", 300))} {
		for _, command := range []string{"report --kubeconfig " + kubeconfig + " -o", "backtest --from 2015-01-01 --to 2016-01-01 --csv"} {
			if _, err := runFlare(t, append(strings.Fields(command), path)...); err == nil || !strings.Contains(err.Error(), "cannot write "+path) {
				t.Errorf("%s %s: %v", command, path, err)
			}
		}
	}
}
