package files

import (
	"cmp"
	"slices"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

func joinFlares(parts []flarePart, declared []solar.Period) (solar.FlareList, error) {
	var all catalog.Reading
	var periods []solar.Period
	for _, part := range parts {
		all.Append(part.Reading)
		if periods = append(periods, part.Stated...); part.Stated == nil {
			periods = append(periods, unbroken(part.Flares)...)
		}
	}
	list := all.Merged()
	list.Coverage, list.Simulated = solar.Cover(periods...), slices.ContainsFunc(parts, func(part flarePart) bool { return part.simulated })
	if len(declared) > 0 {
		list.Coverage = closeEnds(declared, list.Coverage)
	}
	if len(list.Flares) == 0 && len(list.Coverage) == 0 {
		return solar.FlareList{}, invalid.Errorf("%s: there are no flares under the header; if there really were none, declare the list's coverage",
			describeFiles(parts[0].name, len(parts)))
	}
	list.Coverage = catalog.WithoutDoubts(list.Coverage, all.Doubts, list.Flares)
	return list, nil
}

// unbroken runs from a file's first event to its last, but for silences that are out of all proportion to the pace of
// the events on both sides. Those are more likely rows that were lost than a quiet Sun.
func unbroken(flares []solar.Flare) []solar.Period {
	const fewestToJudge, neighbors, usualIntervals = 100, 30, 40
	peaks := make([]solar.Instant, len(flares))
	for i, flare := range flares {
		peaks[i] = solar.InstantOf(flare.Peak)
	}
	slices.Sort(peaks)
	peaks = slices.Compact(peaks)
	last := len(peaks) - 1
	holeAfter := func(i int) bool {
		silence := peaks[i+1] - peaks[i]
		quick := func(from, to int) bool {
			return from < 0 || to > last || silence > usualIntervals*(peaks[to]-peaks[from])/neighbors
		}
		return len(peaks) >= fewestToJudge && peaks[i].Add(catalog.MaxSilence) < peaks[i+1] && quick(i-neighbors, i) && quick(i+1, i+1+neighbors)
	}
	var periods []solar.Period
	for start, i := 0, 0; i <= last; i++ {
		if i == last || holeAfter(i) {
			periods, start = append(periods, solar.Period{Start: peaks[start].Time(), End: peaks[i].Time()}), i+1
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
