package operator

import (
	"crypto/tls"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"
	ctrl "sigs.k8s.io/controller-runtime"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"

	"github.com/flare-operator/flare-operator/internal/kube/metrics"
)

func (o *ClusterOptions) addMetricsFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.Metrics.BindAddress, "metrics-bind-address", "0", "address of /metrics, or 0 for none")
	flags.BoolVar(&o.Metrics.SecureServing, "metrics-secure", true, "serve metrics over HTTPS, to callers whom the cluster allows to get /metrics")
	flags.StringVar(&o.Metrics.CertDir, "metrics-cert-dir", "", "directory with the metrics' tls.crt and tls.key (default: a self-signed certificate)")
}

// secureMetrics has callers checked, and refuses a certificate that the server would silently replace with a self-signed one.
func (o *ClusterOptions) secureMetrics() error {
	if o.Metrics.SecureServing {
		o.Metrics.FilterProvider = filters.WithAuthenticationAndAuthorization
	}
	if dir := o.Metrics.CertDir; dir != "" {
		if _, err := tls.LoadX509KeyPair(filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key")); err != nil {
			return fmt.Errorf("--metrics-cert-dir: %w", err)
		}
	}
	return nil
}

// Measure registers all the metrics. A process can do so once.
func Measure(mgr ctrl.Manager, scope Scope, now func() time.Time) error {
	objects := metrics.Objects{Cache: mgr.GetCache(), Shard: scope.Shard, Owns: scope.owns, Elected: mgr.Elected(), Now: now}
	return errors.Join(ctrlmetrics.Registry.Register(metrics.Requests), ctrlmetrics.Registry.Register(objects))
}
