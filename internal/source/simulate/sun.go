// Package simulate invents a Sun for the demo and for tests. Its SHARP records and flares have about
// the statistics of 2011 to 2014, whatever the dates: there is no solar cycle.
package simulate

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
)

const (
	hour = 3600
	day  = 24 * hour

	// meanArrival is the mean time between one patch and the next, in seconds.
	meanArrival = 1.75 * day
	firstNOAA   = 11001
	// blend is how near two peaks must be for GOES to list them as one flare.
	blend = 10 * time.Minute
)

// Sun is a simulated archive with its flares and sunspots. It serves as a source.Sharp, Flares and Spots.
type Sun struct {
	// Archive holds solar.PaperKeywords for every hour on the TAI clock, from limb to limb.
	Archive *solar.Archive
	// List covers the whole period. Its classes are on solar.ScaleAsReported, as in NOAA's lists.
	List solar.FlareList
	// Reports has one report for each midnight of the period, spotless or not.
	Reports solar.SpotReports
}

// New simulates a period, which must have both ends: an open one gives an empty Sun.
// The same seed and period give the same Sun, and a later end adds to the archive without changing it.
func New(seed uint64, period solar.Period) *Sun {
	sun := &Sun{Archive: &solar.Archive{Features: solar.PaperKeywords, Simulated: true}, List: solar.FlareList{Simulated: true}}
	if period.Start.IsZero() || !period.End.After(period.Start) {
		return sun
	}
	sun.List.Coverage = solar.Cover(period)
	sun.Reports = blankReports(period)

	arrivals := rand.New(rand.NewPCG(seed, 0))
	nextNumber := solar.NOAA(firstNOAA)
	meridian := solar.InstantOf(period.Start) - halfPassage
	for harp := solar.HARP(1); meridian < solar.InstantOf(period.End)+halfPassage; harp++ {
		patch := newPatch(rand.New(rand.NewPCG(arrivals.Uint64(), arrivals.Uint64())), harp, meridian)
		patch.observer = observer{random: rand.New(rand.NewPCG(seed, uint64(harp))), reports: sun.Reports}
		nextNumber = patch.takeNumbers(nextNumber)
		track, flares := patch.cross(period)
		if len(track.Times) > 0 {
			sun.Archive.Tracks = append(sun.Archive.Tracks, track)
		}
		sun.List.Flares = append(sun.List.Flares, flares...)
		meridian += solar.Instant(arrivals.ExpFloat64() * meanArrival)
	}
	sun.List.Flares = resolvable(sun.List.Flares)
	return sun
}

// resolvable sorts the flares and keeps the larger of any two that would blend.
func resolvable(flares solar.Flares) solar.Flares {
	slices.SortStableFunc(flares, func(a, b solar.Flare) int {
		return cmp.Compare(a.Peak.Unix(), b.Peak.Unix())
	})
	kept := flares[:0]
	for _, flare := range flares {
		last := len(kept) - 1
		if last < 0 || flare.Peak.Sub(kept[last].Peak) > blend {
			kept = append(kept, flare)
		} else if flare.Class > kept[last].Class {
			kept[last] = flare
		}
	}
	return kept
}

// Records returns the whole archive.
func (s *Sun) Records(context.Context, source.Query) (*solar.Archive, error) { return s.Archive, nil }

// Flares returns the whole list.
func (s *Sun) Flares(context.Context, solar.Period) (solar.FlareList, error) { return s.List, nil }

// Spots returns all the reports.
func (s *Sun) Spots(context.Context, solar.Period) (solar.SpotReports, error) { return s.Reports, nil }
