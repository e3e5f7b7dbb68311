package metrics

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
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
	if status.Target != "" || status.Lost != nil {
		s.evidence(sourceLost, status.Lost)
	}
	if !verdict.Current {
		return
	}
	s.evidence(basis, status.Basis)
	if status.Outlook != nil {
		s.outlook(status.Outlook.Grid)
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

func (s series) evidence(desc *prometheus.Desc, listed []v1alpha1.Evidence) {
	for _, source := range v1alpha1.AllEvidence {
		s.add(desc, number(slices.Contains(listed, source)), string(source))
	}
}

func (s series) outlook(grid []v1alpha1.OutlookRow) {
	for _, class := range outlook.Classes { // whatever the status holds, no series comes twice
		i := slices.IndexFunc(grid, func(row v1alpha1.OutlookRow) bool { return row.Class == class.String() })
		if i < 0 {
			continue
		}
		row := grid[i]
		for window, chance := range map[string]float64{"0h-1h": row.Next1h, "0h-6h": row.Next6h, "0h-24h": row.Day1, "24h-48h": row.Day2, "48h-72h": row.Day3} {
			s.add(outlookChance, chance, row.Class, window)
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
