package operator

import (
	"context"
	"errors"
	"net/http"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/flare-operator/flare-operator/controllers"
	"github.com/flare-operator/flare-operator/internal/store"
)

// awaitEnvironment waits out a store that is down. Meanwhile the Pod is alive but not ready, since a
// crash loop would add minutes to the outage.
func (o *ClusterOptions) awaitEnvironment(ctx context.Context, now func() time.Time, linkBase string) (controllers.Environment, error) {
	env, err := o.Environment(ctx, now, linkBase)
	if errors.Is(err, store.ErrFailed) && o.ProbeAddress != "0" && o.ProbeAddress != "" {
		probes := &http.Server{Addr: o.ProbeAddress, ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(
			func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path != "/healthz" {
					http.Error(w, "waiting for the store; see the log", http.StatusServiceUnavailable)
				}
			})}
		go func() { _ = probes.ListenAndServe() }() // the manager reports a bad address
		defer probes.Close()
	}
	for errors.Is(err, store.ErrFailed) {
		ctrl.Log.Info("Waiting for the store", "cause", err.Error())
		select {
		case <-ctx.Done():
			return env, err
		case <-time.After(3 * time.Second):
		}
		env, err = o.Environment(ctx, now, linkBase)
	}
	return env, err
}
