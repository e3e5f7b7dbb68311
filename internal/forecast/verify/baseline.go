package verify

import (
	"github.com/flare-operator/flare-operator/internal/model/skill"
)

// Forecaster names a baseline.
type Forecaster string

const (
	// Persistence says that what happened in the horizon before will happen again.
	Persistence Forecaster = "Persistence"
	// Climatology always gives the event rate in training.
	Climatology Forecaster = "Climatology"
	// SWPC is NOAA's own forecast.
	SWPC Forecaster = "SWPC"
)

// Scope says what is forecast.
type Scope string

// A forecast speaks of each region, and of the whole Sun.
const (
	PerRegion Scope = "Regions"
	WholeDisk Scope = "WholeDisk"
)

// Metric is the score by which two forecasters are compared.
type Metric string

// A yes-or-no forecaster is compared by TSS, and one with probabilities by BSS.
const (
	ByTSS Metric = "TSS"
	ByBSS Metric = "BSS"
)

var measures = map[Metric]skill.Measure{ByTSS: skill.ByTSS, ByBSS: skill.ByBSS}

// Baseline compares another forecaster with ours, on the cases that both forecast.
type Baseline struct {
	Name   Forecaster     `json:"name"`
	Scope  Scope          `json:"scope"`
	Cases  int            `json:"cases"`
	Metric Metric         `json:"metric"`
	Theirs skill.Estimate `json:"theirs"`
	Ours   skill.Estimate `json:"ours"`
}

// contest gathers the cases of one Baseline.
type contest struct {
	name         Forecaster
	scope        Scope
	metric       Metric
	ours, theirs []skill.Trial
}

func (c *contest) addAlarm(ours skill.Trial, alarm bool) {
	c.ours, c.theirs = append(c.ours, ours), append(c.theirs, skill.Trial{Alarm: alarm, Flared: ours.Flared, Group: ours.Group})
}

func (c *contest) addProbability(ours skill.Trial, probability float64) {
	c.ours, c.theirs = append(c.ours, ours), append(c.theirs, skill.Trial{Probability: probability, Flared: ours.Flared, Group: ours.Group})
}

// result is nil unless both outcomes occurred.
func (c *contest) result() *Baseline {
	if !bothOutcomes(c.ours) {
		return nil
	}
	score := measures[c.metric].OverGroups
	return &Baseline{Name: c.name, Scope: c.scope, Cases: len(c.ours), Metric: c.metric, Theirs: score(c.theirs, seed), Ours: score(c.ours, seed)}
}

func (s *Summary) compare(contests ...contest) {
	for _, c := range contests {
		if baseline := c.result(); baseline != nil {
			s.Baselines = append(s.Baselines, *baseline)
		}
	}
}
