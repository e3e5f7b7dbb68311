package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// grid is the outlook as a table of tinted cells.
type grid struct {
	Caption, Caveat string
	Rows            []gridRow
}

type gridRow struct {
	Class, Blackout string
	Cells           []gridCell
}

type gridCell struct{ Text, Heat string }

// grid is nil unless the outlook speaks of the present.
func (f Forecast) grid() *grid {
	if !f.verdict.Current || f.stale() || f.Status.Outlook == nil {
		return nil
	}
	g := &grid{Caption: "The chance of a flare anywhere on the Sun, counted from " + moment(f.Status.IssuedAt.Time), Caveat: sentence(caveat(f.Status.Outlook))}
	for _, row := range f.Status.Outlook.Grid {
		if class, err := solar.ParseClass(row.Class); err == nil {
			g.Rows = append(g.Rows, gridRow{row.Class + "+", class.Blackout(), each(row.Chances(), func(chance float64) gridCell {
				return gridCell{solar.Percent(chance), heat(solar.ClassM, chance)} // one scale, so that cells compare
			})})
		}
	}
	return g
}

// caveat keeps a low number in the outlook from passing for an all-clear.
func caveat(status *v1alpha1.Outlook) string {
	switch {
	case status.Doubt != "":
		return "No window is clear, however low its chance. " + status.DoubtMessage
	case status.InProgress != "":
		return "The X-rays were at " + status.InProgress + " at the time of issue, so no window is clear for that class or a smaller one"
	}
	return ""
}

type planView struct {
	// Choices is empty on a saved page.
	Choices []choice
	section
}

// choice is one parameter of the page's address.
type choice struct {
	Label, Name, Chosen string
	Options             []string
}

func choose(label, name, chosen string, options ...string) choice {
	if !slices.Contains(options, chosen) {
		options = append(options, chosen)
	}
	return choice{label, name, chosen, options}
}

// plan reaches as far ahead as the outlook does.
func (f Forecast) plan(class, length string, now time.Time) (*forecast.Plan, error) {
	work, lengthErr := v1alpha1.Duration(length).Parse()
	question, classErr := allclear.Question{Now: now, Work: work}.Narrow(class, "", "")
	if err := cmp.Or(lengthErr, classErr); err != nil {
		return nil, err
	}
	if f.stale() {
		return nil, errors.New(f.verdict.Stale)
	}
	return allclear.Plan(&f.FlareForecast, question, convert.When(f.Status.IssuedAt).Add(outlook.Reach))
}

// planner answers the question in the page's address, whose parameters are named as the flags of `flare plan`.
func (f Forecast) planner(p painter, page Page) (view planView) {
	class, length := cmp.Or(page.Asked.Get("class"), cmp.Or(f.class(), solar.ClassM).String()), cmp.Or(page.Asked.Get("for"), "6h")
	if page.Live != nil {
		view.Choices = []choice{
			choose("Flares from", "class", class, each(slices.Concat(outlook.Classes, []solar.Class{outlook.LargestClass}), solar.Class.String)...),
			choose("Work that lasts", "for", length, "30m", "1h", "2h", "3h", "4h", "6h", "8h", "12h", "1d", "2d", "3d"),
		}
	}
	plan, err := f.plan(class, length, page.Now)
	if err != nil {
		view.Figures = []figure{figure{}.lacking(sentence(err.Error()))}
		return view
	}
	starts := plan.Starts
	view.Text = slices.Concat([]string{"Starting now: " + solar.Percent(starts[0].Probability) + "."}, plan.Advice(shortLayout), each(plan.Notes, sentence))
	numbers := table{Head: []string{"Start", "Risk"}}
	for _, s := range starts {
		numbers.add(moment(s.At), solar.Percent(s.Probability))
	}
	view.Figures = []figure{{Panels: []panel{drawPlan(p, plan)}, Tables: []table{numbers}, Caption: "A plan is no all-clear: ask again when the time comes."}}
	return view
}

func drawPlan(p painter, plan *forecast.Plan) panel {
	first, last := plan.Starts[0].At, plan.Starts[len(plan.Starts)-1].At
	shown := solar.Period{Start: first, End: solar.Later(last, first.Add(6*time.Hour))}
	highest := slices.Max(each(plan.Starts, func(s forecast.Start) float64 { return 100 * s.Probability }))
	return p.panel(fmt.Sprintf("The risk of %s+ during %.4g h of work", plan.Class, plan.Hours), narrow, 130, func(c draw.Canvas) {
		f := drawAxes(draw.Crop(c, 0, -margin, 0, 0), timeAxis("Start of the work (UTC)", shown, 5), linearAxis("Risk (%)", 0, highest, 4, 0))
		at := func(s forecast.Start) vg.Point { return f.at(seconds(s.At), 100*s.Probability) }
		curve := each(plan.Starts, at)
		f.FillPolygon(tint(vermilion, 0.2), slices.Concat(curve, []vg.Point{f.at(seconds(last), 0), f.at(seconds(first), 0)}))
		f.StrokeLines(line(vermilion, 2), curve)
		paintShape(f.Canvas, circle(at(plan.Earliest), 3.5), white, line(ink, 1.5))
	})
}
