package operator

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/controllers"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
)

// Name is what the operator calls itself in Events and its Lease.
const Name = "flare-operator"

// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=flare-system,resources=leases,verbs=get;create;update
// +kubebuilder:rbac:groups="",namespace=flare-system,resources=events,verbs=create;patch

// ClusterOptions are the settings of the operator in a cluster.
type ClusterOptions struct {
	Options
	LeaderElect      bool
	LeaderNamespace  string
	ProbeAddress     string
	ArtifactsAddress string
	ArtifactsService string
	Scope            Scope
	Metrics          metricsserver.Options
	Jobs             JobOptions
}

// AddFlags binds every setting.
func (o *ClusterOptions) AddFlags(flags *pflag.FlagSet) {
	o.Options.AddFlags(flags)
	o.AddRetentionFlags(flags)
	o.AddReceiversFlag(flags)
	o.Scope.addFlags(flags)
	o.addMetricsFlags(flags)
	o.Jobs.addFlags(flags)
	flags.StringVar(&o.Store, "store", "", "directory or s3:// URL that keeps datasets, models and issued forecasts (required)")
	flags.StringVar(&o.At, "at", "", "start the clock at this past time, for replays and tests")
	flags.BoolVar(&o.LeaderElect, "leader-elect", false, "let one replica at a time do the work")
	flags.StringVar(&o.LeaderNamespace, "leader-election-namespace", "", "namespace of the Lease (default: the Pod's)")
	flags.StringVar(&o.ProbeAddress, "health-probe-bind-address", "0", "address of /healthz and /readyz, or 0 for none")
	flags.StringVar(&o.ArtifactsAddress, "artifacts-bind-address", "127.0.0.1:9443", "address at which artifacts are served, if --artifacts-service is set")
	flags.StringVar(&o.ArtifactsService, "artifacts-service", "", "NAMESPACE/NAME:PORT of the Service that leads to that address")
}

func (o *ClusterOptions) linkBase() (string, error) {
	if o.ArtifactsService == "" {
		return "", nil
	}
	namespace, service, ok := strings.Cut(o.ArtifactsService, "/")
	if !ok {
		return "", fmt.Errorf("--artifacts-service: %q is not NAMESPACE/NAME:PORT", o.ArtifactsService)
	}
	return "/api/v1/namespaces/" + namespace + "/services/" + service + "/proxy", nil
}

// Run runs the controllers until the context ends.
func (o *ClusterOptions) Run(ctx context.Context, config *rest.Config) error {
	if o.Store == "" {
		return errors.New("--store is required: promoted models and issued forecasts cannot be rebuilt, so it should be a lasting volume")
	}
	now, clockErr := o.Clock()
	linkBase, linkErr := o.linkBase()
	if err := errors.Join(clockErr, linkErr, o.Scope.check(), o.secureMetrics()); err != nil {
		return err
	}
	env, err := o.awaitEnvironment(ctx, now, linkBase)
	if err != nil {
		return err
	}
	defer env.Store.Close()

	mgr, err := ctrl.NewManager(config, ctrl.Options{
		Scheme:                        Scheme(),
		Cache:                         o.Scope.cache(),
		Metrics:                       o.Metrics,
		HealthProbeBindAddress:        o.ProbeAddress,
		LeaderElection:                o.LeaderElect,
		LeaderElectionID:              o.Scope.lease(),
		LeaderElectionNamespace:       o.LeaderNamespace,
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return err
	}
	env.Client, env.Notify, env.Owns = mgr.GetClient(), recordEvents(mgr), o.Scope.owns
	if env.Jobs, err = o.dispatcher(mgr, env); err != nil {
		return err
	}
	if env.Links != nil {
		err = mgr.Add(&manager.Server{Name: "artifacts", Server: &http.Server{
			Addr: o.ArtifactsAddress, Handler: env.Links.Handler(), ReadHeaderTimeout: 10 * time.Second,
		}})
	}
	if err := errors.Join(err,
		controllers.New(env).Register(ctx, mgr),
		mgr.Add(o.Pruner(mgr, env.Store, o.Scope)),
		Measure(mgr, o.Scope, now),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("cache", cacheSynced(mgr)),
	); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func cacheSynced(mgr ctrl.Manager) healthz.Checker {
	return func(request *http.Request) error {
		ctx, cancel := context.WithTimeout(request.Context(), 500*time.Millisecond)
		defer cancel()
		if !mgr.GetCache().WaitForCacheSync(ctx) {
			return errors.New("the objects have not been listed yet")
		}
		return nil
	}
}

func recordEvents(mgr ctrl.Manager) reconcile.Notifier {
	recorder := mgr.GetEventRecorder(Name)
	return func(object v1alpha1.Object, event reconcile.Event) {
		eventType := corev1.EventTypeNormal
		if event.Warning {
			eventType = corev1.EventTypeWarning
		}
		recorder.Eventf(object, nil, eventType, event.Reason, event.Condition, "%s", event.Message)
		mgr.GetLogger().Info(event.Message, "kind", v1alpha1.KindOf(object), "namespace", object.GetNamespace(), "name", object.GetName(),
			"condition", event.Condition, "reason", event.Reason)
	}
}
