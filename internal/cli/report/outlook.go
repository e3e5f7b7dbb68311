package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const overBlocks = "Ranges show 95% intervals from resampling blocks of days."

// wholeDisk shows the probability of the target from anywhere on the Sun, on which the all-clear rests.
func (s subject) wholeDisk() section {
	sec, d := section{Title: "The whole disk"}, s.Model.Disk
	if d == nil {
		sec.Text = []string{"This model does not forecast the whole Sun, so it gives no all-clear."}
		return sec
	}
	sec.Text = []string{fmt.Sprintf("The all-clear rests on the probability of a target flare anywhere on the Sun. "+
		"That was tested from %s on %s forecasts, of which %s were followed by a flare.", period(d.Tested), count(d.Forecasts), count(d.Flaring)),
		calibration(d.Reliability)}
	var scores table
	if d.Flaring > 0 && d.Flaring < d.Forecasts {
		scores, sec.Terms = besideBaselines(d.BSS, d.AUC, d.Baselines, overBlocks)
	}
	record := allClearTable(convert.WholeDisk(d).AllClear)
	if s.Model.HasOutlook() {
		record.Caption += " As in service, none is given during a flare, or while a region or a source is in doubt. " +
			"A forecast that also gets records beyond the dataset's angle limit may give fewer."
	} else {
		record.Caption += " This model's record counts every forecast under the limit, so a forecast gives fewer."
	}
	sec.Tables = filled(scores, record)
	sec.Figures = []figure{s.reliability("Whole disk", "Forecasts", d.Reliability)}
	return sec
}

// outlook shows the skill for every class and window, from each combination of evidence.
func (s subject) outlook() []section {
	served := slices.DeleteFunc(slices.Clone(s.Model.Bases), func(b outlook.Skill) bool { return b.Withheld != "" })
	if len(served) == 0 {
		return nil
	}
	sec := section{Title: "The outlook", Figures: []figure{s.outlookReliability(served)}, Text: []string{
		"The outlook answers for any class of flare in any window ahead. A forecast uses the richest evidence that is fresh. " +
			"Each combination was tested at the times when it was at hand, which may differ between the tables.",
	}}
	for _, basis := range served {
		sec.Tables = append(sec.Tables, skillGrid(basis))
	}
	for _, basis := range s.Model.Bases {
		if basis.Withheld != "" {
			sec.Text = append(sec.Text, fmt.Sprintf("There is none from %s, because %s.", evidence(basis.Basis), basis.Withheld))
		}
	}
	return []section{sec}
}

func evidence(basis outlook.Basis) string { return strings.ToLower(strings.Join(basis.Names(), " + ")) }

func windowName(w outlook.Window) string {
	return fmt.Sprintf("%g–%g h", w.From.Hours(), w.To.Hours())
}

func cellOf(basis outlook.Skill, class solar.Class, window outlook.Window) (outlook.CellSkill, bool) {
	at := slices.IndexFunc(basis.Cells, func(c outlook.CellSkill) bool { return c.Is(outlook.Cell{Class: class, Window: window}) })
	if at < 0 {
		return outlook.CellSkill{}, false
	}
	return basis.Cells[at], true
}

func skillGrid(basis outlook.Skill) table {
	grid := table{
		Caption: fmt.Sprintf("BSS from %s, with the number of tested forecasts that a flare followed. A dash means that all or none did.", evidence(basis.Basis)),
		Head:    append([]string{"Window"}, each(outlook.Classes, func(c solar.Class) string { return c.String() + "+" })...),
	}
	for _, window := range outlook.Windows {
		grid.add(append([]string{windowName(window)}, each(outlook.Classes, func(class solar.Class) string {
			if cell, tested := cellOf(basis, class, window); tested {
				return unsignedZeros(fmt.Sprintf("%.2f (%s)", cell.BSS, count(cell.Flaring)))
			}
			return "–"
		})...)...)
	}
	return grid
}

// outlookReliability draws the richest basis that was often at hand, and has the scores of all.
func (s subject) outlookReliability(served []outlook.Skill) figure {
	tested := func(b outlook.Skill) int {
		return slices.Max(append(each(b.Cells, func(c outlook.CellSkill) int { return c.Forecasts }), 0))
	}
	most := slices.Max(each(served, tested))
	drawn := served[slices.IndexFunc(served, func(b outlook.Skill) bool { return 2*tested(b) >= most })]
	fig := figure{Title: "Outlook reliability", Caption: fmt.Sprintf("The outlook from %s. On the dashed line, flares came as often as forecast. "+
		"A point may rest on a single region.", evidence(drawn.Basis)) + sparseNote}
	head := []string{"Evidence", "Class", "From (h)", "To (h)"}
	bins := table{Caption: "Points", Head: slices.Concat(head, []string{"Forecasts", "Flared", "Mean forecast", "Share that flared"})}
	scores := table{Caption: "Skill", Head: slices.Concat(head, []string{"Forecasts", "Flared", "BSS"})}
	name := func(basis outlook.Skill, cell outlook.CellSkill, numbers ...string) []string {
		return append([]string{basis.Basis.String(), cell.Class.String(), quantity(cell.From.Hours()), quantity(cell.To.Hours())}, numbers...)
	}
	for _, class := range []solar.Class{solar.ClassC, solar.ClassM, solar.ClassX} {
		for _, window := range []outlook.Window{outlook.Hours(0, 6), outlook.Hours(0, 24)} {
			if cell, found := cellOf(drawn, class, window); found {
				fig.Panels = append(fig.Panels, s.reliabilityDiagram(fmt.Sprintf("%s+ in %s", class, windowName(window)), cell.Reliability))
				for _, bin := range cell.Reliability {
					bins.add(name(drawn, cell, plain(bin.Rows), plain(bin.Flared), quantity(bin.Forecast), quantity(bin.Observed))...)
				}
			}
		}
	}
	for _, basis := range served {
		for _, cell := range basis.Cells {
			scores.add(name(basis, cell, plain(cell.Forecasts), plain(cell.Flaring), decimal(cell.BSS))...)
		}
	}
	fig.Tables = filled(bins, scores)
	return fig
}
