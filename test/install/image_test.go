package install

import (
	"bufio"
	"cmp"
	"debug/elf"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

const (
	imageVersion = "0.0.0-test"
	platform     = runtime.GOOS + "/" + runtime.GOARCH
)

// image is the host platform's image, unpacked.
type image struct {
	root   string
	Config struct {
		User            string
		Entrypoint, Env []string
	}
}

func (i image) path(inside string) string { return filepath.Join(i.root, inside) }

// registry holds a made-up base image, as team/base.
type registry struct {
	address string
	// tools is the folder of ko and crane.
	tools string
}

// withRegistry runs use beside a registry on loopback.
func withRegistry(tools string, use func(registry) error) error {
	server := exec.Command(filepath.Join(tools, "crane"), "registry", "serve", "--address", "127.0.0.1:0")
	log, err := server.StderrPipe()
	if err := cmp.Or(err, server.Start()); err != nil {
		return err
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	greeting, err := bufio.NewReader(log).ReadString('\n')
	if err != nil {
		return err
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	_, port, _ := strings.Cut(strings.TrimSpace(greeting), "serving on port ")
	r := registry{address: "127.0.0.1:" + port, tools: tools}
	if _, err := r.shell(`cd "$SCRATCH"; echo made up > from-base; tar -cf base.tar from-base
		crane append --oci-empty-base -f base.tar -t $REGISTRY/team/base:one
		crane mutate --set-platform ` + platform + ` $REGISTRY/team/base:one
		crane index append -m $REGISTRY/team/base:one -t $REGISTRY/team/base`); err != nil {
		return err
	}
	return use(r)
}

// shell runs a script in the checkout, with no one's credentials. ko gets a go that shares an ordinary build's cache.
func (r registry) shell(script string) (string, error) {
	command := exec.Command("sh", "-ec", script)
	command.Dir = testcluster.Repository()
	command.Env = append(os.Environ(), "PATH="+r.tools+":"+os.Getenv("PATH"), "REGISTRY="+r.address, "SCRATCH="+scratch,
		"DOCKER_CONFIG="+scratch, "KO_GO_PATH="+testcluster.Repository("test", "install", "testdata", "ordinary-go"),
		"ORDINARY_CGO_ENABLED="+os.Getenv("CGO_ENABLED"))
	return try(command)
}

const makeImage = "make -s image BASE_IMAGE=$REGISTRY/team/base VERSION=" + imageVersion + " PLATFORMS=" + platform

// shared is the image that all tests run.
var shared struct {
	sync.Once
	image image
	err   error
}

func buildImage(tools string) (built image, err error) {
	if err := withRegistry(tools, func(r registry) error {
		_, err := r.shell(makeImage + ` PUSH= DIST="$SCRATCH"`)
		return err
	}); err != nil {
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
	// The layout leads to the one image, perhaps through an index of platforms.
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
}

func readJSON[T any](path string, into *T) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

func unpackedImage(t *testing.T) image {
	t.Helper()
	tools := filepath.Dir(testcluster.Tool(t, "ko"))
	shared.Do(func() { shared.image, shared.err = buildImage(tools) })
	check(t, shared.err)
	return shared.image
}

func TestImage(t *testing.T) {
	built := unpackedImage(t)
	onPath := func(variable string) bool {
		folders, isPath := strings.CutPrefix(variable, "PATH=")
		return isPath && slices.Contains(filepath.SplitList(folders), "/ko-app")
	}
	if built.Config.User != "65532:65532" || !slices.ContainsFunc(built.Config.Env, onPath) || !slices.Equal(built.Config.Entrypoint, []string{"/ko-app/operator"}) {
		t.Errorf("the image's settings are %+v", built.Config)
	}
	if printed := run(t, built.path("ko-app/flare"), "--version"); !strings.Contains(printed, imageVersion) {
		t.Errorf("flare --version printed %q", printed)
	}
	if read(t, built.path("from-base")) != "made up\n" || !strings.Contains(read(t, built.path("var/run/ko/LICENSE")), "Apache License") {
		t.Error("the base image's files, or the licence, are not whole")
	}
	for program, module := range map[string]string{"operator": "sigs.k8s.io/controller-runtime", "flare": "go.etcd.io/etcd/server/v3"} {
		var sbom struct{ Packages []struct{ Name string } }
		check(t, readJSON(filepath.Join(scratch, "sbom", program+"-"+runtime.GOOS+"-"+runtime.GOARCH+".spdx.json"), &sbom))
		if !slices.Contains(sbom.Packages, struct{ Name string }{module}) {
			t.Errorf("the SBOM of %s lacks %s", program, module)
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

func TestImageIsPushedValidAndRepeatable(t *testing.T) {
	check(t, withRegistry(filepath.Dir(testcluster.Tool(t, "ko")), func(r registry) error {
		push := makeImage + " DIST=" + t.TempDir() + " PUSH=$REGISTRY/team/flare-operator"
		printed, err := r.shell(push + "; " + push)
		check(t, err)
		digest, err := r.shell("image=$REGISTRY/team/flare-operator:" + imageVersion + "; crane validate --remote $image >&2; crane digest $image")
		if check(t, err); strings.Count(printed, "@"+digest) != 2 {
			t.Errorf("two builds printed %q, and the registry has %s", printed, digest)
		}
		if _, err := r.shell(push + ":tagged"); err == nil || !strings.Contains(err.Error(), "is not HOST/PATH") {
			t.Errorf("a name with a tag gives %v", err)
		}
		return nil
	}))
}

func TestArchives(t *testing.T) {
	testcluster.Tool(t, "ko") // too slow for a plain go test, so it skips with the image's tests
	dist := t.TempDir()
	run(t, "make", "-C", testcluster.Repository(), "release", "GO_BUILD=go build", "DIST="+dist, "VERSION="+imageVersion, "RELEASE_PLATFORMS="+platform)
	if printed := run(t, "sh", "-c", `cd "$0" && sha256sum --check checksums.txt`, dist); strings.Count(printed, ".tar.gz: OK") != 2 {
		t.Errorf("sha256sum printed %q", printed)
	}
	for _, name := range []string{"flare", "kubectl-flare"} {
		archive := strings.Join([]string{name, imageVersion, runtime.GOOS, runtime.GOARCH}, "_") + ".tar.gz"
		run(t, "tar", "-xzf", filepath.Join(dist, archive), "-C", dist, name, "LICENSE")
		if printed := run(t, filepath.Join(dist, name), "--version"); !strings.Contains(printed, imageVersion) {
			t.Errorf("%s --version printed %q", name, printed)
		}
	}
}
