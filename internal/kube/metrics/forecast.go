package metrics

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
)

// maxRegions bounds a forecast's series.
const maxRegions = 10

var answerValues = map[forecast.Answer]float64{forecast.Clear: 1, forecast.NotClear: 0, forecast.Unknown: -1}

// forecast goes by the clock as well as the status, which may not have been rewritten yet.
func (s series) forecast(object *v1alpha1.FlareForecast, now time.Time) {
	status := &object.Status
	verdict := allclear.Judge(object, allclear.Question{Now: now})
	s.add(allClear, answerValues[verdict.Answer])
	if status.DataObservedAt != nil {
		s.add(dataAge, now.Sub(status.DataObservedAt.Time).Seconds())
	}
	if !verdict.Current {
		return
	}
	if status.Probability != nil {
		s.add(probability, *status.Probability, status.Target)
	}
	if status.Alarms != nil {
		s.add(alarms, float64(*status.Alarms))
	}
	seen := map[[2]string]bool{} // a repeated series would fail every tenant's scrape
	for _, region := range status.Predictions[:min(maxRegions, len(status.Predictions))] {
		labels := [2]string{fmt.Sprint(region.HARP), strings.Trim(fmt.Sprint(region.NOAA), "[]")}
		if region.Probability != nil && !seen[labels] {
			seen[labels] = true
			s.add(regionChance, *region.Probability, status.Target, labels[0], labels[1])
		}
	}
}

func (s series) schedule(object *v1alpha1.FlareForecast, now time.Time) {
	status := &object.Status
	s.add(suspended, number(object.Spec.Suspend))
	s.add(missed, float64(status.MissedSlots))
	if status.IssuedAt != nil {
		s.add(issued, float64(status.IssuedAt.Unix()))
	}
	if due := cmp.Or(status.PendingSlot, status.NextRunAt); due != nil {
		s.add(lateness, max(0, now.Sub(due.Time).Seconds()))
	}
}

func (s series) verification(verified *v1alpha1.Verification) {
	if verified == nil {
		return
	}
	if verified.Regions != nil {
		s.scores(verifiedSkill, "Regions", verified.Regions.Scores)
	}
	if verified.WholeDisk != nil && verified.WholeDisk.BSS != nil {
		s.add(verifiedSkill, verified.WholeDisk.BSS.Value, "WholeDisk", "bss")
	}
}
