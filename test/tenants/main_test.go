// Package tenants tests what the operator promises about those who may write manifests.
package tenants

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/rogpeppe/go-internal/testscript"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli"
	"github.com/flare-operator/flare-operator/internal/kube/operator"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

// TestMain puts this binary on the PATH as flare.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"flare": func() { os.Exit(cli.Main()) }})
}

var start = time.Date(2025, time.April, 1, 0, 10, 0, 0, time.UTC)

const (
	fromFiles = "sharp: {files: [sharp.csv]}, flares: {files: [flares.csv]}"
	builtIn   = "pretrained: {name: M-24h}"
)

// site is an installation that tenants share. Its Sun is simulated, and its services are a fake on loopback.
type site struct {
	*testing.T
	sun      *simulate.Sun
	services *fakesun.Server
	dataDir  string

	process    *testcluster.Process
	kubeconfig string
	config     *rest.Config
	api        client.Client
}

func newSite(t *testing.T) *site {
	log.SetLogger(logr.Discard())
	s := &site{T: t, dataDir: t.TempDir(), sun: simulate.New(0, solar.Period{Start: start.AddDate(0, -22, 0), End: start.AddDate(0, 0, 1)})}
	s.must(s.sun.WriteFiles(s.dataDir))
	s.services = fakesun.Start(t, fakesun.Data{Definitive: s.sun.Archive, NearRealTime: s.sun.Archive, Flares: s.sun.List})
	s.services.SetTime(start)
	return s
}

func (s *site) flags() []string {
	flags := []string{"--data-dir", s.dataDir, "--at", start.Format(time.RFC3339)}
	for _, service := range []string{"jsoc", "hek", "swpc", "ncei", "ncei-legacy"} {
		flags = append(flags, "--"+service+"-url="+s.services.URL)
	}
	return flags
}

// up runs `flare up` until the test ends.
func (s *site) up(flags ...string) *site {
	state := s.TempDir()
	command := exec.Command("flare", slices.Concat([]string{"up", "--state-dir", state}, s.flags(), flags)...)
	command.Env = append(os.Environ(), "TMPDIR="+s.TempDir())
	s.process = testcluster.Run(s, command)
	testcluster.Eventually(s, "flare up", func() bool { return strings.Contains(s.process.Log(), "Ready.") })
	s.connect(filepath.Join(state, "kubeconfig"))
	return s
}

func (s *site) connect(kubeconfig string) {
	var err error
	s.kubeconfig = kubeconfig
	s.config, err = clientcmd.BuildConfigFromFlags("", kubeconfig)
	s.must(err)
	s.config.QPS = -1
	s.api, err = client.New(s.config, client.Options{Scheme: operator.Scheme()})
	s.must(err)
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// apply sends a spec, given as YAML, for NAMESPACE/NAME.
func apply[O any, T interface {
	*O
	v1alpha1.Object
}](s *site, id, spec string) T {
	s.Helper()
	object := T(new(O))
	namespace, name, _ := strings.Cut(id, "/")
	object.SetNamespace(namespace)
	object.SetName(name)
	body := fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {%s}}", v1alpha1.GroupVersion, v1alpha1.KindOf(object), name, spec)
	s.must(s.api.Patch(s.Context(), object, client.RawPatch(types.ApplyPatchType, []byte(body)), client.FieldOwner("test")))
	return object
}

// until reads an object again and again.
func (s *site) until(object v1alpha1.Object, what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		s.must(s.api.Get(s.Context(), client.ObjectKeyFromObject(object), object))
		if holds() {
			return
		}
		if time.Now().After(deadline) {
			s.Fatalf("%s %s is not %s: %v", v1alpha1.KindOf(object), client.ObjectKeyFromObject(object), what, object.Common().Conditions)
		}
	}
}

func (s *site) await(object v1alpha1.Object, conditionType string) {
	s.Helper()
	s.until(object, conditionType, func() bool { return v1alpha1.Holds(object, conditionType) })
}

// refusal waits for an object to stall, and returns why it did.
func (s *site) refusal(object v1alpha1.Object) string {
	s.Helper()
	s.await(object, v1alpha1.ConditionStalled)
	return v1alpha1.Condition(object, v1alpha1.ConditionStalled).Message
}

// counted is a server that counts its requests.
type counted struct {
	*httptest.Server
	host     string
	requests atomic.Int64
}

func (s *site) serve(handler http.Handler) *counted {
	server := &counted{}
	server.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		server.requests.Add(1)
		handler.ServeHTTP(w, r)
	}))
	server.host = server.Listener.Addr().String()
	s.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

// get asks the API server for a path.
func (s *site) get(config *rest.Config, path string) (status int, body string) {
	s.Helper()
	caller, err := rest.HTTPClientFor(config)
	s.must(err)
	reply, err := caller.Get(strings.TrimSuffix(config.Host, "/") + path)
	s.must(err)
	defer reply.Body.Close()
	read, err := io.ReadAll(reply.Body)
	s.must(err)
	return reply.StatusCode, string(read)
}

func (s *site) flare(kubeconfig string, arguments ...string) (printed string, err error) {
	output, err := exec.CommandContext(s.Context(), "flare", append(arguments, "--kubeconfig", kubeconfig)...).CombinedOutput()
	return string(output), err
}
