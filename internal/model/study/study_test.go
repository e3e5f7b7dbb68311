package study

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/solar"
)

var quick = model.Spec{Splits: 3, Folds: 3, Grid: model.Grid{
	C: []float64{0.1, 10}, Gamma: []float64{0.1}, Neighbors: []int{5, 15}, Trees: []int{20},
}}

// invented has a strong feature (USFLUX), a noisy copy of it (TOTUSJH), a weak one (R_VALUE) and a constant.
func invented(sampling dataset.Sampling, rows int) *dataset.Dataset {
	random := rand.New(rand.NewPCG(1, 0))
	d := &dataset.Dataset{Summary: dataset.Summary{
		Sampling: sampling, Simulated: true, Target: solar.Target{Horizon: 24 * time.Hour},
		Features: []solar.Feature{"SHRGT45", "R_VALUE", "TOTUSJH", "USFLUX"},
	}}
	for row := range rows {
		size := random.NormFloat64()
		d.Values = append(d.Values, 3, size+1.5*random.NormFloat64(), 100+10*size+4*random.NormFloat64(), 100+10*size)
		d.Labels = append(d.Labels, size+0.1*random.NormFloat64() > 0.7)
		if sampling == dataset.Operational {
			d.Groups, d.Times = append(d.Groups, solar.HARP(row/5)), append(d.Times, solar.Instant(row*86400))
			d.HARPs = d.Groups
		}
	}
	return d
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func run(t *testing.T, d *dataset.Dataset, spec model.Spec) *Study {
	t.Helper()
	return must(Run(t.Context(), d, spec, must(model.Train(t.Context(), d, spec))(t)))(t)
}

func expect(t *testing.T, what string, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestStudyFindsWhatWasPlanted(t *testing.T) {
	for _, sampling := range []dataset.Sampling{dataset.Table, dataset.Operational} {
		t.Run(string(sampling), func(t *testing.T) {
			d := invented(sampling, 1000)
			s := run(t, d, quick)
			expect(t, "ranking", []solar.Feature{"USFLUX", "TOTUSJH", "R_VALUE", "SHRGT45"}, s.Ranking)
			expect(t, "reduced set", []solar.Feature{"USFLUX", "R_VALUE", "SHRGT45"}, s.ReducedFeatures)
			expect(t, "points", []int{20, 5}, []int{s.Points[0].Total, s.Points[3].Total})
			expect(t, "normalised F-scores", []float64{1, 0}, []float64{s.FScores[0].Normalized, s.FScores[3].Normalized})
			expect(t, "classifiers, rankings, leanings and gaps", []int{4, 4, 2, 0},
				[]int{len(s.Classifiers), len(s.Alone), len(s.Leanings), len(s.Unavailable)})

			worst, best := s.Removal.WorstFirst[3], s.Removal.BestFirst[3]
			if worst.Removed != "TOTUSJH" || worst.Scores.TSS.Value < 0.85 || best.Removed != "R_VALUE" || best.Scores.TSS.Value != 0 {
				t.Errorf("the last steps of removal are %+v and %+v", worst, best)
			}
			if s.Reduction.Reduced.TSS.Value < 0.85 {
				t.Errorf("the reduced set scores %+v", s.Reduction.Reduced.TSS)
			}
			checkFigure11(t, s)
			decoded := &Study{}
			expect(t, "decoding error", nil, json.Unmarshal(must(s.Encode())(t), decoded))
			expect(t, "decoded study", s, decoded)
		})
	}
}

// checkFigure11 relies on the sample holding every flaring row, as there are few.
func checkFigure11(t *testing.T, s *Study) {
	t.Helper()
	expect(t, "quiet points", pointsPerClass, len(s.Pairs.Quiet))
	for i, d := range s.Distributions {
		counts := make([]int, len(d.Flaring))
		for _, point := range s.Pairs.Flaring {
			counts[slices.IndexFunc(d.Edges[1:], func(edge float64) bool { return point[i] <= edge+1e-9 })]++
		}
		expect(t, "histogram of "+string(d.Feature), counts, d.Flaring)
	}
	if flux := s.Pairs.Flaring[0][0]; math.Abs(flux-120) > 20 {
		t.Errorf("a flaring USFLUX of %g is not in its own unit", flux)
	}
}

func TestStudyIsTheSameOnAnyCoresAndFromAnyAlgorithm(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	best := quick
	best.Algorithm = model.AlgorithmBest
	for _, sampling := range []dataset.Sampling{dataset.Table, dataset.Operational} {
		d := invented(sampling, 500)
		runtime.GOMAXPROCS(1)
		first := run(t, d, quick)
		runtime.GOMAXPROCS(5)
		expect(t, string(sampling), first, run(t, d, best))
	}
}

func TestFeatureAnalysesNeverSeeTheTestPeriod(t *testing.T) {
	d, spec := invented(dataset.Operational, 500), quick
	spec.TestFrom = d.Times[400].Time()
	before := run(t, d, spec)
	for row := 400; row < 500; row++ {
		d.Labels[row], d.Row(row)[1] = !d.Labels[row], 1e6
	}
	after := run(t, d, spec)
	before.Classifiers, after.Classifiers = nil, nil
	expect(t, "study", before, after)
}

func TestUnavailableAnalysesSayWhy(t *testing.T) {
	spec := quick
	spec.Features, spec.Grid.Neighbors = []solar.Feature{"USFLUX"}, []int{900}
	s := run(t, invented(dataset.Table, 300), spec)
	expect(t, "unavailable", []Unavailable{
		{5, "KNN is left out: KNN cannot use 900 neighbors when a fold trains on 160 rows: use at most 160"},
		{11, "pairs need at least two features"},
		{9, "removing features needs at least two"},
	}, s.Unavailable)
	expect(t, "classifiers and F-scores", []int{3, 4}, []int{len(s.Classifiers), len(s.FScores)})
}

func TestStudyStopsWithItsContext(t *testing.T) {
	d := invented(dataset.Table, 300)
	m := must(model.Train(t.Context(), d, quick))(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, d, quick, m); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
