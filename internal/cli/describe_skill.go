package cli

import (
	"fmt"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
)

func interval(score v1alpha1.Estimate) string { return convert.ReadEstimate(score).String() }

// describeVerification shows measured skill, with 95% intervals, beside the baselines'.
func describeVerification(verified *v1alpha1.Verification) string {
	rows := [][]string{{"SCOPE", "SCORE", "OURS (95%)", "BASELINE", "THEIRS (95%)", "CASES"}}
	add := func(scope, name, ours, cases string) {
		rows = append(rows, []string{scope, name, ours, "", "", cases})
	}
	if skill := verified.Regions; skill != nil {
		counts := skill.Confusion
		cases := fmt.Sprintf("%d, %d flaring", counts.TP+counts.FN+counts.FP+counts.TN, counts.TP+counts.FN)
		for _, score := range convert.ReadScores(*skill) {
			add("Regions", score.Name, score.String(), cases)
		}
	}
	var allClears string
	if disk := verified.WholeDisk; disk != nil {
		if cases := fmt.Sprintf("%d, %d flaring", disk.Forecasts, disk.Flaring); disk.BSS != nil {
			add("WholeDisk", "BSS", interval(*disk.BSS), cases)
			add("WholeDisk", "AUC", interval(*disk.AUC), cases)
		}
		for _, record := range disk.AllClear {
			allClears += fmt.Sprintf("All clear below %g was given %d times, and was wrong %d times.\n", record.Below, record.Given, record.Wrong)
		}
	}
	for _, baseline := range verified.Baselines {
		rows = append(rows, []string{baseline.Scope, baseline.Metric, interval(baseline.Ours), baseline.Name, interval(baseline.Theirs), fmt.Sprint(baseline.Cases)})
	}
	for _, cell := range verified.Outlook {
		scope := fmt.Sprintf("%s+ day %d", cell.Class, cell.Day)
		add(scope, "BSS", interval(cell.BSS), fmt.Sprintf("%d, %d flaring", cell.Forecasts, cell.Flaring))
		if noaa := cell.SWPC; noaa != nil {
			rows = append(rows, []string{scope, noaa.Metric, interval(noaa.Ours), noaa.Name, interval(noaa.Theirs), fmt.Sprint(noaa.Cases, " days")})
		}
	}
	if len(rows) == 1 {
		return "Too little flared to give scores.\n" + allClears + notes(verified.Notes)
	}
	return formatRows(rows) + allClears + notes(verified.Notes)
}
