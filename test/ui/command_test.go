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
	up := exec.Command("flare", "up", "--state-dir", state, "--data-dir", data, at)
	for _, service := range []string{"jsoc", "hek", "swpc", "ncei", "ncei-legacy"} {
		up.Args = append(up.Args, "--"+service+"-url="+fake.URL)
	}
	installation := testcluster.Run(t, up)
	testcluster.Eventually(t, "flare up", func() bool { return strings.Contains(installation.Log(), "Ready.") })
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
	served := testcluster.Run(t, exec.Command("flare", "ui", "--kubeconfig", kubeconfig, at))
	var address string
	testcluster.Eventually(t, "an address", func() bool {
		address = regexp.MustCompile(`http://\S+`).FindString(served.Log())
		return address != ""
	})
	testcluster.Eventually(t, "a forecast", func() bool {
		b.open(t, address+"forecast/default/hourly")
		return strings.Contains(b.evaluate(t, "document.body.innerText"), "Horizon ends")
	})
	b.wantText(t, "SIMULATED DATA: nothing here", "Drivers", "Forecasts: 1,", "!STALE", "!navailable")
	b.checkLayout(t)
	b.open(t, address+"model/default/built-in")
	b.wantText(t, "and is serving", "This model is pretrained")
	b.open(t, address+"forecast/elsewhere/hourly")
	b.wantText(t, "Only the namespace default")

	saved := filepath.Join(t.TempDir(), "report.html")
	if printed, err := exec.Command("flare", "report", "hourly", "--kubeconfig", kubeconfig, "-o", saved).CombinedOutput(); err != nil {
		t.Fatalf("flare report: %v\n%s", err, printed)
	}
	b.open(t, "file://"+saved)
	b.wantText(t, "does not update", "STALE: this forecast ended", "Forecasts: 1,", "This model is pretrained", "!REPLAY")

	installation.Stop(os.Interrupt)
	b.open(t, address+"forecast/default/hourly")
	b.wantText(t, "UNKNOWN: could not read from the cluster", "!Drivers")
}
