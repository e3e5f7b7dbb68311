package catalog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
)

// How far apart two peaks may be in Sinha et al. (2022): a 4-minute window centred on one, or 15 minutes.
const (
	strictGap  = 2 * time.Minute
	lenientGap = 15 * time.Minute
)

// convertedRatio allows for a class that was cut to one decimal before its scale was converted.
const convertedRatio = 1.1

// Unconfirmed is the reason for leaving out a flare that the reference list lacks.
const Unconfirmed solar.Reason = "NotInReference"

// Counts says what became of each flare of the primary list.
type Counts struct {
	// Strict have a partner of the same class and region number, with a peak at most 2 minutes away.
	Strict int `json:"strict"`
	// Lenient have one only when peaks may be 15 minutes apart.
	Lenient int `json:"lenient"`
	// Unnumbered would be matched, but only one of the two lists names a region.
	Unnumbered int `json:"unnumbered"`
	Unmatched  int `json:"unmatched"`
	// Unchecked lie outside the coverage of either list.
	Unchecked int `json:"unchecked"`
}

// crossMatch pairs the primary list's flares of at least minimum's class one to one with the reference's.
// It also returns which of the primary's flares were checked and found no partner.
func crossMatch(primary, reference solar.FlareList, minimum solar.Target) (counts Counts, unmatched []bool) {
	unmatched = make([]bool, len(primary.Flares))
	for i, flare := range primary.Flares {
		peak := solar.Period{Start: flare.Peak, End: flare.Peak}
		switch {
		case minimum.Class > 0 && !minimum.Includes(flare):
		case primary.Coverage.Covers(peak) && reference.Coverage.Covers(peak):
			unmatched[i] = true
			counts.Unmatched++
		default:
			counts.Unchecked++
		}
	}
	taken := make([]bool, len(reference.Flares))
	for _, pair := range candidates(primary.Flares, reference.Flares, unmatched) {
		if !unmatched[pair.primary] || taken[pair.reference] {
			continue
		}
		unmatched[pair.primary], taken[pair.reference] = false, true
		counts.Unmatched--
		switch {
		case pair.unnumbered:
			counts.Unnumbered++
		case pair.gap <= strictGap:
			counts.Strict++
		default:
			counts.Lenient++
		}
	}
	return counts, unmatched
}

type pair struct {
	primary, reference int
	gap                time.Duration
	unnumbered         bool
}

// candidates lists the possible pairs, best first.
func candidates(primary, reference solar.Flares, wanted []bool) []pair {
	var pairs []pair
	for i, flare := range primary {
		if !wanted[i] {
			continue
		}
		first, _ := slices.BinarySearchFunc(reference, flare.Peak.Add(-lenientGap),
			func(f solar.Flare, t time.Time) int { return f.Peak.Compare(t) })
		for j := first; j < min(len(reference), first+searchLimit); j++ {
			other := reference[j]
			gap := other.Peak.Sub(flare.Peak).Abs()
			if gap > lenientGap {
				break
			}
			unnumbered := (flare.Region == 0) != (other.Region == 0)
			if (unnumbered || flare.Region == other.Region) && sameClass(flare, other) {
				pairs = append(pairs, pair{primary: i, reference: j, gap: gap, unnumbered: unnumbered})
			}
		}
	}
	rank := func(p pair) time.Duration {
		if p.unnumbered {
			return p.gap + 2*lenientGap
		}
		return p.gap
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(rank(a), rank(b)) })
	return pairs
}

func sameClass(a, b solar.Flare) bool {
	converted := b.ClassOn(a.Scale)
	if converted == b.Class {
		return a.Class.String() == b.Class.String()
	}
	return max(a.Class, converted) <= convertedRatio*min(a.Class, converted)
}

// CrossCheck is a source of flares that checks one source against another.
type CrossCheck struct {
	Primary, Reference source.Flares
	// Minimum limits the check to flares of at least its class. The zero value checks all.
	Minimum solar.Target
	// MatchedOnly leaves out the unmatched flares. Their peaks also leave the coverage, since a flare in
	// doubt is no evidence of quiet.
	MatchedOnly bool

	counts atomic.Pointer[Counts]
}

// Flares returns the primary source's list.
func (c *CrossCheck) Flares(ctx context.Context, period solar.Period) (solar.FlareList, error) {
	primary, err := c.Primary.Flares(ctx, period)
	if err != nil {
		return solar.FlareList{}, err
	}
	reference, err := c.Reference.Flares(ctx, period)
	if err != nil {
		return solar.FlareList{}, fmt.Errorf("the reference flare list: %w", err)
	}
	// A source may return more than it was asked for, and that must not be counted.
	outside := func(f solar.Flare) bool { return !period.Contains(f.Peak) && !f.Peak.Equal(period.End) }
	asked := solar.FlareList{Flares: slices.DeleteFunc(slices.Clone(primary.Flares), outside), Coverage: primary.Coverage}
	counts, unmatched := crossMatch(asked, reference, c.Minimum)
	c.counts.Store(&counts)
	if !c.MatchedOnly {
		return primary, nil
	}

	list := solar.FlareList{Coverage: primary.Coverage, Dropped: maps.Clone(primary.Dropped), Simulated: primary.Simulated}
	list.Dropped.Add(Unconfirmed, counts.Unmatched)
	for _, flare := range primary.Flares {
		if !outside(flare) {
			drop := unmatched[0]
			if unmatched = unmatched[1:]; drop {
				list.Coverage = without(list.Coverage, solar.Period{Start: flare.Peak, End: flare.Peak})
				continue
			}
		}
		list.Flares = append(list.Flares, flare)
	}
	return list, nil
}

// Counts returns the result of the latest call to Flares.
func (c *CrossCheck) Counts() Counts { return *cmp.Or(c.counts.Load(), &Counts{}) }
