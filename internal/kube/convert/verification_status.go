package convert

import (
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
)

// Verification describes the skill of issued forecasts.
func Verification(summary verify.Summary, checked time.Time) *v1alpha1.Verification {
	status := &v1alpha1.Verification{
		CheckedAt: *Time(checked), Target: summary.Target.String(), Period: span(summary.Period),
		Forecasts: summary.Forecasts, Unverifiable: summary.Unverifiable, WholeDisk: WholeDisk(summary.Disk),
		Outlook: each(summary.Outlook, cellSkill), Baselines: each(summary.Baselines, baseline),
		Notes: first(summary.Notes, maxNotes),
	}
	// With one outcome alone, the scores are undefined.
	if regions := summary.Regions; regions != nil && regions.TestPositives > 0 && regions.TestPositives < regions.TestRows {
		status.Regions = new(validation(model.ProtocolOperational, *summary.Regions))
	}
	return status
}

func baseline(compared verify.Baseline) v1alpha1.Baseline {
	return v1alpha1.Baseline{
		Name: string(compared.Name), Scope: string(compared.Scope), Cases: compared.Cases, Metric: string(compared.Metric),
		Theirs: estimate(compared.Theirs), Ours: estimate(compared.Ours),
	}
}

func cellSkill(cell verify.CellSkill) v1alpha1.CellSkill {
	status := v1alpha1.CellSkill{Class: cell.Class.String(), Day: cell.Day, Forecasts: cell.Forecasts, Flaring: cell.Flaring, BSS: estimate(cell.BSS)}
	if cell.SWPC != nil {
		status.SWPC = new(baseline(*cell.SWPC))
	}
	return status
}

func estimate(measured skill.Estimate) v1alpha1.Estimate {
	status := v1alpha1.Estimate{Value: score(measured.Value)}
	if !measured.TooFew {
		status.Low, status.High = new(score(measured.Low)), new(score(measured.High))
	}
	return status
}

// Interval writes a status's score as all others are written.
func Interval(status v1alpha1.Estimate) string { return ReadEstimate(status).String() }

// ReadEstimate reads a score from a status.
func ReadEstimate(status v1alpha1.Estimate) skill.Estimate {
	if status.Low == nil || status.High == nil {
		return skill.Estimate{Value: status.Value, Low: status.Value, High: status.Value, TooFew: true}
	}
	return skill.Estimate{Value: status.Value, Low: *status.Low, High: *status.High}
}

// Score is one measure of verified skill, with the cases behind it.
type Score struct {
	Scope, Name string
	v1alpha1.Estimate
	Cases, Flaring int
}

// Scores lists the main scores that a status has, for the regions and then for the whole disk.
func Scores(verified *v1alpha1.Verification) (all []Score) {
	if regions := verified.Regions; regions != nil {
		var low, high [5]*float64
		main := func(s *v1alpha1.Scores) [5]*float64 { return [...]*float64{&s.TSS, &s.SSW, &s.CSW, s.BSS, s.AUC} }
		if regions.Low != nil && regions.High != nil {
			low, high = main(regions.Low), main(regions.High)
		}
		counts := skill.Confusion(regions.Confusion)
		for i, name := range []string{"TSS", "SSW", "CSW", "BSS", "AUC"} {
			if value := main(&regions.Scores)[i]; value != nil && counts.Positives() > 0 && counts.Negatives() > 0 {
				all = append(all, Score{"Regions", name, v1alpha1.Estimate{Value: *value, Low: low[i], High: high[i]}, counts.Rows(), counts.Positives()})
			}
		}
	}
	if disk := verified.WholeDisk; disk != nil && disk.BSS != nil && disk.AUC != nil {
		all = append(all, Score{"WholeDisk", "BSS", *disk.BSS, disk.Forecasts, disk.Flaring}, Score{"WholeDisk", "AUC", *disk.AUC, disk.Forecasts, disk.Flaring})
	}
	return all
}
