package dataset

import (
	"math"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// EndOfTime lets a Locator use every record, as labels may. Features and forecasts may not.
const EndOfTime = solar.Instant(math.MaxInt64)

const (
	// crossing is longer than a region takes to cross the disk, in seconds. No flare further than this
	// from a HARP's records is that HARP's, whatever its number says.
	crossing = 16 * 24 * 60 * 60
	// nearDegrees is about the half-width of a large patch.
	nearDegrees = 15
	// numberSpread exceeds the difference between any two region numbers on the disk at once.
	numberSpread = 60
)

// Locator ties flares to the HARPs of an archive. It is safe for concurrent use.
type Locator struct {
	archive *solar.Archive
	by      solar.Instant
	// around lists, for each stretch of one crossing, the tracks seen in it or next to it.
	around map[solar.Instant][]int
}

// Tie is what is known of a flare's origin. Its numbers are indexes of the archive's Tracks.
type Tie struct {
	// Tracks produced the flare. There are several when HARPs share its NOAA number.
	Tracks []int
	// ByPosition says that the flare was tied by its position and not by its number.
	ByPosition bool
	// Suspects are set when Tracks is empty. They may have produced the flare: the patches near it, if
	// there are several, and the unnumbered ones that positions cannot rule out.
	Suspects []int
}

// NewLocator uses only the records and NOAA numbers observed by the given time.
func NewLocator(archive *solar.Archive, by solar.Instant) *Locator {
	l := &Locator{archive: archive, by: by, around: map[solar.Instant][]int{}}
	for t := range archive.Tracks {
		track := &archive.Tracks[t]
		listed := solar.Instant(math.MinInt64)
		for i := 0; i < len(track.Times) && track.Times[i] <= by; {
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

// Locate ties a flare to the HARPs on the disk that hold its NOAA number or, failing that, to the one
// HARP near its position. A flare whose number is possible for its date, but is held by no HARP, can go
// only to an unnumbered one.
func (l *Locator) Locate(flare solar.Flare) Tie {
	peak := solar.InstantOf(flare.Peak)
	var numbered, near, unplaced []int
	for _, t := range l.around[peak/crossing] {
		track := &l.archive.Tracks[t]
		i := nearest(track, min(peak, l.by))
		if track.Times[i] > l.by {
			i--
		}
		if gap(track.Times[i], peak) > crossing {
			continue
		}
		distance, hasNumber := l.numberDistance(track, flare.Region)
		position := track.Position(i).After(flare.Peak.Sub(track.Times[i].Time()))
		// A patch that is not being tracked at the time may be yet to emerge, or long gone.
		const fresh = 2 * 24 * 60 * 60
		switch {
		case distance == 0:
			numbered = append(numbered, t)
		case distance <= numberSpread:
		case !position.Known || !flare.Position.Known || gap(track.Times[i], peak) > fresh:
			if !hasNumber && (!position.Known || !flare.Position.Known || position.Distance(flare.Position) <= nearDegrees) {
				unplaced = append(unplaced, t)
			}
		case position.Distance(flare.Position) <= nearDegrees:
			near = append(near, t)
		}
	}
	switch {
	case len(numbered) > 0:
		return Tie{Tracks: numbered}
	case len(near) == 1:
		return Tie{Tracks: near, ByPosition: true}
	}
	return Tie{Suspects: slices.Concat(near, unplaced)}
}

// numberDistance is how far a region's number is from the nearest of a track's, if both have one.
func (l *Locator) numberDistance(track *solar.Track, region solar.NOAA) (distance solar.NOAA, hasNumber bool) {
	distance = math.MaxInt32
	for _, number := range track.Numbers {
		if number.Since <= l.by {
			hasNumber = true
			if region != 0 {
				distance = min(distance, gap(number.Region, region))
			}
		}
	}
	return distance, hasNumber
}

// nearest returns the index of the record closest in time, the later of two equally close.
func nearest(track *solar.Track, at solar.Instant) int {
	i := max(track.Newest(at), 0)
	if i+1 < len(track.Times) && gap(track.Times[i+1], at) <= gap(track.Times[i], at) {
		return i + 1
	}
	return i
}

func gap[T solar.Instant | solar.NOAA](a, b T) T { return max(a-b, b-a) }

func seconds(d time.Duration) solar.Instant { return solar.Instant(d / time.Second) }
