// Package testcluster gives tests a real kube-apiserver on loopback, and the operator's own binary.
package testcluster

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

// Cluster is a control plane with RBAC on, and no node.
type Cluster struct {
	Environment *envtest.Environment
	// Config and Kubeconfig have every right.
	Config     *rest.Config
	Kubeconfig string

	t testing.TB
}

// Repository joins elements to the root of the checkout.
func Repository(elements ...string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{here, "..", "..", "..", ".."}, elements...)...)
}

// Tool is the path of a program in $KUBEBUILDER_ASSETS. Without it, see realdata.Missing.
func Tool(t testing.TB, name string) string {
	t.Helper()
	assets := os.Getenv("KUBEBUILDER_ASSETS")
	if assets == "" {
		realdata.Missing(t, "real cluster", errors.New("KUBEBUILDER_ASSETS is not set"))
	}
	return filepath.Join(assets, name)
}

// Start runs an empty cluster until the test ends.
func Start(t testing.TB) *Cluster {
	t.Helper()
	return start(t, Tool(t, "kube-apiserver"))
}

func start(t testing.TB, apiServer string) *Cluster {
	t.Helper()
	c := &Cluster{t: t, Environment: &envtest.Environment{UseExistingCluster: new(false)}}
	server := c.Environment.ControlPlane.GetAPIServer()
	server.Path = apiServer
	c.Environment.ControlPlaneStartTimeout = 2 * time.Minute // the default is too short for a busy machine
	server.Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	var err error
	c.Config, err = c.Environment.Start()
	c.check(err)
	t.Cleanup(func() { c.check(c.Environment.Stop()) })
	c.Kubeconfig = filepath.Join(t.TempDir(), "kubeconfig")
	c.check(os.WriteFile(c.Kubeconfig, c.Environment.KubeConfig, 0o600))
	return c
}

func (c *Cluster) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// Kubectl runs kubectl with every right, and returns what it printed.
func (c *Cluster) Kubectl(arguments ...string) string {
	c.t.Helper()
	printed, err := exec.Command(Tool(c.t, "kubectl"),
		append([]string{"--kubeconfig", c.Kubeconfig, "--cache-dir", filepath.Dir(c.Kubeconfig)}, arguments...)...).CombinedOutput()
	if err != nil {
		c.t.Fatalf("kubectl %v: %v\n%s", arguments, err, printed)
	}
	return string(printed)
}

// InstallOperatorRights applies the generated CRDs and RBAC, and returns a kubeconfig for the operator's account.
func (c *Cluster) InstallOperatorRights() string {
	c.t.Helper()
	c.Kubectl("create", "namespace", "flare-system")
	c.Kubectl("apply", "-f", Repository("config", "crd", "bases"),
		"-f", Repository("config", "rbac", "role.yaml"), "-f", Repository("config", "rbac", "account.yaml"))
	c.Kubectl("wait", "--for=condition=Established", "crd", "--all")
	return c.KubeconfigFor("flare-system", "flare-operator")
}

// KubeconfigFor writes a kubeconfig with the rights of a ServiceAccount.
func (c *Cluster) KubeconfigFor(namespace, account string) string {
	c.t.Helper()
	config, err := clientcmd.Load(c.Environment.KubeConfig)
	c.check(err)
	token := c.Kubectl("create", "token", account, "--namespace", namespace)
	for _, user := range config.AuthInfos {
		user.ClientCertificateData, user.ClientKeyData, user.Token = nil, nil, strings.TrimSpace(token)
	}
	path := filepath.Join(c.t.TempDir(), "kubeconfig")
	c.check(clientcmd.WriteToFile(*config, path))
	return path
}
