package report

import "fmt"

func (s subject) wholeDisk() section {
	sec, d := section{Title: "The whole disk"}, s.Model.Disk
	if d == nil {
		sec.Text = []string{"This model has no whole-disk stage, so it gives no whole-disk probability and no all-clear."}
		return sec
	}
	sec.Text = []string{fmt.Sprintf("A second stage forecasts a flare anywhere on the Sun, from the regions' probabilities and recent flares. "+
		"It was tested from %s on %s forecasts, of which %s were followed by a flare.", period(d.Tested), count(d.Forecasts), count(d.Flaring))}
	scores := table{Caption: "Ranges show 95% intervals from resampling blocks of days.", Head: []string{"Score", "Value"}}
	if d.Flaring > 0 && d.Flaring < d.Forecasts {
		scores.add("BSS", overRegions.format(d.BSS))
		scores.add("AUC", overRegions.format(d.AUC))
	}
	sec.Tables = filled(scores, allClearTable(d.AllClears))
	sec.Figures = []figure{s.reliability("Whole disk", "Forecasts", d.Reliability)}
	return sec
}
