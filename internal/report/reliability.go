package report

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/flare-operator/flare-operator/internal/model/skill"
)

// lowEnd is the highest probability in the enlarged diagram.
const lowEnd = 0.1

func binName(bin skill.Bin) string { return fmt.Sprintf("%.0f to %.0f%%", 100*bin.From, 100*bin.To) }

// reliability draws the bins of a scope, whose cases are called unit.
func (s subject) reliability(scope, unit string, bins []skill.Bin) figure {
	fig := figure{Title: "Reliability of the probabilities"}
	if len(bins) == 0 {
		return fig.lacking("No test row was given a probability.")
	}
	numbers := table{Head: []string{"Probability", unit, "Flared", "Mean forecast", "Share that flared"}}
	for _, bin := range bins {
		numbers.add(binName(bin), count(bin.Rows), count(bin.Flared), percent(bin.Forecast), percent(bin.Observed))
	}
	fig.Tables = []table{numbers}
	fig.Panels = []panel{s.reliabilityDiagram(scope+": reliability diagram", bins)}
	if low := slices.DeleteFunc(slices.Clone(bins), func(b skill.Bin) bool { return b.To > lowEnd }); len(low) > 0 {
		fig.Panels = append(fig.Panels, s.reliabilityDiagram(scope+": the low end", low))
	}
	fig.Panels = append(fig.Panels,
		s.counts(scope+": test cases behind each point", unit, each(bins, binName), each(bins, func(b skill.Bin) int { return b.Rows })))
	fig.Caption = "Test cases are grouped by the probability that they were given. On the dashed line, flares came as often as " +
		"forecast; above it the model under-forecast, and below it over-forecast. There are no error bars, as " +
		"successive cases are not independent: a point with few of them may rest on a single region."
	return fig
}

func (p painter) reliabilityDiagram(title string, bins []skill.Bin) panel {
	top := 100 * slices.Max(each(bins, func(b skill.Bin) float64 { return max(b.To, b.Observed) }))
	x, y := linearAxis("Forecast probability (%)", 0, top, 5, 0), linearAxis("Share that flared (%)", 0, top, 5, 0)
	return p.panel(title, narrow, 290, func(c draw.Canvas) {
		f := drawAxes(c, x, y)
		f.StrokeLines(line(grey, 1, 4, 3), []vg.Point{f.at(0, 0), f.at(x.high, y.high)})
		f.FillText(aligned(smallSize, draw.XLeft), f.at(0.03*x.high, 0.93*y.high), "Under-forecast")
		f.FillText(aligned(smallSize, draw.XRight), f.at(0.97*x.high, 0.07*y.high), "Over-forecast")
		points := each(bins, func(b skill.Bin) vg.Point { return f.at(100*b.Forecast, 100*b.Observed) })
		f.StrokeLines(line(blue, 1.25), points)
		for _, point := range points {
			f.DrawGlyphNoClip(dot, point)
		}
	})
}
