package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

// timeCommand times whole runs of flare, and reports their peak memory as Linux counts it, which is never less than this process's.
func timeCommand(b *testing.B, name string, arguments ...string) {
	b.Run(name, func(b *testing.B) {
		var peak int64
		for b.Loop() {
			command := exec.Command("flare", arguments...)
			// A gate that says no has still done its work.
			if printed, err := command.CombinedOutput(); err != nil && arguments[0] != "gate" {
				b.Fatalf("%v\n%s", err, printed)
			}
			peak = max(peak, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s")
		b.ReportMetric(float64(peak)/1024, "MiB")
	})
}

func BenchmarkLocalCommands(b *testing.B) {
	data, scratch := realdata.Path(b, "data"), b.TempDir()
	with := func(command, manifest string, more ...string) []string {
		return append([]string{command, "-f", manifest, "--data-dir", data}, more...)
	}
	shared := func(name string) string { return realdata.Path(b, "manifests", name) }
	text, err := os.ReadFile(shared("operational.yaml"))
	must(b, err)
	best := manifest(b, strings.Replace(string(text), "  validation:", "  algorithm: Best\n  validation:", 1))
	_, fake := simulatedSun(b)

	timeCommand(b, "version", "--version")
	timeCommand(b, "demo", "demo")
	timeCommand(b, "pretrained", with("run", testcluster.Repository("config", "samples", "live.yaml"), append(fake.Flags(), "--at", "2025-06-01")...)...)
	timeCommand(b, "now", append([]string{"now", "--at", "2025-06-01"}, fake.Flags()...)...)
	timeCommand(b, "paper", with("run", shared("paper.yaml"))...)
	timeCommand(b, "paper-sampling", with("run", shared("paper-sampling.yaml"))...)
	timeCommand(b, "operational", with("run", shared("operational.yaml"), "--at", benchmarkTime)...)
	timeCommand(b, "backtest", with("backtest", shared("operational.yaml"), "--from", "2015-01-01", "--to", "2016-01-01", "--csv", scratch+"/out.csv")...)
	timeCommand(b, "outlook", with("backtest", shared("outlook.yaml"), "--from", "2020-01-01", "--to", "2025-01-01", "--outlook", scratch+"/cells.csv")...)
	timeCommand(b, "operational-best", with("run", best, "--at", benchmarkTime)...)
	timeCommand(b, "study", with("run", shared("study.yaml"), "--report", scratch+"/study.html")...)
}

func BenchmarkClusterCommands(b *testing.B) {
	state := b.TempDir()
	kubeconfig := filepath.Join(state, "kubeconfig")
	b.Setenv("KUBECONFIG", kubeconfig)
	began := time.Now()
	up := testcluster.Run(b, exec.Command("flare", "up", "--state-dir", state, "--data-dir", realdata.Path(b, "data"), "--at", benchmarkTime))
	defer up.Stop(os.Interrupt)
	testcluster.Eventually(b, "flare up", func() bool { return strings.Contains(up.Log(), "Ready.") })
	b.Logf("flare up was ready in %.1f s", time.Since(began).Seconds())
	text, err := os.ReadFile(realdata.Path(b, "manifests", "operational.yaml"))
	must(b, err)
	must(b, applyManifests(kubeconfig, string(text)))
	testcluster.Eventually(b, "a forecast", func() bool { return strings.Contains(up.Log(), "Forecasting with") })

	timeCommand(b, "show", "show")
	timeCommand(b, "gate", "gate", "hourly", "--for", "1h")
	timeCommand(b, "explain", "explain", "hourly")
	timeCommand(b, "trigger", "trigger", "hourly")
	timeCommand(b, "report", "report", "-o", state+"/report.html")
	timeCommand(b, "export-ledger", "export", "hourly")
	timeCommand(b, "export-dataset", "export", "dataset/cycle24", "-o", state+"/rows.parquet")
}
