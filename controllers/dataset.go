package controllers

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/schedule"
	"github.com/flare-operator/flare-operator/internal/kube/batch"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/kube/resolve"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task"
)

type datasetSteps struct {
	Environment
	builds task.Runner[client.ObjectKey, made[build]]
	// Builds from services or magnetograms take hours, and must not hold up the others.
	quick, slow *task.Lane
}

type build struct {
	resolve.Built
	started time.Time
}

func newDatasetSteps(env Environment) *datasetSteps {
	return &datasetSteps{Environment: env, quick: task.NewLane(2, 1), slow: task.NewLane(4, 3)}
}

func (s *datasetSteps) Forget(key client.ObjectKey) { s.builds.Forget(key) }

func (s *datasetSteps) Run(ctx context.Context, object *v1alpha1.FlareDataset, now time.Time) reconcile.Decision {
	key, status := client.ObjectKeyFromObject(object), &object.Status
	defer func() { s.link(object, store.Datasets, status.Artifact) }()
	if status.Artifact != nil {
		err := s.Store.Namespace(key.Namespace).Check(ctx, store.Datasets, store.Digest(status.Artifact.Digest))
		if store.Lost(err) {
			s.builds.Forget(key)
			status.Artifact, status.Inputs = nil, ""
			return reconcile.Waiting(v1alpha1.ReasonArtifactLost, fmt.Sprintf("The artifact %v; rebuilding it", err)).WakeAt(now)
		} else if err != nil {
			return reconcile.Failed(v1alpha1.ReasonStoreFailed, err)
		}
	}
	if object.Spec.Suspend {
		s.builds.Forget(key)
		return reconcile.Suspended(status.Artifact != nil, "Suspended; nothing is built until spec.suspend is removed")
	}

	recipe, recipeErr := s.Sources.Dataset(object.Spec)
	refreshAt, refreshErr := nextRefresh(object)
	if err := cmp.Or(recipeErr, refreshErr); err != nil {
		s.builds.Forget(key)
		return reconcile.Failed(v1alpha1.ReasonBuildFailed, err)
	}
	built := builtFields(object.Spec)
	token, requested := v1alpha1.Request(object)
	known := facts{
		had:       origin{status.Inputs, status.MadeFrom},
		wanted:    origin{hash(built, recipe.Fingerprint), madeFrom(built, map[string]string{inputFiles: recipe.Fingerprint})},
		requested: requested, refreshDue: !refreshAt.IsZero() && !now.Before(refreshAt),
		sameSpec: status.ObservedGeneration == object.Generation,
	}
	due, cause := known.decide()
	if !due {
		s.builds.Forget(key)
		status.MadeFrom = known.wanted.madeFrom // 0.1.0 did not record it
		return datasetReady(status).WakeAt(refreshAt)
	}

	work := s.work(object, hash(known.wanted.inputs, token, refreshAt.UTC().String()), recipe)
	job := s.builds.Follow(ctx, key, hash(object.Spec.Job, hash(built), token, refreshAt.UTC().String()), recipe.Fingerprint, making(known.wanted, cause, work))
	if job.Running == 0 && job.RetryAt.IsZero() {
		status.LastHandledReconcileAt = token
	}
	if !job.Succeeded() {
		meanwhile := reconcile.Working(cmp.Or(when(cause != "", "Rebuilding: "+cause), "Building the dataset"))
		if status.Inputs == known.wanted.inputs && !requested {
			meanwhile = datasetReady(status) // the old rows stay usable during a refresh
		}
		return reconcile.During(job, meanwhile, v1alpha1.ReasonBuildFailed)
	}
	rows := job.Result.result
	status.Inputs, status.Provenance, status.DatasetSummary = job.Result.inputs, job.Result.provenance(), rows.Summary
	status.Artifact, status.BuiltAt = convert.Artifact(rows.Artifact), convert.Time(rows.started)
	return datasetReady(status).WakeAt(now) // the next pass plans the refresh, or reads files that came meanwhile
}

// builtFields is a spec without the fields that only say when and where it is built.
func builtFields(spec v1alpha1.FlareDatasetSpec) v1alpha1.FlareDatasetSpec {
	spec.Refresh, spec.Suspend, spec.Job = "", false, nil
	return spec
}

// nextRefresh is zero if there is nothing to refresh.
func nextRefresh(object *v1alpha1.FlareDataset) (time.Time, error) {
	if object.Spec.Refresh == "" {
		return time.Time{}, nil
	}
	slots, err := schedule.Parse(object.Spec.Refresh, "UTC")
	if err != nil || object.Status.BuiltAt == nil {
		return time.Time{}, err
	}
	return slots.Next(object.Status.BuiltAt.Time), nil
}

// work builds in Jobs if the spec asks for that, and otherwise here.
func (s *datasetSteps) work(object *v1alpha1.FlareDataset, attempt string, recipe *resolve.Recipe) func(context.Context) (build, error) {
	namespace, spec := object.Namespace, *object.Spec.DeepCopy()
	if spec.Job != nil && s.Jobs != nil {
		task := batch.TaskOf(object, attempt, spec.Job.Job)
		return func(ctx context.Context) (build, error) {
			started := s.Now()
			built, err := s.Jobs.Build(ctx, task, spec, recipe.Remote)
			return build{built, started}, err
		}
	}
	lane := s.quick
	if recipe.Remote || spec.Sharp != nil && len(spec.Sharp.Segments) > 0 {
		lane = s.slow
	}
	return func(ctx context.Context) (build, error) {
		leave, err := lane.Enter(ctx, namespace)
		if err != nil {
			return build{}, err
		}
		defer leave()
		started := s.Now()
		built, err := recipe.BuildAndSave(ctx, s.Store.Namespace(namespace), nil)
		return build{built, started}, err
	}
}

func datasetReady(status *v1alpha1.FlareDatasetStatus) reconcile.Decision {
	message := fmt.Sprintf("Built %d rows, %d of them positive, as %s", status.Rows, status.Positives, store.Digest(status.Artifact.Digest).Short())
	return reconcile.Ready(v1alpha1.ReasonBuilt, convert.Labelled(status.Simulated, withCause(message, status.Cause)))
}
