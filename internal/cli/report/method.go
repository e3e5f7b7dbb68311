package report

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
)

func (s subject) method() figure {
	steps := slices.Concat(s.dataSteps(), s.trainingSteps())
	numbers := table{Head: []string{"Step", "For this model"}, Words: true}
	for i := range steps {
		steps[i].Name = fmt.Sprintf("%d. %s", i+1, steps[i].Name)
		numbers.add(steps[i].Name, steps[i].Value)
	}
	half := len(steps) / 2
	return figure{
		Panels: []panel{s.flow("From data to splits", steps[:half]), s.flow("From training to the gate", steps[half:])},
		Tables: []table{numbers}, Caption: "The steps that made this model, in the order of their numbers.",
	}
}

func (s subject) dataSteps() []fact {
	v := s.Model.Validation
	read := "Magnetic features of active regions, and a list of flares"
	if s.Dataset.Sampling == dataset.Table {
		read = "A table of features, with a label for each row"
	}
	split := fmt.Sprintf("Stratified random 4:1 splits: %d, each with %s test rows", len(v.Splits), count(v.TestRows))
	if s.operational() {
		split = "In time order, with each region on one side. Tested from " + period(v.Tested)
	}
	return []fact{
		{"Read", read},
		{"Sample", sampling(s.Dataset)},
		{"Label", fmt.Sprintf("%s. Rows: %s", s.target(), rows(s.Dataset))},
		{"Split", split},
	}
}

func (s subject) trainingSteps() []fact {
	m := s.Model
	tried := strings.Join(each(m.Candidates, func(c model.Candidate) string { return algorithmName(c.Algorithm) }), ", ")
	decide := "by its own rule, with no probability"
	if s.operational() {
		decide = "calibrated, with an alarm above " + percent(s.AlarmAbove)
	}
	verdict := "failed"
	if s.Verdict.Passed {
		verdict = "passed"
	}
	tested := fmt.Sprintf("TSS %s on test rows; it %s the gate", s.testError().format(m.Validation.TSS), verdict)
	if m.PaperValidation != nil {
		tested += " once calibrated on operational rows"
	}
	return []fact{
		{"Scale", "Each feature goes to zero mean and unit deviation, by the training rows alone" + s.scaleNote()},
		{"Tune", fmt.Sprintf("Grid search for %s on training folds: %s", m.Metric, tried)},
		{"Fit", fmt.Sprintf("%s (%s), %s", algorithmName(m.Algorithm), hyperparameters(m.Params), decide)},
		{"Test and gate", tested},
	}
}

// flow draws steps as boxes joined by arrows.
func (p painter) flow(title string, steps []fact) panel {
	const arrow, leading vg.Length = 18, 14
	texts := each(steps, func(step fact) []string { return wrap(step.Value, textSize, narrow-6*margin) })
	lines := max(slices.Max(each(texts, func(text []string) int { return len(text) })), 2)
	height := leading*vg.Length(lines+1) + 2*margin
	return p.panel(title, narrow, (height+arrow)*vg.Length(len(steps))-arrow, func(c draw.Canvas) {
		x, top := c.Center().X, c.Max.Y
		for i, step := range steps {
			r := box(c.Min.X, top-height, c.Max.X, top)
			heading := box(c.Min.X, top-leading-4, c.Max.X, top)
			cell(c, box(r.Min.X, r.Min.Y, r.Max.X, heading.Min.Y), tint(blue, 0.08), textSize, strings.Join(texts[i], "\n"))
			cell(c, heading, blue, textSize+1, step.Name)
			outline(c, r, blue)
			if top -= height + arrow; i < len(steps)-1 {
				c.StrokeLine2(line(grey, 1.5), x, r.Min.Y, x, top+6)
				c.FillPolygon(grey, []vg.Point{{X: x - 5, Y: top + 8}, {X: x + 5, Y: top + 8}, {X: x, Y: top}})
			}
		}
	})
}
