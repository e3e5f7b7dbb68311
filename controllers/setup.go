// Package controllers holds the three reconcilers.
package controllers

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/artifacts"
	"github.com/flare-operator/flare-operator/internal/kube/batch"
	"github.com/flare-operator/flare-operator/internal/kube/notify"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/kube/resolve"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task"
)

// +kubebuilder:rbac:groups=flare-operator.io,resources=flaredatasets;flaremodels;flareforecasts,verbs=get;list;watch
// +kubebuilder:rbac:groups=flare-operator.io,resources=flaredatasets/status;flaremodels/status;flareforecasts/status,verbs=update
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// Environment is what the reconcilers work with.
type Environment struct {
	Client  client.Client
	Store   *store.Store
	Sources *resolve.Resolver
	// Jobs is nil outside a cluster, where work with a spec.job is done in this process like any other.
	Jobs *batch.Dispatcher
	// Links is nil if artifacts are not served.
	Links  *artifacts.Server
	Now    func() time.Time
	Notify reconcile.Notifier
	// Version is the release, which each revision's report records.
	Version string
	// Receivers are those that spec.notify may name.
	Receivers notify.Receivers
	// Owns picks the objects that this operator handles. Nil means all.
	Owns func(v1alpha1.Object) bool
}

// Controllers is one reconciler for each kind.
type Controllers struct {
	datasets  *reconcile.Loop[*v1alpha1.FlareDataset]
	models    *reconcile.Loop[*v1alpha1.FlareModel]
	forecasts *reconcile.Loop[*v1alpha1.FlareForecast]
	client    client.Client
	stopJobs  []func()
}

// New makes the reconcilers.
func New(env Environment) *Controllers {
	datasets, models, forecasts := newDatasetSteps(env), newModelSteps(env), newForecastSteps(env)
	c := &Controllers{
		datasets:  newLoop[v1alpha1.FlareDataset](env, datasets, &datasets.builds),
		models:    newLoop[v1alpha1.FlareModel](env, models, &models.trainings),
		forecasts: newLoop[v1alpha1.FlareForecast](env, forecasts, &forecasts.runs),
		client:    env.Client,
		stopJobs:  []func(){datasets.builds.Close, models.trainings.Close, forecasts.runs.Close, forecasts.verifications.Close, forecasts.watchers.close},
	}
	forecasts.verifications.Now, forecasts.verifications.Finished = env.Now, c.forecasts.Wake
	forecasts.runs.Finished, forecasts.watchers.wake = forecasts.watchers.finished, c.forecasts.WakeFirst
	forecasts.courier = notify.NewCourier(env.Receivers, env.Now, func(key client.ObjectKey) { c.forecasts.WakeFirst(key, reconcile.First) })
	c.stopJobs = append(c.stopJobs, forecasts.courier.Close)
	return c
}

func newLoop[O any, T interface {
	*O
	v1alpha1.Object
}, Result any](env Environment, steps reconcile.Steps[T], runner *task.Runner[client.ObjectKey, Result]) *reconcile.Loop[T] {
	loop := &reconcile.Loop[T]{Client: env.Client, Now: env.Now, Notify: env.Notify, Owns: env.Owns, New: func() T { return new(O) }, Steps: steps}
	runner.Now, runner.Finished = env.Now, loop.Wake
	return loop
}

// Close stops all background work.
func (c *Controllers) Close() {
	for _, stop := range c.stopJobs {
		stop()
	}
}

// referenceIndex finds objects by the name of the object that they depend on.
const referenceIndex = "reference"

// Register runs the reconcilers under a manager.
func (c *Controllers) Register(ctx context.Context, mgr ctrl.Manager) error {
	return errors.Join(
		mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.FlareModel{}, referenceIndex, func(object client.Object) []string {
			spec := object.(*v1alpha1.FlareModel).Spec
			return []string{spec.DatasetRef.Name, spec.CalibrationRef.Name}
		}),
		mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.FlareForecast{}, referenceIndex, func(object client.Object) []string {
			return []string{object.(*v1alpha1.FlareForecast).Spec.ModelRef.Name}
		}),
		c.datasets.Builder(mgr, 2).Complete(c.datasets),
		c.models.Builder(mgr, 2).
			Watches(&v1alpha1.FlareDataset{}, c.dependents(&v1alpha1.FlareModelList{}), beyondProgress).
			Complete(c.models),
		c.forecasts.Builder(mgr, 32).
			Watches(&v1alpha1.FlareModel{}, c.dependents(&v1alpha1.FlareForecastList{}), beyondProgress).
			Complete(c.forecasts),
		mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			<-ctx.Done()
			c.Close()
			return nil
		})),
	)
}

// beyondProgress keeps a job's progress reports from waking everything that depends on its object.
var beyondProgress = builder.WithPredicates(predicate.Funcs{UpdateFunc: func(update event.UpdateEvent) bool {
	withoutProgress := func(object client.Object) v1alpha1.Object {
		copied := object.DeepCopyObject().(v1alpha1.Object)
		copied.Common().Progress = nil
		copied.SetResourceVersion("")
		copied.SetManagedFields(nil)
		return copied
	}
	return !equality.Semantic.DeepEqual(withoutProgress(update.ObjectOld), withoutProgress(update.ObjectNew))
}})

func (c *Controllers) dependents(empty client.ObjectList) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, changed client.Object) []ctrl.Request {
		list := empty.DeepCopyObject().(client.ObjectList)
		if err := c.client.List(ctx, list, client.InNamespace(changed.GetNamespace()),
			client.MatchingFields{referenceIndex: changed.GetName()}, client.UnsafeDisableDeepCopy); err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "Cannot list dependents; they will notice at their next check")
		}
		var requests []ctrl.Request
		for _, object := range v1alpha1.Items(list) {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(object)})
		}
		return requests
	})
}

// hash names a combination of a spec and whatever else a result depends on.
func hash[Spec any](spec Spec, others ...string) string {
	sum := sha256.New()
	encoder := json.NewEncoder(sum)
	_, _ = encoder.Encode(spec), encoder.Encode(others) // both came from JSON
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

func (e Environment) link(object v1alpha1.Object, kind store.Kind, artifact *v1alpha1.Artifact) {
	if artifact != nil {
		artifact.URL = e.Links.Link(object.GetNamespace(), kind, store.Digest(artifact.Digest))
	}
}
