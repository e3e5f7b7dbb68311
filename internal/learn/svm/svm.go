// Package svm is the support vector classifier (C-SVC) with the kernel exp(-γ·distance²), solved to
// libsvm's tolerance.
package svm

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/flare-operator/flare-operator/internal/invalid"
	"github.com/flare-operator/flare-operator/internal/learn"
	"github.com/flare-operator/flare-operator/internal/learn/vec"
	"github.com/flare-operator/flare-operator/internal/parallel"
)

// Learner fits the SVM. Its classifiers are of type *Model.
type Learner struct{}

// Fit finds the model for params.C and params.Gamma.
func (Learner) Fit(ctx context.Context, problem learn.Problem, params learn.Params) (learn.Classifier, error) {
	if err := checkGrid(params); err != nil {
		return nil, err
	}
	weights, err := rowWeights(problem, func(int) bool { return true })
	if err != nil {
		return nil, err
	}
	k, err := openKernel(ctx, problem.X, params.Gamma)
	if err != nil {
		return nil, err
	}
	defer k.close()
	s := newSolver(k, problem.Y, weights)
	if err := s.solve(ctx, params.C); err != nil {
		return nil, err
	}
	return s.model(), nil
}

// HeldOut uses one kernel matrix for all the folds and Cs of each γ. Each fold goes from the smallest
// C to the largest, starting each fit at the last one's solution. Scores differ from those of
// separate fits only within the solver's tolerance.
func (Learner) HeldOut(ctx context.Context, problem learn.Problem, folds learn.Folds, grid []learn.Params) ([][]float64, error) {
	if err := checkGrid(grid...); err != nil {
		return nil, err
	}
	search := gridSearch{problem: problem, folds: folds, grid: grid, scores: make([][]float64, len(grid))}
	for point := range grid {
		search.scores[point] = make([]float64, len(problem.Y))
	}
	for _, path := range paths(grid) {
		if err := search.walkFolds(ctx, path); err != nil {
			return nil, err
		}
	}
	return search.scores, nil
}

type gridSearch struct {
	problem learn.Problem
	folds   learn.Folds
	grid    []learn.Params
	scores  [][]float64
}

func (g gridSearch) walkFolds(ctx context.Context, path []int) error {
	k, err := openKernel(ctx, g.problem.X, g.grid[path[0]].Gamma)
	if err != nil {
		return err
	}
	defer k.close()
	return parallel.For(ctx, g.folds.Count, func(fold int) error { return g.walk(ctx, k, fold, path) })
}

// walk leaves the held-out rows in the problem with no weight, so that the solver scores them as it goes.
func (g gridSearch) walk(ctx context.Context, k *kernel, fold int, path []int) error {
	weights, err := rowWeights(g.problem, func(row int) bool { return g.folds.Of[row] != fold })
	if err != nil {
		return err
	}
	s := newSolver(k, g.problem.Y, weights)
	for _, point := range path {
		if err := s.solve(ctx, g.grid[point].C); err != nil {
			return err
		}
		bias := s.bias()
		for row, heldOutIn := range g.folds.Of {
			if heldOutIn == fold {
				g.scores[point][row] = s.sign[row] - s.residual[row] + bias
			}
		}
	}
	return nil
}

// rowWeights gives each training row its class's weight, and the other rows none.
func rowWeights(problem learn.Problem, trains func(row int) bool) ([]float64, error) {
	weights := make([]float64, len(problem.Y))
	var total, flares float64
	for row, flared := range problem.Y {
		if trains(row) {
			weights[row] = 1
			total++
			if flared {
				flares++
			}
		}
	}
	if flares == 0 || flares == total {
		return nil, invalid.Errorf("the SVM needs both flaring and quiet rows: give it more data")
	}
	if !problem.Balanced {
		return weights, nil
	}
	for row, flared := range problem.Y {
		if flared {
			weights[row] *= total / (2 * flares)
		} else {
			weights[row] *= total / (2 * (total - flares))
		}
	}
	return weights, nil
}

// paths groups the grid's points by γ, and orders each group by C.
func paths(grid []learn.Params) [][]int {
	byGamma := map[float64][]int{}
	for point, params := range grid {
		byGamma[params.Gamma] = append(byGamma[params.Gamma], point)
	}
	var all [][]int
	for _, gamma := range slices.Sorted(maps.Keys(byGamma)) {
		path := byGamma[gamma]
		slices.SortStableFunc(path, func(a, b int) int { return cmp.Compare(grid[a].C, grid[b].C) })
		all = append(all, path)
	}
	return all
}

func checkGrid(grid ...learn.Params) error {
	// Far wider than any useful value, and narrow enough that no bound overflows or vanishes.
	const least, most = 1e-100, 1e100
	for _, p := range grid {
		if !vec.Finite(p.C, p.Gamma) || min(p.C, p.Gamma) < least || max(p.C, p.Gamma) > most {
			return invalid.Errorf("the SVM cannot use C = %g with gamma = %g: give numbers from %g to %g, such as 1 and 0.01",
				p.C, p.Gamma, least, most)
		}
	}
	return nil
}
