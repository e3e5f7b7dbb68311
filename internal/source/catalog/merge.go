// Package catalog reconciles flare lists: it merges repeated reports and checks one list against another.
package catalog

import (
	"cmp"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// How far two reports of one flare may disagree.
const (
	repeatGap     = 2 * time.Minute
	repeatRatio   = 1.5 // admits the factor between the two class scales, which some lists mix
	repeatDegrees = 30
)

// Merge sorts flares by peak and keeps one report of each, returning also how many repeats it dropped.
// The report that comes first in the input is kept, and takes from the others what it lacks.
// The input is left as it is.
func Merge(flares []solar.Flare) (solar.Flares, int) {
	byPeak := make([]int, len(flares))
	for i := range byPeak {
		byPeak[i] = i
	}
	slices.SortFunc(byPeak, func(a, b int) int {
		return cmp.Or(flares[a].Peak.Compare(flares[b].Peak), cmp.Compare(a, b))
	})
	sorted := make(solar.Flares, len(flares))
	place := make([]int, len(flares))
	for at, i := range byPeak {
		sorted[at], place[i] = flares[i], at
	}

	kept := make([]bool, len(flares))
	for _, at := range place {
		if original := nearestOriginal(sorted, kept, at); original >= 0 {
			complete(&sorted[original], sorted[at])
		} else {
			kept[at] = true
		}
	}
	merged := sorted[:0]
	for at, flare := range sorted {
		if kept[at] {
			merged = append(merged, flare)
		}
	}
	return merged, len(flares) - len(merged)
}

// searchLimit bounds the work on a list that puts thousands of entries in the same minutes.
const searchLimit = 256

// nearestOriginal finds the kept flare that sorted[at] repeats, or returns -1.
func nearestOriginal(sorted solar.Flares, kept []bool, at int) int {
	best, bestGap := -1, repeatGap+1
	for _, direction := range [...]int{-1, 1} {
		for n := 1; n <= searchLimit; n++ {
			i := at + n*direction
			if i < 0 || i >= len(sorted) {
				break
			}
			gap := sorted[i].Peak.Sub(sorted[at].Peak).Abs()
			if gap >= bestGap {
				break
			}
			if kept[i] && alike(sorted[i], sorted[at]) {
				best, bestGap = i, gap
			}
		}
	}
	return best
}

// SimilarClass reports whether two classes are near enough to be measurements of one flare.
func SimilarClass(a, b solar.Flare) bool {
	fluxA, fluxB := a.ClassOn(solar.ScaleCurrent), b.ClassOn(solar.ScaleCurrent)
	return max(fluxA, fluxB) <= repeatRatio*min(fluxA, fluxB)
}

func alike(a, b solar.Flare) bool {
	switch {
	case !SimilarClass(a, b):
		return false
	case a.Region != 0 && b.Region != 0:
		return a.Region == b.Region
	case a.Position.Known && b.Position.Known:
		return a.Position.Distance(b.Position) <= repeatDegrees
	}
	return true
}

// complete fills the gaps in a flare from another report of it.
func complete(flare *solar.Flare, repeat solar.Flare) {
	flare.Region = cmp.Or(flare.Region, repeat.Region)
	flare.Position = cmp.Or(flare.Position, repeat.Position)
	if flare.Start.IsZero() && !repeat.Start.After(flare.Peak) {
		flare.Start = repeat.Start
	}
	if flare.End.IsZero() && !repeat.End.Before(flare.Peak) {
		flare.End = repeat.End
	}
	if flare.Ongoing && !repeat.Ongoing {
		flare.Ongoing = false
		flare.Class = max(flare.Class, repeat.ClassOn(flare.Scale))
	}
}
