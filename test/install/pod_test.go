package install

import (
	"net/http"
	"os/exec"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes"

	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

// cluster is a real API server. It has no node, so its methods do what a kubelet would.
type cluster struct {
	*testcluster.Cluster
	t   *testing.T
	api *kubernetes.Clientset
}

func startCluster(t *testing.T) cluster {
	t.Helper()
	started := testcluster.Start(t)
	return cluster{Cluster: started, t: t, api: kubernetes.NewForConfigOrDie(started.Config)}
}

func (c cluster) createRestrictedNamespace(name string) {
	c.t.Helper()
	c.Kubectl("create", "namespace", name)
	c.Kubectl("label", "namespace", name, "pod-security.kubernetes.io/enforce=restricted")
}

func (c cluster) deployment() *appsv1.Deployment {
	c.t.Helper()
	deployment, err := c.api.AppsV1().Deployments(home).Get(c.t.Context(), release, metav1.GetOptions{})
	check(c.t, err)
	return deployment
}

func (c cluster) awaitDeployment() {
	c.t.Helper()
	c.Kubectl("wait", "-n", home, "--for=create", "--timeout=2m", "deployment/"+release)
}

// admit checks that a Pod passes the restricted level, and that the level is really enforced.
func (c cluster) admit(namespace string, spec corev1.PodSpec) {
	c.t.Helper()
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "probe"}, Spec: *spec.DeepCopy()}
	create := func() error {
		_, err := c.api.CoreV1().Pods(namespace).Create(c.t.Context(), pod, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return err
	}
	check(c.t, create())
	pod.Spec.SecurityContext = nil
	if err := create(); err == nil || !strings.Contains(err.Error(), `violates PodSecurity "restricted`) {
		c.t.Errorf("a Pod with no security context got %v", err)
	}
}

// pod is the Deployment's container as a process.
type pod struct {
	*testcluster.Process
	// addresses stand in for the container's ports, by name.
	addresses map[string]string
}

// runPod starts the image's entry point with the Deployment's arguments, environment and ServiceAccount, and waits
// for its probes. Directories stand in for volumes, by name, and loopback addresses for ports.
func (c cluster) runPod(volumes map[string]string, moreArguments ...string) pod {
	c.t.Helper()
	spec := c.deployment().Spec.Template.Spec
	c.admit(home, spec)
	container, running := spec.Containers[0], pod{addresses: map[string]string{}}
	var standIns []string
	for _, mount := range container.VolumeMounts {
		if dir, ok := volumes[mount.Name]; ok {
			standIns = append(standIns, "="+mount.MountPath, "="+dir)
		}
	}
	for _, port := range container.Ports {
		number := intstr.FromInt32(port.ContainerPort)
		running.addresses[port.Name] = testcluster.FreeAddress(c.t)
		standIns = append(standIns, "=:"+number.String(), "="+running.addresses[port.Name])
	}

	built, here := unpackedImage(c.t), strings.NewReplacer(standIns...)
	command := exec.Command(built.path(built.Config.Entrypoint[0]))
	for _, argument := range container.Args {
		command.Args = append(command.Args, here.Replace(argument))
	}
	command.Args = append(command.Args, moreArguments...)
	command.Env = []string{"KUBECONFIG=" + c.KubeconfigFor(home, spec.ServiceAccountName), "TMPDIR=" + c.t.TempDir()}
	for _, variable := range container.Env {
		command.Env = append(command.Env, here.Replace(variable.Name+"="+variable.Value))
	}
	running.Process = testcluster.Run(c.t, command)
	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe} {
		testcluster.Eventually(c.t, probe.HTTPGet.Path, func() bool {
			return statusOf(c.t, http.DefaultClient, "http://"+running.addresses[probe.HTTPGet.Port.StrVal]+probe.HTTPGet.Path) == http.StatusOK
		})
	}
	return running
}

// reportRunning writes the statuses that a cluster with a node would, which Helm and Flux wait for.
func (c cluster) reportRunning() {
	for object, status := range map[string]string{
		"pvc/flare-operator-store": `{"phase":"Bound"}`,
		"deployment/" + release: `{"observedGeneration":1,"replicas":1,"updatedReplicas":1,"readyReplicas":1,"availableReplicas":1,"conditions":[
			{"type":"Available","status":"True"},{"type":"Progressing","status":"True","reason":"NewReplicaSetAvailable"}]}`,
	} {
		c.Kubectl("patch", "-n", home, object, "--subresource=status", "--type=merge", "-p", `{"status":`+status+`}`)
	}
}

// statusOf is the HTTP status of a GET, or 0 if nothing answers.
func statusOf(t *testing.T, client *http.Client, url string) int {
	t.Helper()
	reply, err := client.Get(url)
	if err != nil {
		return 0
	}
	check(t, reply.Body.Close())
	return reply.StatusCode
}

// awaitReady waits for every object in a namespace, and shows them all if one is not Ready in time.
func (c cluster) awaitReady(namespace string) {
	c.t.Helper()
	if _, err := c.tryKubectl("wait", "--for=condition=Ready", "--timeout=5m", "flare", "--all", "-n", namespace); err != nil {
		c.t.Fatalf("%v\n%s", err, c.Kubectl("get", "flare", "-o", "wide", "-n", namespace))
	}
}

func (c cluster) tryKubectl(arguments ...string) (string, error) {
	return try(exec.Command(testcluster.Tool(c.t, "kubectl"),
		append([]string{"--kubeconfig", c.Kubeconfig, "--cache-dir", c.t.TempDir()}, arguments...)...))
}

// can asks the API server whether a user may do something.
func (c cluster) can(user string, action ...string) bool {
	c.t.Helper()
	answer, err := c.tryKubectl(append([]string{"auth", "can-i", "--as", user}, action...)...)
	if !strings.HasPrefix(answer, "no") {
		check(c.t, err)
	}
	return err == nil
}
