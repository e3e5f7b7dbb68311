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
		Baselines: each(summary.Baselines, func(baseline verify.Baseline) v1alpha1.Baseline {
			return v1alpha1.Baseline{
				Name: string(baseline.Name), Scope: string(baseline.Scope), Cases: baseline.Cases, Metric: string(baseline.Metric),
				Theirs: estimate(baseline.Theirs), Ours: estimate(baseline.Ours),
			}
		}),
		Notes: first(summary.Notes, maxNotes),
	}
	// With one outcome alone, the scores are undefined.
	if regions := summary.Regions; regions != nil && regions.TestPositives > 0 && regions.TestPositives < regions.TestRows {
		status.Regions = new(validation(model.ProtocolOperational, *summary.Regions))
	}
	return status
}
