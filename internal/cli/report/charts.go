package report

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/flare-operator/flare-operator/internal/model/skill"
)

const (
	// maxDrawn is the most features that one figure shows.
	maxDrawn = 24

	rowHeight vg.Length = 17
	nameWidth vg.Length = 125
	// countWidth is the room for a sign before a name, and a count after it.
	countWidth vg.Length = 36
)

func drawn[T any](items []T) []T { return items[:min(len(items), maxDrawn)] }

// cutNote is a sentence for the caption of a figure that leaves features out, or nothing.
func cutNote(features int) string {
	if features <= maxDrawn {
		return ""
	}
	return fmt.Sprintf(" Only the best %d of the %d features are drawn.", maxDrawn, features)
}

// rowChart has one named row for each item, from the top down.
type rowChart struct {
	title string
	names []string
	x     axis
	keys  []key
	// paint draws one row, whose middle is at the height y.
	paint func(f frame, row int, y vg.Length)
}

func (p painter) rowChart(chart rowChart) panel {
	names := drawn(chart.names)
	y := axis{low: 0.5 - float64(len(names)), high: 0.5}
	for i, name := range names {
		y.ticks = append(y.ticks, plot.Tick{Value: -float64(i), Label: fit(name, smallSize, nameWidth+countWidth)})
	}
	height := axisBand + rowHeight*vg.Length(len(names)+1)
	if chart.keys != nil {
		height += legendBand
	}
	return p.panel(chart.title, narrow, height, func(c draw.Canvas) {
		if chart.keys != nil {
			c = drawLegend(c, chart.keys...)
		}
		f := drawAxes(draw.Crop(c, 0, -valueWidth, 0, 0), chart.x, y)
		for i := range names {
			chart.paint(f, i, f.y(-float64(i)))
		}
	})
}

// valueWidth is the room, right of a row chart, for each row's number.
const valueWidth vg.Length = 38

func (f frame) writeValue(y vg.Length, value string) {
	f.FillText(aligned(smallSize, draw.XRight), vg.Point{X: f.Max.X + valueWidth, Y: y}, value)
}

func (f frame) bar(from, to float64, y vg.Length) vg.Rectangle {
	return box(f.x(from), y-6, f.x(to), y+6)
}

func swatchKey(name string, colour color.Color) key {
	return key{name, func(c draw.Canvas, at vg.Point) {
		paintShape(c, around(at, 5, 5).Path(), colour, line(grey, 0.75))
	}}
}

// scoreAxis holds all the estimates with their error bars, so that several panels can share it.
// Its label names the protocol, without which a copied panel would mislead.
func (s subject) scoreAxis(label string, u uncertainty, estimates []skill.Estimate) axis {
	least, most := 1.0, -1.0
	for _, e := range estimates {
		low, high := u.bounds(e)
		least, most = min(least, low, e.Value), max(most, high, e.Value)
	}
	label = fmt.Sprintf("%s (%s protocol)", label, strings.ToLower(string(s.Model.Protocol)))
	return linearAxis(label, max(min(least, most), -1), min(most, 1), 5, 0.005)
}

// bar gives the ends of an error bar, within the range that a score can have.
func (u uncertainty) bar(e skill.Estimate) (low, high float64) {
	low, high = u.bounds(e)
	return max(low, -1), max(min(high, 1), -1)
}

// dots shows one estimate in each row.
func (p painter) dots(title string, x axis, u uncertainty, names []string, estimates []skill.Estimate) panel {
	return p.rowChart(rowChart{title: title, names: names, x: x, paint: func(f frame, row int, y vg.Length) {
		e := estimates[row]
		if low, high := u.bar(e); !e.TooFew {
			drawErrorBar(f.Canvas, vg.Point{X: f.x(low), Y: y}, vg.Point{X: f.x(high), Y: y})
		}
		f.DrawGlyphNoClip(dot, vg.Point{X: f.x(max(e.Value, -1)), Y: y})
		f.writeValue(y, decimal(e.Value))
	}})
}

func (p painter) confusion(title string, m skill.Confusion) panel {
	const left, header, cellWidth, cellHeight = 70, 18, 125, 54
	rows := []struct {
		name   string
		labels [2]string
		counts [2]int
	}{
		{"Flare", [2]string{"Hits", "Misses"}, [2]int{m.TP, m.FN}},
		{"No flare", [2]string{"False alarms", "Correct silences"}, [2]int{m.FP, m.TN}},
	}
	return p.panel(title+": confusion matrix", narrow, header+2*cellHeight, func(c draw.Canvas) {
		for j, name := range []string{"Alarm", "No alarm"} {
			x := c.Min.X + left + cellWidth*vg.Length(j)
			c.FillText(centred(textSize), vg.Point{X: x + cellWidth/2, Y: c.Max.Y - header/2}, name)
			for i, row := range rows {
				top, total := c.Max.Y-header-cellHeight*vg.Length(i), row.counts[0]+row.counts[1]
				r := box(x, top-cellHeight, x+cellWidth, top)
				cell(c, r, tint(blue, float64(row.counts[j])/math.Max(float64(total), 1)), textSize+1,
					fmt.Sprintf("%s\n%s (%s)", row.labels[j], count(row.counts[j]), share(row.counts[j], total)))
				outline(c, r, grey)
				if j == 0 {
					c.FillText(aligned(textSize, draw.XRight), vg.Point{X: x - margin, Y: centre(r).Y}, row.name)
				}
			}
		}
	})
}

// counts shows one bar in each row.
func (p painter) counts(title, unit string, names []string, values []int) panel {
	x := linearAxis(unit, 0, float64(max(slices.Max(values), 1)), 4, 1)
	return p.rowChart(rowChart{title: title, names: names, x: x, paint: func(f frame, row int, y vg.Length) {
		fill(f.Canvas, f.bar(0, float64(values[row]), y), blue)
		f.writeValue(y, count(values[row]))
	}})
}
