package controllers

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// display is what a FlareForecast's status says of the Sun. Each step of a pass takes one and returns one, and
// only write puts it in the object.
type display struct {
	inputs          string
	forecast        v1alpha1.Forecast
	fresh, allClear statement
}

// statement is the content of a condition.
type statement struct {
	status          metav1.ConditionStatus
	reason, message string
}

func unknown(reason, message string) statement {
	return statement{metav1.ConditionUnknown, reason, message}
}

// displayed is what the last pass wrote.
func displayed(object *v1alpha1.FlareForecast) display {
	read := func(conditionType string) statement {
		if found := meta.FindStatusCondition(object.Status.Conditions, conditionType); found != nil {
			return statement{found.Status, found.Reason, found.Message}
		}
		return issuing.fresh
	}
	return display{object.Status.Inputs, object.Status.Forecast, read(v1alpha1.ConditionDataFresh), read(v1alpha1.ConditionAllClear)}
}

func (d display) write(object *v1alpha1.FlareForecast) {
	d.forecast.AllClearUntil = nil
	if d.isClear() {
		d.forecast.AllClearUntil = convert.AllClearUntil(d.forecast)
	}
	object.Status.Inputs, object.Status.Forecast = d.inputs, d.forecast
	reconcile.Mark(object, v1alpha1.ConditionDataFresh, d.fresh.status, d.fresh.reason, d.fresh.message)
	reconcile.Mark(object, v1alpha1.ConditionAllClear, d.allClear.status, d.allClear.reason, d.allClear.message)
}

func (d display) isClear() bool { return d.allClear.status == metav1.ConditionTrue }

func (d display) hasForecast() bool { return d.forecast.IssuedAt != nil }

func (d display) answering(allClear statement) display {
	d.allClear = allClear
	return d
}

func issued(entry ledger.Entry) display {
	var shown v1alpha1.FlareForecast
	convert.Show(&shown, entry)
	return displayed(&shown)
}

// withdrawn has no forecast, so that nobody acts on one, and says why.
func withdrawn(fresh metav1.ConditionStatus, reason, message string) display {
	return display{fresh: statement{fresh, reason, message}, allClear: unknown(reason, message)}
}

var issuing = withdrawn(metav1.ConditionUnknown, v1alpha1.ReasonProgressing, "Issuing a forecast")

// failed says why a run issued nothing, with whatever it did see.
func failed(seen forecast.Forecast, err error) display {
	switch {
	case errors.Is(err, forecast.ErrNotFresh):
		var shown v1alpha1.FlareForecast
		convert.ShowRefusal(&shown, seen)
		return displayed(&shown)
	case invalid.Is(err):
		return withdrawn(metav1.ConditionUnknown, v1alpha1.ReasonInvalidInput, err.Error())
	}
	d := withdrawn(metav1.ConditionFalse, v1alpha1.ReasonRunFailed, fmt.Sprintf("No forecast could be issued, and it will be tried again: %v", err))
	d.forecast.Lost = convert.Evidence(seen.Lost)
	return d
}

// suspended keeps the predictions until they expire, but no answer.
func (d display) suspended() display {
	if !d.hasForecast() {
		d = withdrawn(metav1.ConditionUnknown, v1alpha1.ReasonSuspended, "Suspended, with no forecast to show")
	}
	d.inputs = "" // so that resuming issues at once
	return d.answering(unknown(v1alpha1.ReasonSuspended, "Suspended, so no all-clear is given"))
}

// asOf drops what any reader of the status would no longer believe. It also returns when to look again.
func (d display) asOf(object v1alpha1.FlareForecast, now time.Time) (display, time.Time) {
	object.Status.Conditions = slices.Clone(object.Status.Conditions)
	d.write(&object)
	switch verdict := allclear.Judge(&object, allclear.Question{Now: now, AllowSimulated: true}); {
	case verdict.Answer != forecast.Unknown:
		return d, verdict.Until
	case verdict.Reason == v1alpha1.ReasonExpired:
		expired := withdrawn(metav1.ConditionFalse, verdict.Reason, verdict.Why)
		expired.inputs = d.inputs // the next one is due at its slot, not now
		return expired, time.Time{}
	default:
		return d.answering(unknown(verdict.Reason, verdict.Why)), convert.When(d.forecast.ValidUntil)
	}
}

// sourceEvents tells of each source that was lost or has returned since an earlier display.
func (d display) sourceEvents(before display) (events []reconcile.Event) {
	if d.forecast.Target == "" && d.forecast.Lost == nil {
		return nil // no run has seen the sources
	}
	outcome := "there is no forecast"
	if d.hasForecast() {
		outcome = "the forecast rests on " + strings.Join(convert.Texts[string](d.forecast.Basis), ", ")
	}
	for _, source := range v1alpha1.AllEvidence {
		lost := slices.Contains(d.forecast.Lost, source)
		if lost == slices.Contains(before.forecast.Lost, source) {
			continue
		}
		reason, state := v1alpha1.ReasonSourceReturned, "fresh again"
		if lost {
			reason, state = v1alpha1.ReasonSourceLost, "not fresh"
		}
		events = append(events, reconcile.Event{
			Condition: v1alpha1.ConditionDataFresh, Warning: lost, Reason: reason,
			Message: convert.Labelled(d.forecast.Simulated, fmt.Sprintf("%s are %s; %s", source, state, outcome)),
		})
	}
	return events
}
