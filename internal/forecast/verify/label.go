package verify

import (
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// Settling is how long after a window has closed its flares are taken to be listed.
const Settling = 12 * time.Hour

// Label sets the outcomes of cases, which are in time order, by the rule that labels a dataset's rows. A case
// that was scored before keeps its outcomes if the list no longer covers it.
func Label(cases []Case, target solar.Target, list solar.FlareList, now time.Time) {
	tracks, trackOf := follow(cases)
	flaring := solar.NewLocator(tracks).Assign(list.Flares, target)
	for i := range cases {
		c := &cases[i]
		window := target.Window(c.IssuedAt)
		outcome := solar.Flaring{Own: list.Flares}.Label(target, window, list.Coverage)
		if window.End.Add(Settling).After(now) {
			outcome = Waiting
		}
		if !outcome.Known() && c.Outcome.Known() {
			continue
		}
		c.Outcome = outcome
		for r, t := range trackOf[i] {
			if c.Regions[r].Outcome = outcome; outcome.Known() {
				c.Regions[r].Outcome = flaring[t].Label(target, window, list.Coverage)
			}
		}
	}
}

// follow gives the course of each region as successive forecasts saw it, and the track of each region of each case.
func follow(cases []Case) (tracks []solar.Track, trackOf [][]int) {
	var seen solar.Follower
	trackOf = make([][]int, len(cases))
	for i, c := range cases {
		trackOf[i] = make([]int, len(c.Regions))
		for r := range c.Regions {
			trackOf[i][r] = seen.Add(c.Regions[r].HARP, c.Regions[r].Sighting())
		}
		for _, region := range c.Unscored {
			seen.Add(region.HARP, region.Sighting())
		}
	}
	return seen.Tracks, trackOf
}
