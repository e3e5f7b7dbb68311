package outlook

import (
	"math"
	"strconv"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// The range of questions that an outlook answers, besides its model's own target.
const (
	SmallestClass = solar.ClassC
	LargestClass  = 10 * solar.ClassX
	Reach         = 96 * time.Hour
)

// The times in which the two passing parts of a Curve fall to 1/e, in hours.
const (
	FastHours = 3
	SlowHours = 30
)

// leastProbability keeps a forecast from ever claiming certainty.
const leastProbability = 1e-9

// Curve gives the probability of any class of flare in any window after one time of issue. Whatever its numbers,
// as long as it is Sound, a larger class or a shorter window is never more likely.
type Curve struct {
	// Fast, Slow and Steady add up to the expected number of M1.0+ flares a day, at the time of issue. The first
	// two fade with FastHours and SlowHours. Slow is negative, down to -Steady, if the risk is expected to rise.
	Fast   float64 `json:"fast"`
	Slow   float64 `json:"slow"`
	Steady float64 `json:"steady"`
	// CPerM and MPerX are how many times more frequent C1.0+ flares are than M1.0+, and M1.0+ than X1.0+. Other
	// classes follow the power law of the nearer pair.
	CPerM float64 `json:"cPerM"`
	MPerX float64 `json:"mPerX"`
	// Clustering is the relative variance of the rate. Flares come in runs, which leaves more windows without any.
	Clustering float64 `json:"clustering"`
}

// Window is a stretch of time, counted from the time of issue.
type Window struct {
	From time.Duration `json:"from"`
	To   time.Duration `json:"to"`
}

// After places the window in time.
func (w Window) After(issued time.Time) solar.Period {
	return solar.Period{Start: issued.Add(w.From), End: issued.Add(w.To)}
}

// Cell is one question: a flare of at least a class, within a window.
type Cell struct {
	Class solar.Class `json:"class"`
	Window
}

// CellOf is the question that a target asks.
func CellOf(target solar.Target) Cell { return Cell{target.Class, Window{To: target.Horizon}} }

// Check refuses a cell outside the range of an outlook that reaches so far.
func (c Cell) Check(reach time.Duration) error {
	switch {
	case !c.Class.AtLeast(SmallestClass) || !LargestClass.AtLeast(c.Class):
		return invalid.Errorf("%s is outside the outlook's classes; choose one from %s to %s", c.Class, SmallestClass, LargestClass)
	case c.From < 0 || c.To <= c.From:
		return invalid.Errorf("the window is empty or starts before the forecast; give one that lies ahead")
	case c.To > reach:
		return invalid.Errorf("the window ends %gh after the forecast, and the outlook reaches %gh; end it sooner", math.Ceil(c.To.Hours()), reach.Hours())
	}
	return nil
}

// exposure is how many days' worth of each part of a Curve a window holds.
type exposure struct{ fast, slow, steady float64 }

func (w Window) exposure() exposure {
	from, to := w.From.Hours(), w.To.Hours()
	faded := func(hours float64) float64 { return hours / 24 * (math.Exp(-from/hours) - math.Exp(-to/hours)) }
	return exposure{faded(FastHours), faded(SlowHours), (to - from) / 24}
}

// Question is a Cell made ready to be put to many curves.
type Question struct {
	exposure
	// decades is how many letters the class lies above M1.0.
	decades float64
}

// Question works out what does not depend on the curve.
func (c Cell) Question() Question {
	return Question{c.exposure(), math.Round(math.Log10(float64(c.Class/solar.ClassM))*1e9) / 1e9}
}

// Probability is the chance of at least one flare of the cell's class in its window.
func (c Curve) Probability(cell Cell) float64 { return c.Answer(cell.Question()) }

// Answer is Probability for a prepared question. The number of flares is negative binomial: Poisson, with a
// rate that is itself uncertain.
func (c Curve) Answer(q Question) float64 {
	return min(max(-math.Expm1(-math.Log1p(c.Clustering*c.expected(q))/c.Clustering), leastProbability), 1-leastProbability)
}

// expected is the mean number of flares.
func (c Curve) expected(q Question) float64 {
	count := c.Fast*q.fast + c.Slow*q.slow + c.Steady*q.steady
	switch {
	case q.decades == 0:
		return count
	case q.decades < 0:
		return count * math.Pow(c.CPerM, -q.decades)
	}
	return count / math.Pow(c.MPerX, q.decades)
}

// mostFlares bounds a rate, in flares a day, far above any that the Sun shows.
const mostFlares = 1e6

// countFor reverses Answer: it gives the mean number of flares at which the chance of none is exp(-hazard).
func (c Curve) countFor(hazard float64) float64 {
	return min(math.Expm1(min(hazard*c.Clustering, 30))/c.Clustering, mostFlares)
}

func (c Curve) times(factor float64) Curve {
	factor = min(max(factor, 1e-11/c.Steady), mostFlares/(c.Fast+max(c.Slow, 0)+c.Steady))
	c.Fast, c.Slow, c.Steady = c.Fast*factor, c.Slow*factor, c.Steady*factor
	return c
}

// giving scales a curve until it gives a question that probability.
func (c Curve) giving(probability float64, q Question) Curve {
	return c.times(c.countFor(-math.Log1p(-probability)) / c.expected(q))
}

var oneDay = Cell{solar.ClassM, Window{To: day}}.Question()

// atLeast raises a curve until C, M and X are each as likely within a day as by another.
func (c Curve) atLeast(other Curve) Curve {
	own, others := c.expected(oneDay), other.expected(oneDay)
	// While flares are this rare, clustering cannot make up for twice as many.
	if others*max(other.CPerM/c.CPerM, 1, c.MPerX/other.MPerX) < own/2 && others*other.CPerM*c.Clustering < 1 {
		return c
	}
	needed := func(count float64) float64 { return c.countFor(math.Log1p(other.Clustering*count) / other.Clustering) }
	countC, countM, countX := max(own*c.CPerM, needed(others*other.CPerM)), max(own, needed(others)), max(own/c.MPerX, needed(others/other.MPerX))
	c.CPerM, c.MPerX = max(countC/countM, 1), max(countM/countX, 1)
	return c.times(countM / own)
}

// rounded keeps four digits, so that a status holds the very numbers that every probability comes from.
func (c Curve) rounded() Curve {
	var text [16]byte
	for _, value := range [...]*float64{&c.Fast, &c.Slow, &c.Steady, &c.CPerM, &c.MPerX, &c.Clustering} {
		*value, _ = strconv.ParseFloat(string(strconv.AppendFloat(text[:0], *value, 'e', 3, 64)), 64)
	}
	return c
}

// Sound reports whether the numbers are such as a model gives.
func (c Curve) Sound() bool {
	const largest = 1e12
	within := func(least float64, values ...float64) bool {
		for _, value := range values {
			if !(value >= least && value <= largest) {
				return false
			}
		}
		return true
	}
	return within(0, c.Fast, c.Slow+c.Steady) && within(1, c.CPerM, c.MPerX) && within(1/largest, c.Clustering, c.Steady)
}
