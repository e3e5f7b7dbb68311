package controllers

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task"
)

const historyLength = 5

func (s *modelSteps) history(object *v1alpha1.FlareModel) registry.Promotions {
	return registry.Promotions{Space: s.Store.Namespace(object.Namespace), Name: object.Name}
}

// checkAttempt makes sure that the store holds all that the status says of the latest attempt.
func (s *modelSteps) checkAttempt(ctx context.Context, object *v1alpha1.FlareModel) error {
	history, files := s.history(object), convert.Files(object.Status.Attempt)
	if err := files.Check(ctx, history.Space); err != nil || !object.Status.Verdict.Passed {
		return err
	}
	newest, err := history.Latest(ctx, 1)
	switch {
	case err != nil:
		return err
	case len(newest) > 0 && lost(object.Status.Verdict):
		return history.Space.Check(ctx, store.Models, newest[0].Model.Digest) // if the winner is lost, the loser takes over
	case len(newest) == 0 || newest[0].Model.Digest != files.Model.Digest:
		return fmt.Errorf("the record of its promotion is %w", store.ErrMissing)
	}
	return nil
}

// promoted is what the store says of a model's promotions.
type promoted struct {
	latest []registry.Promotion
	// lost says why the newest cannot serve.
	lost error
}

func readPromoted(ctx context.Context, history registry.Promotions) (promoted, int, error) {
	latest, err := history.Latest(ctx, historyLength)
	if err == nil && len(latest) > 0 {
		err = history.Space.Check(ctx, store.Models, latest[0].Model.Digest)
	}
	if store.Lost(err) {
		return promoted{latest, err}, 0, nil
	}
	return promoted{latest: latest}, 0, err
}

// serve reads from the store which revision serves. An error leaves the status as it was.
func (s *modelSteps) serve(ctx context.Context, object *v1alpha1.FlareModel, next plan) error {
	status, history := &object.Status, s.history(object)
	found, err := s.promoted.Get(ctx, task.Request[client.ObjectKey]{Key: client.ObjectKeyFromObject(object)},
		func(ctx context.Context) (promoted, int, error) { return readPromoted(ctx, history) })
	if err != nil {
		return err
	}
	promotions, err := found.latest, found.lost
	if err == nil && len(promotions) == 0 && len(status.History) > 0 {
		err = fmt.Errorf("the record of its promotions is %w", store.ErrMissing)
	}
	if len(promotions) > 0 {
		status.History = convert.History(promotions)
	}
	for i := range status.History {
		s.link(object, store.Models, &status.History[i].Artifact)
	}
	if next.target == (target{}) && next.inputs != "" && next.inputs == status.Inputs {
		next.target = target{status.Target, status.Scale} // a pretrained model's is known once it has been read
	}

	wasServing := status.Serving != nil
	status.Serving = nil
	notServing := func(reason, message string) {
		reconcile.Mark(object, v1alpha1.ConditionServing, metav1.ConditionFalse, reason, message)
	}
	switch {
	case err != nil:
		notServing(v1alpha1.ReasonArtifactLost, fmt.Sprintf(
			"The promoted revision is lost (%v); restore the store from a backup, or let a new revision pass the gate", err))
	case len(promotions) == 0:
		notServing(v1alpha1.ReasonNoRevision, "No revision has passed the gate yet")
	case !next.target.admits(promotions[0].Target, wasServing):
		notServing(v1alpha1.ReasonTargetChanged, fmt.Sprintf(
			"The last revision to pass the gate forecasts %s on the %s scale, and the spec does not ask for that",
			promotions[0].Target, promotions[0].Target.Scale))
	default:
		status.Serving = new(status.History[0])
		reconcile.Mark(object, v1alpha1.ConditionServing, metav1.ConditionTrue, v1alpha1.ReasonPromoted,
			convert.Labelled(status.Serving.Simulated, fmt.Sprintf("Revision %s is serving", promotions[0].Model.Digest.Short())))
	}
	return nil
}

// admits reports whether a revision forecasts what is wanted. While that is unknown, nothing changes.
func (t target) admits(promoted solar.Target, before bool) bool {
	if t == (target{}) {
		return before
	}
	return t == target{promoted.String(), v1alpha1.Scale(promoted.Scale)}
}
