package testcluster

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"
)

// BuildOperator builds cmd/operator into bin/, where a second build finds it up to date.
func BuildOperator(t testing.TB) string {
	t.Helper()
	binary := Repository("bin", "operator")
	build := exec.Command("go", "build", "-o", binary, "./cmd/operator")
	build.Dir = Repository()
	if printed, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building the operator: %v\n%s", err, printed)
	}
	return binary
}

// Process is a program that runs until it is stopped or its test ends.
type Process struct {
	*exec.Cmd
	logPath string
	once    sync.Once
}

// Run starts a program. If the test fails, the end of its output is shown.
func Run(t testing.TB, command *exec.Cmd) *Process {
	t.Helper()
	process := &Process{Cmd: command, logPath: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(process.logPath)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		process.Stop(syscall.SIGKILL)
		if text := process.Log(); t.Failed() {
			t.Logf("%s printed:\n%s", filepath.Base(command.Path), text[max(0, len(text)-4000):])
		}
	})
	return process
}

// Log is what the process has printed so far.
func (p *Process) Log() string {
	text, _ := os.ReadFile(p.logPath) // Run created it
	return string(text)
}

// Stop sends a signal and waits for the process to end.
func (p *Process) Stop(signal os.Signal) {
	p.once.Do(func() {
		_ = p.Process.Signal(signal) // it may have ended already
		_ = p.Wait()
	})
}

// FreeAddress is a loopback address that nothing listens on.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// Eventually waits up to two minutes for something to hold.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
