package ui

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/internal/cli"
	"github.com/flare-operator/flare-operator/internal/cli/embedded"
	"github.com/flare-operator/flare-operator/internal/kube/operator"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

// TestMain puts this binary on the PATH as flare.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"flare": func() { os.Exit(cli.Main()) }})
}

const manifests = `
apiVersion: flare-operator.io/v1alpha1
kind: FlareModel
metadata: {name: built-in}
spec: {pretrained: {name: M-24h}}
---
apiVersion: flare-operator.io/v1alpha1
kind: FlareForecast
metadata: {name: hourly}
spec: {modelRef: {name: built-in}, sharp: {files: [sharp.csv]}, flares: {files: [flares.csv]}}
`

func TestCommandsAgainstAnInstallation(t *testing.T) {
	b, data, state := startBrowser(t), t.TempDir(), t.TempDir()
	must(t, simulate.New(0, solar.Period{Start: now.Add(-30 * day), End: now.Add(day)}).WriteFiles(data))
	at, kubeconfig, fake := "--at="+now.Format(time.RFC3339), filepath.Join(state, "kubeconfig"), fakesun.Start(t, fakesun.Data{})
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	up := []string{"up", "--state-dir", state, "--data-dir", data, at}
	for _, service := range []string{"jsoc", "hek", "swpc", "ncei", "ncei-legacy"} {
		up = append(up, "--"+service+"-url="+fake.URL)
	}
	installation, _ := startFlare(t, `Ready\.`, up...)
	access, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	must(t, err)
	api, err := client.New(access, client.Options{Scheme: operator.Scheme()})
	must(t, err)
	read, err := embedded.ReadManifests("manifests", strings.NewReader(manifests))
	must(t, err)
	for _, manifest := range read {
		must(t, embedded.Apply(t.Context(), api, manifest, false))
	}

	at = "--at=" + now.Add(10*time.Minute).Format(time.RFC3339)
	ui := []string{"ui", "--kubeconfig", kubeconfig, at}
	served, address := startFlare(t, `http://\S+`, ui...)
	testcluster.Eventually(t, "a forecast", func() bool {
		b.open(t, address+"forecast/default/hourly")
		return strings.Contains(b.evaluate(t, "document.body.innerText"), "Horizon ends")
	})
	b.wantText(t, "SIMULATED DATA: nothing here", "Open one for details", "in the last 24 h", "Forecasts: 1,", "!STALE", "!navailable")
	b.checkLayout(t)
	b.open(t, address+"model/default/built-in")
	b.wantText(t, "and is serving", "This model is pretrained")
	b.open(t, address+"forecast/elsewhere/hourly")
	b.wantText(t, "only the namespace default", "!Does not exist")
	b.open(t, address+"model/default/gone")
	b.wantText(t, "Does not exist")

	saved := filepath.Join(t.TempDir(), "report.html")
	if printed, err := exec.Command("flare", "report", "hourly", "--kubeconfig", kubeconfig, "-o", saved).CombinedOutput(); err != nil {
		t.Fatalf("flare report: %v\n%s", err, printed)
	}
	b.open(t, "file://"+saved)
	b.wantText(t, "does not update", "STALE: this forecast ended", "Forecasts: 1,", "This model is pretrained", "!REPLAY")

	b.open(t, address+"forecast/default/hourly")
	served.Stop(os.Interrupt)
	b.evaluate(t, updateNow)
	b.await(t, covered)
	_, restarted := startFlare(t, `http://\S+`, ui...)
	b.awaitText(t, "Horizon ends")
	if restarted == address {
		t.Errorf("flare ui kept its secret: %s", restarted)
	}
	const key = "document.querySelector('.expired').dataset.serverKey"
	first := b.evaluate(t, key)
	_, second := startFlare(t, `http://\S+`, ui...)
	if b.open(t, second); b.evaluate(t, key) == first {
		t.Error("with its port taken, flare ui kept the key")
	}
	b.open(t, restarted+"forecast/default/hourly")

	installation.Stop(os.Interrupt)
	b.evaluate(t, updateNow)
	b.awaitText(t, "UNKNOWN: could not read from the cluster")
	b.wantText(t, "!Horizon ends")
	startFlare(t, `Ready\.`, up...)
	b.awaitText(t, "Horizon ends")
}

// startFlare waits until the command prints a pattern, and returns the match.
func startFlare(t *testing.T, pattern string, arguments ...string) (process *testcluster.Process, match string) {
	t.Helper()
	process = testcluster.Run(t, exec.Command("flare", arguments...))
	testcluster.Eventually(t, "flare "+arguments[0], func() bool {
		match = regexp.MustCompile(pattern).FindString(process.Log())
		return match != ""
	})
	return process, match
}
