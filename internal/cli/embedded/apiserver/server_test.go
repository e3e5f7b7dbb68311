package apiserver_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/go-logr/logr"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"github.com/flare-operator/flare-operator/internal/cli/embedded/apiserver"
)

const forecasts = "/apis/flare-operator.io/v1alpha1/namespaces/default/flareforecasts"

func TestMain(m *testing.M) {
	klog.SetLogger(logr.Discard())
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, stateDir string) *apiserver.Server {
	server, err := apiserver.Start(t.Context(), stateDir)
	must(t, err)
	return server
}

func clientOf(server *apiserver.Server) rest.Interface {
	return discovery.NewDiscoveryClientForConfigOrDie(server.Config).RESTClient()
}

func TestAClientOutlastsARestart(t *testing.T) {
	dir := t.TempDir()
	first := start(t, dir)
	running := clientOf(first)
	must(t, first.Close())
	second := start(t, dir)
	must(t, running.Get().AbsPath(forecasts).Do(t.Context()).Error())
	must(t, second.Close())
	if info, err := os.Stat(filepath.Join(dir, "access.json")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the credentials are kept as %v, %v", info, err)
	}

	another, err := net.Listen("tcp", strings.TrimPrefix(first.Config.Host, "https://"))
	must(t, err)
	defer another.Close()
	moved := start(t, dir)
	must(t, clientOf(moved).Get().AbsPath(forecasts).Do(t.Context()).Error())
	must(t, moved.Close())
}

// A limit on file size fails writes as a full disk does. It binds a whole process, hence the child.
func TestAFullDiskIsNamed(t *testing.T) {
	if dir := os.Getenv("STATE_OF_PARENT"); dir != "" {
		api := clientOf(start(t, dir))
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1000, Max: 1000}))
		fmt.Println(api.Post().AbsPath(forecasts).SetHeader("Content-Type", "application/json").Body([]byte(
			`{"apiVersion": "flare-operator.io/v1alpha1", "kind": "FlareForecast", "metadata": {"name": "f"}, "spec": {"modelRef": {"name": "m"}}}`,
		)).Do(t.Context()).Error())
		return
	}
	dir := t.TempDir()
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "STATE_OF_PARENT="+dir)
	printed, err := child.CombinedOutput()
	for _, want := range []string{dir, "file too large", "disk"} {
		if child.ProcessState.ExitCode() != 1 || !strings.Contains(string(printed), want) {
			t.Errorf("got %v after %q, want %q", err, printed, want)
		}
	}
}
