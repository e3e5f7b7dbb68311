package verify

import (
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Settling is how long after a window has closed its flares are taken to be listed.
const Settling = 12 * time.Hour

// Label sets the outcomes of cases, which are in time order, by the rule that labels a dataset's rows. A case
// that was scored before keeps its outcomes if the list no longer covers it. Where a dataset would refuse the list
// because it does not say which regions flared, only the whole disk is labelled.
func Label(cases []Case, target solar.Target, list solar.FlareList, now time.Time) {
	if len(cases) == 0 {
		return
	}
	tracks, trackOf := follow(cases)
	locator := solar.NewLocator(tracks)
	flaring := locator.Assign(list.Flares, target)
	settled := solar.Period{Start: cases[0].IssuedAt, End: solar.Earlier(target.Window(cases[len(cases)-1].IssuedAt).End, now.Add(-Settling))}
	untraced := locator.Untraced(list.Flares.Within(settled), target, solar.DefaultMaxAngle)
	for i := range cases {
		c := &cases[i]
		window := target.Window(c.IssuedAt)
		outcome := solar.Flaring{Own: list.Flares}.Label(target, window, list.Coverage)
		if outcome == Quiet && c.Unheard() {
			outcome = Unverifiable
		}
		if window.End.Add(Settling).After(now) {
			outcome = Waiting
		}
		if !outcome.Known() && c.Outcome.Known() {
			continue
		}
		c.Outcome = outcome
		// Keeping the few labels that are sure would score the regions on little but quiet days.
		if outcome.Known() && slices.ContainsFunc(untraced, func(u solar.Untraced) bool { return u.Year == 0 || u.Year == c.IssuedAt.Year() }) {
			outcome = Uncertain
		}
		for r, t := range trackOf[i] {
			if c.Regions[r].Outcome = outcome; outcome.Known() {
				c.Regions[r].Outcome = flaring[t].Label(target, window, list.Coverage)
			}
		}
	}
}

// CellLabeller says what followed a forecast in any of its outlook's cells.
type CellLabeller struct {
	scale    solar.Scale
	coverage solar.Coverage
	// byClass has the flares that reach each class, so that a window is quick to search.
	byClass map[solar.Class]solar.Flaring
}

// NewCellLabeller serves the classes of the given cells, in any window.
func NewCellLabeller(list solar.FlareList, scale solar.Scale, cells []outlook.Cell) CellLabeller {
	l := CellLabeller{scale, list.Coverage, map[solar.Class]solar.Flaring{}}
	for _, cell := range cells {
		if _, listed := l.byClass[cell.Class]; !listed {
			target := solar.Target{Class: cell.Class, Scale: scale}
			l.byClass[cell.Class] = solar.Flaring{Own: slices.DeleteFunc(slices.Clone(list.Flares), func(f solar.Flare) bool { return !target.Includes(f) })}
		}
	}
	return l
}

// Label gives Flared, Quiet or Unverifiable.
func (l CellLabeller) Label(c *Case, cell outlook.Cell) Outcome {
	outcome := l.byClass[cell.Class].Label(solar.Target{Class: cell.Class, Scale: l.scale}, cell.After(c.IssuedAt), l.coverage)
	if outcome == Quiet && c.Unheard() {
		return Unverifiable
	}
	return outcome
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
