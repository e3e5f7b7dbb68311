package forecast

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
)

const (
	// spotsPatience bounds how long an optional feed can delay a forecast.
	spotsPatience = 5 * time.Second
	// spotsLife is how long a daily report says anything about the Sun. It is dated the start of its day.
	spotsLife = 60 * time.Hour
)

// askForSpots starts fetching NOAA's region list. The function that it returns waits for it, and gives nil
// if there is no recent one.
func askForSpots(ctx context.Context, spots source.Spots, at time.Time) func() *solar.SpotReport {
	if spots == nil {
		return func() *solar.SpotReport { return nil }
	}
	answer := make(chan *solar.SpotReport, 1)
	go func() {
		defer close(answer)
		ctx, cancel := context.WithTimeout(ctx, spotsPatience)
		defer cancel()
		reports, err := spots.Spots(ctx, solar.Period{Start: at.Add(-spotsLife), End: at})
		if report := reports.Newest(at); err == nil && report != nil && at.Sub(report.Day) <= spotsLife {
			answer <- report
		}
	}()
	return func() *solar.SpotReport { return <-answer }
}

// judgeData reports whether the records can be forecast from, and says why.
func (f *Forecast) judgeData(recent []*solar.Track, archive *solar.Archive, spots *solar.SpotReport, maxAge time.Duration) bool {
	now := solar.InstantOf(f.IssuedAt)
	var newest solar.Instant
	for _, track := range recent {
		newest = newestGood(track, newest, now)
	}
	if newest.Add(maxAge) < now { // only then is it worth searching all the past
		for i := range archive.Tracks {
			newest = newestGood(&archive.Tracks[i], newest, now)
		}
	}
	if newest != 0 {
		f.ObservedAt = newest.Time()
	}
	age := f.IssuedAt.Sub(f.ObservedAt)
	found := "There is no good SHARP record"
	if !f.ObservedAt.IsZero() {
		found = fmt.Sprintf("The newest good SHARP record is %s old", solar.FormatDuration(age))
		if age <= maxAge {
			f.Data, f.Evidence = Fresh, found
			return true
		}
		found += fmt.Sprintf(", past the limit of %s", solar.FormatDuration(maxAge))
	}
	switch {
	case spots != nil && len(spots.Groups) == 0:
		f.Data, f.Evidence = Spotless, found+", and NOAA reports a Sun without spots"
		return true
	case spots != nil:
		f.Data, f.Evidence = Outage, fmt.Sprintf("%s, although NOAA lists %d regions with spots: the feed is out", found, len(spots.Groups))
	case f.ObservedAt.IsZero():
		f.Data, f.Evidence = NoData, found+". Whether the Sun is spotless or the feed is out is unknown"
	default:
		f.Data, f.Evidence = Stale, found+". Whether the Sun is spotless or the feed is out is unknown"
	}
	return false
}

// newestGood returns the time of the track's newest good record up to now, if that is later than the best so far.
func newestGood(track *solar.Track, best, now solar.Instant) solar.Instant {
	for record := track.Newest(now); record >= 0 && track.Times[record] > best; record-- {
		if track.Quality == nil || track.Quality[record].Usable() {
			return track.Times[record]
		}
	}
	return best
}

// flaringRegions stands in for NOAA's region list: the numbered regions that have just flared, and that no recent patch holds.
func (f *Forecast) flaringRegions(recent solar.Flares, tracks []*solar.Track) *solar.SpotReport {
	at := f.IssuedAt
	// Live patches get their numbers late, so one without any may be the region of a flare that has no position.
	anonymous := slices.ContainsFunc(f.Predictions, func(p Prediction) bool { return len(p.NOAA) == 0 })
	report, now := &solar.SpotReport{Day: at}, solar.InstantOf(at)
	seen := []solar.NOAA{0}
	for _, flare := range slices.Backward(recent) {
		if slices.Contains(seen, flare.Region) || anonymous && !flare.Position.Known {
			continue
		}
		seen = append(seen, flare.Region)
		if !held(tracks, flare.Region, now) {
			report.Groups = append(report.Groups, solar.SpotGroup{Region: flare.Region, Position: flare.Position.After(at.Sub(flare.Peak))})
		}
	}
	return report
}

func held(tracks []*solar.Track, region solar.NOAA, by solar.Instant) bool {
	for _, track := range tracks {
		for _, number := range track.Numbers {
			if number.Region == region && number.Since <= by {
				return true
			}
		}
	}
	return false
}

// addUntracked lists the regions that NOAA sees and that no patch accounts for. It returns those
// that may lie within the angle.
func (f *Forecast) addUntracked(spots *solar.SpotReport, maxAngle float64) (blind []Unscored) {
	for _, group := range spots.Groups {
		position := group.Position.After(f.IssuedAt.Sub(spots.Day))
		outOfSight := beyond(group.Position, spots.Day, f.IssuedAt, maxAngle)
		named := func(r Region) bool { return slices.Contains(r.NOAA, group.Region) }
		near := func(r Region) bool {
			return position.Known && r.Position.Known && position.Distance(r.Position) < solar.SameRegion
		}
		scored := slices.ContainsFunc(f.Predictions, func(p Prediction) bool { return named(p.Region) || near(p.Region) })
		// Sunspots in plain sight are not excused by a neighbor that has faded or is at the limb.
		listed := slices.ContainsFunc(f.Unscored, func(u Unscored) bool { return u.HARP != 0 && (named(u.Region) || outOfSight && near(u.Region)) })
		if gone := position.Known && position.Lon > 90; gone || scored || listed {
			continue
		}
		unscored := Unscored{Region: Region{NOAA: []solar.NOAA{group.Region}, Position: group.Position, ObservedAt: spots.Day}, Reason: NoRecord}
		if f.Unscored = append(f.Unscored, unscored); !outOfSight {
			blind = append(blind, unscored)
		}
	}
	return blind
}
