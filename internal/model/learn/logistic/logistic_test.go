package logistic

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/diff/fd"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

func fit(t *testing.T, problem learn.Problem, c float64) Model {
	t.Helper()
	model, err := Learner{}.Fit(t.Context(), problem, learn.Params{C: c})
	if err != nil {
		t.Fatalf("C = %g: %v", c, err)
	}
	return model.(Model)
}

func TestCoefficientsAgreeWithScikitLearn(t *testing.T) {
	var reference struct {
		Origin string
		Cols   int
		X      []float64
		Y      []bool
		Fits   []struct {
			C        float64
			Balanced bool
			Model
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
		if diff := cmp.Diff(want.Model, fit(t, problem, want.C), cmpopts.EquateApprox(1e-6, 1e-9)); diff != "" {
			t.Errorf("C = %g, balanced %t (-%s +ours):\n%s", want.C, want.Balanced, reference.Origin, diff)
		}
	}
}

// simulate makes normal columns, of which the first and some noise decide the label, and then lets
// reshape change each row.
func simulate(rows, cols int, noise float64, reshape func(row []float64)) learn.Problem {
	random := rand.New(rand.NewPCG(1, 2))
	problem := learn.Problem{X: learn.Matrix{Values: make([]float64, rows*cols), Cols: cols}}
	for i := range rows {
		row := problem.X.Row(i)
		for j := range row {
			row[j] = random.NormFloat64()
		}
		problem.Y = append(problem.Y, row[0]+noise*random.NormFloat64() > 1)
		if reshape != nil {
			reshape(row)
		}
	}
	return problem
}

func TestDerivativesMatchFiniteDifferences(t *testing.T) {
	problem := simulate(700, 3, 1, nil)
	blocks, err := pack(t.Context(), problem, learn.Folds{Of: make([]int, 700), Count: 1})
	if err != nil {
		t.Fatal(err)
	}
	expand := func(coefficients []float64) expansion {
		e, err := weightedLoss{blocks, [2]float64{0.6, 2.5}}.expand(t.Context(), coefficients)
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
	at, central, near := []float64{1.5, -0.7, 0.2, -1}, &fd.Settings{Formula: fd.Central}, cmpopts.EquateApprox(1e-6, 1e-6)
	got := expand(at)
	want := fd.Gradient(nil, func(x []float64) float64 { return expand(x).loss }, at, central)
	if diff := cmp.Diff(want, got.gradient, near); diff != "" {
		t.Errorf("gradient:\n%s", diff)
	}
	for j := range at {
		want := fd.Gradient(nil, func(x []float64) float64 { return expand(x).gradient[j] }, at, central)
		if diff := cmp.Diff(want[:j+1], got.hessian[j*len(at):][:j+1], near); diff != "" {
			t.Errorf("row %d of the Hessian:\n%s", j, diff)
		}
	}
}

func TestAwkwardRowsStillReachTheOptimum(t *testing.T) {
	for name, problem := range map[string]learn.Problem{
		"one column":       simulate(300, 1, 1, nil),
		"200 columns":      simulate(600, 200, 1, nil),
		"wider than tall":  simulate(20, 50, 1, nil),
		"separable":        simulate(300, 3, 0, nil),
		"constant columns": simulate(300, 3, 1, func(row []float64) { row[1], row[2] = 0, 5 }),
		"nothing to learn": simulate(300, 2, 1, func(row []float64) { clear(row) }),
		"collinear":        simulate(300, 4, 1, func(row []float64) { row[1], row[2] = row[0], 2*row[0]-row[3] }),
		"heavy tails":      simulate(300, 2, 0.2, func(row []float64) { row[0], row[1] = math.Exp(4*row[0]), 1/row[1] }),
		"two rows":         {X: learn.Matrix{Values: []float64{-1, 1}, Cols: 1}, Y: []bool{false, true}},
	} {
		for _, c := range []float64{1e-12, 1, 1e4, 1e12} {
			if worst := imbalance(problem, fit(t, problem, c), c); !(worst < 1e-5) {
				t.Errorf("%s, C = %g: the gradient is still %g of its terms", name, c, worst)
			}
		}
	}
}

// imbalance is the largest component of the objective's gradient, as a share of the terms that should cancel in it.
func imbalance(problem learn.Problem, model Model, c float64) float64 {
	scores := make([]float64, len(problem.Y))
	model.Score(scores, problem.X)
	var worst float64
	for j, weight := range append(slices.Clone(model.Weights), 0) {
		sum, size := weight/c, math.Abs(weight/c)+math.SmallestNonzeroFloat64
		for i, score := range scores {
			term := 1 / (1 + math.Exp(-score))
			if problem.Y[i] {
				term = -1 / (1 + math.Exp(score))
			}
			if j < problem.X.Cols {
				term *= problem.X.Row(i)[j]
			}
			sum, size = sum+term, size+math.Abs(term)
		}
		worst = max(worst, math.Abs(sum)/size)
	}
	return worst
}

func TestSeparableRowsWithAlmostNoPenaltyAreSeparated(t *testing.T) {
	problem := simulate(300, 3, 0, nil)
	model := fit(t, problem, 1e300)
	for i, flared := range problem.Y {
		if score := model.logOdds(problem.X.Row(i)); score > 0 != flared || math.IsInf(score, 0) {
			t.Fatalf("row %d scores %g, and flared is %t", i, score, flared)
		}
	}
}

func TestOverflowIsAnError(t *testing.T) {
	problem := simulate(50, 2, 1, func(row []float64) { row[1] *= 1e200 })
	if model, err := (Learner{}).Fit(t.Context(), problem, learn.Params{C: 1}); !invalid.Is(err) {
		t.Errorf("got %v, %v, want an error of input", model, err)
	}
}
