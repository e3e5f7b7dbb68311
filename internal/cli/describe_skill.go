package cli

import (
	"fmt"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
)

// describeVerification shows measured skill, with 95% intervals, beside the baselines'.
func describeVerification(verified *v1alpha1.Verification) string {
	rows := [][]string{{"SCOPE", "SCORE", "OURS (95%)", "BASELINE", "THEIRS (95%)", "CASES"}}
	add := func(scope, name, ours, cases string) {
		rows = append(rows, []string{scope, name, ours, "", "", cases})
	}
	for _, score := range convert.Scores(verified) {
		add(score.Scope, score.Name, convert.Interval(score.Estimate), fmt.Sprintf("%d, %d flaring", score.Cases, score.Flaring))
	}
	var allClears string
	if disk := verified.WholeDisk; disk != nil {
		for _, record := range disk.AllClear {
			allClears += fmt.Sprintf("All clear below %g was given %d times, and was wrong %d times.\n", record.Below, record.Given, record.Wrong)
		}
	}
	for _, baseline := range verified.Baselines {
		rows = append(rows, []string{baseline.Scope, baseline.Metric, convert.Interval(baseline.Ours), baseline.Name, convert.Interval(baseline.Theirs), fmt.Sprint(baseline.Cases)})
	}
	for _, cell := range verified.Outlook {
		scope := fmt.Sprintf("%s+ day %d", cell.Class, cell.Day)
		add(scope, "BSS", convert.Interval(cell.BSS), fmt.Sprintf("%d, %d flaring", cell.Forecasts, cell.Flaring))
		if noaa := cell.SWPC; noaa != nil {
			rows = append(rows, []string{scope, noaa.Metric, convert.Interval(noaa.Ours), noaa.Name, convert.Interval(noaa.Theirs), fmt.Sprint(noaa.Cases, " days")})
		}
	}
	if len(rows) == 1 {
		return "Too little flared to give scores.\n" + allClears + notes(verified.Notes)
	}
	return formatRows(rows) + allClears + notes(verified.Notes)
}
