package mirror

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

// olderServer has one forecast, and cannot send its first copy through a watch.
type olderServer struct {
	client.WithWatch
	scheme *runtime.Scheme
	// watches has the answers to the next watches. Without one, a request hangs.
	watches chan watch.Interface
	lists   int
}

func forecastAt(version string) *v1alpha1.FlareForecast {
	return &v1alpha1.FlareForecast{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "hourly", ResourceVersion: version}}
}

func (s *olderServer) Scheme() *runtime.Scheme { return s.scheme }

func (s *olderServer) List(_ context.Context, list client.ObjectList, _ ...client.ListOption) error {
	if s.lists++; s.lists > 1 {
		return errors.New("down")
	}
	list.(*v1alpha1.FlareForecastList).Items = []v1alpha1.FlareForecast{*forecastAt("1")}
	return nil
}

func (s *olderServer) Watch(ctx context.Context, _ client.ObjectList, options ...client.ListOption) (watch.Interface, error) {
	if options[0].(*client.ListOptions).Raw.SendInitialEvents != nil {
		return nil, apierrors.NewBadRequest("sendInitialEvents is forbidden")
	}
	select {
	case next := <-s.watches:
		return next, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func TestACopyIsShownOnlyWhileItIsWatched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &olderServer{scheme: runtime.NewScheme(), watches: make(chan watch.Interface, 2)}
		if err := v1alpha1.AddToScheme(server.scheme); err != nil {
			t.Fatal(err)
		}
		first, second := watch.NewFake(), watch.NewFake()
		server.watches <- first
		server.watches <- second
		m := New(t.Context(), server, []string{"a"})
		want := func(namespace, version string) {
			t.Helper()
			synctest.Wait()
			object, err := m.Get(t.Context(), v1alpha1.KindForecast, namespace, "hourly")
			got := "lost"
			if apierrors.IsNotFound(err) {
				got = "missing"
			} else if err == nil {
				got = object.GetResourceVersion()
			}
			if got != version {
				t.Fatalf("got %s (%v), want %s", got, err, version)
			}
		}
		want("a", "1")
		want("b", "missing")
		time.Sleep(time.Minute)
		first.Modify(forecastAt("2"))
		want("a", "2")

		first.Stop() // as a server does every few minutes
		want("a", "2")
		time.Sleep(time.Minute)
		second.Modify(forecastAt("3"))
		want("a", "3")

		second.Stop()
		want("a", "lost")
	})
}
