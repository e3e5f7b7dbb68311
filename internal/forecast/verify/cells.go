package verify

import (
	"sort"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// The outlook's main cells are those that SWPC forecasts too.
var (
	mainClasses = []solar.Class{solar.ClassC, solar.ClassM, solar.ClassX}
	mainCells   = outlook.Grid(mainClasses, []outlook.Window{outlook.Hours(0, 24), outlook.Hours(24, 48), outlook.Hours(48, 72)})
)

// CellSkill is the skill of the outlook for one letter on one day ahead.
type CellSkill struct {
	Class solar.Class `json:"class"`
	// Day is 1 for the first 24 h after a forecast, 2 for the next, and 3.
	Day int `json:"day"`
	// Forecasts counts the scored ones, and Flaring those that a flare followed.
	Forecasts int            `json:"forecasts"`
	Flaring   int            `json:"flaring"`
	BSS       skill.Estimate `json:"bss"`
	// SWPC is nil unless both outcomes occurred on the UTC days that it forecast too.
	SWPC *Baseline `json:"swpc,omitempty"`
}

// scoreCells leaves out a cell whose cases all flared, or were all quiet.
func (s *Summary) scoreCells(cases []Case, list solar.FlareList, noaa []NOAAForecast) {
	labeller := NewCellLabeller(list, s.Target.Scale, mainCells)
	try := func(c *Case, cell outlook.Cell, q outlook.Question) (trial skill.Trial, known bool) {
		if c.Outlook == nil {
			return trial, false
		}
		outcome := labeller.Label(c, cell)
		return skill.Trial{Probability: c.Outlook.Answer(q), Flared: outcome == Flared, Group: outlook.Block(c.IssuedAt)}, outcome.Known()
	}
	var trials []skill.Trial
	for _, cell := range mainCells {
		scored, q := CellSkill{Class: cell.Class, Day: int(cell.To / day)}, cell.Question()
		trials = trials[:0]
		for i := range cases {
			if trial, known := try(&cases[i], cell, q); known {
				if trials = append(trials, trial); trial.Flared {
					scored.Flaring++
				}
			}
		}
		if !bothOutcomes(trials) {
			continue
		}
		scored.Forecasts, scored.BSS = len(trials), skill.ByBSS.OverGroups(trials, seed)
		duel := contest{name: SWPC, scope: WholeDisk, metric: ByBSS}
		for _, theirs := range noaa {
			if c := newestBy(cases, theirs.Day.Add(-noaaLead)); c != nil && theirs.asks(cell.Class, s.Target.Scale, scored.Day) {
				lead := theirs.Day.Sub(c.IssuedAt)
				sameDay := outlook.Cell{Class: cell.Class, Window: outlook.Window{From: cell.From + lead, To: cell.To + lead}}
				if ours, known := try(c, sameDay, sameDay.Question()); known {
					duel.addProbability(ours, theirs.Probability)
				}
			}
		}
		scored.SWPC = duel.result()
		s.Outlook = append(s.Outlook, scored)
	}
}

// newestBy returns the case that was in force when SWPC issued its own, or nil. Ours is thus never the later one.
func newestBy(cases []Case, issued time.Time) *Case {
	// A forecast is issued a little after its slot.
	i := sort.Search(len(cases), func(i int) bool { return cases[i].Slot.After(issued) }) - 1
	if i < 0 || issued.Sub(cases[i].Slot) > day-noaaLead || cases[i].IssuedAt.Sub(issued) > time.Minute {
		return nil
	}
	return &cases[i]
}
