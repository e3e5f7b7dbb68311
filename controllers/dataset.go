package controllers

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/jobs"
	"github.com/flare-operator/flare-operator/internal/reconcile"
	"github.com/flare-operator/flare-operator/internal/resolve"
	"github.com/flare-operator/flare-operator/internal/schedule"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/translate"
)

type datasetSteps struct {
	Environment
	builds jobs.Runner[client.ObjectKey, build]
	// Builds from services take hours, and must not hold up those from files.
	local, remote jobs.Lane
}

type build struct {
	summary  v1alpha1.DatasetSummary
	artifact store.Artifact
	started  time.Time
}

func (s *datasetSteps) Forget(key client.ObjectKey) { s.builds.Forget(key) }

func (s *datasetSteps) Run(ctx context.Context, object *v1alpha1.FlareDataset, now time.Time) reconcile.Outcome {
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
	built := object.Spec
	built.Refresh = ""
	inputs := hash(built, recipe.Fingerprint)
	token, requested := v1alpha1.Request(object)
	current := status.Artifact != nil && status.Inputs == inputs
	if current && !requested && (refreshAt.IsZero() || now.Before(refreshAt)) {
		s.builds.Forget(key)
		return datasetReady(status).WakeAt(refreshAt)
	}

	job := s.builds.Poll(ctx, key, hash(inputs, token, refreshAt.String()), func(ctx context.Context) (build, error) {
		return s.build(ctx, key.Namespace, recipe)
	})
	if job.Running == 0 && job.RetryAt.IsZero() {
		status.LastHandledReconcileAt = token
	}
	if !job.Succeeded() {
		meanwhile := reconcile.Working("Building the dataset")
		if current && !requested {
			meanwhile = datasetReady(status) // a refresh takes nothing away
		}
		return reconcile.During(job, meanwhile, v1alpha1.ReasonBuildFailed)
	}
	status.Inputs, status.DatasetSummary = inputs, job.Result.summary
	status.Artifact, status.BuiltAt = translate.Artifact(job.Result.artifact), translate.Time(job.Result.started)
	return datasetReady(status).WakeAt(now) // the next pass plans the refresh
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

func (s *datasetSteps) build(ctx context.Context, namespace string, recipe *resolve.Recipe) (build, error) {
	lane := s.local
	if recipe.Remote {
		lane = s.remote
	}
	leave, err := lane.Enter(ctx)
	if err != nil {
		return build{}, err
	}
	defer leave()
	started := s.Now()
	rows, matches, err := recipe.Build(ctx, nil)
	if err != nil {
		return build{}, err
	}
	summary := translate.DatasetSummary(rows.Summary)
	summary.CrossCheck = (*v1alpha1.MatchCounts)(matches)
	artifact, err := s.Store.Namespace(namespace).Save(ctx, store.Datasets, rows.Encode)
	return build{summary: summary, artifact: artifact, started: started}, err
}

func datasetReady(status *v1alpha1.FlareDatasetStatus) reconcile.Outcome {
	return reconcile.Ready(v1alpha1.ReasonBuilt, labelled(status.Simulated, fmt.Sprintf("Built %d rows, %d of them positive, as %s",
		status.Rows, status.Positives, store.Digest(status.Artifact.Digest).Short())))
}
