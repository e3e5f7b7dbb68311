package outlook

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

func TestMeasure(t *testing.T) {
	at := time.Date(2015, time.March, 1, 0, 0, 0, 0, time.UTC)
	flare := func(age time.Duration, class solar.Class) solar.Flare {
		return solar.Flare{Peak: at.Add(-age * time.Hour), Class: class, Scale: solar.ScaleAsReported}
	}
	flares := solar.Flares{flare(48, solar.ClassX), flare(12, 7*solar.ClassC), flare(1, solar.ClassB), flare(-1, solar.ClassX)}
	// Only the C7.0 counts. It is an M1.0 today, and one decay time old.
	got := Measure(at, []float64{0.5, 0.75}, flares, solar.Target{Scale: solar.ScaleCurrent})
	if math.Abs(got.Hazard-math.Log(8)) > 1e-12 || math.Abs(got.Activity-10/math.E) > 1e-12 {
		t.Errorf("got %+v", got)
	}
}

func TestFitRecoversWeightsAndRefusesNegativeOnes(t *testing.T) {
	for _, second := range []float64{0.8, -0.8} {
		random := rand.New(rand.NewPCG(1, 0))
		examples := make([]Example, 20_000)
		for i := range examples {
			in := Inputs{Hazard: random.ExpFloat64() / 5, Activity: 5 * random.ExpFloat64()}
			examples[i] = Example{Inputs: in, Flared: random.Float64() < 1/(1+math.Exp(-0.6*in.terms()[0]-second*in.terms()[1]))}
		}
		stage, err := Fit(t.Context(), examples)
		if err != nil || !stage.Sound() || math.Abs(stage.Weights[0]-0.6) > 0.1 || math.Abs(stage.Weights[1]-max(second, 0)) > 0.1 {
			t.Errorf("true weights 0.6 and %g give %+v, %v", second, stage, err)
		}
	}
}

func TestProbabilityIsNeverBelowTheRegionsOrCertain(t *testing.T) {
	blind := &Stage{Intercept: -100}
	if got := blind.Probability(Inputs{Hazard: math.Ln2}); math.Abs(got-0.5) > 1e-12 {
		t.Errorf("a region at 0.5 gives %g", got)
	}
	if low, high := blind.Probability(Inputs{}), blind.Probability(Inputs{Hazard: 1e3}); low <= 0 || high >= 1 {
		t.Errorf("the range is %g to %g", low, high)
	}
}
