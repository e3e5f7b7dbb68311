package swpc

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
)

const (
	// flareRise is the factor by which the flux must grow within riseTime to count as a flare. It is NOAA's.
	flareRise = 1.4
	riseTime  = 30 * time.Minute
	// listLag is how late a working list may be, and how far two reports of a flare may differ in time.
	listLag = 10 * time.Minute
	// ordinarySilence is a time without flares that needs no explaining, however active the Sun.
	ordinarySilence = 12 * time.Hour
)

// isReplay reports whether our clock was set into the past on purpose, so that today's flux says nothing of it.
// A clock that is merely wrong agrees with this machine's.
func (x xRays) isReplay(now time.Time) bool {
	return x.newest().At.Sub(now) > day && time.Since(now) > day
}

// flares finds the flares from C1.0 up in the flux. One whose rise was not seen has no Start.
func (x xRays) flares() (found solar.Flares) {
	for rest := x.series; len(rest) > 0; {
		begin, floor := nextRise(rest, len(rest) == len(x.series))
		if begin < 0 {
			break
		}
		flare := solar.Flare{Start: floor.At, Scale: solar.ScaleAsReported}
		for rest = rest[begin:]; len(rest) > 0; rest = rest[1:] {
			if flux := rest[0]; flux.Class > flare.Class {
				flare.Peak, flare.Class = flux.At, flux.Class
			} else if flux.Class <= (flare.Class+floor.Class)/2 { // as NOAA ends a flare
				flare.End = flux.At
				break
			}
		}
		flare.Ongoing = flare.Peak.Equal(x.newest().At) && x.climbing()
		found = append(found, flare)
	}
	return found
}

// nextRise returns the index at which a flare first shows, or -1, and the measurement that it rose from.
// At the start of the feed, or after a gap, any flux from M1.0 up is a flare.
func nextRise(series []solar.XRayFlux, startOfFeed bool) (int, solar.XRayFlux) {
	for i, flux := range series {
		floor := solar.XRayFlux{Class: solar.ClassM / flareRise}
		for j := i - 1; j >= 0 && flux.At.Sub(series[j].At) <= riseTime; j-- {
			if floor.At.IsZero() || series[j].Class < floor.Class {
				floor = series[j]
			}
		}
		if (i > 0 || startOfFeed) && flux.Class.AtLeast(max(solar.ClassC, flareRise*floor.Class)) {
			return i, floor
		}
	}
	return -1, solar.XRayFlux{}
}

func (x xRays) climbing() bool {
	last := x.series[max(0, len(x.series)-3):]
	return len(last) == 3 && last[0].Class < last[1].Class && last[1].Class < last[2].Class
}

// missedBy returns the flares that the X-ray feeds show and a list lacks, or gives too low a class.
func (x xRays) missedBy(listed solar.Flares) (missed solar.Flares) {
	var seen solar.Flares
	for _, latest := range x.latest {
		if flare := latest.Flare; !flare.Peak.IsZero() {
			flare.Ongoing = flare.End.IsZero() && x.isCurrent(latest)
			seen = append(seen, flare)
		}
	}
	for _, flare := range append(seen, x.flares()...) {
		if !accountsFor(listed, flare) && !accountsFor(missed, flare) {
			missed = append(missed, flare)
		}
	}
	return missed
}

func (x xRays) isCurrent(latest latestFlare) bool { return x.newest().At.Sub(latest.asOf) <= listLag }

func accountsFor(listed solar.Flares, seen solar.Flare) bool {
	return slices.ContainsFunc(listed, func(flare solar.Flare) bool {
		end := cmp.Or(flare.End, flare.Peak.Add(time.Hour)).Add(listLag)
		if seen.Start.IsZero() { // it may be the long tail of an earlier flare
			end = flare.Peak.Add(longestFlare)
		}
		during := !seen.Peak.Before(cmp.Or(flare.Start, flare.Peak).Add(-listLag)) && !seen.Peak.After(end)
		return during && (flare.ClassOn(seen.Scale) > seen.Class || catalog.SimilarClass(flare, seen))
	})
}

// bearsOut reports whether the Sun has really been quiet since a list's newest flare. Otherwise the list may have frozen.
func (x xRays) bearsOut(listed solar.Flares) bool {
	newest, now := listed[len(listed)-1].Peak, x.newest().At
	overdue := func(flare solar.Flare) bool { return flare.Peak.After(newest) && now.Sub(flare.Peak) > listLag }
	if slices.ContainsFunc(x.missedBy(listed), func(flare solar.Flare) bool { return overdue(flare) && flare.Class.AtLeast(solar.ClassC) }) {
		return false
	}
	// Where a satellite names no flare to compare with, a silence far longer than any other is not believed.
	believable := ordinarySilence
	for i := 1; i < len(listed); i++ {
		believable = max(believable, 2*listed[i].Peak.Sub(listed[i-1].Peak))
	}
	var heard, contradicted bool
	for _, latest := range x.latest {
		if x.isCurrent(latest) && accountsFor(listed, latest.Flare) {
			return true
		}
		heard, contradicted = heard || x.isCurrent(latest), contradicted || overdue(latest.Flare)
	}
	return heard && !contradicted && now.Sub(newest) <= min(believable, catalog.MaxSilence)
}

// complete adds the newest measurement to a list, and the flares that it missed.
func (x xRays) complete(list solar.FlareList) solar.FlareList {
	list.Trace = solar.TraceOf(x.series)
	list.Flux, list.Flares = new(x.newest()), slices.Concat(list.Flares, x.missedBy(list.Flares))
	slices.SortStableFunc(list.Flares, func(a, b solar.Flare) int { return a.Peak.Compare(b.Peak) })
	return list
}

// WithXRays makes another source's flares fit for a live forecast, by checking them against the X-ray feeds.
func (s *Source) WithXRays(other source.Flares) source.Flares { return withXRays{s, other} }

type withXRays struct {
	goes  *Source
	other source.Flares
}

func (w withXRays) Flares(ctx context.Context, period solar.Period) (solar.FlareList, error) {
	list, err := w.other.Flares(ctx, period)
	if err != nil {
		return list, err
	}
	x, err := w.goes.xRays(ctx)
	switch now := w.goes.client.Now(); {
	case err == nil && !x.isReplay(now):
		list.Coverage = solar.Cover(append(x.measured(), list.Coverage...)...)
		return x.complete(list), nil
	case time.Since(now) > day: // a replay, of which today's flux would say nothing
		return list, nil
	}
	return list, err
}
