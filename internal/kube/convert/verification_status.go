package convert

import (
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/model"
)

// Verification describes the skill of issued forecasts.
func Verification(summary verify.Summary, checked time.Time) *v1alpha1.Verification {
	status := &v1alpha1.Verification{
		CheckedAt: *Time(checked), Target: summary.Target.String(), Period: span(summary.Period),
		Forecasts: summary.Forecasts, Unverifiable: summary.Unverifiable, WholeDisk: wholeDisk(summary.Disk),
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
