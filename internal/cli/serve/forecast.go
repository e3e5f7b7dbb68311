package serve

import (
	"cmp"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/report"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

// lateness is how long a run may take before its forecast counts as overdue.
const lateness = 10 * time.Minute

// unlabelled drops a label that the page gives as a banner.
func unlabelled(message string) string { return strings.TrimPrefix(message, "SIMULATED: ") }

func message(object v1alpha1.Object, conditionType string) string {
	return v1alpha1.Condition(object, conditionType).Message
}

func describeForecast(object *v1alpha1.FlareForecast, history report.PastForecasts, now time.Time) report.Forecast {
	status := object.Status
	f := report.Forecast{
		Object: describe(object, status.Simulated), ClearUntil: convert.When(status.AllClearUntil), Stale: whyStale(object, now),
		Target: status.Target, ObservedAt: convert.When(status.DataObservedAt), NextAt: convert.When(status.NextRunAt),
		Notes: status.Notes, Model: object.Spec.ModelRef.Name, History: history, Verification: verification(object),
	}
	// The page shows a simulated all-clear as nothing more than that.
	if f.Answer, f.Why = allclear.Judge(object, allclear.Question{Now: now, AllowSimulated: true}); f.Simulated {
		f.Why, f.Message = unlabelled(f.Why), unlabelled(f.Message)
	}
	for _, u := range status.Unscored {
		f.Unscored = append(f.Unscored, forecast.Unscored{Region: region(u.Region), Reason: solar.Reason(u.Reason)})
	}
	if !v1alpha1.Holds(object, v1alpha1.ConditionDataFresh) || status.IssuedAt == nil {
		return f
	}
	f.Horizon = solar.Period{Start: convert.When(status.IssuedAt), End: convert.When(status.ValidUntil)}
	f.Probability, f.Revision = status.Probability, store.Digest(status.ModelDigest).Short()
	for _, p := range status.Predictions {
		predicted := forecast.Prediction{
			Region: region(p.Region), Probability: p.Probability, Score: *cmp.Or(p.Score, new(0.0)), Alarm: p.Alarm,
			Estimated: convert.Texts[solar.Feature](p.Estimated),
		}
		for _, d := range p.Drivers {
			predicted.Drivers = append(predicted.Drivers, forecast.Driver{Feature: solar.Feature(d.Feature), Value: d.Value, Effect: d.Effect})
		}
		f.Predictions = append(f.Predictions, predicted)
	}
	return f
}

// whyStale is empty for a forecast that is current, and for an object that is still to give its first.
func whyStale(object *v1alpha1.FlareForecast, now time.Time) string {
	status := object.Status
	due := convert.When(cmp.Or(status.PendingSlot, status.NextRunAt))
	ago := func(t time.Time) string { return solar.FormatDuration(now.Sub(t)) + " ago" }
	switch fresh := v1alpha1.Condition(object, v1alpha1.ConditionDataFresh); {
	case fresh.Status == metav1.ConditionFalse:
		return "there is no forecast from fresh data"
	case status.IssuedAt == nil:
		return ""
	case fresh.Status != metav1.ConditionTrue:
		return "the last forecast was for an earlier spec"
	case status.IssuedAt.After(now.Add(allclear.ClockSkew)):
		return "this forecast is dated after this machine's clock; one of the clocks is wrong"
	case !now.Before(convert.When(status.ValidUntil)):
		return "this forecast ended " + ago(convert.When(status.ValidUntil)) + ", and says nothing of today"
	case object.Spec.Suspend:
		return "forecasts are suspended, and this one was issued " + ago(status.IssuedAt.Time)
	case status.AllClearUntil != nil && !now.Before(status.AllClearUntil.Time),
		v1alpha1.Condition(object, v1alpha1.ConditionAllClear).Reason == v1alpha1.ReasonLapsed:
		return "the data behind this forecast has grown too old"
	case !due.IsZero() && now.Sub(due) > lateness:
		return "the next forecast was due " + ago(due) + "; is the operator running?"
	}
	return ""
}

func region(r v1alpha1.Region) forecast.Region {
	seen := forecast.Region{HARP: solar.HARP(r.HARP), ObservedAt: r.ObservedAt.UTC()}
	seen.Position, _ = solar.ParsePosition(r.Location) // one that cannot be read is shown as unknown
	for _, number := range r.NOAA {
		seen.NOAA = append(seen.NOAA, solar.NOAA(number))
	}
	return seen
}
