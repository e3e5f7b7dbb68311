package report

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/model/study"
	"github.com/flare-operator/flare-operator/internal/solar"
)

func (s subject) removal() figure {
	removal, u := s.Study.Removal, s.studyError()
	if removal == nil {
		return figure{}
	}
	tss := func(step study.Step) skill.Estimate { return step.Scores.TSS }
	scale := s.scoreAxis("TSS", u, each(slices.Concat(removal.WorstFirst, removal.BestFirst), tss))
	fig := figure{Caption: "Logistic regression loses one more feature at each step, in the order of figure 7 from either end. " +
		"A row names the feature just removed, and how many are left. While the TSS holds, the features that remain carry what the lost ones did." + u.note()}
	for _, order := range []struct {
		title string
		steps []study.Step
	}{{"Removing the worst first", removal.WorstFirst}, {"Removing the best first", removal.BestFirst}} {
		numbers := table{Caption: order.title, Head: u.head("Removed", "Features left")}
		for _, step := range order.steps {
			numbers.add(u.cells(step.Scores, cmp.Or(featureName(step.Removed), "None"), plain(step.Remaining))...)
		}
		shown := spaced(order.steps)
		names := each(shown, func(step study.Step) string {
			if step.Removed == "" {
				return fmt.Sprintf("All %d", step.Remaining)
			}
			return fmt.Sprintf("−%s (%d)", s.labels[step.Removed], step.Remaining)
		})
		fig.Panels, fig.Tables = append(fig.Panels, s.dots(order.title, scale, u, names, each(shown, tss))), append(fig.Tables, numbers)
	}
	if steps := len(removal.WorstFirst); steps > maxDrawn {
		fig.Caption += fmt.Sprintf(" Only %d of the %d steps are drawn, evenly spaced.", maxDrawn, steps)
	}
	return fig
}

// spaced thins the steps to those that can be drawn, keeping the first and the last.
func spaced(steps []study.Step) []study.Step {
	if len(steps) <= maxDrawn {
		return steps
	}
	kept := make([]study.Step, maxDrawn)
	for i := range kept {
		kept[i] = steps[i*(len(steps)-1)/(maxDrawn-1)]
	}
	return kept
}

func (s subject) correlations() figure {
	correlogram := s.Study.Correlogram
	if len(correlogram.Matrix) == 0 {
		return figure{}
	}
	groups := table{Caption: "Correlated groups", Head: []string{"Kept", "Stands in for"}, Words: true}
	for _, group := range correlogram.Groups {
		groups.add(featureName(group[0]), cmp.Or(featureList(group[1:]), "no other"))
	}
	// Each group stays together, so that it shows as a block.
	features := slices.DeleteFunc(slices.Concat(correlogram.Groups...), func(f solar.Feature) bool {
		return !slices.Contains(drawn(s.Study.Ranking), f)
	})
	names := each(features, func(f solar.Feature) string { return s.labels[f] })
	matrix := each(features, func(a solar.Feature) []float64 {
		row := correlogram.Matrix[slices.Index(s.Study.Features, a)]
		return each(features, func(b solar.Feature) float64 { return row[slices.Index(s.Study.Features, b)] })
	})
	numbers := table{Caption: "Coefficients", Head: []string{"Feature", "With", "Pearson's r"}, Words: true}
	for i, feature := range features {
		for j, other := range features[:i] {
			numbers.add(featureName(feature), featureName(other), decimal(matrix[i][j]))
		}
	}
	fig := figure{
		Panels: []panel{s.correlogram(names, matrix, correlogram.Limit)}, Tables: []table{groups, numbers},
		Caption: fmt.Sprintf("Pearson's correlation of each pair of features%s. Pairs beyond ±%g are outlined, and say nearly the "+
			"same thing.%s The reduced set is %s. It has the best feature of each correlated group, which need not be the top few of figure 7.",
			s.scaleNote(), correlogram.Limit, cutNote(len(s.Study.Features)), abridged(s.Study.ReducedFeatures)),
	}
	if r := s.Study.Reduction; r != nil {
		u := s.studyError()
		reduced, compared := s.reduction(*r, u)
		fig.Panels, fig.Tables = append(fig.Panels, reduced), slices.Insert(fig.Tables, 1, compared)
		fig.Caption += " The second panel shows what logistic regression loses by using only those." + u.note()
	}
	return fig
}

func (s subject) scaleNote() string {
	if slices.ContainsFunc(s.Study.Distributions, func(d study.Distribution) bool { return d.Knee != 0 }) {
		return ", with those that span decades on a log scale"
	}
	return ""
}

func abridged(features []solar.Feature) string {
	if more := len(features) - maxDrawn; more > 0 {
		return fmt.Sprintf("%s and %d more", featureList(drawn(features)), more)
	}
	return featureList(features)
}

func (s subject) reduction(r study.Reduction, u uncertainty) (panel, table) {
	all, reduced := fmt.Sprintf("all %d", len(s.Study.Features)), fmt.Sprintf("reduced set of %d", len(s.Study.ReducedFeatures))
	numbers := table{Caption: "Reduced set: logistic regression on it, and on all features", Head: u.head("Features")}
	numbers.add(u.cells(r.All, all)...)
	numbers.add(u.cells(r.Reduced, reduced)...)
	var names []string
	var estimates []skill.Estimate
	for _, sc := range paperScores {
		names = append(names, sc.name+", "+all, sc.name+", "+reduced)
		estimates = append(estimates, sc.of(r.All), sc.of(r.Reduced))
	}
	return s.dots("All features against the reduced set", s.scoreAxis("Score", u, estimates), u, names, estimates), numbers
}

func correlationColour(r float64) color.NRGBA {
	if r < 0 {
		return tint(vermilion, -r)
	}
	return tint(blue, r)
}

func (p painter) correlogram(names []string, matrix [][]float64, limit float64) panel {
	const cellHeight vg.Length = 24
	labels := slices.Max(each(names, centred(smallSize).Width)) + margin
	n := vg.Length(len(names))
	cellWidth := min((wide-2*margin-labels)/n, 48)
	keys := each([]float64{-1, -0.5, 0, 0.5, 1}, func(r float64) key { return swatchKey("r = "+quantity(r), correlationColour(r)) })
	return p.panel("Correlogram", wide, legendBand+n*cellHeight+labels, func(c draw.Canvas) {
		c = drawLegend(c, keys...)
		left := c.Center().X + (labels-n*cellWidth)/2
		square := func(i, j int) vg.Rectangle {
			x, y := left+cellWidth*vg.Length(j), c.Max.Y-cellHeight*vg.Length(i)
			return box(x+1, y-cellHeight+1, x+cellWidth-1, y-1)
		}
		level, upright := aligned(smallSize, draw.XRight), aligned(smallSize, draw.XRight)
		upright.Rotation = math.Pi / 2
		for i, name := range names {
			c.FillText(level, vg.Point{X: left - margin, Y: centre(square(i, 0)).Y}, name)
			c.FillText(upright, vg.Point{X: centre(square(0, i)).X, Y: c.Min.Y + labels - margin}, name)
			for j, r := range matrix[i][:i+1] {
				cell(c, square(i, j), correlationColour(r), min(smallSize, cellWidth/2.8), fmt.Sprintf("%.2f", r))
				if i != j && math.Abs(r) > limit {
					paintShape(c, square(i, j).Path(), nil, line(ink, 1.5))
				}
			}
		}
	})
}
