package operator

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/controllers"
	"github.com/flare-operator/flare-operator/internal/kube/artifacts"
	"github.com/flare-operator/flare-operator/internal/kube/metrics"
	"github.com/flare-operator/flare-operator/internal/kube/notify"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/store"
)

// Scheme knows the three kinds.
func Scheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(v1alpha1.AddToScheme(scheme))
	return scheme
}

// Environment opens all that the controllers need but a client and a notifier. linkBase is the path on the
// API server at which the caller will serve artifacts, or empty if it will not. The caller closes the store.
func (o *Options) Environment(ctx context.Context, now func() time.Time, linkBase string) (env controllers.Environment, err error) {
	env.Now, env.Version = now, Version
	if env.Receivers, err = notify.Load(o.ReceiversFile); err != nil {
		return env, fmt.Errorf("--receivers: %w", err)
	}
	if env.Store, err = store.Open(ctx, o.Store); err != nil {
		return env, err
	}
	env.Sources, err = o.Resolver(upstream.Options{Now: now, Observe: metrics.CountRequest, Cache: store.Cache{Space: env.Store.Shared()}})
	if err == nil && linkBase != "" {
		env.Links, err = artifacts.New(ctx, env.Store, linkBase)
	}
	if err != nil {
		return env, errors.Join(err, env.Store.Close())
	}
	return env, nil
}
