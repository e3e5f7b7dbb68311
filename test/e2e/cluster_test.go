package e2e

import (
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

func TestOperatorOnARealAPIServer(t *testing.T) {
	data, cluster := realdata.Path(t, "data"), testcluster.Start(t)
	binary, storeDir := testcluster.BuildOperator(t), t.TempDir()
	flags := append(fakesun.Start(t, fakesun.Data{}).Flags(), "--kubeconfig", cluster.InstallOperatorRights(),
		"--data-dir", data, "--store", storeDir, "--leader-elect", "--leader-election-namespace", "flare-system")
	start := func(at string) *testcluster.Process {
		probes := testcluster.FreeAddress(t)
		process := testcluster.Run(t, exec.Command(binary, append(flags, "--at", at, "--health-probe-bind-address", probes)...))
		testcluster.Eventually(t, "the readiness probe", func() bool {
			reply, err := http.Get("http://" + probes + "/readyz")
			return err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
		})
		return process
	}
	leader := start(benchmarkTime)

	cluster.Kubectl("apply", "-f", realdata.Path(t, "manifests", "operational.yaml"))
	cluster.Kubectl("wait", "--for=condition=Ready", "--timeout=3m", "flare", "--all")
	checkOperational(t, parseResults(t, cluster.Kubectl("get", "flare", "-o", "json")))
	for _, printed := range []struct{ text, want string }{
		{cluster.Kubectl("get", "flareforecasts"), `NAME +READY +TARGET .*TOP REGION +ALARMS.*\nhourly +True +M1.0\+/24h .*12297 +1 .*2015-03-11T01:00:00Z`},
		{cluster.Kubectl("explain", "ff.spec.maxDataAge"), "stale"},
		{flare(t, "show", "--kubeconfig", cluster.Kubeconfig), `\n12297 +5298 .* YES`},
	} {
		if !regexp.MustCompile(printed.want).MatchString(printed.text) {
			t.Errorf("got\n%s\nwant a match for %s", printed.text, printed.want)
		}
	}
	testcluster.Eventually(t, "Events", func() bool {
		events := cluster.Kubectl("get", "events")
		return strings.Contains(events, "GatePassed") && strings.Contains(events, "Scheduled")
	})

	cluster.Kubectl("apply", "-f", realdata.Path(t, "manifests", "paper.yaml"), "-f", realdata.Path(t, "manifests", "paper-sampling.yaml"))
	cluster.Kubectl("wait", "--for=condition=Ready", "--timeout=3m", "flare", "--all")

	// A second replica, whose clock is two slots on, issues nothing until it leads.
	second := start("2015-03-11T02:00:00Z")
	slot := func() string {
		return cluster.Kubectl("get", "ff", "hourly", "-o", "jsonpath={.status.slot} missed {.status.missedSlots}")
	}
	if got := slot(); strings.Contains(got, "T02") {
		t.Errorf("a replica that does not lead issued %s", got)
	}
	leader.Stop(syscall.SIGTERM)
	testcluster.Eventually(t, "the second replica's forecast", func() bool { return slot() == "2015-03-11T02:00:00Z missed 1" })
	if log := leader.Log() + second.Log(); strings.Contains(log, "forbidden") {
		t.Error("the generated RBAC denied the operator something")
	}
}
