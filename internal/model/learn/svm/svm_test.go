package svm

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/learn/vec"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func fit(t rapid.TB, problem learn.Problem, params learn.Params) *Model {
	t.Helper()
	model, err := Learner{}.Fit(context.Background(), problem, params)
	if err != nil {
		t.Fatalf("%+v: %v", params, err)
	}
	return model.(*Model)
}

func score(model *Model, x learn.Matrix) []float64 {
	scores := make([]float64, x.Rows())
	model.Score(scores, x)
	return scores
}

func TestScoresAgreeWithScikitLearn(t *testing.T) {
	var reference struct {
		Origin    string
		Cols      int
		X, Probes []float64
		Y         []bool
		Fits      []struct {
			learn.Params
			Balanced bool
			Scores   []float64
		}
	}
	data, err := os.ReadFile("testdata/sklearn.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &reference); err != nil || len(reference.Fits) == 0 {
		t.Fatalf("no reference fits: %v", err)
	}
	for _, want := range reference.Fits {
		problem := learn.Problem{X: learn.Matrix{Values: reference.X, Cols: reference.Cols}, Y: reference.Y, Balanced: want.Balanced}
		got := score(fit(t, problem, want.Params), learn.Matrix{Values: reference.Probes, Cols: reference.Cols})
		for i, expected := range want.Scores {
			if !(math.Abs(got[i]-expected) < 0.01) || got[i] > 0 != (expected > 0) {
				t.Errorf("%+v, balanced %t: probe %d scores %g, and %g in %s", want.Params, want.Balanced, i, got[i], expected, reference.Origin)
			}
		}
	}
}

// simulate makes overlapping classes. A coarse grain makes many rows equal, some with opposite labels.
func simulate(seed uint64, rows, cols int, grain float64) learn.Problem {
	random := rand.New(rand.NewPCG(seed, 0))
	problem := learn.Problem{X: learn.Matrix{Values: make([]float64, rows*cols), Cols: cols}, Y: make([]bool, rows)}
	for i := range problem.X.Values {
		problem.X.Values[i] = grain * math.Round(random.NormFloat64()/grain)
	}
	for i := range rows {
		problem.Y[i] = problem.X.Row(i)[0]+random.NormFloat64()/2 > 1
	}
	problem.Y[0], problem.Y[1] = false, true
	return problem
}

// checkOptimal tests the conditions that define the solution, with scores worked out afresh.
func checkOptimal(t rapid.TB, problem learn.Problem, params learn.Params) {
	t.Helper()
	k, err := openKernel(context.Background(), problem.X, params.Gamma)
	if err != nil {
		t.Fatal(err)
	}
	defer k.close()
	s, err := newSolver(k, problem, everyRow)
	if err != nil {
		t.Fatal(err)
	}
	if err := s.solve(context.Background(), params.C); err != nil || !s.converged {
		t.Fatalf("%+v: no solution: %v", params, err)
	}
	if sum := floats.Sum(s.coefficient); math.Abs(sum) > 1e-8*floats.Norm(s.coefficient, 1) {
		t.Fatalf("%+v: the coefficients sum to %g", params, sum)
	}
	for i, score := range score(s.model(), problem.X) {
		const allowed = 2 * tolerance
		alpha, bound, margin := s.sign[i]*s.coefficient[i], s.weights[i]*params.C, s.sign[i]*score
		if math.IsNaN(margin) || alpha < 0 || alpha > bound || alpha < bound && margin < 1-allowed || alpha > 0 && margin > 1+allowed {
			t.Fatalf("%+v: row %d has margin %g with α = %g of %g", params, i, margin, alpha, bound)
		}
	}
}

func TestSolutionsAreOptimal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		problem := simulate(rapid.Uint64().Draw(t, "seed"), rapid.SampledFrom([]int{2, 3, 17, 240, 241, 600}).Draw(t, "rows"),
			rapid.IntRange(1, 20).Draw(t, "cols"), rapid.SampledFrom([]float64{1e-6, 1, 100}).Draw(t, "grain"))
		problem.Balanced = rapid.Bool().Draw(t, "balanced")
		checkOptimal(t, problem, learn.Params{
			C: math.Pow10(rapid.IntRange(-4, 2).Draw(t, "log C")), Gamma: math.Pow10(rapid.IntRange(-5, 1).Draw(t, "log gamma")),
		})
	})
}

func TestSolutionIsOptimalWithoutAStoredMatrix(t *testing.T) {
	checkOptimal(t, simulate(1, maxStoredRows+1, 3, 1e-6), learn.Params{C: 1, Gamma: 0.1})
}

func TestAbsurdValuesGiveFiniteScores(t *testing.T) {
	problem := simulate(1, 40, 2, 1)
	problem.X.Values[7], problem.X.Values[12] = math.MaxFloat64, -math.MaxFloat64
	for _, c := range []float64{1e-100, 1e100} {
		for _, gamma := range []float64{1e-100, 1, 1e100} {
			scores := score(fit(t, problem, learn.Params{C: c, Gamma: gamma}), problem.X)
			if !vec.Finite(scores...) {
				t.Errorf("C = %g, gamma = %g: scores are %v", c, gamma, scores)
			}
		}
	}
}

func TestNoteTellsOfTheStepLimitEvenAfterLoading(t *testing.T) {
	problem := simulate(1, 60, 1, 1e-6)
	for c, wantNote := range map[float64]bool{1: false, 1e15: true} {
		data, err := fit(t, problem, learn.Params{C: c, Gamma: 0.01}).MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		loaded, err := Learner{}.Load(data, 1)
		if err != nil {
			t.Fatal(err)
		}
		if note := loaded.(*Model).Note(); note != "" != wantNote {
			t.Errorf("C = %g: the note is %q", c, note)
		}
	}
}

func TestBadGammaIsRefused(t *testing.T) {
	for _, gamma := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		if _, err := (Learner{}).Fit(t.Context(), simulate(1, 10, 1, 1), learn.Params{C: 1, Gamma: gamma}); !invalid.Is(err) {
			t.Errorf("gamma = %g: got %v, want an error of input", gamma, err)
		}
	}
}

func TestMatricesWaitForMemoryAndGiveItBack(t *testing.T) {
	largest := simulate(1, maxStoredRows, 1, 1).X
	for range 2 {
		var open []*kernel
		for range 2 {
			k, err := openKernel(t.Context(), largest, 1)
			if err != nil {
				t.Fatal(err)
			}
			open = append(open, k)
		}
		brief, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if _, err := openKernel(brief, largest, 1); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a third matrix of the largest size: got %v, want it to wait", err)
		}
		cancel()
		for _, k := range open {
			k.close()
		}
	}
}

func TestBestCandidatesAreTheSmallest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var all []candidate
		for row, shortfall := range rapid.SliceOf(rapid.Float64Range(0, 1e6)).Draw(t, "shortfalls") {
			all = append(all, newCandidate(row, math.Abs(shortfall)))
		}
		count := rapid.IntRange(0, len(all)+1).Draw(t, "count")
		want := slices.Sorted(slices.Values(all))[:min(count, len(all))]
		if got := slices.Sorted(slices.Values(vec.SelectLeast(all, count))); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
