package svm

import (
	"context"
	"math"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/learn/vec"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const (
	// tolerance is libsvm's limit on the largest violation of the optimality conditions.
	tolerance = 1e-3
	// maxRounds bounds a fit: to seconds with a stored matrix, and to minutes on 150,000 rows.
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
	classWeight   [2]float64
	c             float64
	// coefficient is sign·α, which lies between zero and sign·weight·C.
	coefficient, lower, upper []float64
	// residual is sign less the decision value without its bias, which is the dual's gradient.
	// At the optimum no row that can rise has a larger one than a row that can fall.
	residual  []float64
	converged bool
	// updates counts the changes of a coefficient in the last solve, each of which costs a row of the matrix.
	updates int

	working workingSet
	changes []term
}

func everyRow(int) bool { return true }

// newSolver gives the rows that do not train no weight. Their residuals are still kept up to date.
func newSolver(k *kernel, problem learn.Problem, trains func(row int) bool) (*solver, error) {
	n := len(problem.Y)
	s := &solver{
		kernel: k, sign: make([]float64, n), weights: make([]float64, n), residual: make([]float64, vec.Padded(n)),
		coefficient: make([]float64, n), lower: make([]float64, n), upper: make([]float64, n),
		classWeight: [2]float64{1, 1},
	}
	var count [2]float64
	for i, flared := range problem.Y {
		s.sign[i] = -1
		if flared {
			s.sign[i] = 1
		}
		if trains(i) {
			s.weights[i] = 1
			count[s.class(i)]++
		}
	}
	if count[quiet] == 0 || count[flare] == 0 {
		return nil, invalid.Errorf("the SVM needs both flaring and quiet rows: give it more data")
	}
	if problem.Balanced {
		half := (count[quiet] + count[flare]) / 2
		s.classWeight = [2]float64{quiet: half / count[quiet], flare: half / count[flare]}
	}
	for i := range s.weights {
		s.weights[i] *= s.classWeight[s.class(i)]
	}
	copy(s.residual, s.sign)
	return s, nil
}

const quiet, flare = 0, 1

func (s *solver) class(i int) int { return int(s.sign[i]+1) / 2 }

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
		stretch = 1 // So little would gain nothing, and would take every row off its bound.
	}
	for i, sign := range s.sign {
		s.residual[i] = sign + stretch*(s.residual[i]-sign)
		s.coefficient[i] *= stretch
	}
	s.setBounds(c)
}

// setBounds also puts on its bound each coefficient that only rounding keeps off it.
func (s *solver) setBounds(c float64) {
	s.c = c
	for i, sign := range s.sign {
		bound := sign * s.weights[i] * c
		s.lower[i], s.upper[i] = min(bound, 0), max(bound, 0)
		if math.Abs(s.coefficient[i]) > (1-slack)*math.Abs(bound) {
			s.coefficient[i] = bound
		}
	}
}

// solve goes on from the last solution, whose C must not have been larger.
func (s *solver) solve(ctx context.Context, c float64) error {
	if c > s.c {
		s.raiseC(c)
	}
	s.updates = 0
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
func (s *solver) isFree(i int) bool  { return s.canRise(i) && s.canFall(i) }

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
		s.change(i, s.working.coefficient[at])
	}
	s.updates += len(s.changes)
	return s.kernel.addRows(ctx, s.residual, s.changes)
}

// change sets a coefficient, and notes in changes what the residuals have yet to be told.
func (s *solver) change(i int, coefficient float64) {
	if by := coefficient - s.coefficient[i]; by != 0 {
		s.changes = append(s.changes, term{i, by})
		s.coefficient[i] = coefficient
	}
}

// bias is, as in libsvm, the mean residual of the free rows, or with none the middle of the range
// that the others allow.
func (s *solver) bias() float64 {
	var sum, free float64
	for i := range s.sign {
		if s.isFree(i) {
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

// support lists the rows whose coefficient is not zero.
func (s *solver) support() []term {
	var terms []term
	for i, coefficient := range s.coefficient {
		if coefficient != 0 {
			terms = append(terms, term{i, coefficient})
		}
	}
	return terms
}

func (s *solver) model() *Model {
	return &Model{sum: s.kernel.sumOf(s.support()), bias: s.bias(), converged: s.converged}
}
