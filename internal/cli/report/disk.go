package report

import (
	"fmt"
	"image/color"
	"math"
	"time"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	sunRadius    vg.Length = 156
	markerRadius vg.Length = 10
	gridStep               = 15
	degree                 = math.Pi / 180
)

var (
	photosphere = color.NRGBA{0xff, 0xf8, 0xe6, 0xff}
	gridColour  = color.NRGBA{0xdd, 0xd2, 0xb4, 0xff}
)

// shades grow darker with the probability, so that they keep their order under any colour blindness, and in grey.
// The style sheet has them too, as heat0 to heat4.
var shades = [5]color.NRGBA{
	{0xfc, 0xe9, 0x8f, 0xff}, {0xfb, 0xb0, 0x4b, 0xff}, {0xe8, 0x6c, 0x3a, 0xff}, {0xa8, 0x26, 0x5e, 0xff}, {0x3b, 0x0f, 0x5f, 0xff},
}

// shadeLimits are the percentages between the shades. They follow the class, since 5% is little for C and much for X.
func shadeLimits(class solar.Class) []float64 {
	switch {
	case class.AtLeast(solar.ClassX):
		return []float64{0.05, 0.2, 1, 5}
	case class.AtLeast(5 * solar.ClassM):
		return []float64{0.2, 1, 5, 20}
	case class.AtLeast(solar.ClassM):
		return []float64{1, 5, 20, 50}
	}
	return []float64{5, 20, 50, 80}
}

func shadeIndex(class solar.Class, probability float64) (index int) {
	for _, limit := range shadeLimits(class) {
		if probability >= limit/100 {
			index++
		}
	}
	return index
}

func heat(class solar.Class, probability float64) string {
	return fmt.Sprint("heat", shadeIndex(class, probability))
}

// briefPercent fits a marker, and still tells small chances apart.
func briefPercent(probability float64) string {
	switch percent := 100 * probability; {
	case percent < 0.01:
		return "<.01"
	case percent < 0.095:
		return fmt.Sprintf("%.2f", percent)[1:]
	case percent < 0.95:
		return fmt.Sprintf("%.1f", percent)
	default:
		return fmt.Sprintf("%.0f", min(percent, 99))
	}
}

// project gives a place as seen from Earth, in solar radii with west to the right and north up.
// A place on the far side is put on the limb.
func project(p, centre solar.Position) (x, y float64, visible bool) {
	sinLat, cosLat := math.Sincos(float64(p.Lat) * degree)
	sinLon, cosLon := math.Sincos(float64(p.Lon) * degree)
	sinB, cosB := math.Sincos(float64(centre.Lat) * degree)
	x, y = cosLat*sinLon, sinLat*cosB-cosLat*cosLon*sinB
	if p.Distance(centre) <= 90 {
		return x, y, true
	}
	y, x = math.Sincos(math.Atan2(y, x))
	return x, y, false
}

// marker is a region's sign, which says in shape and text all that its colour does.
type marker struct {
	name          string
	position      solar.Position
	text          string
	colour        color.NRGBA
	scored, alarm bool
}

func markerOf(region v1alpha1.Region, text string, colour color.NRGBA) marker {
	position, _ := solar.ParsePosition(region.Location) // one that cannot be read is shown as unknown
	return marker{name: region.Name(), position: position, text: text, colour: colour}
}

// markers has the most dangerous first.
func (f Forecast) markers() []marker {
	markers := each(f.issued().Predictions, func(p v1alpha1.Prediction) marker {
		m := markerOf(p.Region, "–", pale)
		if m.scored, m.alarm = true, p.Alarm; p.Probability != nil {
			m.text, m.colour = briefPercent(*p.Probability), shades[shadeIndex(f.class(), *p.Probability)]
		} else if p.Alarm {
			m.text, m.colour = "!", shades[4]
		}
		return m
	})
	return append(markers, each(f.Status.Unscored, func(u v1alpha1.UnscoredRegion) marker { return markerOf(u.Region, "?", white) })...)
}

func circle(at vg.Point, radius vg.Length) (path vg.Path) {
	path.Move(vg.Point{X: at.X + radius, Y: at.Y})
	path.Arc(at, radius, 0, 2*math.Pi)
	path.Close()
	return path
}

func paintShape(c draw.Canvas, path vg.Path, inside color.Color, edge draw.LineStyle) {
	if inside != nil {
		c.SetColor(inside)
		c.Fill(path)
	}
	c.SetLineStyle(edge)
	c.Stroke(path)
}

func (m marker) draw(c draw.Canvas, at vg.Point, radius vg.Length) {
	shape := circle(at, radius)
	if !m.scored {
		shape = around(at, 0.8*radius, 0.8*radius).Path()
	}
	if m.alarm {
		paintShape(c, circle(at, 1.35*radius), white, line(ink, radius/6))
	}
	paintShape(c, shape, m.colour, line(ink, 0.75))
	style := centred(radius * min(1, 3.2/vg.Length(len([]rune(m.text)))))
	style.Color = inkOn(m.colour)
	c.FillText(style, at, m.text)
}

func (m marker) key(name string) key {
	return key{name, func(c draw.Canvas, at vg.Point) { m.draw(c, at, 5) }}
}

func (f Forecast) disk(p painter, at time.Time) figure {
	title, centre := "The Sun at "+moment(at), solar.DiskCentre(at)
	switch {
	case !f.HasForecast():
		title = "NO FORECAST: only unscored regions are shown"
	case f.stale():
		title = "STALE: the Sun as it was at " + moment(at)
	}
	limits := shadeLimits(f.class())
	scale := []key{swatchKey(fmt.Sprintf("<%g%%", limits[0]), shades[0])}
	for i, limit := range limits {
		scale = append(scale, swatchKey(fmt.Sprintf("≥%g%%", limit), shades[i+1]))
	}
	numbers := "Numbers are each region's chance of " + f.Status.Target + ", in percent."
	if predictions := f.issued().Predictions; len(predictions) > 0 && predictions[0].Probability == nil {
		scale, numbers = []key{swatchKey("! alarm", shades[4]), swatchKey("– no alarm", pale)}, "This model gives no probabilities."
	}
	const compass = 16
	picture := p.panel(title, narrow, 2*(sunRadius+compass+legendBand)+margin, func(c draw.Canvas) {
		drawLegend(draw.Crop(c, 0, 0, 0, 2*legendBand-c.Size().Y), scale...)
		drawLegend(draw.Crop(c, 0, 0, 0, legendBand-c.Size().Y), marker{colour: white, scored: true, alarm: true}.key("Alarm"),
			marker{colour: white, text: "?"}.key("Unscored"), lineKey(fmt.Sprintf("%d° from the centre", solar.DefaultMaxAngle), ringLine))
		sun := globe{Canvas: draw.Crop(c, 0, 0, 2*legendBand+margin, 0), centre: centre}
		sun.drawSurface(f.HasForecast() && !f.stale())
		sun.drawRegions(f.markers())
	})
	return figure{Panels: []panel{picture}, Caption: numbers + " Regions move from east to west; one behind the limb is drawn on it. A line leads from a crowded marker to its true place."}
}

var ringLine = line(grey, 0.75, 3, 2)

// globe is a canvas with the Sun in its middle.
type globe struct {
	draw.Canvas
	centre solar.Position
}

func (g globe) at(x, y float64) vg.Point {
	return g.Center().Add(vg.Point{X: vg.Length(x), Y: vg.Length(y)}.Scale(sunRadius))
}

func (g globe) drawSurface(current bool) {
	surface, grid := photosphere, gridColour
	if !current {
		surface, grid = pale, white
	}
	paintShape(g.Canvas, circle(g.Center(), sunRadius), surface, line(grid, 0.5))
	for fixed := -90.0 + gridStep; fixed < 90; fixed += gridStep {
		style := line(grid, 0.5)
		if fixed == 0 {
			style.Width = 1.25
		}
		g.trace(style, func(along float64) solar.Position { return solar.At(fixed, 2*along) })
		g.trace(style, func(along float64) solar.Position { return solar.At(along, fixed) })
	}
	paintShape(g.Canvas, circle(g.Center(), sunRadius*vg.Length(math.Sin(solar.DefaultMaxAngle*degree))), nil, ringLine)
	paintShape(g.Canvas, circle(g.Center(), sunRadius), nil, line(grey, 1.25))
	for i, at := range g.compass() {
		g.FillText(centred(titleSize), at, "NSEW"[i:i+1])
	}
}

// trace draws the visible part of a curve that runs from -90 to 90.
func (g globe) trace(style draw.LineStyle, curve func(along float64) solar.Position) {
	var points []vg.Point
	for along := -90.0; along <= 90; along += 3 {
		if x, y, visible := project(curve(along), g.centre); visible {
			points = append(points, g.at(x, y))
		}
	}
	g.StrokeLines(style, points)
}

func (g globe) compass() []vg.Point {
	const out = 1.065
	return []vg.Point{g.at(0, out), g.at(0, -out), g.at(-out, 0), g.at(out, 0)}
}
