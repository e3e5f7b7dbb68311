package vec_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/learn/logistic"
	"github.com/flare-operator/flare-operator/internal/model/learn/svm"
	"github.com/flare-operator/flare-operator/internal/model/learn/vec"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// These tests hold both learners that are built on this package to the promises of learn.Learner.

type subject struct {
	name    string
	learner learn.Learner
	// grid is out of order and has a repeat, as a caller's may.
	grid []learn.Params
	// tolerance is how far two solutions of one problem may differ in a score.
	tolerance float64
	// manyRows is enough to reach the code for large problems.
	manyRows int
}

var subjects = []subject{
	{"logistic", logistic.Learner{}, []learn.Params{{C: 1}, {C: 1e4}, {C: 1e-5}, {C: 0.01}, {C: 1}}, 1e-6, 40_000},
	{"svm", svm.Learner{}, []learn.Params{
		{C: 1, Gamma: 0.1}, {C: 1e-4, Gamma: 0.1}, {C: 100, Gamma: 0.1}, {C: 1, Gamma: 0.1}, {C: 0.01, Gamma: 0.1},
		{C: 1e-4, Gamma: 1e-5}, {C: 100, Gamma: 1e-5}, {C: 0.1, Gamma: 10}, {C: 10, Gamma: 10}, {C: 100, Gamma: 10},
	}, 0.01, 9100},
}

func forEachLearner(t *testing.T, test func(t *testing.T, s subject)) {
	for _, s := range subjects {
		t.Run(s.name, func(t *testing.T) { test(t, s) })
	}
}

// simulate makes overlapping classes, one row in seven flaring, and folds that are not stratified.
func simulate(rows, cols, folds int) (learn.Problem, learn.Folds) {
	random := rand.New(rand.NewPCG(1, 2))
	problem, split := learn.Problem{X: learn.Matrix{Cols: cols}, Balanced: true}, learn.Folds{Count: folds}
	for row := range rows {
		problem.Y, split.Of = append(problem.Y, row%7 == 0), append(split.Of, random.IntN(folds))
		for range cols {
			value := random.NormFloat64()
			if problem.Y[row] {
				value += 3 / math.Sqrt(float64(cols))
			}
			problem.X.Values = append(problem.X.Values, value)
		}
	}
	return problem, split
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

func score(classifier learn.Classifier, x learn.Matrix) []float64 {
	scores := slices.Repeat([]float64{math.NaN()}, x.Rows())
	classifier.Score(scores, x)
	return scores
}

func TestHeldOutDecidesAsSeparateFits(t *testing.T) {
	forEachLearner(t, func(t *testing.T, s subject) {
		problem, folds := simulate(500, 4, 5)
		for _, problem.Balanced = range []bool{false, true} {
			compareWithFits(t, s, problem, folds, s.grid)
		}
		problem, folds = simulate(s.manyRows, 2, 3)
		compareWithFits(t, s, problem, folds, s.grid[:1])
	})
}

func compareWithFits(t *testing.T, s subject, problem learn.Problem, folds learn.Folds, grid []learn.Params) {
	t.Helper()
	heldOut := must(s.learner.HeldOut(t.Context(), problem, folds, grid))(t)
	for fold := range folds.Count {
		training := learn.Problem{X: learn.Matrix{Cols: problem.X.Cols}, Balanced: problem.Balanced}
		for row, flared := range problem.Y {
			if folds.Of[row] != fold {
				training.X.Values, training.Y = append(training.X.Values, problem.X.Row(row)...), append(training.Y, flared)
			}
		}
		for point, params := range grid {
			want := score(must(s.learner.Fit(t.Context(), training, params))(t), problem.X)
			// Under a tiny C every score is tiny, and must still be on the right side of zero.
			tolerance := s.tolerance * min(floats.Norm(want, math.Inf(1)), 1)
			for row, got := range heldOut[point] {
				if folds.Of[row] == fold && !(math.Abs(got-want[row]) <= tolerance) {
					t.Fatalf("%+v, balanced %t: row %d scores %g, and %g in a separate fit", params, problem.Balanced, row, got, want[row])
				}
			}
		}
	}
}

func TestResultsDoNotDependOnCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	forEachLearner(t, func(t *testing.T, s subject) {
		for rows, grid := range map[int][]learn.Params{700: s.grid, s.manyRows: s.grid[:1]} {
			problem, folds := simulate(rows, 2, 3)
			run := func(cores int) ([]byte, []float64) {
				runtime.GOMAXPROCS(cores)
				model := must(s.learner.Fit(t.Context(), problem, grid[0]))(t)
				heldOut := must(s.learner.HeldOut(t.Context(), problem, folds, grid))(t)
				return must(model.MarshalBinary())(t), slices.Concat(append(heldOut, score(model, problem.X))...)
			}
			model1, scores1 := run(1)
			model4, scores4 := run(4)
			if !bytes.Equal(model1, model4) || !slices.Equal(scores1, scores4) {
				t.Errorf("%d rows: one core and four give different results", rows)
			}
		}
	})
}

func TestLoadTakesOnlyWhatWasSaved(t *testing.T) {
	forEachLearner(t, func(t *testing.T, s subject) {
		problem, _ := simulate(60, 3, 1)
		model := must(s.learner.Fit(t.Context(), problem, s.grid[0]))(t)
		data := must(model.MarshalBinary())(t)
		loaded := must(s.learner.Load(data, 3))(t)
		if !slices.Equal(score(loaded, problem.X), score(model, problem.X)) || !bytes.Equal(must(loaded.MarshalBinary())(t), data) {
			t.Error("the loaded model differs from the saved one")
		}

		tag := string(data[:4])
		values := must(vec.Decode(tag, data))(t)
		damaged := [][]byte{
			append(slices.Clone(data), 0), vec.Encode("ELSE", values), vec.Encode(tag, nil), vec.Encode(tag, values[:len(values)-1]),
			vec.Encode(tag, append(slices.Clone(values[:len(values)-1]), math.NaN())),
		}
		for i := range data {
			flipped := slices.Clone(data)
			flipped[i] ^= 1
			damaged = append(damaged, flipped, data[:i])
		}
		for i, bad := range damaged {
			if _, err := s.learner.Load(bad, 3); err == nil {
				t.Errorf("damaged copy %d was loaded", i)
			}
		}
		for _, cols := range []int{-1, 0, 1, 2, 4} {
			if _, err := s.learner.Load(data, cols); err == nil {
				t.Errorf("a model of 3 columns was loaded as one of %d", cols)
			}
		}
	})
}

func TestBadInputIsRefused(t *testing.T) {
	forEachLearner(t, func(t *testing.T, s subject) {
		problem, folds := simulate(60, 3, 2)
		refuses := func(what string, params learn.Params) {
			_, fitErr := s.learner.Fit(t.Context(), problem, params)
			_, heldOutErr := s.learner.HeldOut(t.Context(), problem, folds, []learn.Params{params})
			if !invalid.Is(fitErr) || !invalid.Is(heldOutErr) {
				t.Errorf("%s, %+v: got %v and %v, want errors of input", what, params, fitErr, heldOutErr)
			}
		}
		for _, c := range []float64{0, -1, math.NaN(), math.Inf(1), math.SmallestNonzeroFloat64} {
			refuses("bad C", learn.Params{C: c, Gamma: 1})
		}
		clear(problem.Y)
		refuses("one class", s.grid[0])
		problem.X.Values, problem.Y, folds.Of = nil, nil, nil
		refuses("no rows", s.grid[0])
	})
}

// fuse is a context that is cancelled once it has been asked a number of times whether it is.
type fuse struct {
	context.Context
	cancel func()
	left   atomic.Int64
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		f.cancel()
	}
	return f.Context.Err()
}

func TestWorkStopsWhenItsContextEnds(t *testing.T) {
	forEachLearner(t, func(t *testing.T, s subject) {
		problem, folds := simulate(3000, 2, 3)
		for _, asks := range []int64{0, 3, 8} {
			light := func() context.Context {
				f := new(fuse)
				f.Context, f.cancel = context.WithCancel(t.Context())
				f.left.Store(asks)
				return f
			}
			if model, err := s.learner.Fit(light(), problem, s.grid[2]); !errors.Is(err, context.Canceled) || model != nil {
				t.Errorf("Fit cancelled at check %d: got error %v", asks, err)
			}
			if scores, err := s.learner.HeldOut(light(), problem, folds, s.grid); !errors.Is(err, context.Canceled) || scores != nil {
				t.Errorf("HeldOut cancelled at check %d: got error %v", asks, err)
			}
		}
	})
}

func BenchmarkLearners(b *testing.B) {
	var logisticGrid, svmGrid []learn.Params
	for power := range 10 {
		logisticGrid = append(logisticGrid, learn.Params{C: math.Pow10(power - 5)})
	}
	for point := range 49 {
		svmGrid = append(svmGrid, learn.Params{C: math.Pow10(point/7 - 4), Gamma: math.Pow10(point%7 - 5)})
	}
	for _, c := range []struct {
		name       string
		learner    learn.Learner
		rows, cols int
		grid       []learn.Params
	}{
		{"logistic/3088x14", logistic.Learner{}, 3088, 14, logisticGrid},
		{"logistic/155000x10", logistic.Learner{}, 155_000, 10, logisticGrid},
		{"svm/3088x14", svm.Learner{}, 3088, 14, svmGrid},
	} {
		problem, folds := simulate(c.rows, c.cols, 10)
		b.Run(c.name+"/Fit", func(b *testing.B) {
			for b.Loop() {
				must(c.learner.Fit(b.Context(), problem, learn.Params{C: 100, Gamma: 0.001}))(b)
			}
		})
		b.Run(c.name+"/HeldOut", func(b *testing.B) {
			for b.Loop() {
				must(c.learner.HeldOut(b.Context(), problem, folds, c.grid))(b)
			}
		})
	}
}
