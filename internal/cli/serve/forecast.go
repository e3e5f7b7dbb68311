package serve

import (
	"cmp"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/report"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

func message(object v1alpha1.Object, conditionType string) string {
	return v1alpha1.Condition(object, conditionType).Message
}

func describeForecast(object *v1alpha1.FlareForecast, history report.PastForecasts, now time.Time) report.Forecast {
	status := object.Status
	// The page shows a simulated all-clear as nothing more than that.
	verdict := allclear.Judge(object, allclear.Question{Now: now, AllowSimulated: true})
	f := report.Forecast{
		Object: describe(object, status.Simulated), Answer: verdict.Answer, Why: verdict.Why, ClearUntil: verdict.Until, Stale: verdict.Stale,
		Target: status.Target, ObservedAt: convert.When(status.DataObservedAt), NextAt: convert.When(status.NextRunAt),
		Notes: status.Notes, Model: object.Spec.ModelRef.Name, History: history, Verification: verification(object),
	}
	for _, u := range status.Unscored {
		f.Unscored = append(f.Unscored, forecast.Unscored{Region: region(u.Region), Reason: solar.Reason(u.Reason)})
	}
	if !object.HasForecast() {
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

func region(r v1alpha1.Region) forecast.Region {
	seen := forecast.Region{HARP: solar.HARP(r.HARP), ObservedAt: r.ObservedAt.UTC()}
	seen.Position, _ = solar.ParsePosition(r.Location) // one that cannot be read is shown as unknown
	for _, number := range r.NOAA {
		seen.NOAA = append(seen.NOAA, solar.NOAA(number))
	}
	return seen
}
