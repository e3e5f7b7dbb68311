package verify

import (
	"time"

	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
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

// compare adds a baseline. It reuses our scores on all cases if the other forecaster missed none.
func (s *Summary) compare(c contest, all []skill.Trial, ours skill.Scores) {
	if !bothOutcomes(c.ours) {
		return
	}
	if len(c.ours) < len(all) {
		ours = skill.OverGroups(c.ours, seed)
	}
	theirs := skill.OverGroups(c.theirs, seed)
	baseline := Baseline{Name: c.name, Scope: c.scope, Cases: len(c.ours), Metric: c.metric, Theirs: theirs.TSS, Ours: ours.TSS}
	if c.metric == ByBSS {
		baseline.Theirs, baseline.Ours = *theirs.BSS, *ours.BSS
	}
	s.Baselines = append(s.Baselines, baseline)
}

// sameWindow is how long after 00:00 UTC a forecast still counts as one for that day.
const sameWindow = time.Hour

// NOAAForecast is SWPC's probability of a target flare on one UTC day.
type NOAAForecast struct {
	Day         time.Time `json:"day"`
	Probability float64   `json:"probability"`
}

// noaaForecastFor picks the day-1 probability of the target's class, if SWPC forecasts that event.
//
// The feed does not say whether day 1 is an outlook's date or the day after, nor when it came out. Only at the
// end of its date is it sure to be out, so it is taken for the day after.
func noaaForecastFor(target solar.Target, published swpc.DailyForecast) (NOAAForecast, bool) {
	outlook := NOAAForecast{Day: published.Date.Truncate(day).Add(day)}
	class := target.Class.Convert(target.Scale, solar.ScaleAsReported, outlook.Day)
	for letter, days := range map[solar.Class][3]float64{solar.ClassC: published.C, solar.ClassM: published.M, solar.ClassX: published.X} {
		if target.Horizon == day && class.AtLeast(letter) && letter.AtLeast(class) {
			outlook.Probability = days[0]
			return outlook, true
		}
	}
	return NOAAForecast{}, false
}
