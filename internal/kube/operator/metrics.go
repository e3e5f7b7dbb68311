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
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/flare-operator/flare-operator/internal/kube/metrics"
)

// MetricsOptions say how /metrics is served.
type MetricsOptions struct {
	Address string
	Secure  bool
	CertDir string
}

func (m *MetricsOptions) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&m.Address, "metrics-bind-address", "0", "address of /metrics, or 0 for none")
	flags.BoolVar(&m.Secure, "metrics-secure", true, "serve metrics over HTTPS, to callers whom the cluster allows to get /metrics")
	flags.StringVar(&m.CertDir, "metrics-cert-dir", "", "directory with the metrics' tls.crt and tls.key (default: a self-signed certificate)")
}

// check refuses a certificate that the server would silently replace with a self-signed one.
func (m *MetricsOptions) check() error {
	if m.CertDir == "" {
		return nil
	}
	if _, err := tls.LoadX509KeyPair(filepath.Join(m.CertDir, "tls.crt"), filepath.Join(m.CertDir, "tls.key")); err != nil {
		return fmt.Errorf("--metrics-cert-dir: %w", err)
	}
	return nil
}

func (m *MetricsOptions) server() metricsserver.Options {
	options := metricsserver.Options{BindAddress: m.Address, SecureServing: m.Secure, CertDir: m.CertDir}
	if m.Secure {
		options.FilterProvider = filters.WithAuthenticationAndAuthorization
	}
	return options
}

// Measure registers all the metrics. A process can do so once.
type Measure func(mgr ctrl.Manager, scope Scope, now func() time.Time) error

// CountRequests must come before Environment, which makes the client whose requests are counted.
func (o *Options) CountRequests() Measure {
	requests := metrics.NewRequests()
	o.observe = requests.Observe
	return func(mgr ctrl.Manager, scope Scope, now func() time.Time) error {
		objects := metrics.Objects{Cache: mgr.GetCache(), Shard: scope.Shard, Owns: scope.owns, Elected: mgr.Elected(), Now: now}
		return errors.Join(ctrlmetrics.Registry.Register(requests), ctrlmetrics.Registry.Register(objects))
	}
}
