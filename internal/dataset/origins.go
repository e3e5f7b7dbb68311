package dataset

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// origins counts target flares, and those of them that could be any region's.
type origins struct{ flares, unknown int }

func (o *origins) add(unknown bool) {
	if o.flares++; unknown {
		o.unknown++
	}
}

// checkOrigins refuses a list in which most target flares cannot be tied to a patch, or ruled out for all. Their
// regions would count as quiet, and a model would learn to under-forecast. NOAA's list has few such flares.
func (b *builder) checkOrigins(d *Dataset) error {
	const fewestInAll, fewestInYear = 2, 15
	numbered := slices.ContainsFunc(b.archive.Tracks, func(track solar.Track) bool { return len(track.Numbers) > 0 })
	placed := b.lackPositions() != "The"
	var all origins
	years := map[int]*origins{}
	for _, target := range b.targetsOf(d) {
		flare := target.flare
		// A flare with a clue that ties it to no patch came from a region that the records leave out.
		elsewhere := flare.Region != 0 && numbered || flare.Position.Known && (placed || math.Abs(float64(flare.Position.Lon)) > d.MaxAngle)
		unknown, year := len(target.tie.Sources) == 0 && !elsewhere, flare.Peak.Year()
		if years[year] == nil {
			years[year] = &origins{}
		}
		all.add(unknown)
		years[year].add(unknown)
	}
	refuse := func(o origins, when string) error {
		return invalid.Errorf("%d of the %d flares of %s or above%s could be tied to no region, so most positive rows would be labelled negative; "+
			"the flare list and the SHARP records both need NOAA numbers, or both positions. `flare inspect FILE` shows what each has",
			o.unknown, o.flares, d.Target.Class, when)
	}
	if all.unknown >= fewestInAll && 2*all.unknown > all.flares {
		return refuse(all, "")
	}
	for _, year := range slices.Sorted(maps.Keys(years)) {
		if o := years[year]; o.unknown >= fewestInYear && 2*o.unknown > o.flares {
			return refuse(*o, fmt.Sprint(" in ", year))
		}
	}
	return nil
}
