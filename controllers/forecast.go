package controllers

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/semaphore"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/schedule"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/kube/resolve"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// firstRunPatience is how long Ready waits for a first forecast. Beyond it, a slow service would block a rollout.
const firstRunPatience = 10 * time.Second

type forecastSteps struct {
	Environment
	runs          task.Runner[client.ObjectKey, ledger.Entry]
	starting      *semaphore.Weighted
	verifications task.Runner[client.ObjectKey, verify.Summary]
	verifying     *task.Lane
	revisions
}

func newForecastSteps(env Environment) *forecastSteps {
	return &forecastSteps{Environment: env, revisions: newRevisions(), starting: semaphore.NewWeighted(64), verifying: task.NewLane(1, 1)}
}

func (s *forecastSteps) Forget(key client.ObjectKey) {
	s.runs.Forget(key)
	s.verifications.Forget(key)
}

func (s *forecastSteps) Run(ctx context.Context, object *v1alpha1.FlareForecast, now time.Time) reconcile.Decision {
	decision := s.keepSchedule(ctx, object, now)
	return decision.WakeAt(lapse(object, now)).WakeAt(convert.When(object.Status.NextRunAt))
}

func (s *forecastSteps) keepSchedule(ctx context.Context, object *v1alpha1.FlareForecast, now time.Time) reconcile.Decision {
	key, spec, status := client.ObjectKeyFromObject(object), object.Spec, &object.Status
	if spec.Suspend {
		s.Forget(key)
		pause(&status.ScheduleStatus)
		if status.IssuedAt == nil {
			withdraw(object, metav1.ConditionUnknown, v1alpha1.ReasonSuspended, "Suspended, with no forecast to show")
		}
		endAllClear(object, v1alpha1.ReasonSuspended, "Suspended, so no all-clear is given")
		status.Inputs = "" // so that resuming issues at once
		return reconcile.Suspended(true, "Suspended; nothing is issued until spec.suspend is removed")
	}
	slots, scheduleErr := schedule.Parse(spec.Schedule, spec.TimeZone)
	feeds, feedsErr := s.Sources.Forecast(spec)
	if err := cmp.Or(scheduleErr, feedsErr); err != nil {
		s.Forget(key)
		pause(&status.ScheduleStatus)
		withdraw(object, metav1.ConditionUnknown, v1alpha1.ReasonInvalidInput, err.Error())
		return reconcile.Failed(v1alpha1.ReasonRunFailed, err)
	}
	serving, err := s.revisionInUse(ctx, object)
	if err == nil || status.ObservedSchedule != "" {
		advance(&status.ScheduleStatus, slots, spec.Schedule+" in "+spec.TimeZone, now)
	}
	if err != nil {
		s.Forget(key)
		withdraw(object, metav1.ConditionUnknown, v1alpha1.ReasonModelNotServing, err.Error())
		return reconcile.Failed(v1alpha1.ReasonModelNotServing, err)
	}
	decision := s.issueIfDue(ctx, object, feeds, serving, now)
	if s.verifyIfDue(ctx, object, feeds, serving, now) {
		return decision.Busy()
	}
	return decision
}

func (s *forecastSteps) issueIfDue(ctx context.Context, object *v1alpha1.FlareForecast, feeds resolve.Feeds, serving v1alpha1.Revision, now time.Time) reconcile.Decision {
	key, spec, status := client.ObjectKeyFromObject(object), object.Spec, &object.Status
	ready := reconcile.Ready(v1alpha1.ReasonScheduled, labelled(serving.Simulated,
		fmt.Sprintf("Forecasting with revision %s of FlareModel %s", store.Digest(serving.Digest).Short(), spec.ModelRef.Name)))

	spec.Schedule, spec.TimeZone = "", ""
	next := run{key: key, feeds: feeds, model: store.Digest(serving.Digest), inputs: hash(spec, serving.Digest), trigger: ledger.OnChange}
	token, requested := v1alpha1.Request(object)
	switch {
	case status.PendingSlot != nil:
		next.trigger, next.slot = ledger.OnSchedule, status.PendingSlot.UTC()
	case requested:
		next.trigger = ledger.OnRequest
	case status.Inputs == next.inputs && !convert.When(status.IssuedAt).After(now.Add(punctual)):
		s.runs.Forget(key)
		return ready
	}

	job := s.runs.Poll(ctx, key, hash(next.inputs, token, next.slot.String(), feeds.Fingerprint), func(ctx context.Context) (ledger.Entry, error) {
		return s.issue(ctx, next)
	})
	if job.Running > 0 {
		return whileIssuing(object, job, next.inputs, ready)
	}
	status.LastHandledReconcileAt = token
	if job.Err == nil || status.LedgerURL == "" {
		status.LedgerURL = s.Links.LedgerLink(key.Namespace, key.Name, now)
	}
	if job.Err != nil {
		showFailure(object, job.Result.Forecast, job.Err)
		if invalid.Is(job.Err) {
			return reconcile.Failed(v1alpha1.ReasonRunFailed, job.Err)
		}
		return ready.WakeAt(job.RetryAt)
	}
	status.PendingSlot = nil
	if job.Result.Inputs != next.inputs {
		// The slot was issued earlier, from another model or source. It stands, and a fresh forecast follows.
		withdraw(object, metav1.ConditionUnknown, v1alpha1.ReasonProgressing, "Issuing a forecast")
		return reconcile.Working("Issuing a forecast").WakeAt(now)
	}
	show(object, job.Result)
	return ready
}

// whileIssuing leaves the status as it is while a run is under way, unless it speaks of another spec or model.
func whileIssuing(object *v1alpha1.FlareForecast, job task.State[ledger.Entry], inputs string, ready reconcile.Decision) reconcile.Decision {
	retrying := v1alpha1.Condition(object, v1alpha1.ConditionDataFresh).Status == metav1.ConditionFalse
	if object.Status.Inputs != inputs && !retrying {
		withdraw(object, metav1.ConditionUnknown, v1alpha1.ReasonProgressing, "Issuing a forecast")
		if job.Running < firstRunPatience {
			return reconcile.During(job, reconcile.Working("Issuing a forecast"), "")
		}
	}
	return reconcile.During(job, ready, "")
}
