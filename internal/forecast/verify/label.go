package verify

import (
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	// Settling is how long after a window has closed its flares are taken to be listed.
	Settling = 12 * time.Hour
	// reused is the absence after which a HARP number names another patch, as it does after a change of series.
	reused = 16 * 24 * time.Hour
)

// Label sets the outcomes of cases, which are in time order, by the rule that labels a dataset's rows. A case
// that was scored before keeps its outcomes if the list no longer covers it.
func Label(cases []Case, target solar.Target, list solar.FlareList, now time.Time) {
	seen := follow(cases)
	locator := dataset.NewLocator(&seen.archive, dataset.EndOfTime)
	var targets solar.Flares
	own, suspected := make([]solar.Flares, len(seen.archive.Tracks)), make([]solar.Flares, len(seen.archive.Tracks))
	for _, flare := range list.Flares {
		if !target.Includes(flare) {
			continue
		}
		targets = append(targets, flare)
		tie := locator.Locate(flare)
		for _, t := range tie.Tracks {
			own[t] = append(own[t], flare)
		}
		for _, t := range tie.Suspects {
			suspected[t] = append(suspected[t], flare)
		}
	}
	for i := range cases {
		c := &cases[i]
		window := target.Window(c.IssuedAt)
		switch {
		case window.End.Add(Settling).After(now):
			c.leaveUnscored(Waiting)
		case !list.Coverage.Covers(window):
			c.leaveUnscored(Unverifiable)
		default:
			c.Outcome = outcomeOf(len(targets.Within(window)) > 0)
			for r, t := range seen.tracks[i] {
				outcome := outcomeOf(len(own[t].Within(window)) > 0)
				if outcome == Quiet && len(suspected[t].Within(window)) > 0 {
					outcome = Uncertain
				}
				c.Regions[r].Outcome = outcome
			}
		}
	}
}

func (c *Case) leaveUnscored(why Outcome) {
	if c.Outcome.Known() {
		return
	}
	c.Outcome = why
	for r := range c.Regions {
		c.Regions[r].Outcome = why
	}
}

// sightings is the course of each patch, as successive forecasts saw it.
type sightings struct {
	// archive has no values, and its tracks are in order of appearance.
	archive solar.Archive
	// tracks has, for each region of each case, an index of the archive's Tracks.
	tracks  [][]int
	current map[solar.HARP]int
}

func follow(cases []Case) *sightings {
	s := &sightings{tracks: make([][]int, len(cases)), current: map[solar.HARP]int{}}
	for i, c := range cases {
		s.tracks[i] = make([]int, len(c.Regions))
		for r := range c.Regions {
			s.tracks[i][r] = s.add(c.Regions[r].Region)
		}
		for _, region := range c.Unscored {
			s.add(region)
		}
	}
	return s
}

func (s *sightings) add(region forecast.Region) int {
	at := solar.InstantOf(region.ObservedAt)
	t, known := s.current[region.HARP]
	if !known || at > lastSeen(&s.archive.Tracks[t]).Add(reused) {
		t = len(s.archive.Tracks)
		s.current[region.HARP] = t
		s.archive.Tracks = append(s.archive.Tracks, solar.Track{HARP: region.HARP})
	}
	track := &s.archive.Tracks[t]
	if len(track.Times) == 0 || at > lastSeen(track) {
		track.Times, track.Positions = append(track.Times, at), append(track.Positions, region.Position)
	}
	for _, number := range region.NOAA {
		if !slices.ContainsFunc(track.Numbers, func(held solar.Numbering) bool { return held.Region == number }) {
			track.Numbers = append(track.Numbers, solar.Numbering{Region: number, Since: lastSeen(track)})
		}
	}
	return t
}

func lastSeen(track *solar.Track) solar.Instant { return track.Times[len(track.Times)-1] }

// groups gives one number to all tracks that are linked by NOAA numbers, since they share their flares.
func (s *sightings) groups() []int {
	groups := make([]int, len(s.archive.Tracks))
	holders := map[solar.NOAA]int{}
	for t, track := range s.archive.Tracks {
		groups[t] = t
		for _, number := range track.Numbers {
			if holder, held := holders[number.Region]; held {
				from, to := groups[t], groups[holder]
				for other := range t + 1 {
					if groups[other] == from {
						groups[other] = to
					}
				}
			}
			holders[number.Region] = t
		}
	}
	return groups
}
