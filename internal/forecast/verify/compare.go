package verify

import (
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Entrant is one series of labelled forecasts, in time order.
type Entrant struct {
	Name   string
	Target solar.Target
	Cases  []Case
	// Notes say what limits its scores.
	Notes []string
}

// Finding says whether a difference in skill is real.
type Finding string

// A difference is real if its 95% interval leaves out zero.
const (
	Better        Finding = "Better"
	Worse         Finding = "Worse"
	CouldBeChance Finding = "CouldBeChance"
	TooFewCases   Finding = "TooFewCases"
)

// Comparison sets entrants against the first of them, on the cases that all have.
type Comparison struct {
	Entrants  []string     `json:"entrants"`
	Target    solar.Target `json:"target"`
	Simulated bool         `json:"simulated,omitempty"`
	// Forecasts counts the slots that all were scored on, and Period runs from the first to the last.
	Forecasts int          `json:"forecasts"`
	Period    solar.Period `json:"period"`
	// Scores leaves out one that an entrant cannot have, or whose cases all had one outcome.
	Scores []ScoreComparison `json:"scores"`
	// AllClears follows Entrants. Its Positives are the forecasts that a flare followed, and an alarm is any other
	// answer than an all-clear.
	AllClears []skill.Confusion `json:"allClears"`
	Notes     []string          `json:"notes,omitempty"`
}

// ScoreComparison is one score of every entrant.
type ScoreComparison struct {
	Scope   Scope  `json:"scope"`
	Metric  Metric `json:"metric"`
	Cases   int    `json:"cases"`
	Flaring int    `json:"flaring"`
	// Results follows the Entrants.
	Results []EntrantScore `json:"results"`
}

// EntrantScore has no Gain or Finding for the first entrant.
type EntrantScore struct {
	Score   skill.Estimate `json:"score"`
	Gain    skill.Estimate `json:"gain,omitzero"`
	Finding Finding        `json:"finding,omitempty"`
}

// Compare needs two or more entrants with one target.
func Compare(entrants []Entrant) (Comparison, error) {
	first := entrants[0]
	c := Comparison{Target: first.Target}
	for _, e := range entrants {
		if e.Target != first.Target {
			return c, invalid.Errorf("%s forecasts %s on the %s scale, and %s forecasts %s on the %s scale; only forecasts of one target can be compared",
				first.Name, first.Target, first.Target.Scale, e.Name, e.Target, e.Target.Scale)
		}
		c.Entrants = append(c.Entrants, e.Name)
		for _, note := range e.Notes {
			c.Notes = append(c.Notes, e.Name+": "+note)
		}
	}
	shared := sharedCases(entrants)
	if c.Forecasts = len(shared[0]); c.Forecasts == 0 {
		return c, invalid.Errorf("there is no slot for which all have a forecast with a known outcome; give them one schedule, " +
			"and choose a period whose horizons have ended")
	}
	c.Period = solar.Period{Start: shared[0][0].Slot, End: shared[0][c.Forecasts-1].Slot}
	c.AllClears = make([]skill.Confusion, len(entrants))
	for i, cases := range shared {
		for _, one := range cases {
			c.Simulated = c.Simulated || one.Simulated
			c.AllClears[i].Record(one.Outcome == Flared, !one.Clear)
		}
		if left := len(entrants[i].Cases) - c.Forecasts; left > 0 {
			c.Notes = append(c.Notes, fmt.Sprintf("Forecasts of %s left out, as another has none for the slot or the outcome is unknown: %d.", entrants[i].Name, left))
		}
	}
	c.add(WholeDisk, ByBSS, diskTrials(shared))
	regions, calibrated := regionTrials(shared)
	if calibrated {
		c.add(PerRegion, ByBSS, regions)
	}
	c.add(PerRegion, ByTSS, regions)
	return c, nil
}

// sharedCases gives each entrant's cases for the slots in which all have the same known outcome.
func sharedCases(entrants []Entrant) [][]Case {
	shared, row := listsOf[Case](len(entrants), len(entrants[0].Cases)), make([]Case, 0, len(entrants))
	for _, first := range entrants[0].Cases {
		row = row[:0]
		for _, e := range entrants {
			at, found := slices.BinarySearchFunc(e.Cases, first.Slot, func(c Case, slot time.Time) int { return c.Slot.Compare(slot) })
			if found && e.Cases[at].Outcome == first.Outcome && first.Outcome.Known() {
				row = append(row, e.Cases[at])
			}
		}
		shared = appendIfWhole(shared, row)
	}
	return shared
}

func listsOf[T any](count, capacity int) [][]T {
	lists := make([][]T, count)
	for i := range lists {
		lists[i] = make([]T, 0, capacity)
	}
	return lists
}

// appendIfWhole gives each list its item of a row, unless the row lacks one.
func appendIfWhole[T any](lists [][]T, row []T) [][]T {
	if len(row) == len(lists) {
		for i, item := range row {
			lists[i] = append(lists[i], item)
		}
	}
	return lists
}

func diskTrials(shared [][]Case) [][]skill.Trial {
	trials, row := listsOf[skill.Trial](len(shared), len(shared[0])), make([]skill.Trial, 0, len(shared))
	for i, first := range shared[0] {
		row = row[:0]
		for _, cases := range shared {
			if disk := cases[i].Disk; disk != nil {
				row = append(row, skill.Trial{Probability: disk.Probability, Flared: first.Outcome == Flared, Group: outlook.Block(first.Slot)})
			}
		}
		trials = appendIfWhole(trials, row)
	}
	return trials
}

// regionTrials also reports whether every one of them has a probability.
func regionTrials(shared [][]Case) (trials [][]skill.Trial, calibrated bool) {
	tracks, trackOf := follow(shared[0])
	groups := solar.GroupTracks(tracks)
	var most int
	for _, regions := range trackOf {
		most += len(regions)
	}
	trials, calibrated = listsOf[skill.Trial](len(shared), most), true
	row := make([]skill.Trial, 0, len(shared))
	for i, first := range shared[0] {
		for r, region := range first.Regions {
			row = row[:0]
			for _, cases := range shared {
				if at := slices.IndexFunc(cases[i].Regions, region.sameCase); at >= 0 {
					same := cases[i].Regions[at]
					row = append(row, skill.Trial{Probability: same.Probability, Alarm: same.Alarm, Flared: same.Outcome == Flared, Group: groups[trackOf[i][r]]})
					calibrated = calibrated && same.Calibrated
				}
			}
			trials = appendIfWhole(trials, row)
		}
	}
	return trials, calibrated
}

// sameCase reports whether another forecast speaks of the same region, with the same known outcome. One of the two may
// know it only by its sunspots.
func (r RegionCase) sameCase(other RegionCase) bool {
	same := r.HARP == other.HARP
	if r.HARP == 0 || other.HARP == 0 {
		same = len(r.NOAA) > 0 && slices.Equal(r.NOAA, other.NOAA)
	}
	return same && r.Outcome == other.Outcome && r.Outcome.Known()
}

func (c *Comparison) add(scope Scope, metric Metric, trials [][]skill.Trial) {
	if !bothOutcomes(trials[0]) {
		return
	}
	compared, groups := ScoreComparison{Scope: scope, Metric: metric, Cases: len(trials[0])}, map[bool]map[int]bool{true: {}, false: {}}
	for _, trial := range trials[0] {
		if groups[trial.Flared][trial.Group] = true; trial.Flared {
			compared.Flaring++
		}
	}
	for i := range trials {
		result := EntrantScore{Score: measures[metric].OverGroups(trials[i], seed)}
		if i > 0 {
			result.Gain = measures[metric].Gain(trials[i], trials[0], seed)
			result.Finding = findingOf(result.Gain, min(len(groups[true]), len(groups[false])))
		}
		compared.Results = append(compared.Results, result)
	}
	c.Scores = append(c.Scores, compared)
}

// findingOf takes the number of regions or blocks that hold the rarer outcome.
func findingOf(gain skill.Estimate, groups int) Finding {
	switch {
	case groups < skill.FewestGroups:
		return TooFewCases
	case gain.Low > 0:
		return Better
	case gain.High < 0:
		return Worse
	}
	return CouldBeChance
}
