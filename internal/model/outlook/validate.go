package outlook

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

// A basis needs so many separate flaring windows, and as many quiet ones.
const leastToTrain, leastToTest = 15, 5

// Skill is how one basis did on times that the model had not seen. It is tested wherever its evidence was at hand,
// with any richer evidence hidden.
type Skill struct {
	Basis Basis `json:"basis"`
	// Withheld says why the basis is not served. It is empty if it is.
	Withheld string      `json:"withheld,omitempty"`
	Cells    []CellSkill `json:"cells,omitempty"`
}

// CellSkill is the skill for one class and window. It is listed only if both outcomes occurred.
type CellSkill struct {
	Cell
	// Forecasts counts the tested times, and Flaring those that a flare followed.
	Forecasts   int         `json:"forecasts"`
	Flaring     int         `json:"flaring"`
	BSS         float64     `json:"bss"`
	Reliability []skill.Bin `json:"reliability"`
}

// Validation gathers an outlook's forecasts over one or more test periods.
type Validation struct {
	Past
	examples []example
	// forecasts follows examples, and then Bases.
	forecasts [][len(Bases)]*tested
}

type tested struct {
	curve Curve
	// clearable says that nothing but the probability stood in the way of an all-clear.
	clearable bool
	// climate is the probability of the target on an average day of training.
	climate float64
}

// Test forecasts a period that is later than any before.
func (v *Validation) Test(ctx context.Context, m *Model, period solar.Period, score Scorer) error {
	examples, err := v.replay(ctx, period, v.Sun.Flares.Coverage, score)
	if err != nil {
		return err
	}
	forecasts, climate := make([][len(Bases)]*tested, len(examples)), m.Climate.Probability(CellOf(v.Target))
	err = parallel.For(ctx, len(examples), func(i int) error {
		for b, scene := range examples[i].scenes {
			if scene != nil && m.Disk[scene.Basis] != nil {
				regions := m.ScoreRegions(scene)
				curve, _ := m.ScoreDisk(scene, regions)
				forecasts[i][b] = &tested{curve, !m.Doubts(scene, regions).RuleOut(v.Target.Class), climate}
			}
		}
		examples[i].scenes = [len(Bases)]*Scene{}
		return nil
	})
	v.examples, v.forecasts = append(v.examples, examples...), append(v.forecasts, forecasts...)
	return err
}

// Conclude scores each basis that the dataset allowed, and takes those without skill from the model.
func (v *Validation) Conclude(ctx context.Context, m *Model) ([]Skill, error) {
	cells, skills := v.cells(), make([]Skill, len(Bases))
	err := parallel.For(ctx, len(Bases), func(b int) error {
		s := &skills[b]
		s.Basis, s.Withheld = Bases[b], fmt.Sprintf("the training period has under %d flaring or quiet windows with complete data: use a longer one", leastToTrain)
		if m.Disk[s.Basis] != nil {
			s.Withheld = v.fault(b, cells)
			for c := range cells {
				s.Cells = v.addCell(s.Cells, b, cells, c)
			}
		}
		return nil
	})
	for _, s := range skills {
		if s.Withheld != "" {
			delete(m.Disk, s.Basis)
		}
	}
	return slices.DeleteFunc(skills, func(s Skill) bool { return s.Basis.Has(Sunspots) && len(v.Sun.Reports) == 0 }), err
}

func (v *Validation) trials(basis int, cells []Cell, cell int) []skill.Trial {
	q, trials := cells[cell].Question(), make([]skill.Trial, 0, len(v.examples))
	for i, e := range v.examples {
		if flared, known := e.labels.of(cell); known && v.forecasts[i][basis] != nil {
			trials = append(trials, skill.Trial{Probability: v.forecasts[i][basis].curve.Answer(q), Flared: flared})
		}
	}
	return trials
}

func (v *Validation) addCell(skills []CellSkill, basis int, cells []Cell, cell int) []CellSkill {
	trials := v.trials(basis, cells, cell)
	flaring := countFlared(trials)
	if flaring == 0 || flaring == len(trials) {
		return skills
	}
	// A model's description has over a hundred of these, so they keep no more digits than mean anything.
	round := func(value float64) float64 { return math.Round(value*1e5) / 1e5 }
	bins := skill.Reliability(trials)
	for i := range bins {
		bins[i].Forecast, bins[i].Observed = round(bins[i].Forecast), round(bins[i].Observed)
	}
	return append(skills, CellSkill{cells[cell], len(trials), flaring, round(skill.BSS(trials)), bins})
}

func countFlared(trials []skill.Trial) (flaring int) {
	for _, trial := range trials {
		flaring += int(feature.Indicator(trial.Flared))
	}
	return flaring
}

// fault says why a basis may not be served, or returns "".
func (v *Validation) fault(basis int, cells []Cell) string {
	fault := fmt.Sprintf("the test period has under %d flaring or quiet windows with complete data: use a longer one", leastToTest)
	for _, cell := range v.proofs(cells) {
		trials := v.trials(basis, cells, cell)
		if flaring := countFlared(trials); v.separate(min(flaring, len(trials)-flaring), cells[cell]) < leastToTest {
			continue
		}
		bss := skill.BSS(trials)
		if bss > 0 {
			return ""
		}
		fault = fmt.Sprintf("it showed no skill on the test period (BSS %.3f)", bss)
	}
	return fault
}

// separate turns a number of examples into that of windows which do not overlap.
func (p Past) separate(examples int, cell Cell) int {
	return int(float64(examples) * float64(p.Step) / float64(max(cell.To-cell.From, p.Step)))
}

// enough reports whether one of Bases has so many separate windows of each outcome, in a cell that can show skill.
func (p Past) enough(examples []example, basis, least int) bool {
	cells := p.cells()
	return slices.ContainsFunc(p.proofs(cells), func(cell int) bool {
		var counts skill.Confusion
		for _, e := range examples {
			if flared, known := e.labels.of(cell); known && e.scenes[basis] != nil {
				counts.Record(flared, false)
			}
		}
		return p.separate(min(counts.Positives(), counts.Negatives()), cells[cell]) >= least
	})
}

// Served is one tested forecast of the target, by the richest basis that was at hand and is served.
type Served struct {
	At time.Time
	skill.Trial
	// Clearable says that a limit above the probability would have given an all-clear.
	Clearable bool
	// Climate is the forecast of climatology, and JustFlared that of persistence.
	Climate    float64
	JustFlared bool
}

// Served lists what the concluded model would have said.
func (v *Validation) Served(m *Model) (served []Served) {
	cells := v.cells()
	cell := v.proofs(cells)[0]
	q := cells[cell].Question()
	for i, e := range v.examples {
		flared, known := e.labels.of(cell)
		for b, forecast := range v.forecasts[i] {
			if known && forecast != nil && m.Disk[Bases[b]] != nil {
				probability, before := forecast.curve.Answer(q), v.Sun.Flares.Flares.Within(solar.Period{Start: e.at.Add(-v.Target.Horizon), End: e.at})
				trial := skill.Trial{Probability: probability, Alarm: probability > forecast.climate, Flared: flared, Group: Block(e.at)}
				served = append(served, Served{e.at, trial, forecast.clearable, forecast.climate, slices.ContainsFunc(before, v.Target.Includes)})
				break
			}
		}
	}
	return served
}
