// Package mirror keeps a copy of a cluster's objects by watching them, so that readers cost the API server nothing.
//
// Unlike an informer's cache, it answers only while its watch is alive. An all-clear may be withdrawn at any moment,
// so a copy that has lost touch must not be shown.
package mirror

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	ctrlcache "sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

// Mirror watches a kind from when it is first asked for. Its objects are shared, and so read-only.
type Mirror struct {
	// copies has, for each kind, one for each namespace, or one under "" for all.
	copies map[string]map[string]*watched
}

// New shows the given namespaces until the context ends. The empty name stands for all.
func New(ctx context.Context, cluster client.WithWatch, namespaces []string) *Mirror {
	m := &Mirror{copies: map[string]map[string]*watched{}}
	for _, kind := range v1alpha1.Kinds {
		m.copies[kind] = map[string]*watched{}
		for _, namespace := range namespaces {
			w := &watched{cluster: cluster, kind: kind, namespace: namespace, pending: make(chan struct{}), lost: errUnanswered}
			w.Store = cache.NewStore(cache.MetaNamespaceKeyFunc, cache.WithTransformer(ctrlcache.TransformStripManagedFields()))
			w.start = sync.OnceFunc(func() { go w.run(ctx) })
			m.copies[kind][namespace] = w
		}
	}
	return m
}

// List returns the objects of a kind, by namespace and name. With an error, it returns those that it could read.
func (m *Mirror) List(ctx context.Context, kind string) (objects []v1alpha1.Object, err error) {
	for _, w := range m.copies[kind] {
		if lost := w.await(ctx); lost != nil {
			err = errors.Join(err, lost)
			continue
		}
		for _, item := range w.List() {
			objects = append(objects, item.(v1alpha1.Object))
		}
	}
	slices.SortFunc(objects, func(a, b v1alpha1.Object) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
	return objects, err
}

// Get returns one object. That of a namespace which is not shown is not found, whether or not it exists.
func (m *Mirror) Get(ctx context.Context, kind, namespace, name string) (v1alpha1.Object, error) {
	w := cmp.Or(m.copies[kind][namespace], m.copies[kind][""])
	if w == nil {
		return nil, NotShown(strings.Join(slices.Sorted(maps.Keys(m.copies[kind])), " or "))
	}
	if err := w.await(ctx); err != nil {
		return nil, err
	}
	if item, found, _ := w.GetByKey(namespace + "/" + name); found { // a store in memory cannot fail
		return item.(v1alpha1.Object), nil
	}
	return nil, apierrors.NewNotFound(v1alpha1.GroupVersion.WithResource(strings.ToLower(kind)+"s").GroupResource(), name)
}

// NotShown is the error for an object outside the namespaces that it names.
type NotShown string

func (n NotShown) Error() string {
	return "only the namespace " + string(n) + " is shown; start again with -n or -A"
}

// Status makes it a case of not found.
func (NotShown) Status() metav1.Status { return metav1.Status{Reason: metav1.StatusReasonNotFound} }
