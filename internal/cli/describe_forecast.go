package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const noForecast = "NO FORECAST, which does not mean a quiet Sun. "

// describeForecast shows the outlook and the regions, or why there are none.
func describeForecast(object *v1alpha1.FlareForecast, now time.Time) string {
	status := object.Status
	fresh, allClear := v1alpha1.Condition(object, v1alpha1.ConditionDataFresh), v1alpha1.Condition(object, v1alpha1.ConditionAllClear)
	if !object.HasForecast() {
		return heading(object, false, noForecast+fresh.Message)
	}
	text := heading(object, status.Simulated, fmt.Sprintf("%s from %s to %s. %s",
		status.Target, stamp(status.IssuedAt), stamp(status.ValidUntil), describeSources(status.Forecast)))
	text += fmt.Sprintf("All clear: %s. %s\n", allClear.Status, printable(allClear.Message))
	if fresh.Status != metav1.ConditionTrue {
		text += printable(fresh.Message) + "\n"
	}
	// Only the reader's clock can tell that the status is from another time.
	if stale := allclear.Judge(object, allclear.Question{Now: now}).Stale; stale != "" {
		text += "STALE: " + stale + ".\n"
	}
	text += describeOutlook(status.Outlook) + describeRegions(status.Forecast, "REGION", "HARP", "LOCATION", "SPOTS", "PROBABILITY", "SCORE", "ALARM", "C", "M", "X", "WHY")
	text += notes(status.Notes)
	if verified := status.Verification; verified != nil && verified.Forecasts > 0 {
		text += heading(object, status.Simulated, v1alpha1.Condition(object, v1alpha1.ConditionSkillful).Message) + describeVerification(verified)
	}
	return text
}

// describeSources says how old each kind of evidence was at the time of issue.
func describeSources(status v1alpha1.Forecast) string {
	var parts []string
	for _, kind := range v1alpha1.AllEvidence {
		name := strings.ToLower(string(kind))
		switch seen := status.NewestData(kind); {
		case slices.Contains(status.Lost, kind):
			parts = append(parts, "NO FRESH "+name)
		case seen != nil:
			if kind == v1alpha1.EvidenceFlares && status.XRayFlux != "" {
				name = "X-rays " + status.XRayFlux + ","
			}
			parts = append(parts, name+" "+solar.FormatDuration(max(status.IssuedAt.Sub(seen.Time), 0))+" ago")
		}
	}
	return strings.Join(parts, " · ")
}

func describeOutlook(outlook *v1alpha1.Outlook) string {
	if outlook == nil {
		return ""
	}
	rows := [][]string{{" ", "NEXT 1H", "NEXT 6H", "DAY 1", "DAY 2", "DAY 3"}}
	for _, row := range outlook.Grid {
		cells := []string{row.Class + "+"}
		if class, err := solar.ParseClass(row.Class); err == nil && class.Blackout() != "" {
			cells[0] += "  (" + class.Blackout() + ")"
		}
		for _, chance := range row.Chances() {
			cells = append(cells, solar.Percent(chance))
		}
		rows = append(rows, cells)
	}
	return "\n" + formatRows(rows)
}

// describeRegions shows those of the named columns in which some region has a value.
func describeRegions(status v1alpha1.Forecast, columns ...string) string {
	var regions []map[string]string
	for _, predicted := range status.Predictions {
		regions = append(regions, predictionCells(predicted))
	}
	for _, unscored := range status.Unscored {
		cells := regionCells(unscored.Region)
		cells["WHY"] = "UNSCORED: " + unscored.Reason + listed(", ", unscored.Implausible)
		regions = append(regions, cells)
	}
	return formatColumns(columns, regions)
}

func formatColumns(columns []string, items []map[string]string) string {
	if len(items) == 0 {
		return ""
	}
	columns = slices.DeleteFunc(slices.Clone(columns), func(column string) bool {
		return !slices.ContainsFunc(items, func(cells map[string]string) bool { return cells[column] != "" })
	})
	rows := [][]string{columns}
	for _, cells := range items {
		var row []string
		for _, column := range columns {
			row = append(row, cells[column])
		}
		rows = append(rows, row)
	}
	return "\n" + formatRows(rows)
}

func predictionCells(predicted v1alpha1.Prediction) map[string]string {
	cells := regionCells(predicted.Region)
	cells["SPOTS"], cells["ALARM"] = predicted.Spots, "no"
	cells["WHY"] = predicted.Why + listed("; implausible: ", predicted.Implausible) + listed("; estimated: ", predicted.Estimated)
	if predicted.Alarm {
		cells["ALARM"] = "YES"
	}
	if predicted.Probability != nil {
		cells["PROBABILITY"] = solar.Percent(*predicted.Probability)
	} else if predicted.Score != nil {
		cells["SCORE"] = fmt.Sprintf("%.3f", *predicted.Score)
	}
	if predicted.M > 0 {
		cells["C"], cells["M"], cells["X"] = solar.Percent(predicted.C), solar.Percent(predicted.M), solar.Percent(predicted.X)
	}
	return cells
}

func regionCells(region v1alpha1.Region) map[string]string {
	cells := map[string]string{"REGION": strings.ReplaceAll(strings.Trim(fmt.Sprint(region.NOAA), "[]"), " ", ","), "LOCATION": region.Location}
	if region.HARP != 0 {
		cells["HARP"] = fmt.Sprint(region.HARP)
		cells["REGION"] = cmp.Or(cells["REGION"], "HARP "+cells["HARP"])
	}
	return cells
}

func listed(label string, features []v1alpha1.Feature) string {
	if len(features) == 0 {
		return ""
	}
	return label + strings.Join(convert.Texts[string](features), " ")
}
