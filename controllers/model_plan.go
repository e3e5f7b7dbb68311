package controllers

import (
	"cmp"
	"context"
	"fmt"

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
	// key changes whenever the revision would.
	key  string
	work func(context.Context) (registry.Revision, error)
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
	order := registry.Order{
		Key: hash(wanted, rows.Status.Artifact.Digest, token), Recipe: hash(wanted, recipeOf(rows)),
		Origin: originOf(rows), Spec: spec, Study: object.Spec.Study,
	}
	if object.Spec.CalibrationRef.Name != "" {
		order.Key, order.Recipe = hash(order.Key, gatedOn.Status.Artifact.Digest), hash(order.Recipe, recipeOf(gatedOn))
		order.Calibration = new(originOf(gatedOn))
	}
	next.key, next.work = order.Key, s.work(object, order)
	return next, nil
}

// work trains in a Job if the spec asks for that, and otherwise here. The challenge is always held here.
func (s *modelSteps) work(object *v1alpha1.FlareModel, order registry.Order) func(context.Context) (registry.Revision, error) {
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
			trained.Contest, err = history.Challenge(ctx, trained)
		}
		return trained, err
	}
}

func (s *modelSteps) planImport(object *v1alpha1.FlareModel) plan {
	finished, space := s.Sources.Pretrained(*object.Spec.Pretrained), s.Store.Namespace(object.Namespace)
	token, _ := v1alpha1.Request(object)
	order := registry.Order{Key: hash(object.Spec, finished.Fingerprint, token), Origin: registry.Origin{Sources: []string{finished.Source}}}
	order.Spec.Gate = convert.Gate(object.Spec.Thresholds)
	return plan{key: order.Key, work: func(ctx context.Context) (registry.Revision, error) {
		encoded, err := finished.Read()
		if err != nil {
			return registry.Revision{}, err
		}
		return registry.Import(ctx, space, order, encoded)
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

func originOf(rows *v1alpha1.FlareDataset) registry.Origin {
	return registry.Origin{
		Name: rows.Name, Digest: store.Digest(rows.Status.Artifact.Digest), Sources: resolve.Describe(rows.Spec),
		CrossCheck: (*catalog.Counts)(rows.Status.CrossCheck),
	}
}

// recipeOf hashes a dataset's spec without what only decides how far its rows reach, or where they are built.
func recipeOf(rows *v1alpha1.FlareDataset) string {
	spec := rows.Spec
	spec.End, spec.Refresh, spec.Suspend, spec.Job = "", "", false, nil
	return hash(spec, rows.Status.Target, string(rows.Status.Scale))
}
