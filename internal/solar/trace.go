package solar

import (
	"iter"
	"math"
	"time"
)

// TraceStep is the time that one level of a Trace covers.
const TraceStep = 5 * time.Minute

// A Trace holds at most traceLength, and its levels count hundredths of a decade above traceFloor.
const (
	traceLength       = 6 * time.Hour
	traceFloor  Class = 1e-10
)

// Trace is some hours of the X-ray flux, to about 1%: fine enough to draw, and small enough to keep with each forecast.
type Trace struct {
	End time.Time `json:"end"`
	// Levels has the highest flux of each step, newest first. Zero is a step without a measurement.
	Levels []int16 `json:"levels"`
}

// TraceOf condenses the end of a series, which is in order of time and not empty.
func TraceOf(series []XRayFlux) Trace {
	trace := Trace{End: series[len(series)-1].At, Levels: make([]int16, traceLength/TraceStep)}
	for _, flux := range series {
		if step := trace.End.Sub(flux.At) / TraceStep; step < traceLength/TraceStep && flux.Class > traceFloor {
			trace.Levels[step] = max(trace.Levels[step], int16(math.Round(100*math.Log10(float64(flux.Class/traceFloor)))))
		}
	}
	return trace
}

// Backward gives the steps that were measured, newest first, each at its end.
func (t Trace) Backward() iter.Seq[XRayFlux] {
	return func(yield func(XRayFlux) bool) {
		for step, level := range t.Levels {
			flux := XRayFlux{Class: traceFloor * Class(math.Pow(10, float64(level)/100)), At: t.End.Add(-time.Duration(step) * TraceStep)}
			if level > 0 && !yield(flux) {
				return
			}
		}
	}
}
