// Package convert converts between the Kubernetes API's types and the product's own.
package convert

import (
	"cmp"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const day = 24 * time.Hour

// Target reads what a dataset's labels stand for.
func Target(spec v1alpha1.FlareDatasetSpec) (solar.Target, error) {
	class, err := solar.ParseTargetClass(string(spec.Target.Class))
	if err != nil {
		return solar.Target{}, invalid.Errorf("spec.target.class: %w", err)
	}
	scale := solar.ScaleAsReported
	if sampling(spec) == dataset.Operational {
		scale = solar.ScaleCurrent
	}
	horizon, err := duration("spec.target.horizon", spec.Target.Horizon, time.Hour, 14*day)
	return solar.Target{Class: class, Horizon: horizon, Scale: cmp.Or(solar.Scale(spec.Target.Scale), scale)}, err
}

func sampling(spec v1alpha1.FlareDatasetSpec) dataset.Sampling {
	if spec.Table != nil {
		return dataset.Table
	}
	return dataset.Sampling(spec.Sampling)
}

// DatasetSpec reads a FlareDataset's spec, apart from its sources and refresh schedule.
func DatasetSpec(spec v1alpha1.FlareDatasetSpec) (dataset.Spec, error) {
	target, targetErr := Target(spec)
	period, periodErr := Period("spec", v1alpha1.Period{Start: spec.Start, End: spec.End})
	cadence, cadenceErr := duration("spec.cadence", spec.Cadence, solar.RecordCadence, 7*day)
	if cadenceErr == nil && cadence%solar.RecordCadence != 0 {
		cadenceErr = invalid.Errorf("spec.cadence: %s is not a multiple of 12m, the interval between SHARP records", spec.Cadence)
	}
	return dataset.Spec{
		Sampling: sampling(spec), Period: period, Target: target, Cadence: cadence, MaxAngle: spec.MaxAngle,
		Features: features(spec.Features),
	}, cmp.Or(targetErr, periodErr, cadenceErr)
}

// ModelSpec reads how a FlareModel is to be trained.
func ModelSpec(spec v1alpha1.FlareModelSpec) (model.Spec, error) {
	testFrom, err := timestamp("spec.validation.testFrom", spec.Validation.TestFrom)
	tuning := spec.Tuning
	translated := model.Spec{
		Algorithm: model.Algorithm(spec.Algorithm), Features: features(spec.Features),
		Metric: skill.Metric(tuning.Metric), Folds: tuning.Folds,
		Grid:     model.Grid{C: tuning.C, Gamma: tuning.Gamma, Neighbors: tuning.Neighbors, Trees: tuning.Trees},
		TestFrom: testFrom, Splits: spec.Validation.Splits, Seed: uint64(spec.Validation.Seed),
		Gate: Gate(spec.Thresholds),
	}
	if selection := spec.Selection; selection != nil {
		translated.Selection = model.Selection{
			Method: model.SelectionMethod(selection.Method), Count: selection.Count, MaxCorrelation: selection.MaxCorrelation,
		}
	}
	return translated, err
}

// Gate reads thresholds whose defaults the API server has filled in.
func Gate(thresholds v1alpha1.Thresholds) model.Gate {
	return model.Gate{MinTSS: *thresholds.MinTSS, MinSSW: thresholds.MinSSW, MinCSW: thresholds.MinCSW, MinBSS: thresholds.MinBSS}
}

// ForecastSpec reads what a FlareForecast asks, apart from its sources and schedule. What it leaves to the model is zero.
func ForecastSpec(spec v1alpha1.FlareForecastSpec) (feeds forecast.Feeds, err error) {
	target := cmp.Or(spec.Target, &v1alpha1.ForecastTarget{})
	if target.Class != "" {
		if feeds.Target.Class, err = solar.ParseTargetClass(string(target.Class)); err != nil {
			return feeds, invalid.Errorf("spec.target.class: %w", err)
		}
	}
	if target.Horizon != "" {
		if feeds.Target.Horizon, err = duration("spec.target.horizon", target.Horizon, time.Hour, 14*day); err != nil {
			return feeds, err
		}
	}
	if feeds.Require, err = outlook.ParseBasis(Texts[string](spec.Require)...); err != nil {
		return feeds, invalid.Errorf("spec.require: %w", err)
	}
	feeds.AllClearBelow = spec.AllClearBelow
	feeds.MaxDataAge, err = duration("spec.maxDataAge", spec.MaxDataAge, solar.RecordCadence, 2*day)
	return feeds, err
}

// Period reads a stretch of time whose start and end are fields of the named parent.
func Period(parent string, period v1alpha1.Period) (solar.Period, error) {
	start, startErr := timestamp(parent+".start", period.Start)
	end, endErr := timestamp(parent+".end", period.End)
	if endErr == nil && !end.IsZero() && !end.After(start) {
		endErr = invalid.Errorf("%s: the period is empty, as its end (%s) is not after its start (%s)", parent, period.End, period.Start)
	}
	return solar.Period{Start: start, End: end}, cmp.Or(startErr, endErr)
}

func timestamp(field string, text v1alpha1.Timestamp) (time.Time, error) {
	parsed, err := text.Parse()
	if err != nil {
		return parsed, invalid.Errorf("%s: %w", field, err)
	}
	return parsed, nil
}

func duration(field string, text v1alpha1.Duration, least, most time.Duration) (time.Duration, error) {
	parsed, err := text.Parse()
	if err != nil {
		return 0, invalid.Errorf("%s: %w", field, err)
	}
	if parsed < least || parsed > most {
		return 0, invalid.Errorf("%s: %s is out of range; use %s to %gd", field, text, solar.FormatDuration(least), most.Hours()/24)
	}
	return parsed, nil
}

func features(names []v1alpha1.Feature) []solar.Feature {
	return each(names, func(name v1alpha1.Feature) solar.Feature {
		return solar.Feature(strings.ToUpper(strings.TrimSpace(string(name))))
	})
}

// each keeps an empty list nil, which is how it comes back from the API server.
func each[From, To any](items []From, convert func(From) To) []To {
	var converted []To
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// Texts converts a list from one string type to another.
func Texts[To, From ~string](items []From) []To {
	return each(items, func(item From) To { return To(item) })
}
