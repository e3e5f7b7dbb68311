package serve

import (
	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/report"
	"github.com/flare-operator/flare-operator/internal/solar"
)

func estimate(e v1alpha1.Estimate) skill.Estimate {
	return skill.Estimate{Value: e.Value, Low: e.Low, High: e.High}
}

func verification(object *v1alpha1.FlareForecast) report.Verification {
	skillful, status := v1alpha1.Condition(object, v1alpha1.ConditionSkillful), object.Status.Verification
	v := report.Verification{Lost: skillful.Reason == v1alpha1.ReasonSkillLost}
	if skillful.Reason != v1alpha1.ReasonProgressing {
		v.Standing = skillful.Message
	}
	if status == nil {
		return v
	}
	v.CheckedAt, v.Target, v.Forecasts, v.Notes = status.CheckedAt.Time, status.Target, status.Forecasts, status.Notes
	if span := status.Period; span != nil {
		v.Period = solar.Period{Start: span.Start.Time, End: span.End.Time}
	}
	if s := status.Regions; s != nil {
		c := skill.Confusion(s.Confusion)
		add := func(name string, value, low, high *float64) {
			if value != nil && low != nil && high != nil && c.Positives() > 0 && c.Negatives() > 0 {
				v.Scores = append(v.Scores, report.Score{Scope: verify.PerRegion, Name: name, Estimate: skill.Estimate{Value: *value, Low: *low, High: *high},
					Cases: c.Positives() + c.Negatives(), Flaring: c.Positives()})
			}
		}
		add("TSS", &s.TSS, &s.Low.TSS, &s.High.TSS)
		add("BSS", s.BSS, s.Low.BSS, s.High.BSS)
		add("AUC", s.AUC, s.Low.AUC, s.High.AUC)
	}
	if disk := status.WholeDisk; disk != nil {
		add := func(name string, e *v1alpha1.Estimate) {
			if e != nil {
				v.Scores = append(v.Scores, report.Score{Scope: verify.WholeDisk, Name: name, Estimate: estimate(*e), Cases: disk.Forecasts, Flaring: disk.Flaring})
			}
		}
		add("BSS", disk.BSS)
		add("AUC", disk.AUC)
		for _, record := range disk.AllClear {
			v.AllClears = append(v.AllClears, model.AllClears(record))
		}
	}
	for _, b := range status.Baselines {
		v.Baselines = append(v.Baselines, verify.Baseline{
			Name: verify.Forecaster(b.Name), Scope: verify.Scope(b.Scope), Metric: verify.Metric(b.Metric), Cases: b.Cases,
			Ours: estimate(b.Ours), Theirs: estimate(b.Theirs),
		})
	}
	return v
}
