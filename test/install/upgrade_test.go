package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

// firstChart is `helm package` of the chart as it was released.
const firstChart = "testdata/flare-operator-0.1.0.tgz"

func TestUpgradeFromTheFirstReleaseWithObjectsInPlace(t *testing.T) {
	t.Parallel()
	const team = "test-1" // where the release's objects were
	c := startCluster(t)
	dataDir, services := simulateSun(t)
	c.createRestrictedNamespace(home)
	c.createRestrictedNamespace(team)
	c.helm("install", release, firstChart, offline(services.URL)+",firstForecast.enabled=true")

	released, volume := testcluster.Repository("testdata", "releases", "v0.1.0"), t.TempDir()
	store := filepath.Join(volume, "store", "namespaces", team)
	check(t, os.CopyFS(store, os.DirFS(filepath.Join(released, "store"))))
	c.restore(released)
	lasting := func() string {
		return c.Kubectl("get", "flare,pvc", "-A", "-o", "jsonpath={.items[*].metadata.uid} {.items[*].metadata.deletionTimestamp}") +
			c.Kubectl("get", "flaremodels", "-n", team, "-o", "jsonpath={.items[*].status.serving.digest}")
	}
	forecast := func(fields string) string {
		return c.Kubectl("get", "-n", team, "flareforecast/forecast", "-o", "jsonpath="+fields)
	}
	before, revision := lasting(), forecast("{.status.modelDigest}")

	c.helm("upgrade", release, chart, "--reset-then-reuse-values")
	operator := c.runPod(map[string]string{"data": dataDir, "store": volume})
	c.Kubectl("wait", "-n", team, "--timeout=5m", "flareforecast/forecast", "--for=jsonpath={.status.slot}="+forecastTime)
	c.Kubectl("wait", "-n", home, "--timeout=5m", "flareforecast/m-class", "--for=jsonpath={.status.outlook.reachHours}")
	c.awaitReady(team)

	if after := lasting(); after != before {
		t.Errorf("objects or serving revisions changed:\n%s\n%s", before, after)
	}
	if digest, probability, _ := strings.Cut(forecast("{.status.modelDigest} {.status.probability}"), " "); digest != revision || probability == "" {
		t.Errorf("got the probability %q from %s, want one from %s", probability, digest, revision)
	}
	if entries, err := filepath.Glob(filepath.Join(store, "ledger", "forecast", "2025-06", "*")); len(entries) != 4 {
		t.Errorf("the ledger's four earlier entries are now %v: %v", entries, err)
	}
	c.Kubectl("patch", "-n", team, "flareforecast/forecast", "--type=merge", "-p", `{"spec":{"require":["Magnetograms"]}}`)
	if kept := forecast("{.spec.require[0]}"); kept != "Magnetograms" {
		t.Errorf("the upgraded CRD dropped a new field: %q", kept)
	}
	operator.stopWithNothingDenied(t)
}

// restore creates a release's objects with their statuses. Datasets and models are suspended, as the files that
// they were made from are gone.
func (c cluster) restore(folder string) {
	c.t.Helper()
	paths, err := filepath.Glob(filepath.Join(folder, "*.yaml"))
	check(c.t, err)
	for _, path := range paths {
		object := documents(c.t, read(c.t, path))[0]
		object.SetResourceVersion("")
		object.SetUID("")
		text, err := object.MarshalJSON()
		check(c.t, err)
		file := tempFile(c.t, string(text))
		c.Kubectl("create", "-f", file)
		c.Kubectl("patch", "-f", file, "--subresource=status", "--type=merge", "--patch-file", file)
		if object.GetKind() != "FlareForecast" {
			c.Kubectl("patch", "-f", file, "--type=merge", "-p", `{"spec":{"suspend":true}}`)
		}
	}
}
