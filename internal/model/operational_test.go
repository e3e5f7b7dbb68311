package model

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
)

func TestNoRegionOrHorizonCrossesASplitOrFold(t *testing.T) {
	for seed := range uint64(24) {
		d, spec := invented(seed, 300, []float64{-3, -5.5}[seed%2]), Spec{Seed: seed}
		if seed%3 == 0 {
			spec.TestFrom = year(2013).AddDate(0, 0, int(seed))
		}
		tr := must(newTrainer(d, spec))(t)
		tested := map[int]bool{}
		for _, p := range tr.parts {
			trainGroups := gather(d.Groups, p.train)
			for _, row := range p.test {
				if slices.Contains(trainGroups, d.Groups[row]) || d.Times[row].Time().Before(p.from) || tested[row] {
					t.Fatalf("seed %d: test row %d is of a training region, too early, or tested twice", seed, row)
				}
				tested[row] = true
			}
			if end := tr.span(p.train).End; !end.Before(p.from) {
				t.Fatalf("seed %d: a training horizon ends at %s, and the test starts at %s", seed, end, p.from)
			}
			foldOf := map[solar.HARP]int{}
			for _, budget := range []int{300, 1e6} {
				s := must(tr.sample(p.train, budget))(t)
				for i, row := range s.rows {
					if fold, seen := foldOf[d.Groups[row]]; seen && fold != s.folds.Of[i] {
						t.Fatalf("seed %d: group %d is in two folds", seed, d.Groups[row])
					}
					foldOf[d.Groups[row]] = s.folds.Of[i]
				}
			}
		}
	}
}

func TestTheTestPeriodChangesNothingFitted(t *testing.T) {
	altered := common()
	testFrom := altered.Times[1505].Time() // in the middle of a region's life
	for row, at := range altered.Times {
		if !at.Add(altered.Target.Horizon).Time().Before(testFrom) {
			altered.Labels[row] = !altered.Labels[row]
		}
		if !at.Time().Before(testFrom) {
			copy(altered.Row(row), []float64{float64(row), 1, float64(row % 7), -1e9})
		}
	}
	for _, algorithm := range append(slices.Clone(Algorithms), AlgorithmBest) {
		spec := Spec{Algorithm: algorithm, Grid: smallGrid, TestFrom: testFrom, Selection: Selection{Method: SelectCorrelation}}
		a, b := must(Train(t.Context(), common(), spec))(t), must(Train(t.Context(), altered, spec))(t)
		if a.Validation.TSS == b.Validation.TSS {
			t.Errorf("%s: the altered rows were not tested", algorithm)
		}
		a.Validation, b.Validation, a.Candidates, b.Candidates = Validation{}, Validation{}, nil, nil
		if !slices.Equal(must(a.Encode())(t), must(b.Encode())(t)) {
			t.Errorf("%s: the model depends on the test period", algorithm)
		}
	}
}

func TestServingRepeatsValidation(t *testing.T) {
	d := common()
	for _, algorithm := range Algorithms {
		spec := Spec{Algorithm: algorithm, Grid: smallGrid, TestFrom: year(2014), Selection: Selection{Method: SelectFScore, Count: 3}}
		m := must(Decode(must(must(Train(t.Context(), d, spec))(t).Encode())(t)))(t)
		var outcomes []skill.Trial
		for _, row := range must(newTrainer(d, spec))(t).parts[0].test {
			p := m.predictRow(d, row)
			outcomes = append(outcomes, skill.Trial{Probability: *p.Probability, Alarm: p.Alarm, Flared: d.Labels[row], Group: int(d.Groups[row])})
			if limit := m.AlarmProbability(); p.Alarm && *p.Probability < limit || !p.Alarm && *p.Probability > limit {
				t.Errorf("%s: alarm %t at %g, with a threshold of %g", algorithm, p.Alarm, *p.Probability, limit)
			}
		}
		if diff := cmp.Diff(m.Validation.Scores, skill.OverGroups(outcomes, 0), cmpopts.EquateApprox(0, 1e-12)); diff != "" {
			t.Errorf("%s (-validated +served):\n%s", algorithm, diff)
		}
		if m.Refit || !m.Simulated || m.Validation.TSS.Value < 0.4 || m.Validation.BSS.Value < 0.1 {
			t.Errorf("%s: got %+v", algorithm, m)
		}
	}
}

func TestSubsamplingKeepsProbabilitiesCalibrated(t *testing.T) {
	d := invented(2, 4000, -4)
	m := must(Train(t.Context(), d, Spec{Algorithm: AlgorithmKNN, Grid: Grid{Neighbors: []int{40}}}))(t)
	var expected float64
	for _, bin := range m.Validation.Reliability {
		expected += bin.Forecast * float64(bin.Rows)
	}
	if flared := float64(m.Validation.TestPositives); math.Abs(expected/flared-1) > 0.15 {
		t.Errorf("forecast %.0f flaring rows, and there were %.0f", expected, flared)
	}
	if !strings.Contains(strings.Join(m.Notes, " "), "subsample of 1500") {
		t.Errorf("the notes omit the subsample: %q", m.Notes)
	}
}

func TestTheBenchCountsAllRowsThoughItUsesASubsample(t *testing.T) {
	d := invented(2, 4000, -4)
	m, bench := must(Train(t.Context(), d, Spec{}))(t), must(NewBench(d, Spec{}))(t)
	scores := must(bench.Try(t.Context(), "", []Trial{{m.Algorithm, m.Params, m.Features, m.Metric}}))(t)
	if got, want := scores[0].Precision.Value, m.Validation.Precision.Value; math.Abs(got-want) > 0.07 {
		t.Errorf("precision is %.2f on the bench, and %.2f in validation", got, want)
	}
}

func TestDefaultSplits(t *testing.T) {
	d := common()
	m := must(Train(t.Context(), d, Spec{}))(t)
	tr := must(newTrainer(d, Spec{}))(t)
	flaring := len(flaringOnly(tr.regions(tr.rows)))
	if got := m.Validation.FlaringTestRegions; flaring < 50 || got != (flaring+4)/5 || len(m.Validation.Splits) != 1 {
		t.Errorf("tested %d of %d flaring regions, want the latest fifth in one split", got, flaring)
	}

	d = rare()
	m = must(Train(t.Context(), d, Spec{Algorithm: AlgorithmBest, Grid: smallGrid}))(t)
	var pooled skill.Confusion
	for i, split := range m.Validation.Splits {
		pooled = pooled.Plus(split.Confusion)
		if !split.Tested.Start.Equal(year(2015 - len(m.Validation.Splits) + i)) {
			t.Errorf("split %d starts at %s, want successive years", i, split.Tested.Start)
		}
	}
	if len(m.Validation.Splits) < 2 || pooled != m.Validation.Confusion || !m.Refit || m.TrainRows != len(d.Labels) {
		t.Errorf("a rare target should pool years and refit, got %+v", m)
	}
}

func TestTheGateLimitsTheThreshold(t *testing.T) {
	d := invented(3, 1500, -3)
	train := func(metric skill.Metric, gate Gate) skill.Confusion {
		tr := must(newTrainer(d, Spec{Metric: metric, Gate: gate}))(t)
		return must(tr.compete(t.Context(), []Algorithm{AlgorithmLogistic}, tr.parts[0].train))(t).entries[0].cut.Confusion
	}
	for name, c := range map[string]struct{ got, want float64 }{
		"CSW when tuned for SSW": {train(skill.SSW, Gate{MinCSW: 0.2}).CSW(), 0.2},
		"SSW when tuned for CSW": {train(skill.CSW, Gate{MinSSW: 0.2}).SSW(), 0.2},
		"CSW when tuned for TSS": {train(skill.TSS, Gate{MinCSW: 0.8}).CSW(), 0.8},
	} {
		if c.got < c.want || c.got > c.want+0.05 {
			t.Errorf("held-out %s is %.2f, want just above its minimum of %.2f", name, c.got, c.want)
		}
	}
	m := must(Train(t.Context(), d, Spec{Metric: skill.SSW, Gate: Gate{MinTSS: 0.99}}))(t)
	if m.Validation.TSS.Value < 0.5 || !strings.Contains(strings.Join(m.Notes, " "), "No alarm threshold met") {
		t.Errorf("an impossible gate should fall back on the best TSS and say so: %+v", m)
	}
}

func TestATiedThresholdMovesToTheEventRate(t *testing.T) {
	// One row in five flares once the weights are applied. The best cut is at 0.2.
	scores, flared := []float64{-0.4, -0.1, 0.1, 0.3, 0.4, -0.3}, []bool{false, false, false, true, true, false}
	s := sample{folds: learn.Folds{Of: make([]int, len(scores)), Count: 1}, weights: classWeights{quiet: 2, flaring: 1}}
	for _, voters := range []int{0, 10} {
		for _, c := range []struct {
			spec          Spec
			standardError float64
			moves         bool
		}{
			{Spec{Metric: skill.TSS}, 0.3, true},
			{Spec{Metric: skill.TSS}, 0.1, false},
			{Spec{Metric: skill.TSS, Gate: Gate{MinCSW: 0.9}}, 0.3, false},
			{Spec{Metric: skill.CSW}, 0.3, false},
		} {
			tr := &trainer{spec: c.spec}
			m := tr.judge(AlgorithmForest, learn.Params{}, scores, flared, s)
			m.standardError, m.calibration = c.standardError, calibration{Slope: 1, Intercept: -1.4, Voters: voters}
			cut := tr.steadyCut(m, scores, flared, s)
			if atRate := math.Abs(m.calibration.probability(cut.Threshold)-0.2) < 1e-9; atRate != c.moves || (cut == m.cut) == c.moves {
				t.Errorf("%d voters, %+v: got %+v", voters, c, cut)
			}
		}
	}
}

func TestNearTiesGoToTheLowestLogLoss(t *testing.T) {
	allowed := skill.Cut{Allowed: true}
	if got := choose([]merit{
		{cut: allowed, metric: 0.70, logLoss: 0.01},
		{cut: allowed, metric: 0.80, standardError: 0.02, logLoss: 0.3},
		{cut: allowed, metric: 0.79, logLoss: 0.2},
		{metric: 0.99, logLoss: 0.01},
	}); got != 2 {
		t.Errorf("chose %d, want 2", got)
	}
}

func TestCalibration(t *testing.T) {
	// With two distinct scores the best line gives each its own weighted rate: 1/41 and 1/2.
	scores := slices.Repeat([]float64{-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 3, 3, 3, 3, 3}, 1000)
	flared := slices.Repeat(slices.Concat(make([]bool, 10), []bool{true, true, true, true, true, false}), 1000)
	c, _ := calibrate(scores, flared, classWeights{quiet: 4, flaring: 1}, 0)
	if diff := cmp.Diff([]float64{1.0 / 41, 0.5}, []float64{c.probability(-1), c.probability(3)}, cmpopts.EquateApprox(0, 1e-3)); diff != "" {
		t.Error(diff)
	}
	for name, scores := range map[string][]float64{"constant": {2, 2, 2, 2}, "backwards": {3, 2, 1, 0}} {
		c, _ := calibrate(scores, []bool{false, false, false, true}, classWeights{1, 1}, 0)
		if p := c.probability(100); c.Slope != 0 || p < 0.25 || p > 0.35 {
			t.Errorf("%s scores give %+v, want about the event rate", name, c)
		}
	}
	c, _ = calibrate([]float64{0, 1, 2, 3}, []bool{false, false, true, true}, classWeights{1, 1}, 0)
	if p := c.probability(0); p < 0.1 || p > 0.4 {
		t.Errorf("four separable rows give %g, which claims too much or too little", p)
	}
}
