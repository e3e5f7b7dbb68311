package swpc

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

const (
	// SpotsKept is how far back the region list surely reaches. It holds about 30 days.
	SpotsKept = 27 * day
	// longestKept is the age past which a list that is still being written has dropped a day.
	longestKept = 33 * day
	// oldestReport is how old the newest report may be before the feed counts as stopped.
	oldestReport = 2 * day
)

type regionRow struct {
	Date      string   `json:"observed_date"`
	FirstSeen string   `json:"first_date"`
	Region    uint16   `json:"region"`
	Lat       *float64 `json:"latitude"`
	EastLon   *float64 `json:"longitude"`
	// These are null for a region without spots, and absent if the format has changed.
	Area  json.RawMessage `json:"area"`
	Spots json.RawMessage `json:"number_spots"`

	Extent   uint8  `json:"extent"`
	McIntosh string `json:"spot_class"`
	Magnetic string `json:"mag_class"`
}

// sighting is one region on one day.
type sighting struct {
	solar.SpotGroup
	// valid is the end of the day of observation, to which NOAA rotates its positions.
	valid, firstSeen time.Time
	spotted          bool
}

// size orders sightings by how alarming they are. Spots that could not be read may be of any size.
func (s sighting) size() int {
	switch {
	case !s.spotted:
		return -1
	case s.Spots == nil:
		return math.MaxInt
	}
	return s.Spots.Area
}

// outgrows reports a group that has become far larger than a report had it.
func (s sighting) outgrows(reported solar.SpotGroup) bool {
	const leastGrowth = 100 // millionths of a hemisphere, beyond what two observers disagree by
	return s.Spots != nil && reported.Spots != nil && s.Spots.Area >= max(2*reported.Spots.Area, reported.Spots.Area+leastGrowth)
}

// regionList is in order of day, and within a day, of first sight.
type regionList []sighting

// Spots returns all the reports that the region list holds. It is an error if there is none for the days before
// the period's end.
func (s *Source) Spots(ctx context.Context, period solar.Period) (solar.SpotReports, error) {
	list, err := upstream.Fetch(ctx, s.client, s.request(regionsFeed), parseRegions)
	if err != nil {
		return nil, err
	}
	now := s.client.Now()
	reports, by := list.reports(now), now
	if !period.End.IsZero() {
		by = solar.Earlier(period.End, now)
	}
	midnight := by.Truncate(day)
	if list[0].valid.After(by) {
		return nil, fmt.Errorf("SWPC's region list has no report for %s: %w", midnight.Format(time.DateOnly), catalog.ErrDropped)
	}
	if newest := reports.Newest(by); newest == nil || midnight.Sub(newest.Day) > oldestReport {
		return nil, fmt.Errorf("SWPC's region list has no report for the days before %s, so it is unknown which regions have spots",
			midnight.Format(time.DateOnly))
	}
	return reports, nil
}

// reports has one report for each day that has ended, and a further one for each group that was new in the
// course of a day, or has grown greatly today.
func (l regionList) reports(now time.Time) solar.SpotReports {
	var daily solar.SpotReports
	for _, s := range l {
		if s.valid.After(now) {
			break
		}
		if len(daily) == 0 || !daily[len(daily)-1].Day.Equal(s.valid) {
			daily = append(daily, solar.SpotReport{Day: s.valid, Issued: s.valid.Add(solar.SpotReportDelay)})
		}
		if report := &daily[len(daily)-1]; s.spotted {
			report.Groups = append(report.Groups, s.SpotGroup)
		}
	}
	// The file's time of modification moves even when nothing is written, but a frozen list keeps its oldest day.
	daily = slices.DeleteFunc(daily.PresumeSpotless(), func(r solar.SpotReport) bool {
		return r.Presumed && (r.Day.After(now) || r.Day.Sub(l[0].valid) > longestKept)
	})
	var reports solar.SpotReports
	for _, report := range daily {
		reports = l.appendNewGroups(append(reports, report), now)
	}
	return reports
}

// appendNewGroups follows the last report with one more for each group that the next day's rows add to it or enlarge.
func (l regionList) appendNewGroups(reports solar.SpotReports, now time.Time) solar.SpotReports {
	report := reports[len(reports)-1]
	for _, s := range l.validAt(report.Day.Add(day)) {
		known := slices.IndexFunc(report.Groups, func(g solar.SpotGroup) bool { return g.Region == s.Region })
		// Only today's rows may enlarge a group. In a replay, those of its day have the size at that day's end.
		if today := s.valid.After(now) && s.valid.Equal(l[len(l)-1].valid); known >= 0 && today && s.outgrows(report.Groups[known]) {
			report.Groups = slices.Clone(report.Groups)
			report.Groups[known].Spots = s.Spots
			reports = append(reports, report)
		}
		if !s.spotted || known >= 0 {
			continue
		}
		group := solar.SpotGroup{Region: s.Region, Position: s.Position.After(-day), Spots: s.Spots}
		// A past day's row has the size at that day's end, and does not say when an old region got spots again.
		if !s.valid.After(now) {
			if group.Spots = nil; s.firstSeen.Before(report.Day) || !s.firstSeen.Before(s.valid) {
				continue
			}
		}
		report.Issued = solar.Later(report.Issued, solar.Earlier(s.firstSeen, s.valid))
		report.Groups, report.Presumed = append(slices.Clip(report.Groups), group), false
		reports = append(reports, report)
	}
	return reports
}

func (l regionList) validAt(t time.Time) regionList {
	first := sort.Search(len(l), func(i int) bool { return !l[i].valid.Before(t) })
	return l[first:sort.Search(len(l), func(i int) bool { return l[i].valid.After(t) })]
}

// parseRegions keeps a bad row, with whatever could be read, since leaving it out would hide a region.
func parseRegions(body []byte) (regionList, error) {
	rows, err := parseRows[regionRow](body)
	if err != nil {
		return nil, err
	}
	const mostRows = 5000 // ten times those of a busy month
	if len(rows) > mostRows {
		return nil, fmt.Errorf("the list has more than %d rows", mostRows)
	}
	list := make(regionList, len(rows))
	var bad, unplaced int
	for i, row := range rows {
		s := row.sighting()
		if s.valid.IsZero() || s.Region == 0 || (row.Area == nil && row.Spots == nil) {
			bad++
		}
		if !s.Position.Known {
			unplaced++
		}
		list[i] = s
	}
	if err := upstream.CheckShape(max(bad, unplaced), len(rows)); err != nil {
		return nil, err
	}
	// The rows are in order of date, so one without a date takes a neighbour's.
	near := list[slices.IndexFunc(list, func(s sighting) bool { return !s.valid.IsZero() })].valid
	for i := range list {
		near = cmp.Or(list[i].valid, near)
		list[i].valid = near
	}
	list = list.withoutRepeats()
	slices.SortStableFunc(list, func(a, b sighting) int { return cmp.Or(a.valid.Compare(b.valid), a.firstSeen.Compare(b.firstSeen)) })
	return list, nil
}

// withoutRepeats keeps the largest row of a region on a day, since two would count as two groups.
func (l regionList) withoutRepeats() regionList {
	slices.SortStableFunc(l, func(a, b sighting) int {
		return cmp.Or(a.valid.Compare(b.valid), cmp.Compare(a.Region, b.Region), cmp.Compare(b.size(), a.size()))
	})
	return slices.CompactFunc(l, func(a, b sighting) bool { return a.Region != 0 && a.Region == b.Region && a.valid.Equal(b.valid) })
}

func (row regionRow) sighting() sighting {
	s := sighting{firstSeen: upstream.ParseTime(row.FirstSeen)}
	s.Region = solar.FullNOAA(int(row.Region))
	if date := upstream.ParseTime(row.Date + "T00:00:00"); !date.IsZero() {
		s.valid = date.Add(day)
	}
	if row.Lat != nil && row.EastLon != nil {
		s.Position = solar.At(*row.Lat, -*row.EastLon)
	}
	none := func(cell json.RawMessage) bool { return string(cell) == "null" || string(cell) == "0" }
	s.spotted = !none(row.Area) || !none(row.Spots) || row.McIntosh != ""
	// Only a whole number is taken, so that a change of unit cannot read as a small group.
	if area, err := strconv.ParseFloat(string(row.Area), 64); err == nil && area >= 0 && area <= math.MaxUint16 && area == math.Trunc(area) {
		count, _ := strconv.ParseUint(string(row.Spots), 10, 16) // zero if left out
		s.Spots = &solar.Spots{
			Area: int(area), Count: int(count), Extent: int(row.Extent),
			McIntosh: solar.ParseMcIntosh(row.McIntosh), Magnetic: solar.ParseMagnetic(row.Magnetic),
		}
	}
	return s
}

// checkSpots reads the region list, and says what it holds.
func (s *Source) checkSpots(ctx context.Context) (string, error) {
	reports, err := s.Spots(ctx, solar.Period{})
	if err != nil {
		return "", err
	}
	return catalog.DescribeSpots(*reports.Newest(s.client.Now())), nil
}
