package controllers

import (
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// show puts an issued forecast in the status.
func show(object *v1alpha1.FlareForecast, entry ledger.Entry) {
	object.Status.Inputs, object.Status.Forecast = entry.Inputs, convert.Forecast(entry)
	reason := string(entry.Data)
	if entry.Simulated {
		reason = v1alpha1.ReasonSimulated
	}
	reconcile.Mark(object, v1alpha1.ConditionDataFresh, metav1.ConditionTrue, reason, labelled(entry.Simulated, entry.Evidence))

	clearance, allClear := entry.Clearance, metav1.ConditionUnknown
	switch clearance.Answer {
	case forecast.Clear:
		allClear = metav1.ConditionTrue
	case forecast.NotClear:
		allClear = metav1.ConditionFalse
	}
	reconcile.Mark(object, v1alpha1.ConditionAllClear, allClear, string(clearance.Reason), labelled(entry.Simulated, clearance.Message))
}

// endAllClear makes the condition AllClear Unknown.
func endAllClear(object *v1alpha1.FlareForecast, reason, message string) {
	object.Status.AllClearUntil = nil
	reconcile.Mark(object, v1alpha1.ConditionAllClear, metav1.ConditionUnknown, reason, message)
}

// withdraw takes the forecast out of the status, so that nobody acts on it, and says why.
func withdraw(object *v1alpha1.FlareForecast, fresh metav1.ConditionStatus, reason, message string) {
	object.Status.Inputs, object.Status.Forecast = "", v1alpha1.Forecast{}
	reconcile.Mark(object, v1alpha1.ConditionDataFresh, fresh, reason, message)
	endAllClear(object, reason, message)
}

// showFailure says why a run issued nothing, with whatever it did see.
func showFailure(object *v1alpha1.FlareForecast, seen forecast.Forecast, err error) {
	switch {
	case errors.Is(err, forecast.ErrNotFresh):
		withdraw(object, metav1.ConditionFalse, string(seen.Data), labelled(seen.Simulated, seen.Evidence))
		object.Status.Forecast = convert.NoForecast(seen)
	case invalid.Is(err):
		withdraw(object, metav1.ConditionUnknown, v1alpha1.ReasonInvalidInput, err.Error())
	default:
		withdraw(object, metav1.ConditionFalse, v1alpha1.ReasonRunFailed, fmt.Sprintf("No forecast could be issued, and it will be tried again: %v", err))
	}
}

// lapse ends an all-clear whose data has grown stale or lies in the future, and a forecast whose horizon has
// passed. It returns when to look again.
func lapse(object *v1alpha1.FlareForecast, now time.Time) time.Time {
	status := &object.Status
	if status.AllClearUntil != nil && convert.When(status.IssuedAt).After(now.Add(punctual)) {
		endAllClear(object, v1alpha1.ReasonLapsed, "The clock was set back to before this all-clear was issued")
	}
	if until := convert.When(status.AllClearUntil); now.Before(until) {
		return until
	} else if meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionAllClear) {
		endAllClear(object, v1alpha1.ReasonLapsed, fmt.Sprintf("The all-clear lapsed at %s, when its data grew stale", until.Format(time.RFC3339)))
	}
	validUntil := convert.When(status.ValidUntil)
	if validUntil.IsZero() || now.Before(validUntil) {
		return validUntil
	}
	inputs := status.Inputs
	withdraw(object, metav1.ConditionFalse, v1alpha1.ReasonExpired, "The last forecast expired at "+validUntil.Format(time.RFC3339))
	status.Inputs = inputs // the next one is due at its slot, not now
	return time.Time{}
}
