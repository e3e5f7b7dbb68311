package serve

import (
	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/report"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
)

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
		for _, score := range convert.ReadScores(*s) {
			if c.Positives() > 0 && c.Negatives() > 0 {
				v.Scores = append(v.Scores, report.Score{Scope: verify.PerRegion, Name: score.Name, Estimate: score.Estimate,
					Cases: c.Positives() + c.Negatives(), Flaring: c.Positives()})
			}
		}
	}
	if disk := status.WholeDisk; disk != nil {
		add := func(name string, e *v1alpha1.Estimate) {
			if e != nil {
				v.Scores = append(v.Scores, report.Score{Scope: verify.WholeDisk, Name: name, Estimate: convert.ReadEstimate(*e), Cases: disk.Forecasts, Flaring: disk.Flaring})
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
			Ours: convert.ReadEstimate(b.Ours), Theirs: convert.ReadEstimate(b.Theirs),
		})
	}
	return v
}
