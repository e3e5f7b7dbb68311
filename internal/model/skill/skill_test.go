package skill

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func expect(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestConfusionScores(t *testing.T) {
	// Worked from the definitions, as TSS, SSW, CSW, MAC, bias and precision.
	for c, want := range map[Confusion][]float64{
		{TP: 9, FN: 1, FP: 20, TN: 80}: {0.7, 0.8, 0.6, 0.85, 0.2, 9.0 / 29},
		{TP: 5, FP: 95}:                {0, 1, -1, 0.5, 2, 0.05},
		{FN: 5, TN: 95}:                {0, -1, 1, 0.5, -2, 0},
		{TN: 10}:                       {0, 0, 1, 0.5, -1, 0},
		{}:                             {0, 0, 0, 0.5, 0, 0},
	} {
		expect(t, want, []float64{c.Score(TSS), c.Score(SSW), c.Score(CSW), c.MAC(), c.Bias(), c.Precision()})
	}
}

func TestOverSplits(t *testing.T) {
	splits := []Confusion{{TP: 10, TN: 10}, {TP: 7, FN: 3, TN: 10}, {TP: 1, FN: 9, TN: 10}}
	scores := OverSplits(splits)
	expect(t, Estimate{Value: 0.6, Spread: math.Sqrt(0.14), Low: 0.1, High: 1}, scores.TSS)
	expect(t, splits[1], scores.Confusion)
}

func TestProbabilityScores(t *testing.T) {
	// The AUC is the example in the documentation of scikit-learn's roc_curve. The rest follow by hand.
	scores := OverGroups([]Trial{
		{Probability: 0.1, Group: 7}, {Probability: 0.4, Group: 8},
		{Probability: 0.35, Flared: true, Group: 7}, {Probability: 0.8, Flared: true, Alarm: true, Group: 8},
	}, 0)
	expect(t, []float64{0.75, 1 - 0.158125/0.25, -math.Log(0.9*0.6*0.35*0.8) / 4, 0.5},
		[]float64{scores.AUC.Value, scores.BSS.Value, scores.LogLoss.Value, scores.TSS.Value})

	rate := OverGroups([]Trial{{Probability: 0.25, Flared: true}, {Probability: 0.25}, {Probability: 0.25}, {Probability: 0.25}}, 0)
	expect(t, []float64{0.5, 0}, []float64{rate.AUC.Value, rate.BSS.Value})
}

func TestRepeatedRowsOfARegionAddNoEvidence(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var outcomes []Trial
	for group := range 200 {
		p := random.Float64()
		outcomes = append(outcomes, Trial{Probability: p, Alarm: p > 0.5, Flared: random.Float64() < p, Group: group})
	}
	once, often := OverGroups(outcomes, 3), OverGroups(slices.Repeat(outcomes, 20), 3)
	often.Confusion = once.Confusion
	expect(t, once, often)

	// With one row to a group, the binomial formula applies.
	c := once.Confusion
	variance := func(a, b int) float64 { return float64(a*b) / math.Pow(float64(a+b), 3) }
	want := math.Sqrt(variance(c.TP, c.FN) + variance(c.FP, c.TN))
	if tss := once.TSS; math.Abs(tss.Spread/want-1) > 0.1 || math.Abs((tss.High-tss.Low)/(2*1.96*want)-1) > 0.15 {
		t.Errorf("TSS is %+v, want a standard error near %.3f", tss, want)
	}
}

func TestDegenerateOutcomesStayFinite(t *testing.T) {
	for _, outcomes := range [][]Trial{nil, {{Probability: 1}}, {{Flared: true}}, {{Flared: true}, {Probability: 1, Group: 1}}} {
		if _, err := json.Marshal([]any{OverGroups(outcomes, 0), Reliability(outcomes)}); err != nil {
			t.Errorf("%+v: %v", outcomes, err)
		}
	}
}

func TestFewGroupsGiveNoInterval(t *testing.T) {
	for _, c := range []struct {
		groups, flaring int
		want            bool
	}{{1, 1, false}, {7, 7, false}, {50, 2, false}, {8, 3, true}} {
		var trials []Trial
		for i := range 100 * c.groups {
			trials = append(trials, Trial{Probability: float64(i%7) / 7, Flared: i%3 == 0 && i/100 < c.flaring, Group: i / 100})
		}
		for _, score := range []Estimate{*OverGroups(trials, 0).BSS, ByBSS.OverGroups(trials, 0)} {
			if strings.Contains(score.String(), " to ") != c.want {
				t.Errorf("%+v gives %s", c, score)
			}
		}
	}
}

func TestReliability(t *testing.T) {
	expect(t, []Bin{
		{From: 0, To: 0.01, Rows: 1},
		{From: 0.1, To: 0.2, Rows: 2, Flared: 1, Forecast: 0.125, Observed: 0.5},
		{From: 0.8, To: 1, Rows: 1, Flared: 1, Forecast: 1, Observed: 1},
	}, Reliability([]Trial{{}, {Probability: 0.1}, {Probability: 0.15, Flared: true}, {Probability: 1, Flared: true}}))
}

func TestAScoreAtTheThresholdRaisesNoAlarm(t *testing.T) {
	if Alarm(0.5, 0.5) || !Alarm(math.Nextafter(0.5, 1), 0.5) {
		t.Error("the alarm must be raised exactly when the score is above the threshold")
	}
}

func count(scores []float64, flared []bool, threshold float64) (c Confusion) {
	for i, score := range scores {
		c.Record(flared[i], Alarm(score, threshold))
	}
	return c
}

func TestBestCut(t *testing.T) {
	scores := []float64{1, 2, 3, 4, 5, 6}
	flared := []bool{false, true, false, false, true, true}
	anything := func(Confusion) bool { return true }
	for name, c := range map[string]struct {
		metric    Metric
		allowed   func(Confusion) bool
		threshold float64
		found     bool
	}{
		"midway between scores":      {TSS, anything, 4.5, true},
		"equal SSW goes to best TSS": {SSW, anything, 1.5, true},
		"equal CSW goes to best TSS": {CSW, anything, 4.5, true},
		"within the limits":          {SSW, func(c Confusion) bool { return c.CSW() >= 0 }, 4.5, true},
		"best TSS if none allowed":   {SSW, func(Confusion) bool { return false }, 4.5, false},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, Cut{c.threshold, count(scores, flared, c.threshold), c.found}, BestCut(scores, flared, c.metric, c.allowed))
		})
	}
	if cut := BestCut([]float64{1, 1}, []bool{true, false}, TSS, anything); !Alarm(-1e300, cut.Threshold) {
		t.Errorf("scores that say nothing should always raise the alarm, got %+v", cut)
	}
}

func TestBestCutMatchesAFullSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 5))
	levels := []float64{-3, 0, 1, math.Nextafter(1, 2), math.Nextafter(math.Nextafter(1, 2), 2), 7}
	for range 500 {
		scores, flared := make([]float64, 12), make([]bool, 12)
		for i := range scores {
			scores[i], flared[i] = levels[random.IntN(len(levels))], random.IntN(2) == 0
		}
		var best float64
		for _, level := range levels {
			best = max(best, count(scores, flared, level).TSS())
		}
		cut := BestCut(scores, flared, TSS, func(Confusion) bool { return true })
		expect(t, count(scores, flared, cut.Threshold), cut.Confusion)
		expect(t, best, cut.Confusion.TSS())
	}
}
