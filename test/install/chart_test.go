package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/flare-operator/flare-operator/internal/kube/operator"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

const everyOption = "testdata/every-option.yaml"

func TestChartRefusals(t *testing.T) {
	testcluster.Tool(t, "helm")
	for values, want := range map[string]string{
		"image.repository=":                                        "no image is published",
		"image.repository=example.com/flare:1":                     "/image/repository",
		"replicas=2":                                               "cannot share a local directory",
		"strategy=RollingUpdate":                                   "two Pods on one local directory",
		"store.type=emptyDir":                                      "store.acceptDataLoss=true",
		"store.type=s3":                                            "store.s3.bucket is required",
		"store.s3.bucket=flares":                                   "set store.type=s3",
		"store.ledgerRetention=730":                                "/store/ledgerRetention",
		"store.tipe=s3":                                            "'tipe' not allowed",
		"resources.limits.memory=512m":                             "/resources/limits/memory",
		"extraArgs={--store=/tmp}":                                 "use store",
		"extraArgs={--leader-elect=false}":                         "get around the chart's checks",
		"metrics.secure=false,metrics.certSecret=tls":              "metrics.secure=true",
		"metrics.enabled=false,metrics.alerts.enabled=true":        "metrics.enabled=true",
		"store.type=emptyDir,store.acceptDataLoss=true,replicas=2": "cannot share a local directory",
		"store.type=s3,store.s3.bucket=flares,store.volume.existingClaim=mine":     "set store.type=volume",
		"dataVolume.persistentVolumeClaim.claimName=flare-operator-store":          "the store's own claim",
		"firstForecast.enabled=true,firstForecast.namespace=b,watchNamespaces={a}": "not in watchNamespaces",
	} {
		if _, err := template(t, "--set", values); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want a refusal with %q", values, err, want)
		}
	}
	render(t, "--set=store.type=emptyDir,store.acceptDataLoss=true,store.artifactRetention=0,resources.limits=null")
}

func TestValuesReachTheOperator(t *testing.T) {
	rendered := render(t, "--values", everyOption)
	container := first[appsv1.Deployment](t, rendered, "Deployment").Spec.Template.Spec.Containers[0]
	var options operator.ClusterOptions
	flags := pflag.NewFlagSet("operator", pflag.ContinueOnError)
	options.AddFlags(flags)
	check(t, flags.Parse(slices.DeleteFunc(container.Args, func(flag string) bool { return strings.HasPrefix(flag, "--zap-") })))

	got := map[string]string{
		"store": options.Store, "shard": options.Scope.Shard, "ncei": options.URLs.NCEILegacy, "ledger": options.LedgerRetention.String(),
		"image": container.Image, "credentials": container.EnvFrom[0].SecretRef.Name,
	}
	for _, variable := range container.Env {
		got[variable.Name] = variable.Value
	}
	for _, port := range first[networkingv1.NetworkPolicy](t, rendered, "NetworkPolicy").Spec.Egress[0].Ports {
		got["egress"] += port.Port.String() + " "
	}
	if difference := cmp.Diff(map[string]string{
		"store":        "s3://flares?endpoint=https%3A%2F%2Fs3.example.com%3A9000&prefix=prod%2F&region=eu-west-1&use_path_style=true",
		"shard":        "east",
		"ncei":         "https://mirror.example.com:8444/ncei/",
		"ledger":       "17520h0m0s",
		"image":        "registry.invalid/flare-operator:2.0@sha256:" + strings.Repeat("0", 64),
		"credentials":  "s3",
		"egress":       "53 53 3128 443 6443 80 8443 8444 8445 9000 ",
		"GOMEMLIMIT":   "1287MiB", // 0.9 × 1.5e9 bytes
		"SSL_CERT_DIR": "/etc/flare/ca/configmap:/etc/flare/ca/secret",
		"HTTP_PROXY":   "http://proxy.example.com:3128",
		"HTTPS_PROXY":  "http://proxy.example.com:3128",
		"NO_PROXY":     "$(KUBERNETES_SERVICE_HOST),.svc,.cluster.local,s3.example.com",
		"TZ":           "UTC",
	}, got); difference != "" {
		t.Error(difference)
	}
}

func TestMonitoringObjectsHoldTheirFiles(t *testing.T) {
	rendered := render(t, "--values", everyOption)
	rules := first[map[string]any](t, rendered, "PrometheusRule")["spec"]
	if difference := cmp.Diff(documents(t, read(t, filepath.Join(chart, "files", "alerts.yaml")))[0].Object, rules); difference != "" {
		t.Error(difference)
	}
	if first[corev1.ConfigMap](t, rendered, "ConfigMap").Data["flare-operator.json"] != read(t, filepath.Join(chart, "files", "dashboard.json")) {
		t.Error("the ConfigMap does not hold the dashboard")
	}
	type monitor struct {
		Spec struct {
			Endpoints []struct {
				Relabelings []map[string]string `json:"relabelings"`
			} `json:"endpoints"`
		} `json:"spec"`
	}
	if rule := first[monitor](t, rendered, "ServiceMonitor").Spec.Endpoints[0].Relabelings[0]; rule["targetLabel"] != "job" || rule["replacement"] != "flare-operator" {
		t.Errorf("the alerts' job is not set: %v", rule)
	}
}

func TestKustomizeInstallsWhatTheChartDoes(t *testing.T) {
	// The two differ in metadata, and in the name of the Role for the Lease.
	essence := func(stream string) map[string]map[string]any {
		objects := map[string]map[string]any{}
		for _, object := range documents(t, strings.ReplaceAll(stream, release+"-leader", release)) {
			objects[fmt.Sprint(object.GetKind(), " ", object.GetNamespace(), "/", object.GetName())] = object.Object
			unstructured.RemoveNestedField(object.Object, "metadata")
		}
		delete(objects, "Namespace /"+home)
		return objects
	}
	if difference := cmp.Diff(essence(render(t)), essence(kustomize(t, testcluster.Repository("config", "default")))); difference != "" {
		t.Errorf("-chart +kustomize:\n%s", difference)
	}
}

// Managed control planes reach few ports of a Pod. Links in statuses name the port, so those of 0.1.0 still lead there.
func TestArtifactsAreServedOnTheWebhookPort(t *testing.T) {
	for name, rendered := range map[string]string{"chart": render(t), "kustomize": kustomize(t, testcluster.Repository("config", "default"))} {
		container := first[appsv1.Deployment](t, rendered, "Deployment").Spec.Template.Spec.Containers[0]
		service := first[corev1.Service](t, rendered, "Service").Spec.Ports[0]
		admitted := first[networkingv1.NetworkPolicy](t, rendered, "NetworkPolicy").Spec.Ingress[0].Ports[0].Port
		if !slices.Contains(container.Ports, corev1.ContainerPort{Name: "artifacts", ContainerPort: 9443, Protocol: corev1.ProtocolTCP}) ||
			!slices.Contains(container.Args, "--artifacts-bind-address=:9443") ||
			!slices.Contains(container.Args, "--artifacts-service=flare-system/flare-operator:artifacts") ||
			service.Name != "artifacts" || service.TargetPort.String() != "artifacts" || admitted.IntValue() != 9443 {
			t.Errorf("%s: the container has %v and %v, the Service %v, and the policy admits %v", name, container.Ports, container.Args, service, admitted)
		}
	}
}
