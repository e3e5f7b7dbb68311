package solar

import (
	"math"
	"slices"
	"sort"
)

// HARP numbers one tracked patch. The definitive and near-real-time series number theirs differently.
type HARP int32

// Quality is JSOC's QUALITY bit mask.
type Quality uint32

// Usable accepts the low bits, which nearly every near-real-time record has set.
func (q Quality) Usable() bool { return q < 0x10000 }

// Archive is a set of SHARP records. Sources share archives between callers, so treat one as read-only.
type Archive struct {
	// Features names the values of each record.
	Features []Feature
	// Tracks is in order of HARP number, and none is empty.
	Tracks []Track
	// Dropped counts the rows that the source left out.
	Dropped Tally
	// Nameless has, in order, the times of the rows that were left out for naming no patch, although they had values.
	Nameless []Instant
	// Simulated marks data that does not come from the real Sun.
	Simulated bool
}

// Track is one HARP's records, in time order with no time repeated.
type Track struct {
	HARP  HARP
	Times []Instant
	// Values has one row for each time and one column for each of the archive's features. NaN is missing.
	Values []float64
	// Ends is nil unless a source left some records' values unread. It then gives where each record's end in Values.
	Ends []int32
	// Positions is nil if the source has none; its records then count as near enough to the disk's centre.
	Positions []Position
	// Quality is nil if the source has none; its records then count as good.
	Quality []Quality
	// Numbers lists the NOAA regions in the patch, each with the first record that names it, in time order.
	Numbers []Numbering
}

// Numbering ties a NOAA region to a track.
type Numbering struct {
	Region NOAA    `json:"region"`
	Since  Instant `json:"since"`
}

// Row returns the values of record i, or none if they were left unread.
func (t *Track) Row(i int) []float64 {
	if t.Ends != nil && i == 0 {
		return t.Values[:t.Ends[0]]
	} else if t.Ends != nil {
		return t.Values[t.Ends[i-1]:t.Ends[i]]
	}
	width := len(t.Values) / len(t.Times)
	return t.Values[i*width : (i+1)*width]
}

// Position returns where the patch was in record i.
func (t *Track) Position(i int) Position {
	if t.Positions == nil {
		return Position{}
	}
	return t.Positions[i]
}

// Newest returns the index of the last record observed by the given time, or -1.
func (t *Track) Newest(by Instant) int {
	return sort.Search(len(t.Times), func(i int) bool { return t.Times[i] > by }) - 1
}

// Regions returns, in ascending order, the NOAA numbers that records had named by the given time.
func (t *Track) Regions(by Instant) []NOAA {
	var regions []NOAA
	for _, number := range t.Numbers {
		if number.Since <= by {
			regions = append(regions, number.Region)
		}
	}
	slices.Sort(regions)
	return regions
}

// Flaw says why record i cannot be trusted, or returns "" if it can. Datasets and forecasts share this rule.
func (t *Track) Flaw(i int, maxAngle float64) Reason {
	switch {
	case t.Ends != nil && len(t.Row(i)) == 0:
		return NotSampled
	case t.Quality != nil && !t.Quality[i].Usable():
		return BadQuality
	case t.Positions == nil:
		return ""
	case !t.Positions[i].Known:
		return NoPosition
	case t.Positions[i].beyond(maxAngle, t.Times[i].Time()):
		return BeyondAngle
	}
	return ""
}

// Flagged reports whether record i is marked as being of bad quality, wherever it lies.
func (t *Track) Flagged(i int) bool { return t.Flaw(i, math.Inf(1)) == BadQuality }
