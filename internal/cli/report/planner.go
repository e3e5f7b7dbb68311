package report

import (
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// OutlookRow has the chances of one class in the first hour, the first six, and each of three days.
type OutlookRow struct {
	Class   solar.Class
	Chances [5]float64
}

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

func (f Forecast) grid() *grid {
	if len(f.Outlook) == 0 {
		return nil
	}
	return &grid{Caption: "The chance of a flare anywhere on the Sun, counted from " + moment(f.Horizon.Start), Caveat: sentence(f.Caveat),
		Rows: each(f.Outlook, func(row OutlookRow) gridRow {
			return gridRow{row.Class.String() + "+", row.Class.Blackout(), each(row.Chances[:], func(chance float64) gridCell {
				return gridCell{solar.Percent(chance), heat(solar.ClassM, chance)} // one scale, so that cells compare
			})}
		})}
}

// Planner is a reader's question about some work, and its answer.
type Planner struct {
	// Class and Length are as the reader wrote them, or the defaults.
	Class, Length string
	// Plan is nil if there is none, and Unavailable then says why.
	Plan        *forecast.Plan
	Unavailable string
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

// The parameters of a forecast's page, named as the flags of `flare plan`.
const (
	ClassParameter  = "class"
	LengthParameter = "for"
)

func (q Planner) describe(p painter, page Page) (view planView) {
	if page.Live != nil {
		view.Choices = []choice{
			choose("Flares from", ClassParameter, q.Class, each(slices.Concat(outlook.Classes, []solar.Class{outlook.LargestClass}), solar.Class.String)...),
			choose("Work that lasts", LengthParameter, q.Length, "30m", "1h", "2h", "3h", "4h", "6h", "8h", "12h", "1d", "2d", "3d"),
		}
	}
	if q.Plan == nil {
		view.Figures = []figure{figure{}.lacking(sentence(q.Unavailable))}
		return view
	}
	starts := q.Plan.Starts
	view.Text = slices.Concat([]string{"Starting now: " + solar.Percent(starts[0].Probability) + "."}, q.Plan.Advice(shortLayout), each(q.Plan.Notes, sentence))
	numbers := table{Head: []string{"Start", "Risk"}}
	for _, s := range starts {
		numbers.add(moment(s.At), solar.Percent(s.Probability))
	}
	view.Figures = []figure{{Panels: []panel{drawPlan(p, q.Plan)}, Tables: []table{numbers}, Caption: "A plan is no all-clear: ask again when the time comes."}}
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
