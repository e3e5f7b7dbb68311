package reconcile

import (
	"context"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

// decided is steps that give the decision they hold.
type decided struct{ Decision }

func (d *decided) Run(context.Context, *v1alpha1.FlareModel, time.Time) Decision { return d.Decision }
func (*decided) Forget(client.ObjectKey)                                         {}

// lagging reads from a copy, as a cache that has not caught up does.
type lagging struct {
	client.Client
	cached *v1alpha1.FlareModel
}

func (l lagging) Get(_ context.Context, _ client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	l.cached.DeepCopyInto(object.(*v1alpha1.FlareModel))
	return nil
}

func TestAPassOverAStaleCopyIsRepeated(t *testing.T) {
	scheme, cached := runtime.NewScheme(), &v1alpha1.FlareModel{ObjectMeta: metav1.ObjectMeta{Name: "model"}}
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	api, steps := fake.NewClientBuilder().WithScheme(scheme).WithObjects(cached).WithStatusSubresource(cached).Build(), &decided{}
	loop := &Loop[*v1alpha1.FlareModel]{
		Client: lagging{api, cached}, Now: time.Now, Notify: func(v1alpha1.Object, Event) {}, Steps: steps,
		New: func() *v1alpha1.FlareModel { return &v1alpha1.FlareModel{} },
	}
	ready, waiting := Ready(v1alpha1.ReasonGatePassed, "Fine"), Waiting(v1alpha1.ReasonDatasetNotReady, "Waiting")
	for i, pass := range []struct {
		decision Decision
		stale    bool
		next     time.Duration
	}{{ready, false, checkInterval}, {waiting, false, checkInterval}, {ready, true, cacheCatchUp}, {ready, false, checkInterval}} {
		key := client.ObjectKeyFromObject(cached)
		if !pass.stale {
			if err := api.Get(t.Context(), key, cached); err != nil {
				t.Fatal(err)
			}
		}
		steps.Decision = pass.decision
		if result, err := loop.Reconcile(t.Context(), ctrl.Request{NamespacedName: key}); err != nil || result.RequeueAfter != pass.next {
			t.Errorf("pass %d is repeated after %v, with the error %v; want %v", i, result.RequeueAfter, err, pass.next)
		}
	}
}
