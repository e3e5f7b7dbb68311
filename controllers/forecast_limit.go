package controllers

import (
	"cmp"
	"fmt"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// inheritLimit notes the limit of an object that version 0.1.0 handled last, and forgets it once the field changes.
// That version wrote no status.limit.
func inheritLimit(object *v1alpha1.FlareForecast) {
	status := &object.Status
	switch {
	case status.Limit == nil && len(status.Conditions) > 0:
		status.Limit = &v1alpha1.Limit{Inherited: object.Spec.AllClearBelow}
	case status.Limit == nil:
		status.Limit = &v1alpha1.Limit{}
	case status.Limit.Inherited != object.Spec.AllClearBelow:
		status.Limit.Inherited = 0
	}
}

// setLimit works out the limit in force. Version 0.1.0 also refused an all-clear while a region was in alarm, which
// protected rare targets far better than its default limit did. So a limit chosen then is held to today's default.
func setLimit(object *v1alpha1.FlareForecast, target solar.Target) (events []reconcile.Event) {
	limit, byDefault := object.Status.Limit, forecast.DefaultLimit(target)
	below := cmp.Or(object.Spec.AllClearBelow, byDefault)
	if limit.Inherited > byDefault && target.Class.AtLeast(5*solar.ClassM) {
		if below = byDefault; limit.Below != below {
			events = append(events, reconcile.Event{
				Condition: v1alpha1.ConditionAllClear, Warning: true, Reason: v1alpha1.ReasonLimitHeld,
				Message: fmt.Sprintf("The limit for %s is held at %g. spec.allClearBelow is %g, but dates from when a region in alarm "+
					"also blocked an all-clear. Remove the field to accept this, or change it to choose another limit", target, below, limit.Inherited),
			})
		}
	}
	limit.Below = below
	return events
}
