package install

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/client-go/rest"

	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

const operatorAccount = "system:serviceaccount:" + home + ":" + release

func (c cluster) helm(arguments ...string) {
	c.t.Helper()
	_, err := helm(c.t, c.Kubeconfig, arguments...)
	check(c.t, err)
}

// offline is the values that lead the operator to a simulated Sun and to no public service.
func offline(servicesURL string) string {
	values := "--set=dataVolume.persistentVolumeClaim.claimName=solar-data,extraArgs[0]=--at=" + forecastTime
	for _, source := range []string{"jsoc", "hek", "swpc", "ncei", "nceiLegacy"} {
		values += ",sources." + source + "=" + servicesURL
	}
	return values
}

// takeSamplesToReady applies every sample. The study needs the paper's table, which is put into the data directory.
func (c cluster) takeSamplesToReady(namespace, dataDir string) {
	c.t.Helper()
	const table = "sinha2022/sinha_dataset.csv"
	check(c.t, os.Mkdir(filepath.Join(dataDir, filepath.Dir(table)), 0o750))
	write(c.t, filepath.Join(dataDir, table), read(c.t, realdata.Path(c.t, "data", table)))
	c.Kubectl("apply", "-n", namespace, "-f", testcluster.Repository("config", "samples"))
	c.awaitReady(namespace)
	for _, name := range []string{"simulated", "m-class", "cycle-25"} {
		c.Kubectl("wait", "-n", namespace, "--for=condition=DataFresh", "flareforecast", name)
	}
}

func (p pod) stopWithNothingDenied(t *testing.T) {
	t.Helper()
	p.Stop(syscall.SIGTERM)
	if !p.ProcessState.Success() || strings.Contains(p.Log(), "forbidden") {
		t.Errorf("the operator was denied something, or ended badly: %v", p.ProcessState)
	}
}

func TestClusterWideInstallUpgradeAndUninstall(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	dataDir, services := simulateSun(t)
	volumes := map[string]string{"data": dataDir, "store": t.TempDir()}
	values := offline(services.URL) + ",firstForecast.enabled=true"
	c.createRestrictedNamespace(home)
	c.createRestrictedNamespace("team")

	older := t.TempDir()
	check(t, os.CopyFS(older, os.DirFS(chart)))
	replaceIn(t, filepath.Join(older, "generated", "crds", "flare-operator.io_flareforecasts.yaml"), "- ff\n", "- older\n")
	c.helm("install", release, older, values)
	operator := c.runPod(volumes)
	c.awaitReady(home)
	lasting := func() string {
		return c.Kubectl("get", "-n", home, "flareforecast/m-class", "flaremodel/m-class", "pvc/flare-operator-store",
			"crd/flaredatasets.flare-operator.io", "-o", "jsonpath={.items[*].metadata.uid} {.items[*].metadata.deletionTimestamp}")
	}
	before := lasting()
	c.takeSamplesToReady("team", dataDir)
	checkLinks(c, operator)
	checkMetrics(c, operator)
	checkGatedJob(c)

	c.helm("upgrade", release, chart, values+",firstForecast.schedule=@daily")
	if names := c.Kubectl("get", "crd", "flareforecasts.flare-operator.io", "-o", "jsonpath={.spec.names.shortNames}"); names != `["ff"]` {
		t.Errorf("the upgrade left the CRD's short names at %s", names)
	}
	if schedule := c.Kubectl("get", "-n", home, "flareforecast", "m-class", "-o", "jsonpath={.spec.schedule}"); schedule != "@daily" {
		t.Errorf("the upgrade left the first forecast's schedule at %s", schedule)
	}
	operator.stopWithNothingDenied(t)

	c.helm("uninstall", release)
	if left := c.Kubectl("get", "deployments,services,serviceaccounts,roles,clusterroles,clusterrolebindings,networkpolicies",
		"-A", "-l", "app.kubernetes.io/name=flare-operator", "-o", "name"); left != "" {
		t.Errorf("the uninstall left %s", left)
	}
	c.helm("install", release, chart, values)
	if after := lasting(); after != before {
		t.Errorf("objects did not survive an upgrade, an uninstall and a new install:\n%s\n%s", before, after)
	}
}

func TestNamespaceScopedInstall(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	dataDir, services := simulateSun(t)
	for _, namespace := range []string{home, "team", "second", "unwatched"} {
		c.createRestrictedNamespace(namespace)
	}
	// The data is fresh only if the private CA is trusted.
	mirror, roots := httptest.NewTLSServer(services), t.TempDir()
	t.Cleanup(mirror.Close)
	write(t, filepath.Join(roots, "ca.crt"), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: mirror.Certificate().Raw})))

	installed := make(chan error, 1)
	go func() {
		_, err := helm(t, c.Kubeconfig, "install", release, chart, "--wait", offline(mirror.URL),
			"--set=watchNamespaces={second,team},firstForecast.enabled=true,privateCAs.configMap=roots")
		installed <- err
	}()
	c.awaitDeployment()
	operator := c.runPod(map[string]string{"data": dataDir, "store": t.TempDir(), "ca-configmap": roots})
	c.reportRunning()
	check(t, <-installed)
	c.Kubectl("apply", "-n", "unwatched", "-f", sample("live"))
	c.awaitReady("second")
	c.takeSamplesToReady("team", dataDir)
	if conditions := c.Kubectl("get", "flare", "-n", "unwatched", "-o", "jsonpath={.items[*].status.conditions}"); conditions != "" {
		t.Errorf("objects in another namespace were handled: %s", conditions)
	}
	if c.can(operatorAccount, "list", "flaremodels", "-n", "unwatched") {
		t.Error("the operator may read another namespace")
	}
	operator.stopWithNothingDenied(t)
}

// checkLinks follows a link's two halves, since the API server relays to no loopback address.
func checkLinks(c cluster, operator pod) {
	link := c.Kubectl("get", "-n", "team", "flaremodel", "simulated", "-o", "jsonpath={.status.artifact.url}")
	service, path, _ := strings.Cut(link, "/proxy")
	if status := statusOf(c.t, http.DefaultClient, "http://"+operator.addresses["artifacts"]+path); status != http.StatusOK {
		c.t.Errorf("the operator answered %s with %d", path, status)
	}
	c.Kubectl("create", "-n", home, "-f", tempFile(c.t, "kind: Endpoints\napiVersion: v1\nmetadata: {name: "+release+"}")) // as for a Service with no Pod
	for target, want := range map[string]string{
		link: "no endpoints available",
		strings.Replace(service, ":artifacts", ":metrics", 1) + "/proxy/metrics": "Forbidden",
	} {
		if _, err := c.tryKubectl("get", "--as=anyone", "--raw", target); err == nil || !strings.Contains(err.Error(), want) {
			c.t.Errorf("got %v, want %s", err, want)
		}
	}
}

func checkMetrics(c cluster, operator pod) {
	c.Kubectl("create", "serviceaccount", "prometheus")
	c.Kubectl("create", "clusterrolebinding", "prometheus", "--clusterrole=flare-operator-metrics-reader", "--serviceaccount=default:prometheus")
	for token, want := range map[string]int{"": http.StatusUnauthorized, c.Kubectl("create", "token", "prometheus"): http.StatusOK} {
		client, err := rest.HTTPClientFor(&rest.Config{BearerToken: strings.TrimSpace(token), TLSClientConfig: rest.TLSClientConfig{Insecure: true}})
		check(c.t, err)
		if status := statusOf(c.t, client, "https://"+operator.addresses["metrics"]+"/metrics"); status != want {
			c.t.Errorf("/metrics answered %d, want %d", status, want)
		}
	}
}

// checkGatedJob runs the sample's init container with its own rights. The forecast is long past, so it must not pass.
func checkGatedJob(c cluster) {
	spec := first[batchv1.Job](c.t, read(c.t, sample("gated-job")), "Job").Spec.Template.Spec
	c.admit("team", spec)
	command := spec.InitContainers[0].Command
	_, err := try(exec.Command(unpackedImage(c.t).path("ko-app/"+command[0]),
		append(command[1:], "--wait=0s", "-n", "team", "--kubeconfig", c.KubeconfigFor("team", spec.ServiceAccountName))...))
	if err == nil || !regexp.MustCompile(`(NOT CLEAR|UNKNOWN): m-class: `).MatchString(err.Error()) {
		c.t.Errorf("the gate gave %v, not a verdict on the forecast", err)
	}
}

func TestUserRolesAreAggregated(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.helm("install", release, chart, "--create-namespace")
	testcluster.Run(t, exec.Command(testcluster.Tool(t, "kube-controller-manager"),
		"--kubeconfig", c.Kubeconfig, "--secure-port=0", "--leader-elect=false", "--controllers=clusterrole-aggregation"))
	for _, role := range []string{"view", "edit"} {
		c.Kubectl("create", "rolebinding", role, "--clusterrole", role, "--user", role)
	}
	testcluster.Eventually(t, "aggregation", func() bool {
		return c.can("view", "list", "flareforecasts") && c.can("edit", "patch", "flareforecasts")
	})
	if c.can("view", "patch", "flareforecasts") || c.can("edit", "update", "flareforecasts", "--subresource=status") {
		t.Error("a viewer may write, or an editor may forge a status")
	}
}

func TestAnUpgradeLeavesAStoreOnlyWhenTold(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.helm("install", release, chart, "--create-namespace")
	const s3 = "--set=store.type=s3,store.s3.bucket=flares,replicas=2"
	if _, err := helm(t, c.Kubeconfig, "upgrade", release, chart, s3); err == nil || !strings.Contains(err.Error(), "store.movedFrom=pvc/flare-operator-store") {
		t.Errorf("got %v", err)
	}
	c.helm("upgrade", release, chart, s3+",store.movedFrom=pvc/flare-operator-store")
	c.Kubectl("get", "-n", home, "pvc/flare-operator-store", "poddisruptionbudget/"+release)
	c.helm("upgrade", release, chart, "--set=store.movedFrom=s3://flares/")
}

// A default that the API server changes would make a GitOps tool apply for ever.
func TestInstallationsDoNotDrift(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.Kubectl("apply", "--server-side", "-k", testcluster.Repository("config", "default"))
	c.admit(home, c.deployment().Spec.Template.Spec)
	c.Kubectl("diff", "--server-side", "-k", testcluster.Repository("config", "default"))
	c.Kubectl("delete", "-k", testcluster.Repository("config", "manager"))
	c.Kubectl("get", "-n", home, "pvc/flare-operator-store", "crd/flaremodels.flare-operator.io")

	everything := tempFile(t, render(t, "--values", everyOption, "--set=crds.install=false,firstForecast.enabled=true",
		"--set=metrics.serviceMonitor.enabled=false,metrics.alerts.enabled=false"))
	c.Kubectl("apply", "--server-side", "--validate=strict", "-f", everything)
	c.admit(home, c.deployment().Spec.Template.Spec)
	c.Kubectl("diff", "--server-side", "-f", everything)
}
