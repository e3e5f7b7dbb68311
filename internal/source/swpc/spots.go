package swpc

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

const (
	// oldestReport is how old the newest report may be before the feed counts as stopped.
	oldestReport = 2 * day
	// fadingArea, in millionths of a hemisphere, is the size of a group that may vanish overnight.
	fadingArea = 50
	westLimb   = 80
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
}

// sighting is one region on one day.
type sighting struct {
	solar.SpotGroup
	// valid is the end of the day of observation, to which NOAA rotates its positions.
	valid, firstSeen time.Time
	spotted, small   bool
}

type regionList struct {
	sightings []sighting
	modified  time.Time
}

// Spots returns the regions with spots on the last day that had ended by the period's end, and those first
// seen since. A report without regions is evidence of a spotless Sun; without such evidence it is an error.
func (s *Source) Spots(ctx context.Context, period solar.Period) (solar.SpotReports, error) {
	list, err := upstream.Fetch(ctx, s.client, s.request(regionsFeed), parseRegions)
	if err != nil {
		return nil, err
	}
	report, err := list.report(period.End)
	return solar.SpotReports{report}, err
}

func (l *regionList) report(by time.Time) (solar.SpotReport, error) {
	midnight := by.UTC().Truncate(day)
	var listed time.Time
	for _, s := range l.sightings {
		if !s.valid.After(midnight) && s.valid.After(listed) {
			listed = s.valid
		}
	}
	report := solar.SpotReport{Day: listed}
	if listed.Before(midnight) && l.emptied(listed, midnight) {
		report.Day = midnight
	}
	if midnight.Sub(report.Day) > oldestReport {
		return solar.SpotReport{}, fmt.Errorf("SWPC's region list has no report for the days before %s, so it is unknown which regions have spots",
			midnight.Format(time.DateOnly))
	}
	for _, s := range l.sightings {
		if s.spotted && s.valid.Equal(report.Day) {
			report.Groups = append(report.Groups, s.SpotGroup)
		}
	}
	for _, s := range l.sightings {
		known := slices.ContainsFunc(report.Groups, func(g solar.SpotGroup) bool { return g.Region == s.Region })
		if s.spotted && s.valid.Equal(midnight.Add(day)) && !s.firstSeen.After(by) && !known {
			report.Groups = append(report.Groups, solar.SpotGroup{Region: s.Region, Position: s.Position.After(report.Day.Sub(s.valid))})
		}
	}
	return report, nil
}

// emptied tells a spotless Sun from a feed that stopped: the file has been written since, and every region
// of the last listed day was about to fade or to set.
func (l *regionList) emptied(listed, midnight time.Time) bool {
	if listed.IsZero() || l.modified.Before(midnight) {
		return false
	}
	return !slices.ContainsFunc(l.sightings, func(s sighting) bool {
		setting := s.Position.Known && s.Position.Lon >= westLimb
		return s.valid.Equal(listed) && s.spotted && !s.small && !setting
	})
}

// parseRegions keeps a bad row, with whatever could be read, since leaving it out would hide a region.
func parseRegions(reply upstream.Reply) (*regionList, error) {
	rows, err := parseRows[regionRow](reply.Body)
	if err != nil {
		return nil, err
	}
	list := &regionList{sightings: make([]sighting, len(rows)), modified: reply.Modified}
	var bad, unplaced int
	for i, row := range rows {
		s := row.sighting()
		if s.valid.IsZero() || s.Region == 0 || (row.Area == nil && row.Spots == nil) {
			bad++
		}
		if !s.Position.Known {
			unplaced++
		}
		list.sightings[i] = s
	}
	if err := upstream.CheckShape(max(bad, unplaced), len(rows)); err != nil {
		return nil, err
	}
	// The rows are in order of date, so one without a date takes a neighbour's.
	near := list.sightings[slices.IndexFunc(list.sightings, func(s sighting) bool { return !s.valid.IsZero() })].valid
	for i := range list.sightings {
		if s := &list.sightings[i]; s.valid.IsZero() {
			s.valid = near
		} else {
			near = s.valid
		}
	}
	return list, nil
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
	s.spotted = !none(row.Area) || !none(row.Spots)
	area, err := strconv.ParseFloat(string(row.Area), 64)
	s.small = err == nil && area <= fadingArea
	return s
}

// checkSpots reads the region list, and says what it holds.
func (s *Source) checkSpots(ctx context.Context) (string, error) {
	reports, err := s.Spots(ctx, solar.Period{End: s.client.Now()})
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%d with spots on %s", len(reports[0].Groups), reports[0].Day.Format(time.DateOnly)), nil
}
