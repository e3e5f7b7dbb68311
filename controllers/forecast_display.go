package controllers

import (
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/invalid"
	"github.com/flare-operator/flare-operator/internal/ledger"
	"github.com/flare-operator/flare-operator/internal/reconcile"
	"github.com/flare-operator/flare-operator/internal/translate"
)

// show puts an issued forecast in the status.
func show(object *v1alpha1.FlareForecast, entry ledger.Entry) {
	object.Status.Inputs, object.Status.Forecast = entry.Inputs, translate.Forecast(entry)
	reason := string(entry.Data)
	if entry.Simulated {
		reason = v1alpha1.ReasonSimulated
	}
	reconcile.Mark(object, v1alpha1.ConditionDataFresh, metav1.ConditionTrue, reason, labelled(entry.Simulated, entry.Evidence))
}

// withdraw takes the forecast out of the status, so that nobody acts on it, and says why.
func withdraw(object *v1alpha1.FlareForecast, fresh metav1.ConditionStatus, reason, message string) {
	object.Status.Inputs, object.Status.Forecast = "", v1alpha1.Forecast{}
	reconcile.Mark(object, v1alpha1.ConditionDataFresh, fresh, reason, message)
}

// showFailure says why a run issued nothing, with whatever it did see.
func showFailure(object *v1alpha1.FlareForecast, seen forecast.Forecast, err error) {
	switch {
	case errors.Is(err, forecast.ErrNotFresh):
		withdraw(object, metav1.ConditionFalse, string(seen.Data), labelled(seen.Simulated, seen.Evidence))
		object.Status.Forecast = translate.NoForecast(seen)
	case invalid.Is(err):
		withdraw(object, metav1.ConditionUnknown, v1alpha1.ReasonInvalidInput, err.Error())
	default:
		withdraw(object, metav1.ConditionFalse, v1alpha1.ReasonRunFailed, fmt.Sprintf("No forecast could be issued, and it will be tried again: %v", err))
	}
}

// lapse withdraws a forecast whose horizon has passed, and returns when to look again.
func lapse(object *v1alpha1.FlareForecast, now time.Time) time.Time {
	validUntil := translate.When(object.Status.ValidUntil)
	if validUntil.IsZero() || now.Before(validUntil) {
		return validUntil
	}
	inputs := object.Status.Inputs
	withdraw(object, metav1.ConditionFalse, v1alpha1.ReasonExpired, "The last forecast expired at "+validUntil.Format(time.RFC3339))
	object.Status.Inputs = inputs // the next one is due at its slot, not now
	return time.Time{}
}
