package verify

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	day = 24 * time.Hour
	// seed is fixed, so that equal cases give equal intervals.
	seed = 1
)

// Summary is the skill of a series of forecasts for one target.
type Summary struct {
	Target    solar.Target `json:"target"`
	Simulated bool         `json:"simulated,omitempty"`
	// Period runs from the first scored forecast to the last. It is zero if none was.
	Period solar.Period `json:"period,omitzero"`
	// Forecasts counts those that were scored. Waiting and Unverifiable count the others.
	Forecasts    int `json:"forecasts"`
	Waiting      int `json:"waiting"`
	Unverifiable int `json:"unverifiable"`
	// Damaged counts the ledger's entries that could not be read.
	Damaged int `json:"damaged"`
	// Uncertain counts the region forecasts that were left out for a flare of unknown origin.
	Uncertain int `json:"uncertain"`
	// Regions is nil if no region was scored. It has no BSS, AUC, LogLoss or Reliability unless every prediction
	// was calibrated and both outcomes occurred, and no Splits.
	Regions *model.Validation `json:"regions,omitempty"`
	// Disk is nil if no whole-disk probability was scored. Its BSS and AUC mean nothing if all or none flared.
	// Its AllClears are those really given, with one entry for each limit that was in use.
	Disk *model.DiskSkill `json:"disk,omitempty"`
	// Episodes counts the separate horizons among the Disk's forecasts.
	Episodes Episodes `json:"episodes,omitzero"`
	// Outlook has the main cells, as far as the cases had an outlook.
	Outlook []CellSkill `json:"outlook,omitempty"`
	// Baselines leaves out a comparison whose cases all flared, or were all quiet.
	Baselines []Baseline `json:"baselines,omitempty"`
	// Notes are sentences on what limits these scores.
	Notes []string `json:"notes,omitempty"`
}

// Episodes counts the horizons that held a target flare, those that were called clear, and those that were both.
type Episodes struct {
	Flaring int `json:"flaring"`
	Clear   int `json:"clear"`
	Wrong   int `json:"wrong"`
}

// Summarize scores labelled cases, which are in time order. The list labels the outlook's cells, so it needs
// every C flare. NOAA's forecasts may be nil.
func Summarize(cases []Case, target solar.Target, list solar.FlareList, noaa []NOAAForecast) Summary {
	s := Summary{Target: target}
	for _, c := range cases {
		s.Simulated = s.Simulated || c.Simulated
		switch {
		case c.Outcome.Known():
			s.Forecasts++
			s.Period = solar.Period{Start: cmp.Or(s.Period.Start, c.IssuedAt), End: c.IssuedAt}
		case c.Outcome == Waiting:
			s.Waiting++
		default:
			s.Unverifiable++
		}
	}
	regions := s
	var scoring sync.WaitGroup
	scoring.Go(func() { regions.scoreRegions(cases) })
	s.scoreDisk(cases, noaa)
	s.scoreCells(cases, list, noaa)
	scoring.Wait()
	s.Regions, s.Uncertain, s.Baselines = regions.Regions, regions.Uncertain, append(regions.Baselines, s.Baselines...)
	if s.Simulated {
		s.note("These scores include simulated forecasts, and say nothing of skill on the real Sun.")
	}
	if s.Unverifiable > 0 {
		s.note("Forecasts left out because the flare list does not cover their horizon, or was too silent to believe: %d.", s.Unverifiable)
	}
	if s.Uncertain > 0 && s.Regions == nil {
		s.note("No region is scored, because most target flares could be tied to none. That takes NOAA numbers or positions in the flare list.")
	} else if s.Uncertain > 0 {
		s.note("Region forecasts left out because a flare of unknown origin may have been theirs: %d.", s.Uncertain)
	}
	return s
}

func (s *Summary) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

func (s *Summary) scoreRegions(cases []Case) {
	tracks, trackOf := follow(cases)
	groups := solar.GroupTracks(tracks)
	tested, flaring := map[int]bool{}, map[int]bool{}
	var count int
	for _, tracks := range trackOf {
		count += len(tracks)
	}
	room := func() []skill.Trial { return make([]skill.Trial, 0, count) }
	all := room()
	persistence := contest{Persistence, PerRegion, ByTSS, room(), room()}
	climatology := contest{Climatology, PerRegion, ByBSS, room(), room()}
	calibrated := true
	for i, c := range cases {
		for r, region := range c.Regions {
			if region.Outcome == Uncertain {
				s.Uncertain++
			}
			if !region.Outcome.Known() {
				continue
			}
			ours := skill.Trial{Probability: region.Probability, Alarm: region.Alarm, Flared: region.Outcome == Flared, Group: groups[trackOf[i][r]]}
			all = append(all, ours)
			calibrated = calibrated && region.Calibrated
			if tested[ours.Group] = true; ours.Flared {
				flaring[ours.Group] = true
			}
			if region.Before.Known() {
				persistence.addAlarm(ours, region.Before == Flared)
			}
			if region.Calibrated && c.RegionRate > 0 {
				climatology.addProbability(ours, c.RegionRate)
			}
		}
	}
	if len(all) == 0 {
		return
	}
	scores := skill.OverGroups(all, seed)
	s.Regions = &model.Validation{
		Scores: scores, TestRows: len(all), TestPositives: scores.Confusion.Positives(),
		TestRegions: len(tested), FlaringTestRegions: len(flaring), Tested: s.Period,
	}
	if calibrated && bothOutcomes(all) {
		s.Regions.Reliability = skill.Reliability(all)
	} else {
		s.Regions.BSS, s.Regions.AUC, s.Regions.LogLoss = nil, nil, nil
	}
	s.compare(persistence, climatology)
}

func (s *Summary) scoreDisk(cases []Case, published []NOAAForecast) {
	var whole model.DiskSkill
	var all []skill.Trial
	persistence := contest{name: Persistence, scope: WholeDisk, metric: ByTSS}
	climatology := contest{name: Climatology, scope: WholeDisk, metric: ByBSS}
	noaa := contest{name: SWPC, scope: WholeDisk, metric: ByBSS}
	unused := map[int64]float64{}
	for _, theirs := range published {
		if s.Target.Horizon == day && theirs.asks(s.Target.Class, s.Target.Scale, 1) {
			unused[theirs.Day.Unix()] = theirs.Probability
		}
	}
	for _, c := range cases {
		if c.Disk == nil || !c.Outcome.Known() {
			continue
		}
		// Saying yes above the event rate is what gives a calibrated forecast its best TSS.
		ours := skill.Trial{Probability: c.Disk.Probability, Alarm: c.Disk.Probability > c.Disk.Rate, Flared: c.Outcome == Flared, Group: outlook.Block(c.IssuedAt)}
		all = append(all, ours)
		whole.Tested = solar.Period{Start: cmp.Or(whole.Tested.Start, c.IssuedAt), End: c.IssuedAt}
		whole.AllClears = countAllClear(whole.AllClears, c)
		persistence.addAlarm(ours, c.Disk.JustFlared)
		climatology.addProbability(ours, c.Disk.Rate)
		midnight := c.IssuedAt.Truncate(day)
		if theirs, found := unused[midnight.Unix()]; found && c.IssuedAt.Sub(midnight) < sameWindow {
			noaa.addProbability(ours, theirs)
			delete(unused, midnight.Unix())
		}
	}
	if len(all) == 0 {
		return
	}
	scores := skill.OverGroups(all, seed)
	whole.Forecasts, whole.Flaring = len(all), scores.Confusion.Positives()
	whole.BSS, whole.AUC, whole.Reliability = *scores.BSS, *scores.AUC, skill.Reliability(all)
	s.Disk = &whole
	if whole.BSS.TooFew {
		s.note("The whole-disk scores have no intervals yet: those take %d blocks of %d days, %d of them with a flare.",
			skill.FewestGroups, outlook.BlockDays, skill.FewestFlaring)
	}
	s.compare(persistence, climatology, noaa)
	s.countEpisodes(cases)
}

// countEpisodes counts each horizon's worth of time once, since the forecasts within it share their flares.
func (s *Summary) countEpisodes(cases []Case) {
	var flaringUntil, clearUntil, wrongUntil time.Time
	count := func(episodes *int, until *time.Time, at time.Time) {
		if !at.Before(*until) {
			*episodes, *until = *episodes+1, at.Add(s.Target.Horizon)
		}
	}
	for _, c := range cases {
		if c.Disk != nil && c.Outcome == Flared {
			count(&s.Episodes.Flaring, &flaringUntil, c.IssuedAt)
		}
		if c.Clear && c.Outcome.Known() {
			count(&s.Episodes.Clear, &clearUntil, c.IssuedAt)
		}
		if c.Clear && c.Outcome == Flared {
			count(&s.Episodes.Wrong, &wrongUntil, c.IssuedAt)
		}
	}
}

func countAllClear(counts []model.AllClears, c Case) []model.AllClears {
	at, found := slices.BinarySearchFunc(counts, c.Below, func(count model.AllClears, below float64) int { return cmp.Compare(count.Below, below) })
	if !found {
		counts = slices.Insert(counts, at, model.AllClears{Below: c.Below})
	}
	if c.Clear {
		if counts[at].Given++; c.Outcome == Flared {
			counts[at].Wrong++
		}
	}
	return counts
}

func bothOutcomes(outcomes []skill.Trial) bool {
	return slices.ContainsFunc(outcomes, func(o skill.Trial) bool { return o.Flared != outcomes[0].Flared })
}
