package controllers

import (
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
	trainings task.Runner[client.ObjectKey, registry.Revision]
	lane      *task.Lane
}

func newModelSteps(env Environment) *modelSteps {
	return &modelSteps{Environment: env, lane: task.NewLane(2, 2)}
}

func (s *modelSteps) Forget(key client.ObjectKey) { s.trainings.Forget(key) }

func (s *modelSteps) Run(ctx context.Context, object *v1alpha1.FlareModel, now time.Time) reconcile.Decision {
	key, status := client.ObjectKeyFromObject(object), &object.Status
	var decision reconcile.Decision
	next, err := s.plan(ctx, object)
	switch {
	case object.Spec.Suspend:
		s.trainings.Forget(key)
	case err != nil:
		s.trainings.Forget(key)
		decision = reconcile.Failed(v1alpha1.ReasonDatasetNotReady, err)
	default:
		decision = s.attempt(ctx, object, next, now)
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
func (s *modelSteps) attempt(ctx context.Context, object *v1alpha1.FlareModel, next plan, now time.Time) reconcile.Decision {
	key, status := client.ObjectKeyFromObject(object), &object.Status
	if status.Inputs == next.key && status.Verdict != nil {
		s.trainings.Forget(key)
		switch err := s.checkAttempt(ctx, object); {
		case store.Lost(err):
			status.Inputs = ""
			return reconcile.Waiting(v1alpha1.ReasonArtifactLost, fmt.Sprintf("%v; making it again", err)).WakeAt(now)
		case err != nil:
			return reconcile.Failed(v1alpha1.ReasonStoreFailed, err)
		}
		return verdict(status.Attempt)
	}

	job := s.trainings.Poll(ctx, key, hash(object.Spec.Job, next.key), next.work)
	if job.Running == 0 && job.RetryAt.IsZero() {
		status.LastHandledReconcileAt, _ = v1alpha1.Request(object)
	}
	if !job.Succeeded() {
		return reconcile.During(job, reconcile.Working("Making a new revision"), v1alpha1.ReasonTrainingFailed)
	}
	if job.Result.Promotable() {
		if err := s.history(object).Promote(ctx, job.Result, now); err != nil {
			return reconcile.Failed(v1alpha1.ReasonStoreFailed, err)
		}
	}
	status.Inputs, status.Attempt = next.key, convert.Attempt(job.Result)
	return verdict(status.Attempt)
}

func verdict(attempt v1alpha1.Attempt) reconcile.Decision {
	message := labelled(attempt.Simulated, fmt.Sprintf("Revision %s %s", store.Digest(attempt.Artifact.Digest).Short(), attempt.Verdict.Message))
	switch challenge := attempt.Verdict.Challenge; {
	case !attempt.Verdict.Passed:
		return reconcile.Stalled(v1alpha1.ReasonGateFailed, message)
	case challenge != nil && !challenge.Won:
		return reconcile.Ready(v1alpha1.ReasonChallengerLost, message+". It was not promoted: "+challenge.Message)
	}
	return reconcile.Ready(v1alpha1.ReasonGatePassed, message)
}
