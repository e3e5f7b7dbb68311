package solar

import (
	"sort"
	"time"
)

// NOAA is a five-digit NOAA active region number. Zero means none.
type NOAA int32

// FullNOAA restores the leading 1 that NOAA's own reports have left off since 2002.
func FullNOAA(number int) NOAA {
	if number > 0 && number < 10000 {
		number += 10000
	}
	return NOAA(number)
}

// Flare is one GOES X-ray event.
type Flare struct {
	// Start and End are zero where the list does not give them.
	Start time.Time `json:"start,omitzero"`
	Peak  time.Time `json:"peak"`
	End   time.Time `json:"end,omitzero"`
	// Ongoing marks a flare that had not ended when it was reported. Peak and Class are those so far.
	Ongoing bool `json:"ongoing,omitempty"`
	// Class is expressed on Scale.
	Class    Class    `json:"class"`
	Scale    Scale    `json:"scale"`
	Region   NOAA     `json:"region,omitempty"`
	Position Position `json:"position,omitzero"`
}

// ClassOn gives the flare's class on the wanted scale.
func (f Flare) ClassOn(scale Scale) Class { return f.Class.Convert(f.Scale, scale, f.Peak) }

// Flares is a list in order of peak time.
type Flares []Flare

// Within returns the flares with Start < peak <= End of a closed period. This is the one rule for
// what a horizon holds: a flare that peaks at the moment of a forecast is already history.
func (f Flares) Within(period Period) Flares {
	f = f[f.countBy(period.Start):]
	return f[:f.countBy(period.End)]
}

func (f Flares) countBy(t time.Time) int {
	return sort.Search(len(f), func(i int) bool { return f[i].Peak.After(t) })
}

// Any reports whether the target includes one of the flares Within the period.
func (f Flares) Any(target Target, period Period) bool {
	for i := f.countBy(period.Start); i < len(f) && !f[i].Peak.After(period.End); i++ {
		if target.Includes(f[i]) {
			return true
		}
	}
	return false
}

// FlareList is what a source knows of flares.
type FlareList struct {
	// Flares holds each flare once.
	Flares Flares
	// Coverage is when the list is complete. Outside it, no flare on the list does not mean no flare.
	Coverage Coverage
	// Dropped counts the entries that were left out.
	Dropped Tally
	// Simulated marks a list that does not come from the real Sun, in whole or in part.
	Simulated bool
	// Flux is the newest good measurement. Only a live feed sets it.
	Flux *XRayFlux
	// Trace leads up to Flux.
	Trace Trace
}

// XRayFlux is GOES's measurement of the whole Sun's 1-8 Å flux over one minute.
type XRayFlux struct {
	Class Class     `json:"class"`
	At    time.Time `json:"at"`
}

// FluxLife is how long a measurement says anything about the present. A flare can rise in less.
const FluxLife = 15 * time.Minute

// Flare gives the flare in progress that the measurement would be.
func (x XRayFlux) Flare() Flare {
	return Flare{Peak: x.At, Ongoing: true, Class: x.Class, Scale: ScaleAsReported}
}
