package main

import (
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
)

const host = runtime.GOOS + "/" + runtime.GOARCH

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runFor packs the test's own binary in place of both programs, and returns where the results are.
func runFor(t *testing.T, platform string, arguments ...string) (string, error) {
	t.Helper()
	self, err := os.Executable()
	check(t, err)
	dir := t.TempDir()
	build := filepath.Join(dir, "build", platform)
	check(t, os.MkdirAll(build, 0o750))
	for _, program := range []string{"flare", "operator"} {
		check(t, os.Symlink(self, filepath.Join(build, program)))
	}
	return dir, run(append([]string{"-version=1.2.3", "-license=../../LICENSE", "-dir", dir, "-platforms", platform}, arguments...))
}

func TestThePushedImageIsValidAndRepeatable(t *testing.T) {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	repository := server.Listener.Addr().String() + "/team/flare-operator"
	_, err := runFor(t, host, "-push", repository, "image")
	check(t, err)
	tag, err := name.NewTag(repository + ":1.2.3")
	check(t, err)
	pushed, err := remote.Index(tag)
	check(t, err)
	check(t, validate.Index(pushed))

	dir, err := runFor(t, host, "image")
	check(t, err)
	rebuilt, err := layout.ImageIndexFromPath(filepath.Join(dir, "image"))
	check(t, err)
	digest, err := pushed.Digest()
	check(t, err)
	if _, err := rebuilt.ImageIndex(digest); err != nil {
		t.Errorf("a second build of the same programs has another digest: %v", err)
	}
}

func TestArchivesMatchTheirChecksums(t *testing.T) {
	dir, err := runFor(t, host, "archives")
	check(t, err)
	verify := exec.Command("sha256sum", "--check", "checksums.txt")
	verify.Dir = dir
	if printed, err := verify.CombinedOutput(); err != nil || strings.Count(string(printed), ".tar.gz: OK") != 2 {
		t.Errorf("%v\n%s", err, printed)
	}
}

func TestAProgramForAnotherPlatformIsRefused(t *testing.T) {
	if _, err := runFor(t, "linux/s390x", "image"); err == nil || !strings.Contains(err.Error(), "not built for linux/s390x") {
		t.Errorf("got %v", err)
	}
}
