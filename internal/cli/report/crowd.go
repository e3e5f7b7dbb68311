package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

const nameHeight vg.Length = 10

// seat is where a marker is drawn, which is its region's place unless that is taken.
type seat struct {
	marker
	place, at vg.Point
}

// reach is the marker's radius, with its ring.
func (m marker) reach() vg.Length {
	if m.alarm {
		return 1.45 * markerRadius
	}
	return markerRadius + 1
}

// footprint holds the marker and the name under it.
func (m marker) footprint(at vg.Point) vg.Rectangle {
	half := max(m.reach(), centred(smallSize-1).Width(m.name)*0.65) // with room for a wider font
	return box(at.X-half, at.Y-m.reach()-nameHeight, at.X+half, at.Y+m.reach())
}

// seats gives each marker in turn the nearest free place, so the most dangerous moves least. One with no position or no room is left out.
func (g globe) seats(markers []marker, taken []vg.Rectangle) (seats []seat) {
	for _, m := range markers {
		if !m.position.Known {
			continue
		}
		x, y, _ := project(m.position, g.centre)
		place, size := g.at(x, y), m.footprint(vg.Point{})
		// A sunflower's spiral tries places evenly, and ever further out.
		const goldenAngle, spacing = 2.39996, 3
		for i := 0.0; spacing*math.Sqrt(i) < float64(2*sunRadius); i++ {
			sin, cos := math.Sincos(i * goldenAngle)
			at := place.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(vg.Length(spacing * math.Sqrt(i))))
			if room := size.Add(at); g.Contains(room.Min) && g.Contains(room.Max) && !overlapsAny(taken, room) {
				seats, taken = append(seats, seat{m, place, at}), append(taken, room)
				break
			}
		}
	}
	return seats
}

func (g globe) drawRegions(markers []marker) {
	taken := each(g.compass(), func(at vg.Point) vg.Rectangle { return around(at, 7, 7) })
	seats := g.seats(markers, taken)
	if len(seats) < len(markers) { // or the disk would pass for quieter than it is
		notice := around(g.at(0, -0.72), 90, 16)
		seats = g.seats(markers, append(taken, notice))
		g.FillText(centred(textSize), centre(notice), fmt.Sprintf("%d of %d regions are NOT DRAWN,\nfor want of a position or of room", len(markers)-len(seats), len(markers)))
	}
	for _, s := range seats {
		if s.at != s.place {
			g.StrokeLines(line(grey, 0.75), []vg.Point{s.place, s.at})
			paintShape(g.Canvas, circle(s.place, 1.25), grey, line(grey, 0.5))
		}
	}
	for _, s := range seats {
		s.draw(g.Canvas, s.at, markerRadius)
		g.FillText(centred(smallSize-1), s.at.Sub(vg.Point{Y: s.reach() + nameHeight/2}), s.name)
	}
}

func around(at vg.Point, halfWidth, halfHeight vg.Length) vg.Rectangle {
	return box(at.X-halfWidth, at.Y-halfHeight, at.X+halfWidth, at.Y+halfHeight)
}

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}

func overlapsAny(taken []vg.Rectangle, r vg.Rectangle) bool {
	return slices.ContainsFunc(taken, func(other vg.Rectangle) bool { return overlap(other, r) })
}
