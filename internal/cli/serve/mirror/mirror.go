// Package mirror keeps a copy of a cluster's objects by watching them, so that readers cost the API server nothing.
//
// Unlike an informer's cache, it answers only while its watch is alive. An all-clear may be withdrawn at any moment,
// so a copy that has lost touch must not be shown.
package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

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
			w := &watched{cluster: cluster, kind: kind, namespace: namespace, pending: make(chan struct{})}
			w.start = sync.OnceFunc(func() { go w.run(ctx) })
			m.copies[kind][namespace] = w
		}
	}
	return m
}

// List returns the objects of a kind, by namespace and name. With an error, it returns those that it could read.
func (m *Mirror) List(ctx context.Context, kind string) (objects []v1alpha1.Object, err error) {
	for _, w := range m.copies[kind] {
		err = errors.Join(err, w.read(ctx, func(all map[client.ObjectKey]v1alpha1.Object) {
			objects = slices.AppendSeq(objects, maps.Values(all))
		}))
	}
	slices.SortFunc(objects, func(a, b v1alpha1.Object) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
	return objects, err
}

// Get returns one object. That of a namespace which is not shown is not found, whether or not it exists.
func (m *Mirror) Get(ctx context.Context, kind, namespace, name string) (object v1alpha1.Object, err error) {
	w := cmp.Or(m.copies[kind][namespace], m.copies[kind][""])
	if w != nil {
		err = w.read(ctx, func(all map[client.ObjectKey]v1alpha1.Object) {
			object = all[client.ObjectKey{Namespace: namespace, Name: name}]
		})
	}
	if object != nil || err != nil {
		return object, err
	}
	missing := apierrors.NewNotFound(v1alpha1.GroupVersion.WithResource(strings.ToLower(kind)+"s").GroupResource(), name)
	if w == nil {
		missing.ErrStatus.Message = fmt.Sprintf("only the namespace %s is shown; start again with -n or -A",
			strings.Join(slices.Sorted(maps.Keys(m.copies[kind])), " or "))
		return nil, notShown{missing}
	}
	return nil, missing
}

// ErrNotShown matches the error for an object whose namespace is not shown.
var ErrNotShown = errors.New("the namespace is not shown")

type notShown struct{ *apierrors.StatusError }

func (notShown) Is(target error) bool { return target == ErrNotShown }
