package verify

import (
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
)

// fraying is how much of the start of a list's coverage cannot correct what was kept: as a feed forgets a
// flare, it may for a while hold only the copy without a region.
const fraying = time.Hour

// evidence is what the sources said, kept because they forget it. It cannot be rebuilt.
type evidence struct {
	// Flares are those of the target and of the outlook, within Coverage. Format 1 has only the target's.
	Flares        solar.Flares   `json:"flares,omitempty"`
	Coverage      solar.Coverage `json:"coverage,omitempty"`
	NOAAForecasts []NOAAForecast `json:"outlooks,omitempty"`
}

// join adds the evidence of a later time.
func (e *evidence) join(later evidence) {
	e.Flares = append(e.Flares, later.Flares...)
	e.Coverage = solar.Cover(slices.Concat(e.Coverage, later.Coverage)...)
	e.NOAAForecasts = append(e.NOAAForecasts, later.NOAAForecasts...)
}

// during returns the part that lies in a period. A flare at its very end belongs to it, as with a window.
func (e *evidence) during(period solar.Period) evidence {
	return evidence{
		Flares: e.Flares.Within(period), Coverage: e.Coverage.Clip(period),
		NOAAForecasts: slices.DeleteFunc(slices.Clone(e.NOAAForecasts), func(o NOAAForecast) bool { return !period.Contains(o.Day) }),
	}
}

// correct takes a list's word wherever it is complete within the period, and keeps the rest.
func (e *evidence) correct(list solar.FlareList, target solar.Target, period solar.Period) {
	var firm solar.Coverage
	for _, covered := range list.Coverage {
		firm = append(firm, solar.Period{Start: covered.Start.Add(fraying), End: covered.End})
	}
	firm, complete := firm.Clip(period), list.Coverage.Clip(period)
	within := func(coverage solar.Coverage, flare solar.Flare) bool {
		return coverage.Covers(solar.Period{Start: flare.Peak, End: flare.Peak})
	}
	target.Class = min(target.Class, outlook.SmallestClass)
	flares := slices.DeleteFunc(slices.Clone(e.Flares), func(flare solar.Flare) bool { return within(firm, flare) })
	for _, flare := range list.Flares.Within(period) {
		if target.Includes(flare) && (within(firm, flare) || within(complete, flare) && !within(e.Coverage, flare)) {
			flares = append(flares, flare)
		}
	}
	slices.SortStableFunc(flares, func(a, b solar.Flare) int { return a.Peak.Compare(b.Peak) })
	e.Flares, e.Coverage = flares, solar.Cover(slices.Concat(e.Coverage, complete)...)
}

// addNOAAForecasts keeps those for the days that start in a closed period. One that is kept already is never revised.
func (e *evidence) addNOAAForecasts(published []swpc.DailyForecast, period solar.Period) {
	for _, one := range published {
		for _, part := range PartsOf(one) {
			at, kept := slices.BinarySearchFunc(e.NOAAForecasts, part, compareNOAA)
			if !kept && !part.Day.Before(period.Start) && !part.Day.After(period.End) {
				e.NOAAForecasts = slices.Insert(e.NOAAForecasts, at, part)
			}
		}
	}
}

func (e *evidence) list() solar.FlareList {
	return solar.FlareList{Flares: e.Flares, Coverage: e.Coverage}
}
