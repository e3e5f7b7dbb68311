package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

const (
	// longestWait is how long a reader waits for a copy.
	longestWait = 10 * time.Second
	// longestGap is how long a new watch may take to follow the last. The server ends each after some minutes.
	longestGap   = 2 * time.Second
	longestPause = 5 * time.Second
)

var errUnanswered = errors.New("the cluster has not answered yet")

// watched is the objects of one kind in one namespace.
type watched struct {
	cache.Store
	cluster         client.WithWatch
	kind, namespace string
	start           func()

	mu sync.RWMutex
	// pending is there before the first copy and between two watches. It is closed when there is news.
	pending chan struct{}
	// lost says why the Store must not be shown, or is nil.
	lost error
}

// await returns nil once the Store is up to date.
func (w *watched) await(ctx context.Context) error {
	w.start()
	for {
		w.mu.RLock()
		pending, lost := w.pending, w.lost
		w.mu.RUnlock()
		if pending == nil {
			return lost
		}
		select {
		case <-pending:
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(longestWait):
			return errUnanswered
		}
	}
}

func (w *watched) run(ctx context.Context) {
	pauses := backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, MaxInterval: longestPause, Multiplier: 2, RandomizationFactor: 0.2}
	for ctx.Err() == nil {
		began := time.Now()
		err := w.follow(ctx)
		if apierrors.IsNotFound(err) {
			err = fmt.Errorf("the cluster does not know the kind %s; install flare-operator first", w.kind)
		}
		if w.setLost(err); time.Since(began) > time.Minute {
			pauses.Reset()
		}
		select {
		case <-ctx.Done():
		case <-time.After(pauses.NextBackOff()):
		}
	}
}

// follow returns why it has lost touch. Left to itself, a reflector would keep trying a server that is down.
func (w *watched) follow(ctx context.Context) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	gap := time.AfterFunc(longestGap, func() { giveUp(errors.New("the watch on the cluster has ended, and no other has begun")) })
	gap.Stop()
	defer gap.Stop()
	source := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			gap.Stop()
			defer gap.Reset(longestGap)
			list := w.emptyList()
			return list, w.cluster.List(ctx, list, &client.ListOptions{Namespace: w.namespace, Raw: &options, Limit: options.Limit, Continue: options.Continue})
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			changes, err := w.cluster.Watch(ctx, w.emptyList(), &client.ListOptions{Namespace: w.namespace, Raw: &options})
			if err == nil {
				gap.Stop()
				w.setWatching(true)
				return endingWatch{changes, func() { w.setWatching(false); gap.Reset(longestGap) }}, nil
			}
			// An older server refuses to send the first copy through a watch, and the reflector then lists it.
			if older := options.SendInitialEvents != nil && errors.As(err, new(*apierrors.StatusError)); !older {
				giveUp(err)
			}
			return nil, err
		},
	}
	err := cache.NewReflector(source, v1alpha1.New(w.kind), w, 0).ListAndWatchWithContext(ctx)
	return cmp.Or(context.Cause(ctx), err, errors.New("the watch on the cluster has ended"))
}

// endingWatch tells when it is over.
type endingWatch struct {
	watch.Interface
	ended func()
}

func (e endingWatch) Stop() {
	e.ended()
	e.Interface.Stop()
}

func (w *watched) emptyList() client.ObjectList {
	list, _ := w.cluster.Scheme().New(v1alpha1.GroupVersion.WithKind(w.kind + "List")) // the kinds are ours
	return list.(client.ObjectList)
}

func (w *watched) setLost(lost error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lost = lost
	w.release()
}

// setWatching holds readers back from a copy while nothing keeps it up to date.
func (w *watched) setWatching(watching bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.lost != nil:
	case watching:
		w.release()
	case w.pending == nil:
		w.pending = make(chan struct{})
	}
}

func (w *watched) release() {
	if w.pending != nil {
		close(w.pending)
		w.pending = nil
	}
}

// Replace is how the reflector gives a whole new copy.
func (w *watched) Replace(items []any, version string) error {
	err := w.Store.Replace(items, version)
	w.setLost(err)
	return err
}
