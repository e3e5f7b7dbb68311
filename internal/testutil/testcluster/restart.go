package testcluster

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// Restartable is a cluster whose API server can be killed. It has no watch cache, so a watch that is
// resumed after a restart misses nothing.
type Restartable struct {
	*Cluster
	program   string
	arguments []string
	pid       int
}

// StartRestartable runs an empty cluster until the test ends.
func StartRestartable(t testing.TB) *Restartable {
	t.Helper()
	// envtest tells neither the server's process nor its arguments, so a script notes them.
	program, script := Tool(t, "kube-apiserver"), filepath.Join(t.TempDir(), "kube-apiserver")
	text := fmt.Sprintf("#!/bin/sh\nset -- \"$@\" --watch-cache=false\nprintf '%%s\\n' $$ \"$@\" >\"$0.started\"\nexec '%s' \"$@\"\n", program)
	if err := os.WriteFile(script, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	c := &Restartable{Cluster: start(t, script), program: program}
	noted, err := os.ReadFile(script + ".started")
	c.check(err)
	lines := strings.Split(strings.TrimSpace(string(noted)), "\n")
	c.arguments = lines[1:]
	c.pid, err = strconv.Atoi(lines[0])
	c.check(err)
	return c
}

// RestartAPIServer kills the server, and returns once a new one is ready at the same address.
func (c *Restartable) RestartAPIServer() {
	c.t.Helper()
	ready := func() bool {
		return exec.Command(Tool(c.t, "kubectl"), "--kubeconfig", c.Kubeconfig, "get", "--raw", "/readyz").Run() == nil
	}
	c.check(syscall.Kill(c.pid, syscall.SIGKILL))
	Eventually(c.t, "the API server to end", func() bool { return !ready() })
	c.pid = Run(c.t, exec.Command(c.program, c.arguments...)).Process.Pid
	Eventually(c.t, "the API server to be ready", ready)
}
