package install

import (
	"crypto/x509"
	"debug/elf"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

const imageVersion = "0.0.0-test"

// image is the host platform's image, unpacked.
type image struct {
	root   string
	Config struct {
		User            string
		Entrypoint, Env []string
	}
}

func (i image) path(inside string) string { return filepath.Join(i.root, inside) }

// buildImage is `make image` with the flags of an ordinary build, whose cache it shares.
var buildImage = sync.OnceValues(func() (built image, err error) {
	if _, err := try(exec.Command("make", "-C", testcluster.Repository(), "image", "PUSH=", "GO_BUILD=go build",
		"DIST="+scratch, "VERSION="+imageVersion, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)); err != nil {
		return built, err
	}
	type descriptor struct{ Digest string }
	blob := func(d descriptor) string {
		return filepath.Join(scratch, "image", "blobs", strings.Replace(d.Digest, ":", "/", 1))
	}
	var node struct {
		Manifests, Layers []descriptor
		Config            descriptor
	}
	// The layout leads to the index of platforms, and that to the one image.
	for path := filepath.Join(scratch, "image", "index.json"); node.Layers == nil; path = blob(node.Manifests[0]) {
		if err := readJSON(path, &node); err != nil {
			return built, err
		}
	}
	built.root = filepath.Join(scratch, "root")
	err = errors.Join(readJSON(blob(node.Config), &built), os.Mkdir(built.root, 0o750))
	for _, layer := range node.Layers {
		_, unpackErr := try(exec.Command("tar", "-xzf", blob(layer), "-C", built.root))
		err = errors.Join(err, unpackErr)
	}
	return built, err
})

func readJSON[T any](path string, into *T) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

func unpackedImage(t *testing.T) image {
	t.Helper()
	testcluster.Tool(t, "kube-apiserver") // too slow for a plain go test, so it skips with the cluster's tests
	built, err := buildImage()
	check(t, err)
	return built
}

func TestImage(t *testing.T) {
	built := unpackedImage(t)
	if built.Config.User != "65532:65532" || !slices.Contains(built.Config.Env, "PATH=/usr/local/bin") {
		t.Errorf("the image's settings are %+v", built.Config)
	}
	if printed := run(t, built.path("usr/local/bin/flare"), "--version"); !strings.Contains(printed, imageVersion) {
		t.Errorf("flare --version printed %q", printed)
	}
	if !x509.NewCertPool().AppendCertsFromPEM([]byte(read(t, built.path("etc/ssl/certs/ca-certificates.crt")))) {
		t.Error("there are no CA certificates")
	}
	_, err := time.LoadLocationFromTZData("Berlin", []byte(read(t, built.path("usr/share/zoneinfo/Europe/Berlin"))))
	check(t, err)

	var sbom struct{ Components []struct{ Name string } }
	check(t, readJSON(built.path("usr/share/doc/flare-operator/sbom.cdx.json"), &sbom))
	for _, name := range []string{"usr/local/bin/operator", "sigs.k8s.io/controller-runtime", "stdlib"} {
		if !slices.Contains(sbom.Components, struct{ Name string }{name}) {
			t.Errorf("the SBOM lacks %s", name)
		}
	}

	if os.Getenv("CGO_ENABLED") == "0" { // as in a real release
		program, err := elf.Open(built.path(built.Config.Entrypoint[0]))
		check(t, err)
		defer program.Close()
		if program.Section(".interp") != nil {
			t.Error("the operator needs a dynamic loader, which the image lacks")
		}
	}
}
