package outlook

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// anyCurve reaches the ends of each term's range.
func anyCurve(random *rand.Rand) Curve {
	var values [terms]float64
	for t, limits := range termRange {
		values[t] = limits[0] + min(max(random.Float64()*1.2-0.1, 0), 1)*(limits[1]-limits[0])
	}
	return curveOf(values)
}

func anyCell(random *rand.Rand) Cell {
	a, b := time.Duration(random.Int64N(int64(Reach))), time.Duration(random.Int64N(int64(Reach)))
	return Cell{SmallestClass * solar.Class(math.Pow(10, 3*random.Float64())), Window{min(a, b), max(a, b) + time.Second}}
}

func TestWhatIsContainedIsNeverMoreLikely(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 20_000 {
		curve, cell := anyCurve(random).atLeast(anyCurve(random)).rounded(), anyCell(random)
		wider := Cell{cell.Class, Window{time.Duration(random.Float64() * float64(cell.From)), cell.To + time.Duration(random.IntN(3))*time.Hour}}
		smaller := Cell{max(SmallestClass, cell.Class*solar.Class(random.Float64())), cell.Window}
		split := cell.From + (cell.To-cell.From)/3
		parts := curve.Probability(Cell{cell.Class, Window{cell.From, split}}) + curve.Probability(Cell{cell.Class, Window{split, cell.To}})
		const rounding = 1 + 1e-9
		if p := curve.Probability(cell); !curve.Sound() || !(p > 0 && p < 1) ||
			p > curve.Probability(wider)*rounding || p > curve.Probability(smaller)*rounding || p > parts*rounding {
			t.Fatalf("%+v gives %+v a probability of %g", curve, cell, p)
		}
	}
}

func TestAtLeastRaisesEachLetter(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	usual := func() Curve {
		values := usualTerms
		for t := range values {
			values[t] += random.NormFloat64() * [terms]float64{2, 1, 1, 0.3, 0.3, 0.5}[t]
		}
		return curveOf(values)
	}
	for range 5000 {
		own, other := usual(), usual()
		for _, cell := range Grid([]solar.Class{solar.ClassC, solar.ClassM, solar.ClassX}, []Window{Hours(0, 24)}) {
			if got := own.atLeast(other).Probability(cell); got*(1+1e-9) < max(own.Probability(cell), min(other.Probability(cell), 0.9)) {
				t.Fatalf("%+v raised to %+v gives %s only %g", own, other, cell.Class, got)
			}
		}
	}
}

// examplesOf draws outcomes from the curves of one normal input.
func examplesOf(random *rand.Rand, cells []Cell, curveFor func(inputs []float64) Curve) *table {
	data := &table{}
	for range 20_000 {
		inputs, outcome := []float64{random.NormFloat64()}, labels{known: 1<<len(cells) - 1}
		for i, cell := range cells {
			outcome.flared |= uint64(feature.Indicator(random.Float64() < curveFor(inputs).Probability(cell))) << i
		}
		data.add(inputs, outcome)
	}
	return data
}

func TestAFitFindsTheCurvesThatMadeItsExamples(t *testing.T) {
	maker := RateModel{Weights: [terms][]float64{{-2, 1}, {-1, 0}, {0.5, 0}, {0.7, -0.1}, {1, 0}, {-1, 0}}}
	past, random := Past{Target: solar.Target{Class: solar.ClassM, Horizon: day}}, rand.New(rand.NewPCG(3, 0))
	cells := past.cells()
	fitted, err := fit(t.Context(), examplesOf(random, cells, maker.Curve), cells, past.emphasis(cells))
	if err != nil {
		t.Fatal(err)
	}
	for _, inputs := range [][]float64{{-1.5}, {0}, {1.5}} {
		for _, cell := range cells {
			if got, want := fitted.Curve(inputs).Probability(cell), maker.Curve(inputs).Probability(cell); math.Abs(got/want-1) > 0.15 {
				t.Errorf("at %v, %+v gets %.4f, want %.4f", inputs, cell, got, want)
			}
		}
	}
}

func TestAFitCanFindARisingRisk(t *testing.T) {
	lull := Curve{Slow: -0.3, Steady: 0.4, CPerM: 8, MPerX: 12, Clustering: 0.4}
	past, random := Past{Target: solar.Target{Class: solar.ClassM, Horizon: day}}, rand.New(rand.NewPCG(4, 0))
	cells := past.cells()
	fitted, err := fit(t.Context(), examplesOf(random, cells, func([]float64) Curve { return lull }), cells, past.emphasis(cells))
	if err != nil {
		t.Fatal(err)
	}
	curve := fitted.Curve([]float64{0})
	if first, third := curve.Probability(Cell{solar.ClassM, Hours(0, 24)}), curve.Probability(Cell{solar.ClassM, Hours(48, 72)}); third < 1.4*first {
		t.Errorf("day 1 gets %.3f and day 3 %.3f, want about 0.17 and 0.29", first, third)
	}
}
