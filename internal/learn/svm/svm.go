// Package svm is the support vector classifier (C-SVC) with the kernel exp(-γ·distance²), solved to
// libsvm's tolerance. Above 6,000 rows it learns from groups of similar rows, and Model.Note says so.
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
	grid := []learn.Params{params}
	if err := checkGrid(grid); err != nil {
		return nil, err
	}
	set, err := newTrainingSet(ctx, problem, rowsWhere(len(problem.Y), func(int) bool { return true }))
	if err != nil {
		return nil, err
	}
	var model *Model
	err = withKernel(ctx, set.x, params.Gamma, func(k *kernel) error {
		return newSolver(k, set.flared, set.weights).walk(ctx, grid, []int{0}, func(_ int, s *solver) {
			model = newModel(set, s)
		})
	})
	if err != nil {
		return nil, err
	}
	return model, nil
}

// HeldOut solves each fold from the smallest C to the largest, starting each fit at the last one's
// solution. Scores differ from those of separate fits only within the solver's tolerance.
func (Learner) HeldOut(ctx context.Context, problem learn.Problem, folds learn.Folds, grid []learn.Params) ([][]float64, error) {
	if err := checkGrid(grid); err != nil {
		return nil, err
	}
	search := gridSearch{problem: problem, folds: folds, grid: grid, scores: make([][]float64, len(grid))}
	for point := range grid {
		search.scores[point] = make([]float64, len(problem.Y))
	}
	var err error
	if len(problem.Y) <= maxExactRows {
		err = search.withSharedKernels(ctx)
	} else {
		err = parallel.For(ctx, folds.Count, func(fold int) error { return search.oneFold(ctx, fold) })
	}
	if err != nil {
		return nil, err
	}
	return search.scores, nil
}

type gridSearch struct {
	problem learn.Problem
	folds   learn.Folds
	grid    []learn.Params
	scores  [][]float64
}

// withSharedKernels uses one kernel matrix for all the folds and Cs of each γ. Held-out rows stay in
// the problem with no weight, so the solver scores them as it goes.
func (g gridSearch) withSharedKernels(ctx context.Context) error {
	for _, path := range paths(g.grid) {
		err := withKernel(ctx, g.problem.X, g.grid[path[0]].Gamma, func(k *kernel) error {
			return parallel.For(ctx, g.folds.Count, func(fold int) error { return g.sharedFold(ctx, k, fold, path) })
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (g gridSearch) sharedFold(ctx context.Context, k *kernel, fold int, path []int) error {
	training, heldOut := g.split(fold)
	classes, err := splitClasses(g.problem, training)
	if err != nil {
		return err
	}
	weights := make([]float64, len(g.problem.Y))
	for _, class := range classes {
		for _, row := range class.rows {
			weights[row] = class.weight
		}
	}
	return newSolver(k, g.problem.Y, weights).walk(ctx, g.grid, path, func(point int, s *solver) {
		bias := s.bias()
		for _, row := range heldOut {
			g.scores[point][row] = s.sign[row] - s.residual[row] + bias
		}
	})
}

// oneFold serves large problems, in which each fold groups its own training rows as Fit would.
func (g gridSearch) oneFold(ctx context.Context, fold int) error {
	training, heldOut := g.split(fold)
	set, err := newTrainingSet(ctx, g.problem, training)
	if err != nil {
		return err
	}
	for _, path := range paths(g.grid) {
		gamma := g.grid[path[0]].Gamma
		var solutions []solution
		err := withKernel(ctx, set.x, gamma, func(k *kernel) error {
			return newSolver(k, set.flared, set.weights).walk(ctx, g.grid, path, func(_ int, s *solver) {
				solutions = append(solutions, s.solution())
			})
		})
		if err != nil {
			return err
		}
		err = newScorer(set.x, gamma, solutions).scoreAll(ctx, len(heldOut),
			func(i int) []float64 { return g.problem.X.Row(heldOut[i]) },
			func(i int, scores []float64) {
				for at, point := range path {
					g.scores[point][heldOut[i]] = scores[at]
				}
			})
		if err != nil {
			return err
		}
	}
	return nil
}

func (g gridSearch) split(fold int) (training, heldOut []int) {
	of := g.folds.Of
	return rowsWhere(len(of), func(row int) bool { return of[row] != fold }),
		rowsWhere(len(of), func(row int) bool { return of[row] == fold })
}

func rowsWhere(count int, keep func(row int) bool) []int {
	var rows []int
	for row := range count {
		if keep(row) {
			rows = append(rows, row)
		}
	}
	return rows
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

func checkGrid(grid []learn.Params) error {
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
