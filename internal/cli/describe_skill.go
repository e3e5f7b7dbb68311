package cli

import (
	"fmt"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

func interval(score v1alpha1.Estimate) string {
	return fmt.Sprintf("%.3f (%.2f to %.2f)", score.Value, score.Low, score.High)
}

// describeVerification shows measured skill, with 95% intervals, beside the baselines'.
func describeVerification(verified *v1alpha1.Verification) string {
	rows := [][]string{{"SCOPE", "SCORE", "OURS (95%)", "BASELINE", "THEIRS (95%)", "CASES"}}
	add := func(scope, name string, ours v1alpha1.Estimate, cases string) {
		rows = append(rows, []string{scope, name, interval(ours), "", "", cases})
	}
	if skill := verified.Regions; skill != nil {
		counts := skill.Confusion
		cases := fmt.Sprintf("%d, %d flaring", counts.TP+counts.FN+counts.FP+counts.TN, counts.TP+counts.FN)
		add("Regions", "TSS", v1alpha1.Estimate{Value: skill.TSS, Low: skill.Low.TSS, High: skill.High.TSS}, cases)
		add("Regions", "SSW", v1alpha1.Estimate{Value: skill.SSW, Low: skill.Low.SSW, High: skill.High.SSW}, cases)
		add("Regions", "CSW", v1alpha1.Estimate{Value: skill.CSW, Low: skill.Low.CSW, High: skill.High.CSW}, cases)
		if skill.BSS != nil {
			add("Regions", "BSS", v1alpha1.Estimate{Value: *skill.BSS, Low: *skill.Low.BSS, High: *skill.High.BSS}, cases)
		}
	}
	var allClears string
	if disk := verified.WholeDisk; disk != nil {
		if cases := fmt.Sprintf("%d, %d flaring", disk.Forecasts, disk.Flaring); disk.BSS != nil {
			add("WholeDisk", "BSS", *disk.BSS, cases)
			add("WholeDisk", "AUC", *disk.AUC, cases)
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
		add(scope, "BSS", cell.BSS, fmt.Sprintf("%d, %d flaring", cell.Forecasts, cell.Flaring))
		if noaa := cell.SWPC; noaa != nil {
			rows = append(rows, []string{scope, noaa.Metric, interval(noaa.Ours), noaa.Name, interval(noaa.Theirs), fmt.Sprint(noaa.Cases, " days")})
		}
	}
	if len(rows) == 1 {
		return "Too little flared to give scores.\n" + allClears + notes(verified.Notes)
	}
	return formatRows(rows) + allClears + notes(verified.Notes)
}
