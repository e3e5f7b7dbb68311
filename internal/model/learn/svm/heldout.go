package svm

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model/learn/vec"

	"gonum.org/v1/gonum/floats"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

// HeldOut uses one kernel matrix for all the folds and Cs of each γ. It solves for all the rows
// together from the smallest C to the largest, and starts each fold from that solution or from its
// own last one. Scores differ from those of separate fits only within the solver's tolerance.
func (Learner) HeldOut(ctx context.Context, problem learn.Problem, folds learn.Folds, grid []learn.Params) ([][]float64, error) {
	if err := checkGrid(grid...); err != nil {
		return nil, err
	}
	search := gridSearch{problem: problem, folds: folds, grid: grid, scores: make([][]float64, len(grid))}
	for point := range grid {
		search.scores[point] = make([]float64, len(problem.Y))
	}
	atOnce := max(len(grid), 1)
	if len(problem.Y) > maxStoredRows {
		atOnce = 1 // One path keeps all cores busy, and no budget limits its solvers' memory.
	}
	for some := range slices.Chunk(paths(grid), atOnce) {
		if err := parallel.For(ctx, len(some), func(i int) error { return search.walk(ctx, some[i]) }); err != nil {
			return nil, err
		}
	}
	return search.scores, nil
}

// paths groups the grid's points by γ, the largest and slowest first, and orders each group by C.
func paths(grid []learn.Params) [][]int {
	byGamma := map[float64][]int{}
	for point, params := range grid {
		byGamma[params.Gamma] = append(byGamma[params.Gamma], point)
	}
	var all [][]int
	for _, gamma := range slices.Backward(slices.Sorted(maps.Keys(byGamma))) {
		path := byGamma[gamma]
		slices.SortStableFunc(path, func(a, b int) int { return cmp.Compare(grid[a].C, grid[b].C) })
		all = append(all, path)
	}
	return all
}

type gridSearch struct {
	problem learn.Problem
	folds   learn.Folds
	grid    []learn.Params
	scores  [][]float64
}

func (g gridSearch) walk(ctx context.Context, path []int) error {
	k, err := openKernel(ctx, g.problem.X, g.grid[path[0]].Gamma)
	if err != nil {
		return err
	}
	defer k.close()
	whole, err := newSolver(k, g.problem, everyRow)
	if err != nil {
		return err
	}
	solvers := make([]*solver, g.folds.Count)
	for fold := range solvers {
		if solvers[fold], err = newSolver(k, g.problem, func(row int) bool { return g.folds.Of[row] != fold }); err != nil {
			return err
		}
	}
	for _, point := range path {
		if err := g.solvePoint(ctx, point, whole, solvers); err != nil {
			return err
		}
	}
	return nil
}

func (g gridSearch) solvePoint(ctx context.Context, point int, whole *solver, solvers []*solver) error {
	c := g.grid[point].C
	if err := whole.solve(ctx, c); err != nil {
		return err
	}
	borrow := whole.isWorthBorrowing(len(solvers))
	flarePart := make([]float64, len(whole.residual))
	if borrow && g.problem.Balanced {
		flares := slices.DeleteFunc(whole.support(), func(t term) bool { return t.coefficient < 0 })
		if err := whole.kernel.addRows(ctx, flarePart, flares); err != nil {
			return err
		}
	}
	return parallel.For(ctx, len(solvers), func(fold int) error {
		s := solvers[fold]
		if borrow {
			if err := s.borrow(ctx, whole, flarePart); err != nil {
				return err
			}
		}
		if err := s.solve(ctx, c); err != nil {
			return err
		}
		bias := s.bias()
		for row, heldOutIn := range g.folds.Of {
			if heldOutIn == fold {
				g.scores[point][row] = s.sign[row] - s.residual[row] + bias
			}
		}
		return nil
	})
}

// isWorthBorrowing compares a fold's two ways to the present C. Going on from its last C costs about
// what it just cost here. Borrowing costs the held-out support vectors, and a few moves of each free row.
func (s *solver) isWorthBorrowing(folds int) bool {
	const movesPerFreeRow = 3
	var support, free int
	for i, coefficient := range s.coefficient {
		if coefficient != 0 {
			support++
		}
		if s.isFree(i) {
			free++
		}
	}
	return support/folds+movesPerFreeRow*free < s.updates
}

// borrow starts from the solution for all the rows, less those held out. Each class is scaled to its
// weight in this fold, so that rows on their bounds stay there; flarePart is the flares' part of
// whole's residuals, which that needs.
func (s *solver) borrow(ctx context.Context, whole *solver, flarePart []float64) error {
	var scale [2]float64
	floats.DivTo(scale[:], s.classWeight[:], whole.classWeight[:])
	s.changes = s.changes[:0]
	for i, sign := range s.sign {
		s.residual[i] = sign + scale[quiet]*(whole.residual[i]-sign) + (scale[flare]-scale[quiet])*flarePart[i]
		s.coefficient[i] = scale[s.class(i)] * whole.coefficient[i]
		if s.weights[i] == 0 {
			s.change(i, 0)
		}
	}
	s.setBounds(whole.c)
	s.restoreZeroSum(whole)
	return s.kernel.addRows(ctx, s.residual, s.changes)
}

// restoreZeroSum shrinks the heavier class, starting with the rows that are safest in whole.
func (s *solver) restoreZeroSum(whole *solver) {
	const batch = 64
	var heavier []candidate
	excess, offset := floats.SumCompensated(s.coefficient), floats.Norm(whole.residual, math.Inf(1))
	for i, coefficient := range s.coefficient {
		if math.Signbit(coefficient) == math.Signbit(excess) && coefficient != 0 {
			heavier = append(heavier, newCandidate(i, offset+s.sign[i]*whole.residual[i]))
		}
	}
	for excess = math.Abs(excess); len(heavier) > 0; {
		safest := vec.SelectLeast(heavier, batch)
		slices.Sort(safest)
		for _, c := range safest {
			i := c.row()
			size := math.Abs(s.coefficient[i])
			if excess <= slack*size {
				return
			}
			if excess < (1-slack)*size {
				s.change(i, s.sign[i]*(size-excess))
				return
			}
			s.change(i, 0)
			excess -= size
		}
		heavier = heavier[len(safest):]
	}
}
