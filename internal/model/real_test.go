package model

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/learn/logistic"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

func cycle24(t *testing.T) *dataset.Dataset {
	t.Helper()
	reader := files.NewReader(must(datadir.Open(realdata.Path(t, "data")))(t))
	return must(dataset.Build(t.Context(), dataset.Spec{
		Sampling: dataset.Operational, Cadence: time.Hour, MaxAngle: 70,
		Target: solar.Target{Class: solar.ClassM, Horizon: 24 * time.Hour, Scale: solar.ScaleAsReported},
	}, source.Set{
		Sharp:  reader.Sharp([]string{"sharp-cycle24/hourly.csv.gz"}),
		Flares: reader.Flares([]string{"flares/goes_events.csv"}, files.FlareOptions{}),
	}))(t)
}

func TestSkillOn2015(t *testing.T) {
	d := cycle24(t)
	spec := Spec{Algorithm: AlgorithmBest, TestFrom: year(2015), Gate: Gate{MinTSS: 0.75, MinSSW: 0.6, MinCSW: 0.6}}
	m := must(Train(t.Context(), d, spec))(t)
	if verdict := (Gate{MinTSS: 0.82, MinBSS: 0.32}).Check(m); !verdict.Passed || m.Algorithm != AlgorithmLogistic {
		t.Errorf("%s %s", m.Algorithm, verdict.Message)
	}
	// A separate script in Python finds a TSS of 0.403 for persistence on these rows.
	naive := m.Validation.Baselines
	t.Logf("persistence: TSS %s; climatology: BSS %s", naive.PersistenceTSS, naive.ClimatologyBSS)
	if math.Abs(naive.PersistenceTSS.Value-0.403) > 0.005 || math.Abs(naive.ClimatologyBSS.Value) > 0.001 {
		t.Error("the baselines are off")
	}
	for _, c := range m.Candidates {
		t.Logf("%s: TSS %s, BSS %s, AUC %s", c.Algorithm, c.Validation.TSS, *c.Validation.BSS, *c.Validation.AUC)
		if tss := c.Validation.TSS.Value; tss < 0.75 {
			t.Errorf("%s has TSS %.3f, want at least 0.75", c.Algorithm, tss)
		}
	}
}

// heldOutYears tunes on four of the five training years at a time, and passes on the fifth's rows.
func heldOutYears(t *testing.T, d *dataset.Dataset, visit func(m *Model, train, held []int)) {
	t.Helper()
	tr, first := must(newTrainer(d, Spec{TestFrom: year(2015)}))(t), firstSeen(d)
	for y := 2010; y < 2015; y++ {
		var train, held []int
		for _, row := range tr.parts[0].train {
			if first[d.Groups[row]].Time().Year() == y {
				held = append(held, row)
			} else {
				train = append(train, row)
			}
		}
		c := must(tr.compete(t.Context(), []Algorithm{AlgorithmLogistic}, train))(t)
		m := tr.newModel(Candidate{}, train, c.in, c.entries[0].predictor)
		m.predictor.Population = tr.population(c.in, train)
		visit(m, train, held)
	}
}

// logKeywords is the baseline's input: z-scores of the ten keywords, the first eight as log10.
func logKeywords(d *dataset.Dataset, train, rows []int) learn.Matrix {
	x := learn.Matrix{Values: make([]float64, 10*len(rows)), Cols: 10}
	for j, feature := range solar.PaperKeywords {
		read := func(rows []int) []float64 {
			values := (&trainer{data: d}).column(make([]float64, len(rows)), feature, rows)
			for i := 0; j < 8 && i < len(values); i++ {
				values[i] = math.Log10(max(values[i], 1))
			}
			return values
		}
		standard := scale{}.fit(read(train))
		for i, value := range read(rows) {
			x.Row(i)[j] = standard.apply(value)
		}
	}
	return x
}

func TestHeldOutTrainingYears(t *testing.T) {
	d := cycle24(t)
	gaps := [][]solar.Feature{{"AREA_ACR", "SHRGT45"}, {"TOTUSJH", "ABSNJZH", "SAVNCPP"}}
	for _, feature := range solar.PaperKeywords {
		gaps = append(gaps, []solar.Feature{feature})
	}
	var ours, baseline, rows, sampled float64
	lacking := make([]float64, len(gaps))
	heldOutYears(t, d, func(m *Model, train, held []int) {
		problem := learn.Problem{X: logKeywords(d, train, train), Y: gather(d.Labels, train)}
		scores := make([]float64, len(held))
		must(logistic.Learner{}.Fit(t.Context(), problem, learn.Params{C: 1}))(t).Score(scores, logKeywords(d, train, held))
		for i, row := range held {
			loss := skill.LogLoss(*m.predictRow(d, row).Probability, d.Labels[row])
			ours, baseline, rows = ours+loss, baseline+skill.LogLoss(sigmoid(scores[i]), d.Labels[row]), rows+1
			if i%13 != 0 {
				continue
			}
			sampled += loss
			for g, gap := range gaps {
				one := &dataset.Dataset{Summary: d.Summary, Values: slices.Clone(d.Row(row)), Labels: []bool{false}}
				for _, feature := range gap {
					set(one, feature, func(int, float64) float64 { return math.NaN() })
				}
				p := m.predictRow(one, 0)
				if p.Unknown {
					t.Fatalf("%v cannot be estimated", gap)
				}
				lacking[g] += skill.LogLoss(*p.Probability, d.Labels[row])
			}
		}
	})
	t.Logf("log loss %.5f, and the baseline's %.5f", ours/rows, baseline/rows)
	if ours >= baseline {
		t.Error("the default model does not beat the baseline")
	}
	for g, gap := range gaps {
		t.Logf("without %v, log loss changes by %+.1f%%", gap, 100*(lacking[g]/sampled-1))
		if lacking[g] > 1.1*sampled {
			t.Errorf("estimating %v costs too much", gap)
		}
	}
}
