package convert

import (
	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/solar"
)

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
	if entry.Clearance.Answer == forecast.Clear {
		status.AllClearUntil = Time(entry.Clearance.Until)
	}
	status.Predictions = each(first(entry.Predictions, maxRegions), prediction)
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

// NoForecast describes what a run saw, without any probability.
func NoForecast(seen forecast.Forecast) v1alpha1.Forecast {
	status := v1alpha1.Forecast{
		Target: seen.Target.String(), Simulated: seen.Simulated, DataObservedAt: Time(seen.ObservedAt), Notes: first(seen.Notes, maxNotes),
		Unscored: each(first(seen.Unscored, maxRegions), func(unscored forecast.Unscored) v1alpha1.UnscoredRegion {
			return v1alpha1.UnscoredRegion{Region: region(unscored.Region), Reason: string(unscored.Reason)}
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
		Drivers: each(predicted.Drivers, func(driver forecast.Driver) v1alpha1.Driver {
			return v1alpha1.Driver{Feature: v1alpha1.Feature(driver.Feature), Value: threeDigits(driver.Value), Effect: score(driver.Effect)}
		}),
	}
	if predicted.Probability != nil {
		status.Probability = new(probability(*predicted.Probability))
	} else {
		status.Score = new(score(predicted.Score))
	}
	return status
}

func region(seen forecast.Region) v1alpha1.Region {
	return v1alpha1.Region{
		HARP: int32(seen.HARP), NOAA: each(seen.NOAA, func(number solar.NOAA) int32 { return int32(number) }),
		Location: seen.Position.String(), ObservedAt: *Time(seen.ObservedAt),
	}
}
