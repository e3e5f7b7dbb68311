package controllers

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task"
)

type modelSteps struct {
	Environment
	trainings task.Runner[client.ObjectKey, made[registry.Revision]]
	lane      *task.Lane
	// promoted keeps the list of promotions during a training, when the model is reconciled twice a second.
	promoted task.Cache[client.ObjectKey, promoted]
}

func newModelSteps(env Environment) *modelSteps {
	return &modelSteps{Environment: env, lane: task.NewLane(2, 1), promoted: task.Cache[client.ObjectKey, promoted]{Keep: time.Minute, Clock: env.Now}}
}

func (s *modelSteps) Forget(key client.ObjectKey) {
	s.trainings.Forget(key)
	s.promoted.Forget(key)
}

func (s *modelSteps) Run(ctx context.Context, object *v1alpha1.FlareModel, now time.Time) reconcile.Decision {
	key, status := client.ObjectKeyFromObject(object), &object.Status
	var decision reconcile.Decision
	var training bool
	next, err := s.plan(ctx, object)
	switch {
	case object.Spec.Suspend:
		s.trainings.Forget(key)
	case err != nil:
		s.trainings.Forget(key)
		decision = reconcile.Failed(v1alpha1.ReasonDatasetNotReady, err)
	default:
		decision, training = s.attempt(ctx, object, next, now)
	}
	if !training {
		s.promoted.Forget(key)
	}
	if err := s.serve(ctx, object, next); err != nil {
		return reconcile.Failed(v1alpha1.ReasonStoreFailed, err)
	}
	s.link(object, store.Models, status.Artifact)
	s.link(object, store.Reports, status.Report)
	if status.Study != nil {
		s.link(object, store.Studies, &status.Study.Artifact)
	}
	if object.Spec.Suspend {
		return reconcile.Suspended(status.Serving != nil, "Suspended; nothing is trained until spec.suspend is removed")
	}
	return decision
}

// attempt brings the latest revision up to date with the plan, and promotes it if it earns that.
func (s *modelSteps) attempt(ctx context.Context, object *v1alpha1.FlareModel, next plan, now time.Time) (_ reconcile.Decision, training bool) {
	key, status := client.ObjectKeyFromObject(object), &object.Status
	if status.MadeFrom == nil && lost(status.Verdict) { // 0.1.0 kept a loss only in the status
		if err := s.history(object).RecordLoss(ctx, convert.Files(status.Attempt)); err != nil && !store.Lost(err) {
			return reconcile.Failed(v1alpha1.ReasonStoreFailed, err), false
		}
	}
	token, requested := v1alpha1.Request(object)
	known := facts{
		had: origin{status.Inputs, status.MadeFrom}, wanted: next.origin,
		requested: requested && status.Inputs != next.inputs, sameSpec: status.ObservedGeneration == object.Generation,
	}
	due, cause := known.decide()
	if !due && status.Verdict != nil {
		s.trainings.Forget(key)
		status.MadeFrom = next.madeFrom // 0.1.0 did not record it
		switch err := s.checkAttempt(ctx, object); {
		case store.Lost(err):
			status.Inputs = ""
			return reconcile.Waiting(v1alpha1.ReasonArtifactLost, fmt.Sprintf("%v; making it again", err)).WakeAt(now), false
		case err != nil:
			return reconcile.Failed(v1alpha1.ReasonStoreFailed, err), false
		}
		return verdict(status), false
	}

	job := s.trainings.Follow(ctx, key, hash(object.Spec.Job, next.specs), next.inputs, making(next.origin, cause, next.work))
	if job.Running == 0 && job.RetryAt.IsZero() {
		status.LastHandledReconcileAt = token
	}
	if !job.Succeeded() {
		meanwhile := reconcile.Working(cmp.Or(when(cause != "", "Retraining: "+cause), "Making a new revision"))
		return reconcile.During(job, meanwhile, v1alpha1.ReasonTrainingFailed), job.Running > 0
	}
	if err := s.history(object).Conclude(ctx, job.Result.result, now); err != nil {
		return reconcile.Failed(v1alpha1.ReasonStoreFailed, err), false
	}
	status.Inputs, status.Provenance, status.Attempt = job.Result.inputs, job.Result.provenance(), convert.Attempt(job.Result.result)
	if status.Inputs != next.inputs {
		return verdict(status).WakeAt(now), false // the rows changed meanwhile
	}
	return verdict(status), false
}

func verdict(status *v1alpha1.FlareModelStatus) reconcile.Decision {
	message := convert.Labelled(status.Simulated, fmt.Sprintf("Revision %s %s", store.Digest(status.Artifact.Digest).Short(), status.Verdict.Message))
	switch {
	case !status.Verdict.Passed:
		return reconcile.Stalled(v1alpha1.ReasonGateFailed, withCause(message, status.Cause))
	case lost(status.Verdict):
		return reconcile.Ready(v1alpha1.ReasonChallengerLost, withCause(message+". It was not promoted: "+status.Verdict.Challenge.Message, status.Cause))
	}
	return reconcile.Ready(v1alpha1.ReasonGatePassed, withCause(message, status.Cause))
}

func lost(verdict *v1alpha1.Verdict) bool {
	return verdict != nil && verdict.Challenge != nil && !verdict.Challenge.Won
}
