package solar

import (
	"fmt"
	"maps"
	"math"
	"slices"
)

// Untraced is the evidence that most of a list's target flares could be any region's. The regions that made them
// would count as quiet. NOAA's list has few such flares.
type Untraced struct {
	// Year is zero if the whole list is at fault.
	Year int

	class           Class
	flares, unknown int
}

// Untraced judges the flares that the target includes: all together, and failing that each year's. Datasets and
// verification both go by it. Tracks without positions are taken to lie within maxAngle.
func (l *Locator) Untraced(flares Flares, target Target, maxAngle float64) []Untraced {
	const fewestInAll, fewestInYear = 2, 15
	numbered := slices.ContainsFunc(l.tracks, func(track Track) bool { return len(track.Numbers) > 0 })
	placed := slices.ContainsFunc(l.tracks, func(track Track) bool {
		return slices.ContainsFunc(track.Positions, func(position Position) bool { return position.Known })
	})
	all, years := Untraced{class: target.Class}, map[int]Untraced{}
	for _, flare := range flares {
		if !target.Includes(flare) {
			continue
		}
		// A flare with a clue that ties it to no track came from a region that the tracks leave out.
		hasClue := flare.Region != 0 && numbered || flare.Position.Known && (placed || math.Abs(float64(flare.Position.Lon)) > maxAngle)
		unknown, year := !hasClue && len(l.Locate(flare).Sources) == 0, flare.Peak.Year()
		all, years[year] = all.counting(unknown), years[year].counting(unknown)
	}
	if all.isMost(fewestInAll) {
		return []Untraced{all}
	}
	var found []Untraced
	for _, year := range slices.Sorted(maps.Keys(years)) {
		if u := years[year]; u.isMost(fewestInYear) {
			u.Year, u.class = year, target.Class
			found = append(found, u)
		}
	}
	return found
}

func (u Untraced) counting(unknown bool) Untraced {
	if u.flares++; unknown {
		u.unknown++
	}
	return u
}

func (u Untraced) isMost(fewest int) bool { return u.unknown >= fewest && 2*u.unknown > u.flares }

// String words the evidence as a clause.
func (u Untraced) String() string {
	when := ""
	if u.Year != 0 {
		when = fmt.Sprint(" in ", u.Year)
	}
	return fmt.Sprintf("%d of the %d flares of %s or above%s could be tied to no region", u.unknown, u.flares, u.class, when)
}
