package report

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	// axisBand is the room that a horizontal axis takes, with its label.
	axisBand   vg.Length = 40
	legendBand vg.Length = 18
)

type axis struct {
	label     string
	low, high float64
	ticks     []plot.Tick
}

// linearAxis widens a range to round numbers, about the given number of steps apart.
// Steps are at least finest, and a range of no width gets some.
func linearAxis(label string, low, high, steps, finest float64) axis {
	rough := max((high-low)/steps, finest, 1e-4*math.Abs(high), 1e-4*math.Abs(low), 1e-100)
	step := math.Pow10(int(math.Floor(math.Log10(rough))))
	for _, multiple := range []float64{1, 2, 5, 10} {
		if step*multiple >= rough {
			step *= multiple
			break
		}
	}
	const rounding = 1e-9
	first, last := int(math.Floor(low/step+rounding)), int(math.Ceil(high/step-rounding))
	if first >= last {
		first, last = last-1, first
	}
	a := axis{label: label, low: float64(first) * step, high: float64(last) * step}
	for i := first; i <= last; i++ {
		a.ticks = append(a.ticks, plot.Tick{Value: float64(i) * step, Label: quantity(float64(i) * step)})
	}
	return a
}

// frame is the area within a pair of axes.
type frame struct {
	draw.Canvas
	x, y func(float64) vg.Length
}

func (f frame) at(x, y float64) vg.Point { return vg.Point{X: f.x(x), Y: f.y(y)} }

// drawAxes draws two axes and their grid.
func drawAxes(c draw.Canvas, x, y axis) frame {
	p := plot.New()
	p.BackgroundColor = nil
	for target, a := range map[*plot.Axis]axis{&p.X: x, &p.Y: y} {
		target.Min, target.Max, target.Padding = a.low, a.high, 4
		target.Label.Text, target.Label.Padding = a.label, 4
		target.Label.TextStyle.Font, target.Tick.Label.Font = centred(textSize).Font, centred(smallSize).Font
		target.Tick.Marker, target.Tick.Length = plot.ConstantTicks(a.ticks), 4
	}
	p.Add(&plotter.Grid{Vertical: line(pale, 0.5), Horizontal: line(pale, 0.5)})
	p.Draw(c)
	f := frame{Canvas: p.DataCanvas(c)}
	f.x, f.y = p.Transforms(&f.Canvas)
	return f
}

// key is one entry of a legend.
type key struct {
	name string
	mark func(draw.Canvas, vg.Point)
}

// drawLegend sets the keys in a line along the top, and returns the room below.
func drawLegend(c draw.Canvas, keys ...key) draw.Canvas {
	const markWidth, gap = 15, 9
	style := aligned(smallSize, draw.XLeft)
	total := vg.Length(-gap)
	for _, k := range keys {
		total += markWidth + style.Width(k.name) + gap
	}
	at := vg.Point{X: c.Center().X - total/2, Y: c.Max.Y - legendBand/3}
	for _, k := range keys {
		k.mark(c, vg.Point{X: at.X + 6, Y: at.Y})
		c.FillText(style, vg.Point{X: at.X + markWidth, Y: at.Y}, k.name)
		at.X += markWidth + style.Width(k.name) + gap
	}
	return draw.Crop(c, 0, 0, 0, -legendBand)
}

var dot = draw.GlyphStyle{Color: blue, Radius: 3, Shape: draw.CircleGlyph{}}

// drawErrorBar joins two points that are level, and caps the ends.
func drawErrorBar(c draw.Canvas, from, to vg.Point) {
	half := vg.Point{Y: dot.Radius}
	c.StrokeLines(line(dot.Color, 1), []vg.Point{from.Sub(half), from.Add(half), from, to, to.Sub(half), to.Add(half)})
}
