package simulate

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	// smallest is where the power law starts. The X-ray background hides most flares below it.
	smallest = 7 * solar.ClassB
	largest  = 20 * solar.ClassX
)

// eruptions makes the flares of one patch.
type eruptions struct {
	random *rand.Rand
	// unrest raises the rate for some hours after each flare, so that flares come in clusters.
	unrest float64
	flares solar.Flares
}

// during draws the flare, if any, of the hour after a record, and keeps it if it peaks in the period.
func (e *eruptions) during(at solar.Instant, now state, position solar.Position, regions []solar.NOAA, period solar.Period) {
	activity := 2.9*now.size + now.stress
	rate := 0.0155 * math.Exp(activity) * (1 + e.unrest)
	e.unrest *= 0.9
	if e.random.Float64()*(1+2.2*rate) >= rate {
		return
	}
	e.unrest = min(e.unrest+0.9, 3)

	peak := at.Time().Truncate(time.Minute).Add(e.minutes(1, 60))
	flare := solar.Flare{
		Start: peak.Add(-e.minutes(3, 20)), Peak: peak, End: peak.Add(e.minutes(3, 30)),
		Class: e.class(activity), Scale: solar.ScaleAsReported,
	}
	// Observers miss the source of a small flare more often than that of a large one.
	unattributed := 0.08
	if flare.Class.AtLeast(solar.ClassM) {
		unattributed = 0.02
	}
	if e.random.Float64() >= unattributed && len(regions) > 0 {
		flare.Region = regions[e.random.IntN(len(regions))]
	}
	if e.random.Float64() < 0.6 {
		near := func(degrees float32) float64 { return math.Round(float64(degrees) + 1.5*e.random.NormFloat64()) }
		flare.Position = solar.At(near(position.Lat), max(-90, min(90, near(position.Lon))))
	}
	if period.Contains(peak) {
		e.flares = append(e.flares, flare)
	}
}

func (e *eruptions) minutes(least, most int) time.Duration {
	return time.Duration(least+e.random.IntN(most-least+1)) * time.Minute
}

// class draws from a power law, whose tail is heavier in an active patch, and keeps one decimal as NOAA does.
func (e *eruptions) class(activity float64) solar.Class {
	index := max(0.6, 2.05-0.395*activity)
	flux := min(largest, smallest*solar.Class(math.Exp(e.random.ExpFloat64()/index)))
	class, _ := solar.ParseClass(flux.String()) // String gives a valid class for any flux in this range
	return class
}
