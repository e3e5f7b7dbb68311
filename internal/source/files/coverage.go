package files

import (
	"cmp"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

func joinFlares(parts []flarePart, declared []solar.Period) (solar.FlareList, error) {
	var list solar.FlareList
	var flares []solar.Flare
	var periods, doubts []solar.Period
	for _, part := range parts {
		flares, doubts = append(flares, part.Flares...), append(doubts, part.Doubts...)
		if periods = append(periods, part.days...); part.days == nil {
			periods = append(periods, unbroken(part.Flares)...)
		}
		list.Dropped.Merge(part.Dropped)
	}
	list.Coverage = solar.Cover(periods...)
	if len(declared) > 0 {
		list.Coverage = closeEnds(declared, list.Coverage)
	}
	if len(flares) == 0 && len(list.Coverage) == 0 {
		return solar.FlareList{}, invalid.Errorf("%s: there are no flares under the header; if there really were none, declare the list's coverage",
			describeFiles(parts[0].name, len(parts)))
	}
	var repeats int
	list.Flares, repeats = catalog.Merge(flares)
	list.Dropped.Add(solar.Duplicate, repeats)
	list.Coverage = catalog.WithoutDoubts(list.Coverage, doubts, list.Flares)
	return list, nil
}

// unbroken runs from a file's first event to its last, but for silences that are out of all proportion to its
// usual interval. Those are more likely rows that were lost than a quiet Sun.
func unbroken(flares []solar.Flare) []solar.Period {
	const fewestToJudge, usualIntervals = 100, 200
	if len(flares) == 0 {
		return nil
	}
	peaks := make([]solar.Instant, len(flares))
	for i, flare := range flares {
		peaks[i] = solar.InstantOf(flare.Peak)
	}
	slices.Sort(peaks)
	peaks = slices.Compact(peaks)
	longest := peaks[len(peaks)-1] - peaks[0]
	if len(peaks) >= fewestToJudge {
		intervals := make([]solar.Instant, len(peaks)-1)
		for i := range intervals {
			intervals[i] = peaks[i+1] - peaks[i]
		}
		slices.Sort(intervals)
		longest = max(solar.Instant(catalog.MaxSilence/time.Second), usualIntervals*intervals[len(intervals)/2])
	}
	var periods []solar.Period
	start := peaks[0]
	for i, peak := range peaks {
		if i == len(peaks)-1 {
			periods = append(periods, solar.Period{Start: start.Time(), End: peak.Time()})
		} else if peaks[i+1]-peak > longest {
			periods, start = append(periods, solar.Period{Start: start.Time(), End: peak.Time()}), peaks[i+1]
		}
	}
	return periods
}

func closeEnds(declared []solar.Period, events solar.Coverage) solar.Coverage {
	var closed []solar.Period
	for _, period := range declared {
		if len(events) > 0 {
			period = solar.Period{Start: cmp.Or(period.Start, events[0].Start), End: cmp.Or(period.End, events[len(events)-1].End)}
		}
		if !period.Start.IsZero() && !period.End.Before(period.Start) {
			closed = append(closed, period)
		}
	}
	return solar.Cover(closed...)
}
