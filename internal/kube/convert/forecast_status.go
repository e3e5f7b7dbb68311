package convert

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// AnswerStatus gives the status of the condition AllClear for each answer.
var AnswerStatus = map[forecast.Answer]metav1.ConditionStatus{
	forecast.Clear: metav1.ConditionTrue, forecast.NotClear: metav1.ConditionFalse, forecast.Unknown: metav1.ConditionUnknown,
}

// Show gives an object the status of a forecast that has just been issued.
func Show(object *v1alpha1.FlareForecast, entry ledger.Entry) {
	object.Status.Inputs, object.Status.Forecast = entry.Inputs, Forecast(entry)
	fresh, reason, evidence, answer := metav1.ConditionTrue, string(entry.Data), entry.Evidence, entry.Clearance
	if entry.Lost.Has(outlook.Magnetograms) {
		fresh, evidence = metav1.ConditionFalse, evidence+". The forecast goes on from "+strings.ToLower(strings.Join(entry.Basis.Names(), " and "))
	} else if entry.Simulated {
		reason = v1alpha1.ReasonSimulated
	}
	reconcile.Mark(object, v1alpha1.ConditionDataFresh, fresh, reason, Labelled(entry.Simulated, evidence))
	reconcile.Mark(object, v1alpha1.ConditionAllClear, AnswerStatus[answer.Answer], string(answer.Reason), Labelled(entry.Simulated, answer.Message))
}

// ShowRefusal gives an object the status of a run that ended with forecast.ErrNotFresh.
func ShowRefusal(object *v1alpha1.FlareForecast, seen forecast.Forecast) {
	object.Status.Inputs, object.Status.Forecast = "", NoForecast(seen)
	reason, message := string(seen.Data), seen.Evidence
	if !seen.Lost.Has(outlook.Magnetograms) {
		reason, message = v1alpha1.ReasonSourceLost, "Evidence that spec.require lists is not fresh. "+seen.Clearance.Message
	}
	reconcile.Mark(object, v1alpha1.ConditionDataFresh, metav1.ConditionFalse, reason, Labelled(seen.Simulated, message))
	reconcile.Mark(object, v1alpha1.ConditionAllClear, metav1.ConditionUnknown, reason, Labelled(seen.Simulated, message))
}

// Labelled keeps a message about simulated data from passing for a real one.
func Labelled(simulated bool, message string) string {
	if simulated {
		return "SIMULATED: " + message
	}
	return message
}

// Forecast describes an issued forecast.
func Forecast(entry ledger.Entry) v1alpha1.Forecast {
	status := NoForecast(entry.Forecast)
	status.ModelDigest, status.Trigger = string(entry.ModelDigest), string(entry.Trigger)
	if entry.Trigger == ledger.OnSchedule {
		status.Slot = Time(entry.Slot)
	}
	status.IssuedAt, status.ValidUntil = Time(entry.IssuedAt), Time(entry.Target.Window(entry.IssuedAt).End)
	status.FlaresKnownUntil = Time(entry.FlaresKnownUntil)
	if entry.Disk != nil {
		status.Probability = new(probability(entry.Disk.Probability))
	}
	status.Reason, status.FreshUntil = string(entry.Clearance.Reason), Time(entry.Clearance.Until)
	if status.Basis = Evidence(entry.Basis); entry.Outlook != nil {
		status.Outlook, status.FreshUntil = outlookStatus(entry.Outlook), Time(solar.Earlier(entry.Outlook.FreshUntil, status.ValidUntil.Time))
	}
	if flux := entry.Flux; flux != nil {
		status.XRayFlux, status.WatchedUntil = flux.Class.String(), Time(solar.Earlier(flux.At, entry.IssuedAt).Add(solar.FluxLife))
	}
	if entry.Clearance.Answer == forecast.Clear {
		status.AllClearUntil = AllClearUntil(status)
	}
	status.Predictions = each(first(entry.Predictions, maxRegions), prediction)
	trimDrivers(status.Predictions)
	status.Alarms = new(0)
	for _, predicted := range entry.Predictions {
		if predicted.Alarm {
			*status.Alarms++
		}
	}
	if len(entry.Predictions) > 0 {
		status.TopRegion = entry.Predictions[0].Name()
	}
	return status
}

// trimDrivers keeps them for the first few patches. They are most of what a status costs the API server.
func trimDrivers(predictions []v1alpha1.Prediction) {
	kept := 0
	for i := range predictions {
		if kept == maxWithDrivers {
			predictions[i].Drivers = nil
		} else if predictions[i].Drivers != nil {
			kept++
		}
	}
}

// AllClearUntil is when an all-clear from this forecast lapses.
func AllClearUntil(status v1alpha1.Forecast) *metav1.Time {
	if status.WatchedUntil.Before(status.FreshUntil) {
		return status.WatchedUntil
	}
	return status.FreshUntil
}

// NoForecast describes what a run saw, without any probability.
func NoForecast(seen forecast.Forecast) v1alpha1.Forecast {
	status := v1alpha1.Forecast{
		Target: seen.Target.String(), Simulated: seen.Simulated, DataObservedAt: Time(seen.ObservedAt), Notes: first(seen.Notes, maxNotes),
		SunspotsReportedAt: Time(seen.ReportedAt), Lost: Evidence(seen.Lost),
		Unscored: each(first(seen.Unscored, maxRegions), func(unscored forecast.Unscored) v1alpha1.UnscoredRegion {
			return v1alpha1.UnscoredRegion{Region: region(unscored.Region), Reason: string(unscored.Reason), Implausible: Texts[v1alpha1.Feature](unscored.Implausible)}
		}),
	}
	if !seen.ObservedAt.IsZero() {
		status.DataAge = solar.FormatDuration(seen.IssuedAt.Sub(seen.ObservedAt))
	}
	return status
}

func prediction(predicted forecast.Prediction) v1alpha1.Prediction {
	status := v1alpha1.Prediction{
		Region: region(predicted.Region), Alarm: predicted.Alarm, Estimated: Texts[v1alpha1.Feature](predicted.Estimated),
		Why: predicted.Why(), Implausible: Texts[v1alpha1.Feature](predicted.Implausible),
		Drivers: each(predicted.Drivers, func(driver forecast.Driver) v1alpha1.Driver {
			return v1alpha1.Driver{Feature: v1alpha1.Feature(driver.Feature), Value: solar.Significant(driver.Value, 3), Effect: score(driver.Effect)}
		}),
	}
	if predicted.Probability != nil {
		status.Probability = new(probability(*predicted.Probability))
	} else {
		status.Score = new(score(predicted.Score))
	}
	if chances := predicted.Chances; chances != nil {
		status.C, status.M, status.X = probability(chances.C), probability(chances.M), probability(chances.X)
	}
	if predicted.Spots != nil {
		status.Spots = predicted.Spots.String()
	}
	return status
}

func region(seen forecast.Region) v1alpha1.Region {
	return v1alpha1.Region{
		HARP: int32(seen.HARP), NOAA: each(seen.NOAA, func(number solar.NOAA) int32 { return int32(number) }),
		Location: seen.Position.String(), ObservedAt: *Time(seen.ObservedAt),
	}
}
