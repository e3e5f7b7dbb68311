package operator

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/client-go/kubernetes"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/flare-operator/flare-operator/controllers"
	"github.com/flare-operator/flare-operator/internal/kube/batch"
)

// JobOptions say whether, and within what limits, spec.job is honoured.
type JobOptions struct {
	Template          string
	MaxJobs, MaxPods  int
	MaxCPU, MaxMemory resource.QuantityValue
	Taints            []string
	RelayAddress      string
	RelayURL          string
}

func (j *JobOptions) addFlags(flags *pflag.FlagSet) {
	j.MaxCPU.Quantity, j.MaxMemory.Quantity = resource.MustParse("8"), resource.MustParse("16Gi")
	flags.StringVar(&j.Template, "job-template", "", "`FILE` with the PodTemplate of Jobs; without it, objects with a spec.job stall")
	flags.IntVar(&j.MaxJobs, "job-max-running", 4, "most Jobs at once")
	flags.IntVar(&j.MaxPods, "job-max-pods", 8, "most Pods at once in one Job")
	flags.Var(&j.MaxCPU, "job-max-cpu", "most CPU that spec.job may ask for each Pod")
	flags.Var(&j.MaxMemory, "job-max-memory", "most memory that spec.job may ask for each Pod")
	flags.StringSliceVar(&j.Taints, "job-allow-taint", nil, "the key of a taint that spec.job may tolerate")
	flags.StringVar(&j.RelayAddress, "job-relay-bind-address", "127.0.0.1:9091", "address at which the leader takes Jobs' requests for the solar services")
	flags.StringVar(&j.RelayURL, "job-relay-url", "", "URL by which Jobs reach that address (required with --job-template)")
}

func (j *JobOptions) policy() (batch.Policy, error) {
	policy := batch.Policy{
		MaxJobs: j.MaxJobs, MaxPods: j.MaxPods, Taints: j.Taints,
		Max: corev1.ResourceList{corev1.ResourceCPU: j.MaxCPU.Quantity, corev1.ResourceMemory: j.MaxMemory.Quantity},
	}
	if min(j.MaxJobs, j.MaxPods, j.MaxCPU.Sign(), j.MaxMemory.Sign()) <= 0 {
		return policy, errors.New("each --job-max flag must be above 0")
	}
	if !strings.HasPrefix(j.RelayURL, "http://") {
		return policy, errors.New("--job-template needs --job-relay-url=http://HOST:PORT, leading to --job-relay-bind-address")
	}
	manifest, err := os.ReadFile(j.Template)
	if err == nil {
		policy.Template, err = batch.ParseTemplate(manifest)
	}
	if err != nil {
		return policy, fmt.Errorf("--job-template: %w", err)
	}
	return policy, nil
}

// dispatcher lets the leader run Jobs, and relay their requests.
func (o *ClusterOptions) dispatcher(mgr ctrl.Manager, env controllers.Environment) (*batch.Dispatcher, error) {
	if o.Jobs.Template == "" {
		return &batch.Dispatcher{}, nil
	}
	policy, policyErr := o.Jobs.policy()
	api, apiErr := kubernetes.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err := errors.Join(policyErr, apiErr); err != nil {
		return nil, err
	}
	dispatcher := batch.New(batch.Options{Policy: policy, API: api, Store: env.Store, Operator: o.Scope.lease(), Args: o.workerArgs(o.Jobs.RelayURL)})
	return dispatcher, errors.Join(mgr.Add(dispatcher), mgr.Add(&manager.Server{
		Name: "relay", OnlyServeWhenLeader: true,
		// Workers ask again, so a shutdown need not wait for their turns.
		ShutdownTimeout: new(time.Second),
		Server:          &http.Server{Addr: o.Jobs.RelayAddress, Handler: dispatcher.Guard(env.Sources.Relay()), ReadHeaderTimeout: 10 * time.Second},
	}))
}
