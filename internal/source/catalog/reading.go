package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// MaxSilence is the longest stretch without a flare of any class that is taken for a quiet Sun.
// A longer one cannot be told from an outage of the service.
const MaxSilence = 7 * 24 * time.Hour

// Reading gathers the entries of a service's flare list, with the times at which it could not be read.
type Reading struct {
	Flares []solar.Flare
	// Doubts are when unreadable entries may have peaked.
	Doubts  []solar.Period
	Dropped solar.Tally
	// Stated are the periods that a saved report says it covers, if it does.
	Stated []solar.Period
}

// Add takes an entry in which whatever could not be read is zero, and reports whether it was usable.
// The start stands in for a missing peak. An entry with no time at all casts doubt on all of somewhere.
func (r *Reading) Add(flare solar.Flare, somewhere solar.Period) bool {
	timed := !flare.Peak.IsZero()
	if !timed {
		flare.Peak = flare.Start
	}
	if flare.Class > 0 && !flare.Peak.IsZero() {
		r.Flares = append(r.Flares, flare)
		return true
	}
	switch {
	case timed:
		somewhere = solar.Period{Start: flare.Peak, End: flare.Peak}
	case !flare.Start.IsZero():
		somewhere = solar.Period{Start: flare.Start, End: flare.Start.Add(time.Hour)}
	}
	r.Doubts = append(r.Doubts, somewhere)
	r.Dropped.Add(solar.Malformed, 1)
	return false
}

// Append adds another reading, whose reports are less preferred.
func (r *Reading) Append(other Reading) {
	r.Flares = append(r.Flares, other.Flares...)
	r.Doubts = append(r.Doubts, other.Doubts...)
	r.Dropped.Merge(other.Dropped)
}

// Merged is the list of the entries, each flare once, without a coverage.
func (r *Reading) Merged() solar.FlareList {
	flares, repeats := Merge(r.Flares)
	list := solar.FlareList{Flares: flares, Dropped: maps.Clone(r.Dropped)}
	list.Dropped.Add(solar.Duplicate, repeats)
	return list
}

// List merges the entries. Its coverage is the part of the closed period that lies between flares at most
// MaxSilence apart, less the doubts that no other report settles.
func (r *Reading) List(period solar.Period) solar.FlareList {
	list := r.Merged()
	flares := list.Flares
	var known []solar.Period
	for i := 1; i < len(flares); i++ {
		if flares[i].Peak.Sub(flares[i-1].Peak) <= MaxSilence {
			known = append(known, solar.Period{Start: flares[i-1].Peak, End: flares[i].Peak})
		}
	}
	list.Coverage = WithoutDoubts(solar.Cover(known...).Clip(period), r.Doubts, flares)
	list.Flares = flares.Within(solar.Period{Start: period.Start.Add(-time.Nanosecond), End: period.End})
	return list
}

// WithoutDoubts takes out of the coverage the times at which a flare of unknown class may have peaked, unless
// another report of that very moment settles it.
func WithoutDoubts(coverage solar.Coverage, doubts []solar.Period, flares solar.Flares) solar.Coverage {
	for _, doubt := range doubts {
		nearby := solar.Period{Start: doubt.Start.Add(-repeatGap), End: doubt.End.Add(repeatGap)}
		if !doubt.Start.Equal(doubt.End) || len(flares.Within(nearby)) == 0 {
			coverage = without(coverage, doubt)
		}
	}
	return coverage
}

// without takes a closed period, and a second on either side, out of the coverage.
func without(coverage solar.Coverage, hole solar.Period) solar.Coverage {
	if len(coverage) == 0 {
		return nil
	}
	before := solar.Period{End: hole.Start.Add(-time.Second)}
	after := solar.Period{Start: hole.End.Add(time.Second), End: coverage[len(coverage)-1].End}
	return append(coverage.Clip(before), coverage.Clip(after)...)
}

// Bound closes a period: an open start becomes first, and the end is no later than now.
func Bound(period solar.Period, first, now time.Time) solar.Period {
	return solar.Period{Start: solar.Later(period.Start, first), End: solar.Earlier(cmp.Or(period.End, now), now)}
}

// Describe sums up a list in a few words.
func Describe(flares solar.Flares) string {
	if len(flares) == 0 {
		return "no flares"
	}
	newest := flares[len(flares)-1]
	text := fmt.Sprintf("%d flare(s), the newest %s at %s", len(flares), newest.Class, newest.Peak.Format(time.RFC3339))
	if newest.Region != 0 {
		text += fmt.Sprintf(" in region %d", newest.Region)
	}
	return text
}
