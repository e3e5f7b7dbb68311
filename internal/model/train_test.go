package model

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

func TestEqualInputsGiveEqualBytesOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, d := range []*dataset.Dataset{common(), table()} {
		encode := func(cores int, seed uint64) []byte {
			runtime.GOMAXPROCS(cores)
			spec := Spec{Algorithm: AlgorithmBest, Grid: smallGrid, Splits: 3, Folds: 3, Seed: seed}
			return must(must(Train(t.Context(), d, spec))(t).Encode())(t)
		}
		first := encode(1, 0)
		if !slices.Equal(first, encode(5, 0)) || !slices.Equal(first, must(must(Decode(first))(t).Encode())(t)) {
			t.Errorf("%s: the bytes differ between runs, or after decoding", d.Sampling)
		}
		if slices.Equal(first, encode(1, 1)) {
			t.Errorf("%s: the seed has no effect", d.Sampling)
		}
	}
}

func TestPaperProtocol(t *testing.T) {
	d := table()
	tr := must(newTrainer(d, Spec{}))(t)
	_, flaring := tr.byClass(tr.rows)
	for _, p := range tr.parts {
		_, tested := tr.byClass(p.test)
		if !slices.Equal(slices.Sorted(slices.Values(slices.Concat(p.train, p.test))), steps(0, len(d.Labels)-1, 1)) ||
			len(p.test) != len(tr.rows)/5 || math.Abs(float64(len(tested))-float64(len(flaring))/5) > 0.5 {
			t.Fatal("a split is not a stratified 4:1 partition")
		}
	}
	m := must(Train(t.Context(), d, Spec{}))(t)
	if p := m.predictRow(d, 0); p.Probability != nil || p.Alarm != (p.Score > 0) || m.Validation.BSS != nil {
		t.Errorf("want the classifier's own rule and no probability, got %+v", p)
	}
	if !m.Refit || m.TrainRows != len(d.Labels) || len(m.Validation.Splits) != 20 || !slices.Equal(m.Features, d.Features) {
		t.Errorf("want twenty splits and a refit on all rows and columns, got %+v", m)
	}

	single := must(Train(t.Context(), d, Spec{Splits: 1}))(t)
	var served skill.Confusion
	for _, row := range tr.parts[0].test {
		served.Record(d.Labels[row], single.predictRow(d, row).Alarm)
	}
	if single.Refit || served != single.Validation.Confusion {
		t.Errorf("after one split, served %+v and validated %+v", served, single.Validation.Confusion)
	}
}

func TestATableSortedByClassGivesKNNNoBias(t *testing.T) {
	d := table()
	set(d, "USFLUX", func(row int, _ float64) float64 {
		d.Labels[row] = row < 100
		return float64(max(0, row-10) * max(0, 100-row))
	})
	m := must(Train(t.Context(), d, Spec{Algorithm: AlgorithmKNN, Features: []solar.Feature{"USFLUX"}, Grid: Grid{Neighbors: []int{5}}}))(t)
	if csw := m.Validation.CSW.Value; csw < 0.9 || m.Predict([]float64{0}).Alarm {
		t.Errorf("CSW is %.2f: the few flaring rows at zero outvote the many quiet ones", csw)
	}
}

func TestTheMostFrequentWinnerBeatsTheBestMean(t *testing.T) {
	searches := []search{{skill.TSS: {0.8, 0.9, 0.9}}, {skill.TSS: {0.8, 0.9, 0.7}}, {skill.TSS: {0.9, 0.1, 0.2}}}
	if point, _ := mostFrequentWinner(searches, skill.TSS); point != 1 {
		t.Errorf("chose %d, want 1", point)
	}
	if point, _ := mostFrequentWinner(searches[1:], skill.TSS); point != 0 {
		t.Errorf("with one win each, chose %d, want the better mean", point)
	}
}

func TestSelection(t *testing.T) {
	for selection, want := range map[Selection][]solar.Feature{
		{}:                                    {"TOTUSJH", "USFLUX", "R_VALUE", "SHRGT45"},
		{Method: SelectFScore, Count: 3}:      {"USFLUX", "TOTUSJH", "R_VALUE"},
		{Method: SelectCorrelation}:           {"USFLUX", "R_VALUE", "SHRGT45"},
		{Method: SelectCorrelation, Count: 2}: {"USFLUX", "R_VALUE"},
		{Method: SelectCorrelation, MaxCorrelation: 0.2}: {"USFLUX", "SHRGT45"},
	} {
		d := set(common(), "TOTUSJH", func(row int, old float64) float64 { return -old * float64(1+row%2) })
		if diff := cmp.Diff(want, must(Train(t.Context(), d, Spec{Selection: selection}))(t).Features); diff != "" {
			t.Errorf("%+v: %s", selection, diff)
		}
	}
}

func TestMissingConstantAndExtremeValues(t *testing.T) {
	for _, d := range []*dataset.Dataset{common(), table()} {
		set(d, "SHRGT45", func(int, float64) float64 { return 0.1 })
		set(d, "R_VALUE", func(int, float64) float64 { return math.NaN() })
		for row, value := range []float64{math.NaN(), math.Inf(1), -1e300, 0, -5, 1e-320} {
			d.Row(row)[1] = value
		}
		m := must(Train(t.Context(), d, Spec{Algorithm: AlgorithmBest, Grid: smallGrid, Splits: 2}))(t)
		must(m.Encode())(t)
		notes := strings.Join(m.Notes, " ")
		if !strings.HasPrefix(notes, "3 of") || !strings.Contains(notes, "most often USFLUX") || !strings.Contains(notes, "SHRGT45 is constant") {
			t.Errorf("%s: notes are %q", d.Sampling, notes)
		}
		for _, values := range [][]float64{nil, {1, 1}, {1, math.NaN(), 1}, {math.Inf(-1), 1, 1}} {
			if p := m.Predict(values); p != (Classification{Unknown: true, Alarm: true}) {
				t.Errorf("%s: %v gives %+v, which could pass for quiet", d.Sampling, values, p)
			}
		}
		if p := m.Predict([]float64{1e99, -1e99, 0}); p.Unknown || !Usable(p.Score) {
			t.Errorf("%s: extreme values give %+v", d.Sampling, p)
		}
	}
}

func TestKnee(t *testing.T) {
	for _, value := range []float64{-1e22, -3, 0, 0.5, 1e22} {
		compressed := Knee(2).Compress(value)
		if compressed*value < 0 || math.Abs(compressed) > 51 || math.Abs(Knee(2).Expand(compressed)-value) > 1e-12*math.Abs(value) {
			t.Errorf("%g compresses to %g", value, compressed)
		}
	}
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	flaringFirst := func(d *dataset.Dataset, rows int) *dataset.Dataset {
		for row := range d.Labels {
			d.Labels[row] = row < rows
		}
		return d
	}
	large := invented(1, 10_000, -2)
	large.Sampling = dataset.Table
	flux := []solar.Feature{"USFLUX"}
	for want, c := range map[string]struct {
		data *dataset.Dataset
		spec Spec
	}{
		`unknown algorithm "Oracle"`:  {table(), Spec{Algorithm: "Oracle"}},
		`unknown metric "F1"`:         {table(), Spec{Metric: "F1"}},
		`unknown feature "SPOTS"`:     {table(), Spec{Features: []solar.Feature{"SPOTS"}}},
		`"USFLUX" is listed twice`:    {table(), Spec{Features: slices.Repeat(flux, 2)}},
		"unknown selection method":    {table(), Spec{Selection: Selection{Method: "Guess"}}},
		"cannot select 9 of 4":        {table(), Spec{Selection: Selection{Method: SelectFScore, Count: 9}}},
		"maxCorrelation 2":            {table(), Spec{Selection: Selection{MaxCorrelation: 2}}},
		"1 folds are out of range":    {table(), Spec{Folds: 1}},
		"-1 splits are out of range":  {table(), Spec{Splits: -1}},
		"C of NaN is out of range":    {table(), Spec{Grid: Grid{C: []float64{math.NaN()}}}},
		"trees of 0 is out of range":  {table(), Spec{Grid: Grid{Trees: []int{0}}}},
		"remove testFrom":             {table(), Spec{TestFrom: year(2013)}},
		"cannot use 400 neighbors":    {table(), Spec{Algorithm: AlgorithmKNN, Grid: Grid{Neighbors: []int{400}}}},
		"cannot use 900 neighbors":    {common(), Spec{Algorithm: AlgorithmKNN, Grid: Grid{Neighbors: []int{900}}, TestFrom: year(2012)}},
		"0 flaring and 2000 quiet":    {flaringFirst(common(), 0), Spec{}},
		"500 flaring and 0 quiet":     {flaringFirst(table(), 500), Spec{}},
		"a row for each of 10 folds":  {flaringFirst(table(), 5), Spec{}},
		"at least 2 flaring regions":  {flaringFirst(common(), 5), Spec{TestFrom: year(2013)}},
		"too few regions to hold any": {flaringFirst(common(), 990), Spec{TestFrom: year(2013)}},
		"no rows to train on":         {common(), Spec{TestFrom: year(2010)}},
		"no rows to test":             {common(), Spec{TestFrom: year(2016)}},
		"no values for any default":   {&dataset.Dataset{}, Spec{}},
		"most often USFLUX":           {set(table(), "USFLUX", func(int, float64) float64 { return math.NaN() }), Spec{Features: flux}},
		"is constant":                 {set(table(), "USFLUX", func(int, float64) float64 { return 7 }), Spec{Features: flux}},
		"too much memory":             {large, Spec{Algorithm: AlgorithmForest}},
		"SVM with 49 grid points x 10 folds x 20 splits x 100000 rows": {large, Spec{Algorithm: AlgorithmSVM}},
	} {
		if _, err := Train(t.Context(), c.data, c.spec); !invalid.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an invalid error with %q", err, want)
		}
	}
}

func TestTrainingStopsWithItsContext(t *testing.T) {
	for _, d := range []*dataset.Dataset{common(), table()} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := Train(progress.Listen(ctx, func(progress.Step) { cancel() }), d, Spec{Algorithm: AlgorithmBest})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", d.Sampling, err)
		}
	}
}

func TestGate(t *testing.T) {
	scores := skill.Scores{TSS: skill.Estimate{Value: 0.8}, SSW: skill.Estimate{Value: 0.9}, CSW: skill.Estimate{Value: 0.7}}
	paper := &Model{Protocol: ProtocolPaper, Validation: Validation{Scores: scores}}
	scores.BSS = &skill.Estimate{Value: -0.1}
	operational := func(regions int) *Model {
		return &Model{Protocol: ProtocolOperational, Validation: Validation{Scores: scores, FlaringTestRegions: regions}}
	}
	for _, c := range []struct{ got, want Verdict }{
		{Gate{MinTSS: 0.8, MinBSS: 0.5}.Check(paper), Verdict{Passed: true,
			Message: "passed the gate under the paper protocol: TSS 0.800, SSW 0.900, CSW 0.700"}},
		{Gate{MinSSW: 0.9001, MinCSW: 0.75}.Check(paper), Verdict{
			Message: "failed the gate under the paper protocol: SSW 0.900 is 0.0001 below minSSW 0.9001; CSW 0.700 is 0.05 below minCSW 0.75"}},
		{Gate{MinTSS: 0.99}.Check(operational(10)), Verdict{
			Message: "failed the gate under the operational protocol: TSS 0.800 is 0.19 below minTSS 0.99; BSS -0.100 is 0.1 below minBSS 0"}},
		{Gate{MinBSS: -1}.Check(operational(9)), Verdict{TooLittleEvidence: true,
			Message: "failed the gate under the operational protocol: too little evidence: flaring test regions number 9, " +
				"which is 1 short of 10 (use a longer dataset or an earlier testFrom)"}},
	} {
		if diff := cmp.Diff(c.want, c.got); diff != "" {
			t.Error(diff)
		}
	}
}
