package logistic

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/learn/vec"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const (
	// tolerance is the share of the objective that a step must promise for the search to go on.
	// The last step is still taken, and roughly squares the error that is left.
	tolerance = 1e-9
	// maxSteps is met only by separable rows with an enormous C, whose optimum is nearly at infinity.
	maxSteps    = 200
	maxHalvings = 40
	// sufficientShare is the part of its promise that a step must keep (Armijo's rule).
	sufficientShare = 1e-4
)

// newton is a search for the coefficients, which can go on from one C to the next.
// Its objective is the weighted loss plus the squared weights over 2C.
type newton struct {
	loss weightedLoss
	at   []float64
	here expansion
}

// startNewton begins at the best model that has no weights.
func startNewton(ctx context.Context, blocks []block, problem learn.Problem) (*newton, error) {
	var count [2]float64
	for _, b := range blocks {
		count[b.class] += float64(len(b.rows))
	}
	if count[0] == 0 || count[1] == 0 {
		return nil, invalid.Errorf("logistic regression needs both flaring and quiet rows: give it more data")
	}
	n := &newton{loss: weightedLoss{blocks, [2]float64{1, 1}}, at: make([]float64, problem.X.Cols+1)}
	if problem.Balanced {
		half := (count[0] + count[1]) / 2
		n.loss.classWeight = [2]float64{half / count[0], half / count[1]}
	} else {
		n.at[problem.X.Cols] = math.Log(count[1] / count[0])
	}
	var err error
	n.here, err = n.loss.expand(ctx, n.at)
	return n, err
}

func (n *newton) minimize(ctx context.Context, c float64) (Model, error) {
	for range maxSteps {
		step, promise, ok := n.direction(c)
		if !ok {
			return Model{}, invalid.Errorf("logistic regression met numbers too large to work with: check the features for absurd values")
		}
		if promise <= tolerance*objective(n.here, n.at, c) {
			floats.Add(step, n.at)
			return modelOf(step), nil
		}
		moved, err := n.advance(ctx, step, promise, c)
		if err != nil {
			return Model{}, err
		}
		if !moved {
			break // Rounding hides whatever gain is left.
		}
	}
	return modelOf(slices.Clone(n.at)), nil
}

func objective(e expansion, coefficients []float64, c float64) float64 {
	weights := modelOf(coefficients).Weights
	return e.loss + floats.Dot(weights, weights)/c/2
}

// direction returns Newton's step, and the fall in the objective that the slope promises for it.
func (n *newton) direction(c float64) (step []float64, promise float64, ok bool) {
	size := len(n.at)
	downhill := floats.ScaleTo(make([]float64, size), -1, n.here.gradient)
	floats.AddScaled(downhill[:size-1], -1/c, n.at[:size-1])

	// Collinear columns under a large C leave the matrix singular to rounding. Damping cures that,
	// and changes only the way to the optimum.
	for damping := 1e-13; damping < 1; damping *= 100 {
		matrix := slices.Clone(n.here.hessian)
		for j := range size {
			matrix[j*size+j] *= 1 + damping
			if j < size-1 {
				matrix[j*size+j] += 1 / c
			}
		}
		factor, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Lower, N: size, Stride: size, Data: matrix})
		if !ok {
			continue
		}
		step = slices.Clone(downhill)
		lapack64.Potrs(factor, blas64.General{Rows: size, Cols: 1, Stride: 1, Data: step})
		promise = floats.Dot(step, downhill)
		return step, promise, vec.Finite(promise) && vec.Finite(matrix...)
	}
	return nil, 0, false
}

// advance takes the step, halved until the objective falls enough.
func (n *newton) advance(ctx context.Context, step []float64, promise, c float64) (moved bool, err error) {
	before := objective(n.here, n.at, c)
	trial := make([]float64, len(step))
	for halvings := range maxHalvings {
		length := math.Ldexp(1, -halvings)
		there, err := n.loss.expand(ctx, floats.AddScaledTo(trial, n.at, length, step))
		if err != nil {
			return false, err
		}
		if objective(there, trial, c) < before-sufficientShare*length*promise {
			n.at, n.here = trial, there
			return true, nil
		}
	}
	return false, nil
}
