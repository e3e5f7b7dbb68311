package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/solar"
)

func heading(object v1alpha1.Object, simulated bool, text string) string {
	if simulated {
		text = "SIMULATED. " + text
	}
	return "\n" + printable(object.GetName()+": "+text) + "\n"
}

func stamp(t *metav1.Time) string { return t.UTC().Format(time.RFC3339) }

func notes(lines []string) (text string) {
	for _, line := range lines {
		text += "Note: " + printable(line) + "\n"
	}
	return text
}

// describeModel shows a comparison of classifiers and a study, if the model has them.
func describeModel(object *v1alpha1.FlareModel) (text string) {
	status := object.Status
	if len(status.Candidates) > 1 {
		rows := [][]string{{"ALGORITHM", "TSS", "SSW", "CSW", "MAC"}}
		for _, candidate := range status.Candidates {
			skill := candidate.Skill
			with := func(value, spread float64) string { return fmt.Sprintf("%.3f ± %.3f", value, spread) }
			rows = append(rows, []string{string(candidate.Algorithm), with(skill.TSS, skill.Spread.TSS),
				with(skill.SSW, skill.Spread.SSW), with(skill.CSW, skill.Spread.CSW), with(skill.MAC, skill.Spread.MAC)})
		}
		text += heading(object, status.Simulated, "classifiers under the "+status.Candidates[0].Skill.Protocol+" protocol") + formatRows(rows) + notes(status.Notes)
	}
	if study := status.Study; study != nil {
		text += heading(object, status.Simulated, "study") + formatRows([][]string{
			{"Features, best first", strings.Join(convert.Texts[string](study.Ranking), " ")},
			{"Reduced set", strings.Join(convert.Texts[string](study.ReducedFeatures), " ")},
		})
	}
	return text
}

// describeForecast shows the table of regions, or why there is none.
func describeForecast(object *v1alpha1.FlareForecast) string {
	status := object.Status
	fresh := v1alpha1.Condition(object, v1alpha1.ConditionDataFresh)
	if fresh.Status != metav1.ConditionTrue || status.IssuedAt == nil {
		return heading(object, false, "NO FORECAST, which does not mean a quiet Sun. "+fresh.Message)
	}
	text := heading(object, status.Simulated, fmt.Sprintf("%s from %s to %s. %s",
		status.Target, stamp(status.IssuedAt), stamp(status.ValidUntil), fresh.Message))
	text += describeDisk(object)
	rows := [][]string{{"HARP", "NOAA", "LOCATION", "OBSERVED", "PROBABILITY", "ALARM", "DRIVERS"}}
	for _, predicted := range status.Predictions {
		var chance string
		if predicted.Probability != nil {
			chance = solar.Percent(*predicted.Probability)
		} else {
			rows[0][4], chance = "SCORE", fmt.Sprintf("%.3f", *predicted.Score)
		}
		alarm := "no"
		if predicted.Alarm {
			alarm = "YES"
		}
		rows = append(rows, append(regionCells(predicted.Region), chance, alarm, describeDrivers(predicted)))
	}
	for _, unscored := range status.Unscored {
		rows = append(rows, append(regionCells(unscored.Region), "unscored", "unknown", unscored.Reason))
	}
	if len(rows) > 1 {
		text += formatRows(rows)
	}
	text += notes(status.Notes)
	if verified := status.Verification; verified != nil && verified.Forecasts > 0 {
		text += heading(object, status.Simulated, v1alpha1.Condition(object, v1alpha1.ConditionSkillful).Message) + describeVerification(verified)
	}
	return text
}

// describeDisk adds what only this machine's clock can tell: that the status is from another time.
func describeDisk(object *v1alpha1.FlareForecast) string {
	allClear := v1alpha1.Condition(object, v1alpha1.ConditionAllClear)
	text := fmt.Sprintf("All clear: %s. %s\n", allClear.Status, printable(allClear.Message))
	if stale := allclear.Judge(object, allclear.Question{Now: time.Now()}).Stale; stale != "" {
		text += "STALE: " + stale + ".\n"
	}
	return text
}

func describeDrivers(predicted v1alpha1.Prediction) string {
	var parts []string
	for _, driver := range predicted.Drivers {
		parts = append(parts, fmt.Sprintf("%s %+.1f", driver.Feature, driver.Effect))
	}
	if len(predicted.Estimated) > 0 {
		parts = append(parts, "estimated: "+strings.Join(convert.Texts[string](predicted.Estimated), " "))
	}
	return strings.Join(parts, ", ")
}

func regionCells(region v1alpha1.Region) []string {
	var harp string
	if region.HARP != 0 {
		harp = strconv.Itoa(int(region.HARP))
	}
	numbers := make([]string, len(region.NOAA))
	for i, number := range region.NOAA {
		numbers[i] = strconv.Itoa(int(number))
	}
	return []string{harp, strings.Join(numbers, ","), region.Location, stamp(&region.ObservedAt)}
}
