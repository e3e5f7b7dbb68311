package e2e

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

var updateManual = flag.Bool("update-manual", false, "write what the manual's commands print into its pages")

// TestManual types the console blocks of the docs into one shell: the tutorial, then the pages that build on it,
// and last the tutorial's final command, which cleans up.
func TestManual(t *testing.T) {
	tutorial := readTranscript(t, testcluster.Repository("docs", "tutorial.md"))
	kinds, kindsErr := filepath.Glob(testcluster.Repository("docs", "reference", "flare*.md"))
	recipes, recipesErr := filepath.Glob(testcluster.Repository("docs", "how-to", "*.md"))
	must(t, errors.Join(kindsErr, recipesErr))
	pages, last := []*transcript{tutorial}, len(tutorial.steps)-1
	steps := slices.Clone(tutorial.steps[:last])
	for _, path := range slices.Concat(kinds, recipes) {
		page := readTranscript(t, path)
		pages, steps = append(pages, page), append(steps, page.steps...)
	}
	steps = append(steps, tutorial.steps[last])

	printed, err := typeIn(t, steps)
	if err != nil {
		failed := len(printed) - 1
		t.Errorf("%s: %v\n$ %s\n%s", steps[failed].origin, err, steps[failed].command, printed[failed])
		printed = printed[:failed]
	}
	for i, got := range printed {
		switch step := steps[i]; {
		case *updateManual: // all of them, so that the numbers on a page come from one run
			step.output = got
		case !sameOutput(step.output, got):
			t.Errorf("%s: $ %s\nprinted:\n%s\nbut the page has (-update-manual rewrites it):\n%s", step.origin, step.command, got, step.output)
		}
	}
	if *updateManual {
		for _, page := range pages {
			page.save(t)
		}
	}
}

// typeIn runs commands until one fails, and returns what each printed.
func typeIn(t *testing.T, steps []*step) (printed []string, err error) {
	var there, back []string
	for _, address := range []string{"127.0.0.1:8091", "127.0.0.1:8092"} {
		free := testcluster.FreeAddress(t)
		there, back = append(there, address, free), append(back, free, address)
	}
	outputs := t.TempDir()
	script := "trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT\n"
	for i, step := range steps {
		script += fmt.Sprintf("{ %s\n} >'%s/%d' 2>&1 || exit\n", strings.NewReplacer(there...).Replace(step.command), outputs, i)
	}
	err = offlineShell(t, script).Run()
	for i := range steps {
		if text, missing := os.ReadFile(fmt.Sprintf("%s/%d", outputs, i)); missing == nil {
			printed = append(printed, strings.NewReplacer(back...).Replace(string(text)))
		}
	}
	if len(printed) == 0 {
		t.Fatalf("the shell ran nothing: %v", err)
	}
	return printed, err
}

// offlineShell has the tutorial's programs, an empty home, and a proxy that fails the test if it is used.
func offlineShell(t *testing.T, script string) *exec.Cmd {
	home := t.TempDir()
	must(t, os.Symlink(testcluster.Tool(t, "kubectl"), filepath.Join(home, "kubectl")))
	if said, err := exec.Command("go", "build", "-o", home, testcluster.Repository("examples", "flare-inbox")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		t.Errorf("the manual works offline, but a command asked for %s", request.URL)
		reply.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)

	// Some commands wait in a loop, so the shell and all that it started end before the test's own deadline.
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	t.Cleanup(cancel)
	shell := exec.CommandContext(ctx, "bash", "-c", script)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }
	shell.Dir = home
	shell.Env = []string{
		"HOME=" + home, "PATH=" + home + ":" + os.Getenv("PATH"),
		"HTTP_PROXY=" + proxy.URL, "HTTPS_PROXY=" + proxy.URL, "NO_PROXY=127.0.0.1",
	}
	return shell
}
