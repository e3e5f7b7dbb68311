// Package jobs tests spec.job with a real API server and Job controller, the chart's template and rights,
// and a stand-in for the nodes.
package jobs

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/go-logr/logr"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/operator"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

const (
	release = "flare-operator"
	home    = "flare-system"
)

// installation is the chart's operator, as a process with its ServiceAccount's rights.
type installation struct {
	*testcluster.Cluster
	api     *kubernetes.Clientset
	objects client.Client
	nodes   *kubelet
	// public serves Jobs. The mirror has the same data under other cache keys, so that a build from it shares no work.
	public, mirror *services

	program, store, dataDir, relay string
	args, jobArgs                  []string
	operator                       *testcluster.Process
	whole                          *testing.T
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func render(t *testing.T, settings string) (string, error) {
	t.Helper()
	command := exec.Command(testcluster.Tool(t, "helm"), "template", release, testcluster.Repository("charts", "flare-operator"),
		"--namespace", home, "--set=image.repository=registry.invalid/flare-operator,jobs.enabled=true,"+settings)
	command.Env = []string{"KUBECONFIG=" + os.DevNull, "HOME=" + t.TempDir()}
	printed, err := command.CombinedOutput()
	return string(printed), err
}

func install(t *testing.T) *installation {
	ctrl.SetLogger(logr.Discard())
	in := &installation{Cluster: testcluster.Start(t), whole: t, store: t.TempDir(), dataDir: t.TempDir(), relay: testcluster.FreeAddress(t)}
	in.program, in.api = testcluster.BuildOperator(t), kubernetes.NewForConfigOrDie(in.Config)
	manifests, err := render(t, "store.volume.existingClaim=shared,jobs.storeIsReadWriteMany=true,jobs.allowedTaints={batch},jobs.maxRunning=3")
	if err != nil {
		t.Fatal(err, manifests)
	}
	in.Kubectl("create", "namespace", home)
	in.Kubectl("label", "namespace", home, "pod-security.kubernetes.io/enforce=restricted")
	in.Kubectl("apply", "--server-side", "-f", writeFile(t, "chart.yaml", manifests))
	in.Kubectl("wait", "--for=condition=Established", "crd", "--all")
	in.objects, err = client.New(in.Config, client.Options{Scheme: operator.Scheme()})
	check(t, err)
	testcluster.Run(t, exec.Command(testcluster.Tool(t, "kube-controller-manager"), "--kubeconfig", in.Kubeconfig,
		"--secure-port=0", "--leader-elect=false", "--controllers=job,garbagecollector"))

	sun := simulate.New(0, simulated)
	check(t, sun.WriteFiles(in.dataDir))
	data := withMaps(sun)
	in.public, in.mirror = startServices(t, data), startServices(t, data)
	close(in.mirror.resume)
	in.nodes = startKubelet(t, in.api.CoreV1().Pods(home), in.program)

	in.args = []string{
		"--kubeconfig=" + in.KubeconfigFor(home, release), "--store=" + in.store, "--data-dir=" + in.dataDir,
		"--allow-host=" + strings.TrimPrefix(in.mirror.url, "http://"),
	}
	for _, service := range []string{"jsoc", "hek", "swpc", "ncei", "ncei-legacy"} {
		in.args = append(in.args, "--"+service+"-url="+in.public.url)
	}
	in.jobArgs = append(in.chartJobArgs(t), "--job-relay-bind-address="+in.relay, "--job-relay-url=http://"+in.relay)
	in.restart(in.jobArgs...)
	return in
}

// chartJobArgs are the Deployment's flags for Jobs, with a file in place of the mounted ConfigMap.
func (in *installation) chartJobArgs(t *testing.T) (args []string) {
	deployment, err := in.api.AppsV1().Deployments(home).Get(t.Context(), release, metav1.GetOptions{})
	check(t, err)
	files, err := in.api.CoreV1().ConfigMaps(home).Get(t.Context(), release+"-jobs", metav1.GetOptions{})
	check(t, err)
	for _, arg := range deployment.Spec.Template.Spec.Containers[0].Args {
		if name, ok := strings.CutPrefix(arg, "--job-template=/etc/flare/jobs/"); ok {
			arg = "--job-template=" + writeFile(t, name, files.Data[name])
		}
		if strings.HasPrefix(arg, "--job-") {
			args = append(args, arg)
		}
	}
	return args
}

// restart shuts the operator down in good order, and starts another.
func (in *installation) restart(more ...string) {
	if in.operator != nil {
		in.operator.Stop(syscall.SIGTERM)
	}
	in.operator = testcluster.Run(in.whole, exec.Command(in.program, append(more, in.args...)...))
}

// apply creates or replaces an object in the namespace "default", from its spec in YAML's flow style.
func (in *installation) apply(t *testing.T, kind, name, spec string) {
	t.Helper()
	in.Kubectl("apply", "-n", "default", "-f", writeFile(t, "object.yaml",
		"apiVersion: flare-operator.io/v1alpha1\nkind: "+kind+"\nmetadata: {name: "+name+"}\nspec: {"+spec+"}\n"))
}

// await reads an object until it is as wanted.
func await[O any, T interface {
	*O
	v1alpha1.Object
}](t *testing.T, in *installation, name string, wanted func(v1alpha1.Object) bool) (object T) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("%s: %+v", name, object.Common())
		}
	}()
	testcluster.Eventually(t, name, func() bool {
		object = new(O)
		check(t, in.objects.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: name}, object))
		if wanted(object) {
			return true
		}
		if v1alpha1.Holds(object, v1alpha1.ConditionStalled) {
			t.Fatalf("%s has stalled", name)
		}
		return false
	})
	return object
}

func ready(object v1alpha1.Object) bool { return v1alpha1.Holds(object, v1alpha1.ConditionReady) }

func stalledOn(cause string) func(v1alpha1.Object) bool {
	return func(object v1alpha1.Object) bool {
		return v1alpha1.Holds(object, v1alpha1.ConditionStalled) && strings.Contains(v1alpha1.Condition(object, v1alpha1.ConditionStalled).Message, cause)
	}
}

func atStep(text string) func(v1alpha1.Object) bool {
	return func(object v1alpha1.Object) bool {
		progress := object.Common().Progress
		return progress != nil && strings.Contains(progress.Step, text)
	}
}

func (in *installation) jobs(t *testing.T) []batchv1.Job {
	t.Helper()
	list, err := in.api.BatchV1().Jobs("").List(t.Context(), metav1.ListOptions{})
	check(t, err)
	return list.Items
}

func (in *installation) awaitNoJobs(t *testing.T) {
	t.Helper()
	testcluster.Eventually(t, "the Jobs to be deleted", func() bool { return len(in.jobs(t)) == 0 })
}
