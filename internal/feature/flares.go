package feature

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	// flareMemory is one turn of the Sun, which a live list still holds.
	flareMemory = 27 * day
	// regionFlareMemory is how far back a region's own flares count.
	regionFlareMemory = 7 * day
)

// Activity is how much has flared lately, as a weighted number of flares a day. Each entry fades in its own time.
type Activity [len(fading)]float64

// The entries of an Activity.
const (
	LastHours = iota
	LastDay
	LastDays
	LastMonth
	// Count takes every flare as one, and LargeLately only those from C5.0 up.
	Count
	LargeLately
)

// fading is the age at which each entry gives a flare a quarter of its weight, in days.
var fading = [...]float64{LastHours: 0.25, LastDay: 1.5, LastDays: 6, LastMonth: 54, Count: 0.5, LargeLately: 3}

// tally is what one flare, or an average day's, adds to an Activity.
type tally struct{ weight, count, large float64 }

// tallyOf gives nothing for a flare under C1.0, since an active Sun hides those and lists differ on them.
func tallyOf(class solar.Class) tally {
	const power = 0.75
	if !class.AtLeast(solar.ClassC) {
		return tally{}
	}
	return tally{math.Pow(float64(min(class, solar.ClassX)/solar.ClassC), power), 1, Indicator(class.AtLeast(5 * solar.ClassC))}
}

func (a *Activity) add(flare *tally, age time.Duration) {
	days := float64(age) * (1 / float64(day))
	kernel := func(span float64) float64 { return span / ((span + days) * (span + days)) }
	for i, span := range fading[:Count] {
		a[i] += flare.weight * kernel(span)
	}
	a[Count] += flare.count * kernel(fading[Count])
	if flare.large > 0 {
		a[LargeLately] += flare.large * kernel(fading[LargeLately])
	}
}

// Plus adds a share of another activity.
func (a Activity) Plus(share float64, other Activity) Activity {
	for i := range a {
		a[i] += share * other[i]
	}
	return a
}

// usualDay is about the average of a solar cycle.
var usualDay = tally{weight: 10, count: 3, large: 0.6}

// Activity is that of the whole Sun. A stretch that the list does not cover is not taken for quiet: it counts
// like the rest of the month, and at least like an average one.
func (s *Sun) Activity(at time.Time) Activity {
	var activity Activity
	var month tally
	now := solar.InstantOf(at)
	flares := s.flaresSince(now.Add(-flareMemory), now)
	for i := range flares {
		if flare := &flares[i]; flare.weight > 0 {
			activity.add(&flare.tally, time.Duration(now-flare.peak)*time.Second)
			month = tally{month.weight + flare.weight, month.count + flare.count, month.large + flare.large}
		}
	}
	if s.Flares.Coverage.Covers(solar.Period{Start: at.Add(-flareMemory), End: at.Add(-day)}) {
		return activity
	}
	var holes []time.Duration
	for age := day + day/2; age < flareMemory; age += day {
		if then := at.Add(-age); !s.Flares.Coverage.Covers(solar.Period{Start: then, End: then}) {
			holes = append(holes, age)
		}
	}
	covered := float64(flareMemory/day) - float64(len(holes))
	filler := tally{max(month.weight/covered, usualDay.weight), max(month.count/covered, usualDay.count), max(month.large/covered, usualDay.large)}
	for _, age := range holes {
		activity.add(&filler, age)
	}
	return activity
}

// Background is the weight of the last day's smallest flare from C1.0 up, or 1 if there were too few to tell. It rises
// with the Sun's steady glow, which hides smaller ones.
func (s *Sun) Background(at time.Time) float64 {
	const fewest = 4
	now, least, count := solar.InstantOf(at), math.Inf(1), 0.0
	for _, flare := range s.flaresSince(now.Add(-day), now) {
		if flare.count > 0 {
			least, count = min(least, flare.weight), count+1
		}
	}
	if count < fewest {
		return 1
	}
	return least
}

// Silence is how long ago the last flare of any class peaked. It reports false, and the list's whole memory, if there was none.
func (s *Sun) Silence(at time.Time) (time.Duration, bool) {
	now := solar.InstantOf(at)
	if flares := s.flaresSince(now.Add(-flareMemory), now); len(flares) > 0 {
		return at.Sub(flares[len(flares)-1].Peak), true
	}
	return flareMemory, false
}

// Lull is how far back the list has far too few flares from C1.0 up for the sunspots of the days that it covers, or
// zero. Such a list has stopped, is thinned out, or has its fluxes in another unit.
func (s *Sun) Lull(at time.Time) time.Duration {
	// The Sun makes one such flare for about 140 millionths of a hemisphere and day. Real lists pass this on one day in 400.
	const mostAreaPerFlare = 4000
	now := solar.InstantOf(at)
	flares := s.flaresSince(now.Add(-flareMemory), now)
	var area, count float64
	for _, report := range slices.Backward(s.Reports.Within(solar.Period{Start: at.Add(-flareMemory), End: at.Add(-day)})) {
		for ; len(flares) > 0 && flares[len(flares)-1].Peak.After(report.Day); flares = flares[:len(flares)-1] {
			count += Indicator(flares[len(flares)-1].ClassOn(solar.ScaleAsReported).AtLeast(solar.ClassC))
		}
		if !s.Flares.Coverage.Covers(solar.Period{Start: report.Day, End: report.Day.Add(day)}) {
			continue
		}
		for _, group := range report.Groups {
			if group.Spots != nil {
				area += float64(group.Spots.Area)
			}
		}
		if area > mostAreaPerFlare*(count+1) {
			return at.Sub(report.Day)
		}
	}
	return 0
}

const (
	// LongestFlare exceeds any flare's rise, and any flare's decay. A replay must read the list so far ahead, since
	// a flare that is rising is listed under its later peak.
	LongestFlare = day
	// assumedDecay is how long after its peak a flare goes on, if the list gives no end.
	assumedDecay = time.Hour
)

// InProgress gives the class of the largest flare that has not ended, or zero, and says whether one has begun
// whose final class nobody could know.
func (s *Sun) InProgress(at time.Time) (burning solar.Class, rising bool) {
	now := solar.InstantOf(at)
	for _, flare := range s.flaresSince(now.Add(-LongestFlare), now.Add(LongestFlare)) {
		switch {
		case flare.peak > now:
			rising = rising || !flare.Start.IsZero() && !flare.Start.After(at)
		case flare.Ongoing || flare.End.After(at) || flare.End.IsZero() && flare.peak > now.Add(-assumedDecay):
			burning, rising = max(burning, flare.ClassOn(s.Scale)), rising || flare.Ongoing
		}
	}
	if flux := s.Flares.Flux; flux != nil {
		burning = max(burning, flux.Flare().ClassOn(s.Scale))
	}
	return burning, rising
}

// FlareHistory provides a region's own Activity.
type FlareHistory struct{}

// Features are the logarithms of one more than each entry.
func (FlareHistory) Features() []solar.Feature {
	return []solar.Feature{"FLARES_HOURS", "FLARES_DAY", "FLARES_DAYS", "FLARES_LARGE"}
}

// Memory also suffices for the whole Sun's Activity.
func (FlareHistory) Memory() time.Duration { return flareMemory }

// Fill sets nothing if the flare list was not read.
func (FlareHistory) Fill(_ context.Context, row Row, region *Region) error {
	if region.Flares != nil {
		for i, entry := range [...]int{LastHours, LastDay, LastDays, LargeLately} {
			row.Set(i, math.Log1p(region.Flares.Activity[entry]))
		}
	}
	return nil
}
