package fakesun

import (
	"math"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// Satellite names a folder of SWPC's GOES feeds.
type Satellite string

// The two satellites.
const (
	Primary   Satellite = "primary"
	Secondary Satellite = "secondary"
)

// GOES is the quirks of SWPC's flare feeds. The zero value has none.
type GOES struct {
	// Eclipses are when a satellite's flux falls to nothing, and Gaps when it is null.
	Eclipses, Gaps map[Satellite]solar.Period
	// ListsFrozenAt stops both flare lists, and FluxFrozenAt the one-minute feeds. Last-Modified moves on.
	ListsFrozenAt, FluxFrozenAt time.Time
}

// backgroundFlux is the Sun between flares.
const backgroundFlux = 2 * solar.ClassA

// fluxAt has each flare rise from a tenth of its class, fall to half at its end, and then halve each minute.
func fluxAt(flares []solar.Flare, at time.Time) solar.Class {
	flux := backgroundFlux
	for _, flare := range flares {
		var share float64
		switch {
		case at.Before(flare.Start):
		case at.Before(flare.Peak):
			share = math.Pow(0.1, float64(flare.Peak.Sub(at))/float64(flare.Peak.Sub(flare.Start)))
		case at.Before(flare.End):
			share = math.Pow(0.5, float64(at.Sub(flare.Peak))/float64(flare.End.Sub(flare.Peak)))
		default:
			share = math.Pow(0.5, 1+at.Sub(flare.End).Minutes())
		}
		flux = max(flux, flare.ClassOn(solar.ScaleAsReported)*solar.Class(share))
	}
	return flux
}

// measure returns what a satellite reports for each of the last minutes. Nil is null.
func (v *view) measure(satellite Satellite, minutes int) (times []time.Time, fluxes []*solar.Class) {
	newest := v.now.Truncate(time.Minute)
	flares := v.flares(solar.Period{Start: newest.Add(-day), End: newest.Add(day)})
	eclipse, eclipsed := v.GOES.Eclipses[satellite]
	gap, gappy := v.GOES.Gaps[satellite]
	for back := minutes - 1; back >= 0; back-- {
		at := newest.Add(-time.Duration(back) * time.Minute)
		flux := new(fluxAt(flares, at))
		if eclipsed && eclipse.Contains(at) {
			*flux = 1e-9
		}
		if gappy && gap.Contains(at) {
			flux = nil
		}
		times, fluxes = append(times, at), append(fluxes, flux)
	}
	return times, fluxes
}

// xRaySeries has two bands. The short one, which is not the class, comes last.
func (v *view) xRaySeries(satellite Satellite) (rows []object) {
	times, fluxes := v.measure(satellite, 6*60)
	for i, at := range times {
		rows = append(rows,
			object{"time_tag": at.Format(time.RFC3339), "flux": fluxes[i], "energy": "0.1-0.8nm"},
			object{"time_tag": at.Format(time.RFC3339), "flux": 3e-9, "energy": "0.05-0.4nm"})
	}
	return rows
}

// latestFlare is the newest measurement, with the last row of the 7-day list.
func (v *view) latestFlare(satellite Satellite) []object {
	row := object{"begin_time": nil, "begin_class": nil, "max_time": "Unk", "max_class": nil, "end_time": "Unk"}
	if listed := v.listedSince(v.now.Add(-feedDays * day)); len(listed) > 0 {
		row = listed[len(listed)-1]
	}
	times, fluxes := v.measure(satellite, 1)
	row["time_tag"], row["current_class"] = times[0].Format(time.RFC3339), nil
	if fluxes[0] != nil {
		row["current_class"] = fluxes[0].String()
	}
	return []object{row}
}
