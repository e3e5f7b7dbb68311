package feature

import (
	"math"
	"sort"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	day = 24 * time.Hour

	// toLimb is how long a region takes from the edge of trusted magnetograms to behind the limb.
	toLimb = 2 * day
	// ReportLife is how long after its day began a sunspot report is still the newest to be expected, with one missed.
	ReportLife = 60 * time.Hour
)

// Evidence is what the sources gave for a period. Any part may be empty.
type Evidence struct {
	Archive *solar.Archive
	Flares  solar.FlareList
	Reports solar.SpotReports
	// Scale is the one on which flares are measured.
	Scale solar.Scale
	// RecordDelay is how long a SHARP record takes to arrive.
	RecordDelay time.Duration
	// MaxRecordAge is the age up to which one counts as fresh.
	MaxRecordAge time.Duration
}

// PatchMemory is how long a patch matters after its last record.
func (e *Evidence) PatchMemory() time.Duration { return max(toLimb, e.MaxRecordAge) }

// Sun answers what was known at any time within a period. It is safe for concurrent use.
type Sun struct {
	Evidence
	flares []listedFlare
	// tracksOn lists, for each day since 1970, the tracks that have a record on it or within PatchMemory before.
	tracksOn map[int64][]*solar.Track
}

// listedFlare is a flare with what it adds to Activity.
type listedFlare struct {
	*solar.Flare
	peak solar.Instant
	tally
}

// NewSun indexes the evidence that bears on the times of a closed period.
func NewSun(evidence Evidence, period solar.Period) *Sun {
	s := &Sun{Evidence: evidence, tracksOn: map[int64][]*solar.Track{}}
	flares := evidence.Flares.Flares.Within(solar.Period{Start: period.Start.Add(-flareMemory), End: period.End.Add(LongestFlare)})
	s.flares = make([]listedFlare, len(flares))
	for i := range flares {
		s.flares[i] = listedFlare{&flares[i], solar.InstantOf(flares[i].Peak), tallyOf(flares[i].ClassOn(evidence.Scale))}
	}
	if evidence.Archive == nil {
		s.Archive = &solar.Archive{}
	}
	first, last := solar.InstantOf(period.Start), solar.InstantOf(period.End)
	for i := range s.Archive.Tracks {
		track := &s.Archive.Tracks[i]
		until := min(last, track.Times[len(track.Times)-1].Add(s.PatchMemory()))
		for d := dayOf(max(first, track.Times[0])); d <= dayOf(until); d++ {
			s.tracksOn[d] = append(s.tracksOn[d], track)
		}
	}
	return s
}

func dayOf(at solar.Instant) int64 { return int64(math.Floor(float64(at) / day.Seconds())) }

// Patch is a track and the newest of its records that had arrived.
type Patch struct {
	Track  *solar.Track
	Record int
}

// Observed is the time of the record.
func (p Patch) Observed() solar.Instant { return p.Track.Times[p.Record] }

// Patches lists those with a record that is at most PatchMemory old.
func (s *Sun) Patches(at time.Time) []Patch {
	now := solar.InstantOf(at)
	tracks := s.tracksOn[dayOf(now)]
	patches := make([]Patch, 0, len(tracks))
	for _, track := range tracks {
		if record := track.Newest(now.Add(-s.RecordDelay)); record >= 0 && track.Times[record] >= now.Add(-s.PatchMemory()) {
			patches = append(patches, Patch{track, record})
		}
	}
	return patches
}

// Report returns the newest sunspot report that was out, or nil if it is older than ReportLife.
func (s *Sun) Report(at time.Time) *solar.SpotReport {
	if report := s.Reports.Newest(at); report != nil && at.Sub(report.Day) <= ReportLife {
		return report
	}
	return nil
}

// flaresSince returns those that peaked after one time and by another.
func (s *Sun) flaresSince(since, by solar.Instant) []listedFlare {
	after := func(t solar.Instant) int {
		return sort.Search(len(s.flares), func(i int) bool { return s.flares[i].peak > t })
	}
	return s.flares[after(since):after(by)]
}
