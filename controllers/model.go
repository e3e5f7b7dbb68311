package controllers

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/catalog"
	"github.com/flare-operator/flare-operator/internal/jobs"
	"github.com/flare-operator/flare-operator/internal/reconcile"
	"github.com/flare-operator/flare-operator/internal/resolve"
	"github.com/flare-operator/flare-operator/internal/revision"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/translate"
)

type modelSteps struct {
	Environment
	trainings jobs.Runner[client.ObjectKey, revision.Revision]
	lane      jobs.Lane
}

func (s *modelSteps) Forget(key client.ObjectKey) { s.trainings.Forget(key) }

func (s *modelSteps) Run(ctx context.Context, object *v1alpha1.FlareModel, now time.Time) reconcile.Outcome {
	rows := &v1alpha1.FlareDataset{}
	if err := s.Client.Get(ctx, client.ObjectKey{Namespace: object.Namespace, Name: object.Spec.DatasetRef.Name}, rows); apierrors.IsNotFound(err) {
		rows = nil
	} else if err != nil {
		return reconcile.Failed(v1alpha1.ReasonDatasetNotReady, err)
	}

	var outcome reconcile.Outcome
	if !object.Spec.Suspend {
		outcome = s.train(ctx, object, rows, now)
	}
	if err := s.serve(ctx, object, rows); err != nil {
		return reconcile.Failed(v1alpha1.ReasonStoreFailed, err)
	}
	s.link(object, store.Models, object.Status.Artifact)
	s.link(object, store.Reports, object.Status.Report)
	if object.Status.Study != nil {
		s.link(object, store.Studies, &object.Status.Study.Artifact)
	}
	if object.Spec.Suspend {
		s.trainings.Forget(client.ObjectKeyFromObject(object))
		return reconcile.Suspended(object.Status.Serving != nil, "Suspended; nothing is trained until spec.suspend is removed")
	}
	return outcome
}

// train brings the latest attempt up to date with the spec and the dataset, and promotes it if it passes.
func (s *modelSteps) train(ctx context.Context, object *v1alpha1.FlareModel, rows *v1alpha1.FlareDataset, now time.Time) reconcile.Outcome {
	key, status := client.ObjectKeyFromObject(object), &object.Status
	spec, err := translate.ModelSpec(object.Spec)
	if err != nil {
		s.trainings.Forget(key)
		return reconcile.Failed(v1alpha1.ReasonTrainingFailed, err)
	}
	if waiting, ok := waitForDataset(object, rows); ok {
		s.trainings.Forget(key)
		return waiting
	}

	token, _ := v1alpha1.Request(object)
	order := revision.Order{Key: hash(object.Spec, rows.Status.Artifact.Digest, token), Spec: spec, Study: object.Spec.Study, Origin: revision.Origin{
		Name: rows.Name, Digest: store.Digest(rows.Status.Artifact.Digest), Sources: resolve.Describe(rows.Spec),
		CrossCheck: (*catalog.Counts)(rows.Status.CrossCheck),
	}}
	space := s.Store.Namespace(key.Namespace)
	if status.Inputs == order.Key && status.Verdict != nil {
		s.trainings.Forget(key)
		switch err := s.checkAttempt(ctx, object); {
		case store.Lost(err):
			status.Inputs = ""
			return reconcile.Waiting(v1alpha1.ReasonArtifactLost, fmt.Sprintf("%v; training it again", err)).WakeAt(now)
		case err != nil:
			return reconcile.Failed(v1alpha1.ReasonStoreFailed, err)
		}
		return verdict(status.Attempt)
	}

	job := s.trainings.Poll(ctx, key, order.Key, func(ctx context.Context) (revision.Revision, error) {
		leave, err := s.lane.Enter(ctx)
		if err != nil {
			return revision.Revision{}, err
		}
		defer leave()
		return revision.Train(ctx, space, order)
	})
	if job.Running == 0 && job.RetryAt.IsZero() {
		status.LastHandledReconcileAt = token
	}
	if !job.Succeeded() {
		return reconcile.During(job, reconcile.Working("Training on FlareDataset "+rows.Name), v1alpha1.ReasonTrainingFailed)
	}
	if job.Result.Card.Verdict.Passed {
		if err := s.history(object).Promote(ctx, job.Result, now); err != nil {
			return reconcile.Failed(v1alpha1.ReasonStoreFailed, err)
		}
	}
	status.Inputs, status.Attempt = order.Key, translate.Attempt(job.Result)
	return verdict(status.Attempt)
}

// waitForDataset holds training back until the dataset has rows for its present spec. A refresh that fails
// leaves it those rows.
func waitForDataset(object *v1alpha1.FlareModel, rows *v1alpha1.FlareDataset) (reconcile.Outcome, bool) {
	name := object.Spec.DatasetRef.Name
	switch {
	case rows == nil:
		return reconcile.Waiting(v1alpha1.ReasonDatasetNotReady,
			fmt.Sprintf("FlareDataset %s does not exist in this namespace; create it or correct spec.datasetRef", name)), true
	case rows.Status.Artifact == nil || !v1alpha1.Holds(rows, v1alpha1.ConditionReady) && rows.Status.ObservedGeneration != rows.Generation,
		v1alpha1.Holds(rows, v1alpha1.ConditionStalled):
		return reconcile.Waiting(v1alpha1.ReasonDatasetNotReady, fmt.Sprintf("FlareDataset %s is not ready; see its status", name)), true
	}
	return reconcile.Outcome{}, false
}

func verdict(attempt v1alpha1.Attempt) reconcile.Outcome {
	message := labelled(attempt.Simulated, fmt.Sprintf("Revision %s %s", store.Digest(attempt.Artifact.Digest).Short(), attempt.Verdict.Message))
	if !attempt.Verdict.Passed {
		return reconcile.Stalled(v1alpha1.ReasonGateFailed, message)
	}
	return reconcile.Ready(v1alpha1.ReasonGatePassed, message)
}
