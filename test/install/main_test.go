// Package install tests the chart, the kustomizations, the image, the samples and the GitOps examples.
package install

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

const (
	// release and home are the names that the docs and the kustomizations use.
	release = "flare-operator"
	home    = "flare-system"
	// forecastTime is where every operator's clock starts.
	forecastTime = "2026-01-01T00:00:00Z"
)

var (
	chart = testcluster.Repository("charts", "flare-operator")
	// scratch outlasts single tests.
	scratch string
)

func TestMain(m *testing.M) {
	ctrl.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	var err error
	if scratch, err = os.MkdirTemp("", "flare-install"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// try returns a command's standard output, and an error that holds the rest.
func try(command *exec.Cmd) (string, error) {
	printed, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(command.String() + ": " + string(exit.Stderr) + string(printed))
	}
	return string(printed), err
}

func run(t *testing.T, program string, arguments ...string) string {
	t.Helper()
	printed, err := try(exec.Command(program, arguments...))
	check(t, err)
	return printed
}

// helm runs with an image given, and reaches no cluster but the kubeconfig's.
func helm(t *testing.T, kubeconfig string, arguments ...string) (string, error) {
	t.Helper()
	if arguments[0] != "uninstall" {
		arguments = append([]string{arguments[0], "--set=image.repository=registry.invalid/flare-operator"}, arguments[1:]...)
	}
	command := exec.Command(testcluster.Tool(t, "helm"), append(arguments, "--namespace", home)...)
	command.Env = []string{"KUBECONFIG=" + kubeconfig, "HOME=" + t.TempDir()}
	return try(command)
}

func template(t *testing.T, flags ...string) (string, error) {
	t.Helper()
	return helm(t, os.DevNull, append([]string{"template", release, chart}, flags...)...)
}

func render(t *testing.T, flags ...string) string {
	t.Helper()
	rendered, err := template(t, flags...)
	check(t, err)
	return rendered
}

func kustomize(t *testing.T, dir string) string {
	t.Helper()
	return run(t, testcluster.Tool(t, "kustomize"), "build", dir)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func tempFile(t *testing.T, text string) string {
	t.Helper()
	return write(t, filepath.Join(t.TempDir(), "file.yaml"), text)
}

// replaceIn edits a file, which must hold the text.
func replaceIn(t *testing.T, path, text, replacement string) {
	t.Helper()
	before := read(t, path)
	if !strings.Contains(before, text) {
		t.Fatalf("%s does not hold %q", path, text)
	}
	write(t, path, strings.ReplaceAll(before, text, replacement))
}

func sample(name string) string { return testcluster.Repository("config", "samples", name+".yaml") }

// documents reads a stream of YAML mappings, and refuses a repeated key.
func documents(t *testing.T, stream string) (objects []*unstructured.Unstructured) {
	t.Helper()
	reader := yaml.NewYAMLReader(bufio.NewReader(strings.NewReader(stream)))
	for {
		text, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return objects
		}
		check(t, err)
		object := &unstructured.Unstructured{}
		check(t, yaml.UnmarshalStrict(text, &object.Object))
		if len(object.Object) > 0 {
			objects = append(objects, object)
		}
	}
}

// first converts a stream's first object of a kind to its Go type.
func first[T any](t *testing.T, stream, kind string) (typed T) {
	t.Helper()
	for _, object := range documents(t, stream) {
		if object.GetKind() == kind {
			check(t, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed))
			return typed
		}
	}
	t.Fatalf("there is no %s", kind)
	return typed
}

// simulateSun offers one simulated Sun both as the files of samples/simulated.yaml and as the public services.
func simulateSun(t *testing.T) (dataDir string, services *fakesun.Server) {
	t.Helper()
	now, err := time.Parse(time.RFC3339, forecastTime)
	check(t, err)
	sun := simulate.New(0, solar.Period{Start: now.AddDate(-3, 0, 0), End: now.AddDate(0, 0, 7)})
	dataDir = t.TempDir()
	check(t, sun.WriteFiles(dataDir))
	services = fakesun.Start(t, fakesun.Data{Definitive: sun.Archive, NearRealTime: sun.Archive, Flares: sun.List})
	services.SetTime(now)
	return dataDir, services
}
