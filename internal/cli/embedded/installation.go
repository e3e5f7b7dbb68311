// Package embedded is a whole installation in one process: an API server, and the same controllers as in a cluster.
package embedded

import (
	"cmp"
	"context"
	"errors"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/flare-operator/flare-operator/controllers"
	"github.com/flare-operator/flare-operator/internal/cli/embedded/apiserver"
	"github.com/flare-operator/flare-operator/internal/kube/operator"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
)

// Options are the settings of a local installation.
type Options struct {
	operator.Options
	// StateDir keeps the objects across restarts. If it is empty, they are thrown away.
	StateDir string
	// MetricsAddress is where /metrics is served, or empty for nowhere.
	MetricsAddress string
	Now            func() time.Time
	Notify         reconcile.Notifier
}

// Installation is running until it is closed.
type Installation struct {
	Server *apiserver.Server
	Client client.WithWatch
	// Env is what the controllers work with.
	Env controllers.Environment

	stop    context.CancelFunc
	stopped chan struct{}
	failure error
}

// Start returns once objects can be applied.
func Start(ctx context.Context, options Options) (*Installation, error) {
	env, err := options.Environment(ctx, options.Now, apiserver.LinkBase)
	if err != nil {
		return nil, err
	}
	env.Notify = options.Notify
	installation := &Installation{Env: env, stopped: make(chan struct{})}
	if installation.Server, err = apiserver.Start(ctx, options.StateDir); err != nil {
		return nil, errors.Join(err, env.Store.Close())
	}
	installation.Server.HandleLinks(env.Links.Handler())
	if err := installation.startControllers(ctx, options); err != nil {
		return nil, errors.Join(err, installation.Server.Close(), env.Store.Close())
	}
	return installation, nil
}

func (i *Installation) startControllers(ctx context.Context, options Options) error {
	access := i.Server.Config
	mgr, err := ctrl.NewManager(access, ctrl.Options{
		Scheme:     operator.Scheme(),
		Metrics:    metricsserver.Options{BindAddress: cmp.Or(options.MetricsAddress, "0")},
		Controller: config.Controller{SkipNameValidation: new(true)}, // a process may start several in turn
	})
	if err != nil {
		return err
	}
	if i.Client, err = client.NewWithWatch(access, client.Options{Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper()}); err != nil {
		return err
	}
	if options.MetricsAddress != "" {
		if err := operator.Measure(mgr, operator.Scope{}, options.Now); err != nil {
			return err
		}
	}
	i.Env.Client = mgr.GetClient()
	if err := errors.Join(controllers.New(i.Env).Register(ctx, mgr), mgr.Add(options.Pruner(mgr, i.Env.Store, operator.Scope{}))); err != nil {
		return err
	}
	ctx, i.stop = context.WithCancel(ctx)
	go func() {
		defer close(i.stopped)
		i.failure = mgr.Start(ctx)
	}()
	return nil
}

// Stopped is closed when the controllers have ended, because the context did or because they failed.
func (i *Installation) Stopped() <-chan struct{} { return i.stopped }

// Close stops the controllers, then the server.
func (i *Installation) Close() error {
	i.stop()
	<-i.stopped
	return errors.Join(i.failure, i.Server.Close(), i.Env.Store.Close())
}
