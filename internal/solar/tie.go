package solar

import (
	"math"
	"slices"
	"time"
)

const (
	// SameRegion is how far apart, in degrees, two sources may place one region: about the half-width of a large patch.
	SameRegion = 15
	// numberSpread exceeds the difference between any two region numbers on the disk at once.
	numberSpread = 60
	// trackingGap is how long from a sighting a region is sure to exist. Beyond it, it may be yet to emerge, or gone.
	trackingGap = 48 * time.Hour
)

// Sighting is a region as one record or report shows it.
type Sighting struct {
	// NOAA is empty for a patch that has no number yet.
	NOAA       []NOAA
	Position   Position
	ObservedAt time.Time
}

// Distance is how far the region was from a position at the given time, in degrees. It is infinite if either is unknown.
func (s Sighting) Distance(position Position, at time.Time) float64 {
	if !s.Position.Known || !position.Known {
		return math.Inf(1)
	}
	return s.Position.After(at.Sub(s.ObservedAt)).Distance(position)
}

// Resembles reports whether a number could be that of a region on the disk at the same time as this one.
func (s Sighting) Resembles(number NOAA) bool {
	return number != 0 && slices.ContainsFunc(s.NOAA, func(own NOAA) bool { return max(own-number, number-own) <= numberSpread })
}

// Tie is what is known of a flare's origin, as indexes of regions.
type Tie struct {
	// Sources produced the flare. There are several when patches share its NOAA number.
	Sources []int
	// ByPosition says that the flare was tied by its position and not by its number.
	ByPosition bool
	// Suspects are set when Sources is empty. They may have produced the flare: the regions near it, if
	// there are several, and the unnumbered ones that positions cannot rule out.
	Suspects []int
}

// TieFlare is the one rule for where a flare came from. It goes to the regions that hold its NOAA number or, failing
// that, to the one region near its position. A flare whose number is possible for its date, but is held by no
// region, can go only to an unnumbered one.
func TieFlare(flare Flare, regions []Sighting) Tie {
	if holders := Holders(nil, flare.Region, regions); len(holders) > 0 {
		return Tie{Sources: holders}
	}
	var near, unplaced []int
	for i, region := range regions {
		if region.Resembles(flare.Region) {
			continue
		}
		isNear := region.Distance(flare.Position, flare.Peak) <= SameRegion
		if isNear && flare.Peak.Sub(region.ObservedAt).Abs() <= trackingGap {
			near = append(near, i)
		} else if len(region.NOAA) == 0 && (isNear || !region.Position.Known || !flare.Position.Known) {
			unplaced = append(unplaced, i)
		}
	}
	if len(near) == 1 {
		return Tie{Sources: near, ByPosition: true}
	}
	return Tie{Suspects: append(near, unplaced...)}
}

// Holders appends the indexes of the regions that hold a number.
func Holders(dst []int, number NOAA, regions []Sighting) []int {
	for i := range regions {
		if slices.Contains(regions[i].NOAA, number) {
			dst = append(dst, i)
		}
	}
	return dst
}

// EndOfTime asks for what is known with hindsight, as labels may. Features and forecasts may not.
const EndOfTime = Instant(math.MaxInt64)

// crossing is longer than a region takes to cross the disk, in seconds. No flare further than this from a
// track's records is that track's, whatever its number says.
const crossing Instant = 16 * 24 * 60 * 60

// Locator ties flares to whole tracks, with hindsight. It is safe for concurrent use.
type Locator struct {
	tracks  []Track
	numbers [][]NOAA
	// around lists, for each stretch of one crossing, the tracks seen in it or next to it.
	around map[Instant][]int
}

// NewLocator indexes the tracks by time.
func NewLocator(tracks []Track) *Locator {
	l := &Locator{tracks: tracks, around: map[Instant][]int{}}
	for t := range tracks {
		track := &tracks[t]
		l.numbers = append(l.numbers, track.Regions(EndOfTime))
		listed := Instant(math.MinInt64)
		for i := 0; i < len(track.Times); {
			stretch := track.Times[i] / crossing
			for s := max(stretch-1, listed+1); s <= stretch+1; s++ {
				l.around[s] = append(l.around[s], t)
			}
			listed = stretch + 1
			i = max(i, track.Newest((stretch+1)*crossing-1)) + 1
		}
	}
	return l
}

// Locate applies TieFlare to each track's record nearest the flare. The result holds indexes of the tracks.
func (l *Locator) Locate(flare Flare) Tie {
	peak := InstantOf(flare.Peak)
	around := l.around[peak/crossing]
	const usualTracks = 64 // so many fit on the stack
	indexes, regions := make([]int, 0, usualTracks), make([]Sighting, 0, usualTracks)
	for _, t := range around {
		track := &l.tracks[t]
		if i := track.nearest(peak); track.Times[i].Gap(peak) <= crossing {
			indexes, regions = append(indexes, t), append(regions, Sighting{l.numbers[t], track.Position(i), track.Times[i].Time()})
		}
	}
	tie := TieFlare(flare, regions)
	for _, found := range [][]int{tie.Sources, tie.Suspects} {
		for i := range found {
			found[i] = indexes[found[i]]
		}
	}
	return tie
}

// nearest returns the index of the record closest in time, the later of two equally close.
func (t *Track) nearest(at Instant) int {
	i := max(t.Newest(at), 0)
	if i+1 < len(t.Times) && t.Times[i+1].Gap(at) <= t.Times[i].Gap(at) {
		return i + 1
	}
	return i
}
