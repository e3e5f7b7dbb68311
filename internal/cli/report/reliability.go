package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/flare-operator/flare-operator/internal/model/skill"
)

const (
	// lowEnd is the highest probability in the enlarged diagram.
	lowEnd = 0.1
	// fewestJoined is the fewest cases that a point needs to be part of the curve.
	fewestJoined = 20
)

var sparseNote = fmt.Sprintf(" A hollow point has fewer than %d cases, and is left off the curve.", fewestJoined)

func binName(bin skill.Bin) string { return fmt.Sprintf("%.0f to %.0f%%", 100*bin.From, 100*bin.To) }

// reliability draws the bins of a scope, whose cases are called unit.
func (p painter) reliability(scope, unit string, bins []skill.Bin) figure {
	fig := figure{Title: scope + " reliability"}
	if len(bins) == 0 {
		return fig.lacking("No test row was given a probability.")
	}
	numbers := table{Head: []string{"Probability", unit, "Flared", "Mean forecast", "Share that flared"}}
	for _, bin := range bins {
		numbers.add(binName(bin), plain(bin.Rows), plain(bin.Flared), quantity(bin.Forecast), quantity(bin.Observed))
	}
	fig.Tables = []table{numbers}
	fig.Panels = []panel{p.reliabilityDiagram(scope+": reliability diagram", bins)}
	if low := slices.DeleteFunc(slices.Clone(bins), func(b skill.Bin) bool { return b.To > lowEnd }); len(low) > 0 {
		fig.Panels = append(fig.Panels, p.reliabilityDiagram(scope+": the low end", low))
	}
	fig.Panels = append(fig.Panels,
		p.counts(scope+": test cases behind each point", unit, each(bins, binName), each(bins, func(b skill.Bin) int { return b.Rows })))
	fig.Caption = "Test cases are grouped by the probability that they were given. On the dashed line, flares came as often as " +
		"forecast; above it the model under-forecast, and below it over-forecast. There are no error bars, as " +
		"successive cases are not independent: a point may rest on a single region." + sparseNote
	return fig
}

// calibration says in words what a reliability diagram shows.
func calibration(bins []skill.Bin) string {
	const (
		// tolerated is the ratio between forecast and outcome that still counts as agreement.
		tolerated = 1.25
		// fewestFlares is the least that a bin must have had or expected for its gap to mean anything.
		fewestFlares = 10
	)
	var cases, expected, flared float64
	var worst skill.Bin
	for _, bin := range bins {
		rows := float64(bin.Rows)
		cases, expected, flared = cases+rows, expected+rows*bin.Forecast, flared+float64(bin.Flared)
		if rows*max(bin.Forecast, bin.Observed) >= fewestFlares && math.Abs(bin.Forecast-bin.Observed) > math.Abs(worst.Forecast-worst.Observed) {
			worst = bin
		}
	}
	verdict := "about right"
	switch {
	case max(expected, flared) < fewestFlares:
		return "Too few flares came in testing to say whether the probabilities are well calibrated."
	case expected > tolerated*flared:
		verdict = "too high"
	case flared > tolerated*expected:
		verdict = "too low"
	}
	text := fmt.Sprintf("Calibration: on the whole the probabilities were %s. Their mean was %s, and %s of the cases flared.",
		verdict, percent(expected/cases), percent(flared/cases))
	if worst.Rows > 0 {
		text += fmt.Sprintf(" The widest gap is among forecasts of %s: their mean was %s, and %s flared.",
			binName(worst), percent(worst.Forecast), percent(worst.Observed))
	}
	return text
}

func (p painter) reliabilityDiagram(title string, bins []skill.Bin) panel {
	top := 100 * slices.Max(each(bins, func(b skill.Bin) float64 { return max(b.To, b.Observed) }))
	x, y := linearAxis("Forecast probability (%)", 0, top, 5, 0), linearAxis("Share that flared (%)", 0, top, 5, 0)
	return p.panel(title, narrow, 290, func(c draw.Canvas) {
		f := drawAxes(c, x, y)
		f.StrokeLines(line(grey, 1, 4, 3), []vg.Point{f.at(0, 0), f.at(x.high, y.high)})
		f.FillText(aligned(smallSize, draw.XLeft), f.at(0.03*x.high, 0.93*y.high), "Under-forecast")
		f.FillText(aligned(smallSize, draw.XRight), f.at(0.97*x.high, 0.07*y.high), "Over-forecast")
		var curve []vg.Point
		for _, bin := range bins {
			point, mark := f.at(100*bin.Forecast, 100*bin.Observed), dot
			if bin.Rows < fewestJoined {
				mark.Shape = draw.RingGlyph{}
			} else {
				curve = append(curve, point)
			}
			f.DrawGlyphNoClip(mark, point)
		}
		f.StrokeLines(line(blue, 1.25), curve)
	})
}
