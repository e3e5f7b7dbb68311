package report

import (
	"cmp"
	"image/color"
	"slices"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// timeline draws probabilities over time, under three lanes of what was said and what came.
type timeline struct {
	shown    solar.Period
	turns    []turn
	flares   solar.Flares
	coverage solar.Coverage
}

const (
	laneHeight vg.Length = 14
	laneStep   vg.Length = 19
	laneIndent vg.Length = 16
)

var (
	diskLine   = line(ink, 1.5)
	regionLine = line(blue, 0.9)
	limitLine  = line(grey, 0.75, 4, 3)
)

func (t timeline) target() solar.Target { return t.turns[0].Target }

func (t timeline) draw(p painter, width vg.Length) panel {
	return p.panel(t.target().String()+": forecasts, and the flares that came", width, 310, func(c draw.Canvas) {
		c = drawLegend(c, lineKey("Whole disk", diskLine), lineKey("Top region", regionLine), lineKey("All-clear limit", limitLine))
		c = drawLegend(c, swatchKey("All clear", blue), swatchKey("Flare", vermilion), swatchKey("Quiet", pale),
			key{"Unknown", func(c draw.Canvas, at vg.Point) { hatch(c, around(at, 5, 5)) }})
		f := drawAxes(draw.Crop(c, laneIndent, -margin, 0, -4*laneStep), timeAxis("Time of issue (UTC)", t.shown, int(width/80)), linearAxis("Probability (%)", 0, 100, 5, 0))
		t.drawSteps(f, limitLine, func(t turn) *float64 { return &t.Clearance.Below })
		t.drawSteps(f, regionLine, turn.topRegion)
		t.drawSteps(f, diskLine, turn.disk)
		t.drawLanes(f)
	})
}

func seconds(t time.Time) float64 { return float64(t.Unix()) }

func timeAxis(label string, shown solar.Period, ticks int) axis {
	a := axis{label: label, low: seconds(shown.Start), high: seconds(shown.End)}
	const day = 24 * time.Hour
	step := 3 * time.Hour
	for step*time.Duration(ticks) < shown.End.Sub(shown.Start) {
		step += min(step, day)
	}
	for at := shown.Start.UTC().Truncate(day); at.Before(shown.End); at = at.Add(step) {
		layout := "15:04"
		if at.Hour() == 0 {
			layout = "2 Jan"
		}
		if !at.Before(shown.Start) {
			a.ticks = append(a.ticks, plot.Tick{Value: seconds(at), Label: at.Format(layout)})
		}
	}
	return a
}

// drawSteps joins only the forecasts that follow each other without a gap.
func (t timeline) drawSteps(f frame, style draw.LineStyle, value func(turn) *float64) {
	var lines [][]vg.Point
	var reached time.Time
	for _, current := range t.turns {
		v := value(current)
		if v == nil {
			continue
		}
		if !current.Start.Equal(reached) {
			lines = append(lines, nil)
		}
		from, to := f.at(seconds(current.Start), 100**v), f.at(seconds(current.End), 100**v)
		if len(t.turns) == 1 {
			from.X = min(from.X, to.X-margin) // a forecast of this very moment has no length yet
		}
		last := &lines[len(lines)-1]
		if n := len(*last); n > 0 && (*last)[n-1] == from {
			(*last)[n-1] = to
		} else {
			*last = append(*last, from, to)
		}
		reached = current.End
	}
	f.StrokeLines(style, each(lines, thin)...)
}

// thin keeps, of the points in each column one point wide, the first, lowest, highest and last. A line then looks
// the same, and its size depends on the picture's width alone.
func thin(points []vg.Point) (kept []vg.Point) {
	byHeight := func(a, b vg.Point) int { return cmp.Compare(a.Y, b.Y) }
	for len(points) > 0 {
		n := 1
		for n < len(points) && points[n].X < points[0].X+1 {
			n++
		}
		if column := points[:n]; n <= 4 {
			kept = append(kept, column...)
		} else {
			kept = append(kept, column[0], slices.MinFunc(column, byHeight), slices.MaxFunc(column, byHeight), column[n-1])
		}
		points = points[n:]
	}
	return kept
}

// when merges the part that each turn has, if any.
func (t timeline) when(part func(turn) solar.Period) solar.Coverage {
	return solar.Cover(slices.DeleteFunc(each(t.turns, part), func(p solar.Period) bool { return !p.End.After(p.Start) })...)
}

func (t timeline) followedBy(outcome verify.Outcome) solar.Coverage {
	return t.when(func(t turn) solar.Period {
		if t.outcome != outcome {
			return solar.Period{}
		}
		return t.Period
	})
}

func (t timeline) drawLanes(f frame) {
	lane := func(row vg.Length, name string) (paint func(solar.Coverage, color.Color)) {
		bottom := f.Max.Y + 8 + row*laneStep
		whole := box(f.x(seconds(t.shown.Start)), bottom, f.x(seconds(t.shown.End)), bottom+laneHeight)
		hatch(f.Canvas, whole)
		f.FillText(aligned(smallSize, draw.XRight), vg.Point{X: whole.Min.X - 4, Y: centre(whole).Y}, name)
		return func(periods solar.Coverage, colour color.Color) {
			for _, p := range periods {
				if left, right := max(f.x(seconds(p.Start)), whole.Min.X), min(f.x(seconds(p.End)), whole.Max.X); left < right {
					fill(f.Canvas, box(left, whole.Min.Y, right, whole.Max.Y), colour)
				}
			}
		}
	}
	said := lane(0, "All clear")
	said(t.when(func(t turn) solar.Period { return t.Period }), white)
	said(t.when(turn.cleared), blue)
	followed := lane(1, "Followed by")
	followed(t.followedBy(verify.Quiet), pale)
	followed(t.followedBy(verify.Flared), vermilion)
	lane(2, "Flares")(t.coverage, pale)
	t.drawFlares(f, f.Max.Y+8+2*laneStep)
}

// drawFlares marks every flare, and names as many of the largest as there is room for.
func (t timeline) drawFlares(f frame, bottom vg.Length) {
	var names namer
	for _, flare := range largestFirst(t.flares) {
		x := f.x(seconds(flare.Peak))
		f.StrokeLine2(line(vermilion, 1.5), x, bottom, x, bottom+laneHeight+2)
		names.write(f.Canvas, vg.Point{X: x, Y: bottom + laneHeight + 8}, noaaClass(flare).String())
	}
}

// hatch marks what is unknown.
func hatch(c draw.Canvas, r vg.Rectangle) {
	var strokes vg.Path
	height := r.Size().Y
	for x := r.Min.X - height; x < r.Max.X; x += 4 {
		from, to := max(x, r.Min.X), min(x+height, r.Max.X)
		strokes.Move(vg.Point{X: from, Y: r.Min.Y + from - x})
		strokes.Line(vg.Point{X: to, Y: r.Min.Y + to - x})
	}
	paintShape(c, strokes, nil, line(grey, 0.6))
	outline(c, r, grey)
}

func lineKey(name string, style draw.LineStyle) key {
	return key{name, func(c draw.Canvas, at vg.Point) { c.StrokeLine2(style, at.X-6, at.Y, at.X+6, at.Y) }}
}
