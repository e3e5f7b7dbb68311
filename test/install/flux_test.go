package install

import (
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

func TestFluxAppliesTheExample(t *testing.T) {
	controllers := os.Getenv("FLUX_CONTROLLERS")
	if controllers == "" {
		t.Skip("run `make test-flux`")
	}
	c := startCluster(t)
	repositories := t.TempDir()
	platform, mirror := filepath.Join(repositories, "platform.git"), filepath.Join(repositories, "flare-operator.git")
	check(t, os.CopyFS(platform, os.DirFS(testcluster.Repository("examples", "gitops"))))
	check(t, os.CopyFS(filepath.Join(mirror, "config"), os.DirFS(testcluster.Repository("config"))))
	git, err := exec.LookPath("git")
	check(t, err)
	server := httptest.NewServer(&cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + repositories, "GIT_HTTP_EXPORT_ALL=1"},
	})
	t.Cleanup(server.Close)
	for _, name := range []string{"operator.yaml", "forecasts.yaml"} {
		replaceIn(t, filepath.Join(platform, "flux", name), "https://git.example.com", server.URL)
	}
	commit(t, mirror)
	commit(t, platform)

	startFlux(c, controllers)
	c.Kubectl("apply", "-f", filepath.Join(platform, "flux"))
	c.awaitDeployment()
	_, services := simulateSun(t)
	flags := []string{"--at=" + forecastTime}
	for _, service := range []string{"jsoc", "hek", "swpc", "ncei", "ncei-legacy"} {
		flags = append(flags, "--"+service+"-url="+services.URL)
	}
	c.runPod(map[string]string{"store": t.TempDir()}, flags...)
	c.reportRunning()

	awaitHealth := func(want string) string {
		c.Kubectl("annotate", "-n", "flux-system", "--overwrite", "gitrepository/platform", "reconcile.fluxcd.io/requestedAt="+time.Now().String())
		revision := "main@sha1:" + strings.TrimSpace(run(t, "git", "-C", platform, "rev-parse", "HEAD"))
		var state string
		testcluster.Eventually(t, "Ready to be "+want, func() bool {
			state = c.Kubectl("get", "-n", "flux-system", "kustomization/forecasts", "-o",
				`jsonpath={.status.lastAttemptedRevision} {range .status.conditions[?(@.type=="Ready")]}{.status} {.reason}: {.message}{end}`)
			return strings.HasPrefix(state, revision+" "+want)
		})
		t.Logf("%s\n%s", state, c.Kubectl("get", "flaremodels,flareforecasts", "-n", "space-weather"))
		return state
	}
	awaitHealth("True")
	c.Kubectl("wait", "-n", "space-weather", "--for=condition=Ready", "--timeout=0", "flaremodel/m-class-24h", "flareforecast/hourly")

	model := filepath.Join(platform, "forecasts", "model.yaml")
	replaceIn(t, model, "minTSS: 0.5", "minTSS: 0.999")
	commit(t, platform)
	if state := awaitHealth("False HealthCheckFailed"); !strings.Contains(state, "FlareModel/space-weather/m-class-24h") {
		t.Error("Flux does not name the model")
	}
	replaceIn(t, model, "minTSS: 0.999", "minTSS: 0.5")
	commit(t, platform)
	awaitHealth("True")
}

func commit(t *testing.T, dir string) {
	t.Helper()
	run(t, "git", "-C", dir, "init", "--initial-branch=main")
	run(t, "git", "-C", dir, "add", ".")
	run(t, "git", "-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--no-gpg-sign", "-m", "Change")
}

func startFlux(c cluster, dir string) {
	c.Kubectl("create", "namespace", "flux-system")
	storage := testcluster.FreeAddress(c.t)
	controllers := map[string][]string{
		"source-controller":    {"--storage-addr", storage, "--storage-adv-addr", storage, "--storage-path", c.t.TempDir()},
		"kustomize-controller": {"--requeue-dependency=1s"},
	}
	for name := range controllers {
		source := run(c.t, "go", "-C", testcluster.Repository("hack", "flux"), "list", "-m", "-f", "{{.Dir}}", "github.com/fluxcd/"+name)
		c.Kubectl("apply", "--server-side", "-f", filepath.Join(strings.TrimSpace(source), "config", "crd", "bases"))
	}
	c.Kubectl("wait", "--for=condition=Established", "crd", "--all")
	for name, flags := range controllers {
		command := exec.Command(filepath.Join(dir, name), append(flags, "--metrics-addr=0", "--health-addr", testcluster.FreeAddress(c.t))...)
		command.Env = []string{"KUBECONFIG=" + c.Kubeconfig, "RUNTIME_NAMESPACE=flux-system", "HOME=" + c.t.TempDir()}
		testcluster.Run(c.t, command)
	}
}
