package study

import (
	"math"
	"slices"
	"testing"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

func papersTable(t testing.TB) *dataset.Dataset {
	t.Helper()
	reader := files.NewReader(must(datadir.Open(realdata.Path(t, "data")))(t))
	table := must(reader.Table(t.Context(), []string{"sinha2022/sinha_dataset.csv"}, files.TableOptions{LabelColumn: "AR_class"}))(t)
	return must(dataset.FromTable(table, dataset.Spec{Sampling: dataset.Table}))(t)
}

func TestThePapersTableWithDefaults(t *testing.T) {
	m := must(model.Train(t.Context(), papersTable(t), model.Spec{}))(t)
	if tss := m.Validation.TSS.Value; math.Abs(tss-0.96) > 0.015 {
		t.Errorf("TSS is %.3f, want 0.96 ± 0.015", tss)
	}
}

func TestThePapersStudy(t *testing.T) {
	// C is tuned in full. The dearer parameters are pinned to the paper's winners.
	s := run(t, papersTable(t), model.Spec{Grid: model.Grid{Gamma: []float64{0.001}, Neighbors: []int{3}, Trees: []int{120}}})

	// From scikit-learn 1.9.1: f_classif on the whole table, and the mean TSS over twenty splits of its own.
	fScores := map[solar.Feature]float64{
		"R_VALUE": 7185.75, "TOTUSJZ": 6662.42, "TOTABSTWIST": 6450.39, "TOTUSJH": 5984.10, "USFLUX": 5078.69,
		"AREA_ACR": 5075.65, "MEANPOT": 4997.50, "TOTFZ": 4158.77, "TOTBSQ": 4118.29, "SAVNCPP": 3665.43,
		"TOTPOT": 3279.43, "SHRGT45": 3239.53, "EPSZ": 2824.63, "ABSNJZH": 2823.14,
	}
	got := map[solar.Feature]float64{}
	for _, f := range s.FScores {
		got[f.Feature] = math.Round(f.Score*100) / 100
	}
	expect(t, "F-scores", fScores, got)
	for i, want := range []float64{0.957, 0.958, 0.931, 0.946} {
		if c := s.Classifiers[i]; math.Abs(c.Validation.TSS.Value-want) > 0.015 {
			t.Errorf("%s has TSS %.3f, want %.3f ± 0.015", c.Algorithm, c.Validation.TSS.Value, want)
		}
	}

	// From the paper's figures 7 and 10.
	sorted := func(features ...solar.Feature) []solar.Feature { return slices.Sorted(slices.Values(features)) }
	expect(t, "top five", sorted("TOTUSJH", "TOTUSJZ", "USFLUX", "R_VALUE", "TOTABSTWIST"), sorted(s.Ranking[:5]...))
	expect(t, "reduced set", sorted("TOTUSJH", "R_VALUE", "TOTFZ", "SAVNCPP", "MEANPOT", "SHRGT45"), sorted(s.ReducedFeatures...))
	if loss := s.Reduction.All.TSS.Value - s.Reduction.Reduced.TSS.Value; loss > 0.01 {
		t.Errorf("the reduced set loses %.3f of TSS", loss)
	}
}

func BenchmarkThePapersStudy(b *testing.B) {
	d, spec := papersTable(b), model.Spec{Algorithm: model.AlgorithmBest}
	for b.Loop() {
		must(Run(b.Context(), d, spec, must(model.Train(b.Context(), d, spec))(b)))(b)
	}
}
