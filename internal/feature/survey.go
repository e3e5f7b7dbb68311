package feature

import (
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	// OriginDelay is how long after its peak a flare is given its region and position. Training waits as long as
	// serving must, whatever an archive knows by now.
	OriginDelay = 3 * time.Hour
	// flaringMemory is how long a region that only the flare list knows stays listed after its last flare.
	flaringMemory = 2 * day
	// lastSighting is how far back reports are searched for such a region's position.
	lastSighting = 5 * day
)

// Views says which evidence a survey joins.
type Views struct {
	Patches []Patch
	// Report may be nil.
	Report *solar.SpotReport
	Flares bool
}

// Survey is the Sun at one time. Each region is in it once.
type Survey struct {
	At      time.Time
	Regions []Region
	// Untied is the activity of the flares that belong to no region, or not yet.
	Untied Activity
}

// Survey joins the views into regions: by NOAA number where both sides have one, and else by position. The first
// regions are those of the patches, in their order.
func (s *Sun) Survey(at time.Time, views Views) Survey {
	var groups []solar.SpotGroup
	var before *solar.SpotReport
	if views.Report != nil {
		before = s.Reports.Newest(views.Report.Day.Add(-time.Second))
		groups = withLostGroups(views.Report, before)
	}
	survey := Survey{At: at, Regions: make([]Region, 0, max(len(views.Patches), len(groups))+1)}
	arrived := solar.InstantOf(at.Add(-s.RecordDelay))
	for _, patch := range views.Patches {
		seen := solar.Sighting{NOAA: patch.Track.Regions(arrived), Position: patch.Track.Position(patch.Record), ObservedAt: patch.Observed().Time()}
		survey.Regions = append(survey.Regions, Region{Sighting: seen, Patch: patch, Report: views.Report})
	}
	survey.addGroups(groups, views.Report, before)
	if views.Flares {
		now, known := solar.InstantOf(at), len(survey.Regions)
		survey.addFlares(s.flaresSince(now.Add(-regionFlareMemory), now))
		for i := known; i < len(survey.Regions) && views.Report != nil; i++ {
			s.placeByReports(&survey.Regions[i], at)
		}
	}
	return survey
}

// withLostGroups adds the large groups of the day before that a report lacks, although they can neither have faded
// nor set. A report that was cut short thus lowers no risk.
func withLostGroups(report, before *solar.SpotReport) []solar.SpotGroup {
	const lastingArea, nearLimb = 100, 70
	groups := slices.Clip(report.Groups)
	if before == nil || report.Day.Sub(before.Day) > ReportLife {
		return groups
	}
	for _, group := range before.Groups {
		if group.Spots == nil || group.Spots.Area < lastingArea || indexOf(report, group.Region) >= 0 {
			continue
		}
		if group.Position = group.Position.After(report.Day.Sub(before.Day)); group.Position.Lon < nearLimb {
			groups = append(groups, group)
		}
	}
	return groups
}

func indexOf(report *solar.SpotReport, number solar.NOAA) int {
	return slices.IndexFunc(report.Groups, func(group solar.SpotGroup) bool { return group.Region == number })
}

// placeByReports gives a region without a position the one at which NOAA last saw its spots.
func (s *Sun) placeByReports(region *Region, at time.Time) {
	for _, report := range slices.Backward(s.Reports.Within(solar.Period{Start: at.Add(-lastSighting), End: at})) {
		if i := indexOf(&report, region.NOAA[0]); i >= 0 && !region.Position.Known {
			region.Position = report.Groups[i].Position.After(region.ObservedAt.Sub(report.Day))
		}
	}
}

func (s *Survey) addGroups(groups []solar.SpotGroup, report, before *solar.SpotReport) {
	patches := len(s.Regions)
	for i, group := range groups {
		home := homeOf(group, report.Day, s.Regions[:patches])
		if home < 0 {
			home = len(s.Regions)
			s.Regions = append(s.Regions, Region{Sighting: solar.Sighting{Position: group.Position, ObservedAt: report.Day}, Report: report})
		}
		region := &s.Regions[home]
		if region.Groups == nil {
			region.Groups = groups[i : i+1 : i+1]
		} else {
			region.Groups = append(region.Groups, group)
		}
		if !slices.Contains(region.NOAA, group.Region) {
			region.NOAA = append(region.NOAA, group.Region)
		}
		if !region.Position.Known {
			region.Position = group.Position.After(region.ObservedAt.Sub(report.Day))
		}
		region.AreaBefore += areaIn(before, group)
	}
}

// homeOf finds the patch that holds a group, or returns -1. Live patches get their numbers days late, so most are
// found as the nearest one that has none.
func homeOf(group solar.SpotGroup, day time.Time, patches []Region) int {
	if i := slices.IndexFunc(patches, func(patch Region) bool { return slices.Contains(patch.NOAA, group.Region) }); i >= 0 {
		return i
	}
	home, nearest := -1, float64(solar.SameRegion)
	for i := range patches {
		patch := &patches[i]
		if numbers := patch.Track.Numbers; len(numbers) > 0 && numbers[0].Since <= patch.Observed() {
			continue
		}
		if distance := patch.Distance(group.Position, day); distance <= nearest {
			home, nearest = i, distance
		}
	}
	return home
}

// areaIn is a group's area in an earlier report: zero if it is new, and unchanged if that report does not say.
func areaIn(earlier *solar.SpotReport, group solar.SpotGroup) int {
	if earlier != nil {
		i := indexOf(earlier, group.Region)
		if i < 0 {
			return 0
		}
		if earlier.Groups[i].Spots != nil {
			group = earlier.Groups[i]
		}
	}
	if group.Spots == nil {
		return 0
	}
	return group.Spots.Area
}

// addFlares goes from the newest flare back, so that a region which only flares show gets all of its own.
func (s *Survey) addFlares(flares []listedFlare) {
	now, known := solar.InstantOf(s.At), len(s.Regions)
	const usualRegions = 24 // so many fit on the stack
	seen, own := make([]solar.Sighting, 0, usualRegions), make([]OwnFlares, known, known+1)
	for i := range s.Regions {
		seen = append(seen, s.Regions[i].Sighting)
	}
	var sources []int
	for i := len(flares) - 1; i >= 0; i-- {
		flare := &flares[i]
		age := time.Duration(now-flare.peak) * time.Second
		if flare.weight == 0 && age > flaringMemory {
			continue
		}
		if sources = solar.Holders(sources[:0], flare.Region, seen); len(sources) == 0 && flare.Position.Known {
			sources = append(sources, solar.TieFlare(*flare.Flare, seen).Sources...)
		}
		if len(sources) == 0 && age <= flaringMemory && plausible(flare.Region, seen[:known]) {
			sighting := solar.Sighting{NOAA: []solar.NOAA{flare.Region}, Position: flare.Position, ObservedAt: flare.Peak}
			sources, seen, own = append(sources, len(seen)), append(seen, sighting), append(own, OwnFlares{})
			s.Regions = append(s.Regions, Region{Sighting: sighting})
		}
		// An older flare with a number that nothing holds is that of a region which has gone.
		if age < OriginDelay || len(sources) == 0 && flare.Region == 0 {
			s.Untied.add(&flare.tally, age)
			continue
		}
		for _, r := range sources {
			own[r].add(flare, age)
		}
	}
	for i := range s.Regions {
		s.Regions[i].Flares = &own[i]
	}
}

func (o *OwnFlares) add(flare *listedFlare, age time.Duration) {
	o.Activity.add(&flare.tally, age)
	o.Lately = o.Lately || age <= flaringMemory
	if flare.weight > 0 && age <= day {
		o.Today++
	}
}

// plausible reports whether a number could be that of a region on the disk. Lists have numbers that are thousands off.
func plausible(number solar.NOAA, regions []solar.Sighting) bool {
	numbered := slices.ContainsFunc(regions, func(r solar.Sighting) bool { return len(r.NOAA) > 0 })
	return number != 0 && (!numbered || slices.ContainsFunc(regions, func(r solar.Sighting) bool { return r.Resembles(number) }))
}
