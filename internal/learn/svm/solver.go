package svm

import (
	"context"
	"math"

	"github.com/flare-operator/flare-operator/internal/learn/vec"
)

const (
	// tolerance is libsvm's limit on the largest violation of the optimality conditions.
	tolerance = 1e-3
	// maxRounds bounds a fit to some seconds.
	maxRounds = 3000
	// slack is the relative error within which a coefficient is put on its bound. Without it, rounding
	// could leave one row barely free, and that row alone would set the bias.
	slack = 1e-9
)

// solver maximises the dual, Σ sign·coefficient - ½ coefficientᵀ·K·coefficient, with the coefficients
// summing to zero and each within its bounds. Each round optimises a small working set of rows on
// their own, and then brings all the residuals up to date at once.
type solver struct {
	kernel *kernel
	// sign is +1 for a flare and -1 for a quiet row.
	sign, weights []float64
	c             float64
	// coefficient is sign·α, which lies between zero and sign·weight·C.
	coefficient, lower, upper []float64
	// residual is sign less the decision value without its bias, which is the dual's gradient.
	// At the optimum no row that can rise has a larger one than a row that can fall.
	residual  []float64
	converged bool

	working workingSet
	changes []term
}

func newSolver(k *kernel, flared []bool, weights []float64) *solver {
	n := len(flared)
	s := &solver{
		kernel: k, weights: weights, sign: make([]float64, n), residual: make([]float64, vec.Padded(n)),
		coefficient: make([]float64, n), lower: make([]float64, n), upper: make([]float64, n),
	}
	for i := range flared {
		s.sign[i] = -1
		if flared[i] {
			s.sign[i] = 1
		}
	}
	copy(s.residual, s.sign)
	return s
}

// raiseC widens the bounds, and stretches the last solution by the factor that is best within them.
func (s *solver) raiseC(c float64) {
	var linear, quadratic float64
	for i, coefficient := range s.coefficient {
		linear += coefficient * s.sign[i]
		quadratic += coefficient * (s.sign[i] - s.residual[i])
	}
	stretch := 1.0
	if quadratic > 0 {
		stretch = min(max(linear/quadratic, 1), c/s.c)
	}
	if stretch < 1.01 {
		stretch = 1
	}
	s.c = c
	for i, sign := range s.sign {
		bound := sign * s.weights[i] * c
		s.lower[i], s.upper[i] = min(bound, 0), max(bound, 0)
		s.residual[i] = sign + stretch*(s.residual[i]-sign)
		s.coefficient[i] *= stretch
		if math.Abs(s.coefficient[i]) > (1-slack)*math.Abs(bound) {
			s.coefficient[i] = bound
		}
	}
}

// solve goes on from the last solution, whose C must not have been larger.
func (s *solver) solve(ctx context.Context, c float64) error {
	s.raiseC(c)
	for round := 0; ; round++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		top, bottom := s.extremes()
		if s.converged = top-bottom < tolerance; s.converged || round == maxRounds {
			return nil
		}
		s.working.choose(s, top, bottom)
		s.working.optimize(s, top, bottom)
		if err := s.adopt(ctx); err != nil {
			return err
		}
	}
}

func (s *solver) canRise(i int) bool { return s.coefficient[i] < s.upper[i] }
func (s *solver) canFall(i int) bool { return s.coefficient[i] > s.lower[i] }

// extremes returns the largest residual of a row that can rise, and the smallest of one that can fall.
func (s *solver) extremes() (top, bottom float64) {
	top, bottom = math.Inf(-1), math.Inf(1)
	for i, residual := range s.residual[:len(s.sign)] {
		if residual > top && s.canRise(i) {
			top = residual
		}
		if residual < bottom && s.canFall(i) {
			bottom = residual
		}
	}
	return top, bottom
}

// adopt takes the working set's coefficients, and brings the residuals up to date.
func (s *solver) adopt(ctx context.Context) error {
	s.changes = s.changes[:0]
	for at, i := range s.working.rows {
		if change := s.working.coefficient[at] - s.coefficient[i]; change != 0 {
			s.changes = append(s.changes, term{i, change})
			s.coefficient[i] = s.working.coefficient[at]
		}
	}
	return s.kernel.subtract(ctx, s.residual, s.changes)
}

// bias is, as in libsvm, the mean residual of the free rows, or with none the middle of the range
// that the others allow.
func (s *solver) bias() float64 {
	var sum, free float64
	for i := range s.sign {
		if s.canRise(i) && s.canFall(i) {
			sum += s.residual[i]
			free++
		}
	}
	if free > 0 {
		return sum / free
	}
	top, bottom := s.extremes()
	return (top + bottom) / 2
}

func (s *solver) model() *Model {
	var support []term
	for i, coefficient := range s.coefficient {
		if coefficient != 0 {
			support = append(support, term{i, coefficient})
		}
	}
	return &Model{sum: s.kernel.sumOf(support), bias: s.bias(), converged: s.converged}
}
