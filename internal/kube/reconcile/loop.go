// Package reconcile is the part of a reconciler that all kinds share: fetch the object, run its steps,
// derive its kstatus conditions, write the status once, and announce what changed.
package reconcile

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

const (
	// checkInterval is how often files, artifacts and the clock are looked at when nothing else is due.
	checkInterval = time.Minute
	// ProgressInterval is how often an object with a running job is looked at.
	ProgressInterval = 500 * time.Millisecond
	// cacheCatchUp is the wait for the cache to show a write.
	cacheCatchUp = 20 * time.Millisecond
)

// Steps is what is particular to one kind.
type Steps[T v1alpha1.Object] interface {
	// Run brings the object's status up to date, without waiting for anything slow.
	Run(ctx context.Context, object T, now time.Time) Decision
	// Forget drops all that is held for an object that is gone.
	Forget(key client.ObjectKey)
}

// Priority orders the objects that wait for a pass. The higher goes first, and zero is ordinary.
type Priority int

// First is the highest priority.
const First Priority = 3

type queue = priorityqueue.PriorityQueue[ctrl.Request]

// Loop reconciles one kind.
type Loop[T v1alpha1.Object] struct {
	Client client.Client
	Now    func() time.Time
	Notify Notifier
	// Owns may be nil, for all objects.
	Owns  func(v1alpha1.Object) bool
	New   func() T
	Steps Steps[T]

	queue atomic.Pointer[queue]
	// replaced has, for each object, the resource version that its last write replaced.
	replaced sync.Map
}

// Reconcile implements controller-runtime's Reconciler.
func (l *Loop[T]) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	object := l.New()
	err := l.Client.Get(ctx, request.NamespacedName, object)
	if apierrors.IsNotFound(err) || err == nil && (object.GetDeletionTimestamp() != nil || l.Owns != nil && !l.Owns(object)) {
		l.Steps.Forget(request.NamespacedName)
		l.replaced.Delete(request.NamespacedName)
		return ctrl.Result{}, nil
	}
	if err != nil {
		return ctrl.Result{}, err
	}

	before := object.DeepCopyObject().(T)
	outcome := l.Steps.Run(ctx, object, l.Now())
	err = l.write(ctx, before, object, outcome)
	if apierrors.IsInvalid(err) {
		// Retrying would leave the object silent for ever, with whatever it last said standing.
		object = l.New()
		object.SetNamespace(before.GetNamespace())
		object.SetName(before.GetName())
		object.SetGeneration(before.GetGeneration())
		object.SetResourceVersion(before.GetResourceVersion())
		outcome = Stalled(v1alpha1.ReasonStatusRefused, fmt.Sprintf("Upgrade the CRDs to the operator's version, or report this: %v", err))
		err = l.write(ctx, before, object, outcome)
	}
	switch {
	case apierrors.IsConflict(err):
		return ctrl.Result{RequeueAfter: cacheCatchUp}, nil
	case err != nil:
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var priority Priority
	if outcome.soon {
		priority = First
	}
	return ctrl.Result{RequeueAfter: outcome.delay(l.Now()), Priority: new(int(priority))}, nil
}

// write sends the conditions and the results in one request, so that nobody sees Ready without them.
// It is refused if the object was read from a stale cache.
func (l *Loop[T]) write(ctx context.Context, before, object T, outcome Decision) error {
	if outcome.held {
		return nil
	}
	outcome.summarize(object)
	// A stale copy may say what this pass would, though the last write said otherwise. Nothing would correct that
	// write for a minute, so it is sent all the same, to be refused.
	key, read := client.ObjectKeyFromObject(before), before.GetResourceVersion()
	if replaced, _ := l.replaced.Load(key); replaced != read && equality.Semantic.DeepEqual(before, object) {
		return nil
	}
	if err := l.Client.Status().Update(ctx, object); err != nil {
		return err
	}
	if l.replaced.Delete(key); object.GetResourceVersion() != read {
		l.replaced.Store(key, read)
	}
	for _, event := range append(changes(before, object), outcome.events...) {
		event.Warning = event.Warning && !foundAtFirst(event, before)
		l.Notify(object, event)
	}
	return nil
}

func (o Decision) delay(now time.Time) time.Duration {
	switch {
	case o.soon && !o.held:
		return cacheCatchUp
	case o.running:
		return ProgressInterval
	}
	return max(o.WakeAt(now.Add(checkInterval)).wakeAt.Sub(now), time.Millisecond)
}

// Wake asks for a pass over an object.
func (l *Loop[T]) Wake(key client.ObjectKey) { l.WakeFirst(key, 0) }

// WakeFirst asks for a pass over an object, ahead of those with a lower priority.
func (l *Loop[T]) WakeFirst(key client.ObjectKey, priority Priority) {
	if started := l.queue.Load(); started != nil {
		(*started).AddWithOpts(priorityqueue.AddOpts{Priority: new(int(priority))}, ctrl.Request{NamespacedName: key})
	}
}

// Builder starts a controller that hears of new specs, requests, shards and Wake, but not of its own writes.
func (l *Loop[T]) Builder(manager ctrl.Manager, workers int) *builder.Builder {
	return ctrl.NewControllerManagedBy(manager).
		For(l.New(), builder.WithPredicates(predicate.Or[client.Object](
			predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{}, predicate.LabelChangedPredicate{}))).
		WatchesRawSource(source.Func(func(_ context.Context, started workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
			l.queue.Store(new(started.(queue)))
			return nil
		})).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: workers,
			UsePriorityQueue:        new(true),
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](100*time.Millisecond, 10*time.Second),
		})
}
