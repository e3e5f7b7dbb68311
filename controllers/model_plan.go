package controllers

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/batch"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/resolve"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/store"
)

// plan is how a model's spec, as things stand, becomes a revision.
type plan struct {
	// origin changes whenever the revision would.
	origin
	// specs changes with the model's or a dataset's spec, but not with new rows. Only a change in it stops a training.
	specs string
	work  func(context.Context) (registry.Revision, error)
	// target is what the spec asks for. It is zero if that cannot be told yet.
	target target
}

// target is a solar.Target as statuses give it.
type target struct {
	name  string
	scale v1alpha1.Scale
}

// plan sets the target even when it returns an error, so that a revision for another one stops serving at once.
func (s *modelSteps) plan(ctx context.Context, object *v1alpha1.FlareModel) (plan, error) {
	if object.Spec.Pretrained != nil {
		return s.planImport(object), nil
	}
	var next plan
	rows, err := s.dataset(ctx, object.Namespace, "spec.datasetRef", object.Spec.DatasetRef)
	gatedOn, gatedOnErr := rows, err
	if object.Spec.CalibrationRef.Name != "" {
		gatedOn, gatedOnErr = s.dataset(ctx, object.Namespace, "spec.calibrationRef", object.Spec.CalibrationRef)
	}
	if gatedOn != nil {
		next.target = targetOf(gatedOn)
	}
	spec, specErr := convert.ModelSpec(object.Spec)
	if err := cmp.Or(specErr, err, gatedOnErr); err != nil {
		return next, err
	}
	token, _ := v1alpha1.Request(object)
	wanted := object.Spec
	wanted.Job = nil
	data := datasets{rows: rows}
	order := registry.Order{Origin: originOf(rows), Spec: spec, Study: object.Spec.Study, Request: s.request(object.Spec)}
	if object.Spec.CalibrationRef.Name != "" {
		data.calibration, order.Calibration = gatedOn, new(originOf(gatedOn))
	}
	order.Key, order.Recipe = data.hashWith(wanted, digestOf, token), data.recipe(wanted)
	next.origin = origin{order.Key, madeFrom(wanted, map[string]string{inputDataset: stateOf(rows), inputCalibration: stateOf(data.calibration)})}
	next.specs = data.hashWith(wanted, func(rows *v1alpha1.FlareDataset) string { return recipeOf(rows) + string(rows.Spec.End) }, token)
	next.work = s.work(object, order, data.terms(object))
	return next, nil
}

// work trains in a Job if the spec asks for that, and otherwise here. The challenge is always held here.
func (s *modelSteps) work(object *v1alpha1.FlareModel, order registry.Order, terms registry.Terms) func(context.Context) (registry.Revision, error) {
	history, namespace := s.history(object), object.Namespace
	var task *batch.Task
	if object.Spec.Job != nil && s.Jobs != nil {
		task = new(batch.TaskOf(object, order.Key, *object.Spec.Job))
	}
	return func(ctx context.Context) (trained registry.Revision, err error) {
		if task != nil {
			if trained, err = s.Jobs.Train(ctx, *task, order); err != nil {
				return trained, err
			}
		}
		leave, err := s.lane.Enter(ctx, namespace)
		if err != nil {
			return trained, err
		}
		defer leave()
		if task == nil {
			trained, err = registry.Train(ctx, history.Space, order)
		}
		if err == nil {
			err = history.Challenge(ctx, &trained, terms)
		}
		return trained, err
	}
}

func (s *modelSteps) planImport(object *v1alpha1.FlareModel) plan {
	finished, history := s.Sources.Pretrained(*object.Spec.Pretrained), s.history(object)
	// A later release has other built-in models. One that is pinned by its digest stays, from the store.
	var pinned store.Digest
	if spec := object.Spec.Pretrained; spec.Name != "" && spec.Digest != "" {
		pinned, finished.Fingerprint = store.Digest(spec.Digest), string(spec.Digest)
	}
	token, _ := v1alpha1.Request(object)
	order := registry.Order{Key: hash(object.Spec, finished.Fingerprint, token), Origin: registry.Origin{Sources: []string{finished.Source}}}
	order.Spec.Gate, order.Request = convert.Gate(object.Spec.Thresholds), s.request(object.Spec)
	from := origin{order.Key, madeFrom(object.Spec, map[string]string{inputPretrained: finished.Fingerprint})}
	return plan{origin: from, specs: order.Key, work: func(ctx context.Context) (registry.Revision, error) {
		encoded, err := finished.Read()
		if err != nil && pinned != "" {
			if kept, keptErr := history.Imported(ctx, pinned, finished.Source); !store.Lost(keptErr) {
				encoded, err = kept, keptErr
			}
		}
		if err != nil {
			return registry.Revision{}, err
		}
		return registry.Import(ctx, history.Space, order, encoded)
	}}
}

// dataset fails until the dataset has rows for its present spec. A refresh that fails leaves it those rows.
// The dataset is nil only if it could not be found.
func (s *modelSteps) dataset(ctx context.Context, namespace, field string, reference v1alpha1.Reference) (*v1alpha1.FlareDataset, error) {
	rows := &v1alpha1.FlareDataset{}
	switch err := s.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: reference.Name}, rows); {
	case apierrors.IsNotFound(err):
		return nil, fmt.Errorf("FlareDataset %s does not exist in this namespace; create it or correct %s", reference.Name, field)
	case err != nil:
		return nil, err
	case rows.Status.Artifact == nil || rows.Status.ObservedGeneration != rows.Generation || v1alpha1.Holds(rows, v1alpha1.ConditionStalled):
		return rows, fmt.Errorf("FlareDataset %s is not ready; see its status", reference.Name)
	}
	return rows, nil
}

func targetOf(rows *v1alpha1.FlareDataset) target {
	if rows.Spec.Suspend && rows.Status.Artifact != nil {
		return target{rows.Status.Target, rows.Status.Scale}
	}
	wanted, err := convert.Target(rows.Spec)
	if err != nil {
		return target{}
	}
	return target{wanted.String(), v1alpha1.Scale(wanted.Scale)}
}

func (s *modelSteps) request(spec v1alpha1.FlareModelSpec) registry.Request {
	spec.Job = nil
	return registry.Request{Version: s.Version, Seed: uint64(spec.Validation.Seed), Spec: asJSON(spec)}
}

func originOf(rows *v1alpha1.FlareDataset) registry.Origin {
	from := registry.Origin{
		Name: rows.Name, Digest: store.Digest(rows.Status.Artifact.Digest), Sources: resolve.Describe(rows.Spec),
		CrossCheck: (*catalog.Counts)(rows.Status.CrossCheck),
	}
	if built := builtFields(rows.Spec); rows.Status.MadeFrom != nil && maps.Equal(builtFrom(rows), madeFrom(built, nil)) {
		from.Spec = asJSON(built)
	}
	return from
}
