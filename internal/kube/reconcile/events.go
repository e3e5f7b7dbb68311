package reconcile

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

// Event is a change that people may want to hear of.
type Event struct {
	// Condition is the type of the condition that changed.
	Condition       string
	Warning         bool
	Reason, Message string
}

// Notifier delivers an event, after the status that it describes has been written.
type Notifier func(object v1alpha1.Object, event Event)

// changes has an event for each condition with a new status or reason. A new Ready message counts too, since
// it names the digest in use, except between attempts that keep failing.
func changes(before, after v1alpha1.Object) []Event {
	var events []Event
	retrying := v1alpha1.Holds(after, v1alpha1.ConditionReconciling)
	for _, condition := range after.Common().Conditions {
		if condition.Type == v1alpha1.ConditionReconciling || condition.Type == v1alpha1.ConditionStalled ||
			condition.Reason == v1alpha1.ReasonProgressing {
			continue
		}
		if condition.Type == v1alpha1.ConditionAllClear && condition.Reason == v1alpha1.Condition(after, v1alpha1.ConditionDataFresh).Reason &&
			!meta.IsStatusConditionTrue(before.Common().Conditions, condition.Type) {
			continue // DataFresh tells the same story
		}
		old := meta.FindStatusCondition(before.Common().Conditions, condition.Type)
		if old == nil && condition.Type != v1alpha1.ConditionReady && startsQuietly(condition.Reason) {
			continue
		}
		if old == nil || old.Status != condition.Status || old.Reason != condition.Reason ||
			condition.Type == v1alpha1.ConditionReady && !retrying && old.Message != condition.Message {
			events = append(events, Event{
				Condition: condition.Type, Reason: condition.Reason, Message: condition.Message,
				Warning: condition.Status != metav1.ConditionTrue && !expected(condition.Reason) && !notYet(condition, old),
			})
		}
	}
	return events
}

// startsQuietly picks out what every new object says of itself, and what Ready reports already.
func startsQuietly(reason string) bool {
	return slices.Contains([]string{
		v1alpha1.ReasonNoRevision, v1alpha1.ReasonModelNotServing, v1alpha1.ReasonInvalidInput, v1alpha1.ReasonNotVerified, v1alpha1.ReasonDelivered,
	}, reason)
}

// expected picks out the reasons that are part of ordinary life.
func expected(reason string) bool {
	return reason == v1alpha1.ReasonDatasetNotReady || reason == v1alpha1.ReasonSuspended || reason == v1alpha1.ReasonTooFewFlares
}

// notYet reports whether a condition only says that there is no model or all-clear so far. Losing one is a warning.
func notYet(condition metav1.Condition, old *metav1.Condition) bool {
	return (condition.Reason == v1alpha1.ReasonModelNotServing || condition.Type == v1alpha1.ConditionAllClear) &&
		condition.Reason != v1alpha1.ReasonFlareInProgress && (old == nil || old.Status != metav1.ConditionTrue)
}

// foundAtFirst reports whether an alarm comes with a first forecast, and so is how the Sun stands rather than a change.
func foundAtFirst(event Event, before v1alpha1.Object) bool {
	forecast, ok := before.(*v1alpha1.FlareForecast)
	return ok && event.Condition == string(v1alpha1.TopicAlarm) && forecast.Status.IssuedAt == nil
}
