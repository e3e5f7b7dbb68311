package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// activity is what the forecasts of a ledger saw of the Sun as they were issued.
type activity struct {
	flares   solar.Flares
	coverage solar.Coverage
	// xRays has the newest first. flux is the very last measurement, or nil.
	xRays []solar.XRayFlux
	flux  *solar.XRayFlux
	asOf  time.Time
}

// activity believes the newest forecast that knew of each time, since lists get corrected.
func (h PastForecasts) activity() (a activity) {
	for _, entry := range slices.Backward(h.issued()) {
		day := entry.LastDay
		if day == nil {
			continue
		}
		newest := a.asOf.IsZero()
		if newest {
			a.asOf, a.flux = entry.IssuedAt, entry.Flux
		}
		for _, flare := range day.Flares {
			if flare.Ongoing = flare.Ongoing && newest; !a.accountsFor(flare) {
				a.flares = append(a.flares, flare)
			}
		}
		a.coverage = solar.Cover(slices.Concat(a.coverage, day.Coverage)...)
		for flux := range day.XRays.Backward() {
			if len(a.xRays) == 0 || flux.At.Before(a.xRays[len(a.xRays)-1].At) {
				a.xRays = append(a.xRays, flux)
			}
		}
	}
	slices.SortStableFunc(a.flares, byPeak)
	return a
}

func byPeak(a, b solar.Flare) int { return a.Peak.Compare(b.Peak) }

// accountsFor reports whether the list has the flare already, or was complete at its peak.
func (a activity) accountsFor(flare solar.Flare) bool {
	return a.coverage.Covers(solar.Period{Start: flare.Peak.Add(-time.Second), End: flare.Peak}) ||
		slices.ContainsFunc(a.flares, func(f solar.Flare) bool { return f.Peak.Equal(flare.Peak) && f.Region == flare.Region })
}

// noaaClass is the class under which a flare is known, whatever scale a model counts it on.
func noaaClass(flare solar.Flare) solar.Class { return flare.ClassOn(solar.ScaleAsReported) }

// className adds the class on today's scale, where that differs.
func className(flare solar.Flare) string {
	reported, current := noaaClass(flare).String(), flare.ClassOn(solar.ScaleCurrent).String()
	if reported == current {
		return reported
	}
	return fmt.Sprintf("%s (%s on today's scale)", reported, current)
}

// scaleNote explains className, if any of the flares needs it.
func scaleNote(flares solar.Flares) string {
	if !slices.ContainsFunc(flares, func(f solar.Flare) bool { return f.Peak.Before(solar.ScaleChange) }) {
		return ""
	}
	return " Classes are as NOAA reported them. Until December 2019 it scaled the flux by 0.7, so the same flare would now be given a larger class."
}

func flareRegion(flare solar.Flare) string {
	if flare.Region == 0 {
		return "unknown"
	}
	return fmt.Sprint(flare.Region)
}

func (h PastForecasts) lastDay(p painter) section {
	a, shown := h.activity(), forecast.DayBefore(h.Period.End)
	if !a.asOf.After(shown.Start) {
		why := cmp.Or(h.Unavailable, "no forecast of the last day has recorded the flares, which does not mean that there were none")
		return section{Figures: []figure{figure{}.lacking(sentence(why))}}
	}
	a.flares = a.flares.Within(shown)
	a.xRays = slices.DeleteFunc(a.xRays, func(flux solar.XRayFlux) bool { return flux.At.Before(shown.Start) || flux.At.After(shown.End) })
	numbers := table{Caption: "Flares from C1.0 up, newest first", Head: []string{"Peak", "Class", "Region"}, Words: true}
	for _, flare := range slices.Backward(a.flares) {
		class := className(flare)
		if flare.Ongoing {
			class += ", in progress"
		}
		numbers.add(moment(flare.Peak), class, flareRegion(flare))
	}
	caption := "Hatching is time for which the flares are not known."
	if len(a.xRays) == 0 {
		caption += " The flux is drawn only from a live feed."
	}
	return section{Text: []string{a.summary(shown)}, Figures: []figure{{
		Panels: []panel{a.draw(p, shown)}, Tables: filled(numbers), Caption: caption + scaleNote(a.flares),
	}}}
}

func (a activity) summary(shown solar.Period) string {
	text := "As of " + a.asOf.UTC().Format("15:04") + " UTC. "
	if a.flux != nil {
		text += fmt.Sprintf("X-rays at %s. ", a.flux.Class)
	}
	if len(a.flares) == 0 {
		text += "No flare from C1.0 up is listed."
	} else {
		largest := slices.MaxFunc(a.flares, func(a, b solar.Flare) int { return cmp.Compare(noaaClass(a), noaaClass(b)) })
		text += fmt.Sprintf("Flares: %d, the largest %s at %s.", len(a.flares), className(largest), largest.Peak.UTC().Format("15:04"))
	}
	if slices.ContainsFunc(a.flares, func(f solar.Flare) bool { return f.Ongoing }) {
		text += " One was in progress."
	}
	if !a.coverage.Covers(solar.Period{Start: shown.Start, End: solar.Later(shown.Start, a.asOf.Add(-solar.FluxLife))}) {
		text += " The list has gaps."
	}
	return text
}

func (a activity) draw(p painter, shown solar.Period) panel {
	classes := axis{label: "Class", low: -8.5, high: -2.5}
	for i, name := range []string{"A", "B", "C", "M", "X", "X10"} {
		classes.ticks = append(classes.ticks, plot.Tick{Value: float64(i - 8), Label: name})
	}
	title := "X-ray flux and flares"
	if len(a.xRays) == 0 {
		title = "Flares"
	}
	return p.panel(title+" in the last 24 h", narrow, 140, func(c draw.Canvas) {
		f := drawAxes(draw.Crop(c, 0, -margin, 0, 0), timeAxis("Time (UTC)", shown, 4), classes)
		at := func(t time.Time, class solar.Class) vg.Point {
			return f.at(seconds(t), min(max(math.Log10(float64(class)), classes.low), classes.high))
		}
		floor := f.y(classes.low)
		hatch(f.Canvas, box(f.x(seconds(shown.Start)), floor-4, f.x(seconds(shown.End)), floor+2))
		for _, known := range a.coverage.Clip(shown) {
			fill(f.Canvas, box(f.x(seconds(known.Start)), floor-4, f.x(seconds(known.End)), floor+2), pale)
		}
		var lines [][]vg.Point
		for i, flux := range a.xRays {
			if i == 0 || a.xRays[i-1].At.Sub(flux.At) > 2*solar.TraceStep {
				lines = append(lines, nil)
			}
			lines[len(lines)-1] = append(lines[len(lines)-1], at(flux.At, flux.Class))
		}
		f.StrokeLines(line(blue, 1.25), lines...)
		var names namer
		for _, flare := range largestFirst(a.flares) {
			peak := at(flare.Peak, noaaClass(flare))
			if len(a.xRays) == 0 {
				f.StrokeLine2(line(vermilion, 1), peak.X, floor+2, peak.X, peak.Y)
			}
			paintShape(f.Canvas, circle(peak, 2), vermilion, line(vermilion, 0.5))
			names.write(f.Canvas, vg.Point{X: min(peak.X, f.Max.X-margin), Y: peak.Y + 8}, noaaClass(flare).String())
		}
	})
}

func largestFirst(flares solar.Flares) solar.Flares {
	return slices.SortedStableFunc(slices.Values(flares), func(a, b solar.Flare) int { return cmp.Compare(noaaClass(b), noaaClass(a)) })
}

// namer writes each name that does not touch an earlier one.
type namer []vg.Rectangle

func (n *namer) write(c draw.Canvas, at vg.Point, name string) {
	style := centred(smallSize - 1)
	if label := around(at, style.Width(name)/2+2, 5); !overlapsAny(*n, label) {
		c.FillText(style, at, name)
		*n = append(*n, label)
	}
}
