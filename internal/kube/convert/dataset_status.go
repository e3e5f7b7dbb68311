package convert

import (
	"cmp"
	"maps"
	"slices"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// DatasetSummary describes a dataset's rows.
func DatasetSummary(summary dataset.Summary) v1alpha1.DatasetSummary {
	status := v1alpha1.DatasetSummary{
		Target: summary.Target.String(), Scale: v1alpha1.Scale(summary.Target.Scale), Sampling: string(summary.Sampling),
		Simulated: summary.Simulated, Rows: summary.Rows, Positives: summary.Positives,
		Regions: summary.Regions, FlaringRegions: summary.FlaringRegions,
		Features: Texts[v1alpha1.Feature](summary.Features), Period: span(summary.Period),
		Gaps:    each(longest(summary.Gaps), func(gap solar.Period) v1alpha1.Span { return *span(gap) }),
		Dropped: counts(summary.Dropped), Notes: first(summary.Notes, maxNotes),
	}
	if flares := summary.Flares; summary.Sampling != dataset.Table {
		status.Flares = &v1alpha1.FlareCounts{
			Target: flares.Target, ByPosition: flares.ByPosition, Unassigned: flares.Unassigned, Dropped: counts(flares.Dropped),
		}
	}
	return status
}

func longest(gaps []solar.Period) []solar.Period {
	kept := first(slices.SortedStableFunc(slices.Values(gaps), func(a, b solar.Period) int {
		return cmp.Compare(b.End.Sub(b.Start), a.End.Sub(a.Start))
	}), maxGaps)
	slices.SortFunc(kept, func(a, b solar.Period) int { return a.Start.Compare(b.Start) })
	return kept
}

func counts(tally solar.Tally) []v1alpha1.Count {
	return each(slices.Sorted(maps.Keys(tally)), func(reason solar.Reason) v1alpha1.Count {
		return v1alpha1.Count{Reason: string(reason), Rows: tally[reason]}
	})
}
