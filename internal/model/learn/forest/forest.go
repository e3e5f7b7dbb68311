// Package forest is a random forest: fully grown Gini trees, each on a bootstrap sample of the rows, with
// ⌊√features⌋ features tried at each split. A row's score is the mean flaring share of its leaves, less one half.
//
// Tree i depends only on the rows, the seed and i, so a forest begins with every smaller one.
package forest

import (
	"context"
	"slices"
	"sync"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

const maxTrees = 100_000

// Learner grows random forests. It reads Params.Trees.
type Learner struct{}

type model struct {
	cols  int
	trees []tree
}

// Fit implements learn.Learner.
func (Learner) Fit(ctx context.Context, problem learn.Problem, params learn.Params) (learn.Classifier, error) {
	if err := checkSize(params.Trees); err != nil {
		return nil, err
	}
	trees := make([]tree, params.Trees)
	if err := growEach(ctx, problem, len(trees), func(i int, t tree) { trees[i] = slices.Clone(t) }); err != nil {
		return nil, err
	}
	return &model{problem.X.Cols, trees}, nil
}

// HeldOut implements learn.Learner, with exactly the scores of separate fits. For each fold it grows only the
// largest forest, and drops each tree once it has voted.
func (Learner) HeldOut(ctx context.Context, problem learn.Problem, folds learn.Folds, grid []learn.Params) ([][]float64, error) {
	scores := make([][]float64, len(grid))
	sizes := make([]int, len(grid))
	for point, params := range grid {
		if err := checkSize(params.Trees); err != nil {
			return nil, err
		}
		sizes[point], scores[point] = params.Trees, make([]float64, len(problem.Y))
	}
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	for fold := range folds.Count {
		training, held, heldRows := holdOut(problem, folds, fold)
		if len(heldRows) == 0 || len(grid) == 0 {
			continue
		}
		votes, err := votesBySize(ctx, training, held, sizes)
		if err != nil {
			return nil, err
		}
		for point, params := range grid {
			size, _ := slices.BinarySearch(sizes, params.Trees)
			for i, row := range heldRows {
				scores[point][row] = margin(votes[size][i], params.Trees)
			}
		}
	}
	return scores, nil
}

func checkSize(trees int) error {
	if trees < 1 || trees > maxTrees {
		return invalid.Errorf("a random forest cannot have %d trees: choose from 1 to %d", trees, maxTrees)
	}
	return nil
}

func holdOut(problem learn.Problem, folds learn.Folds, fold int) (training learn.Problem, held learn.Matrix, heldRows []int) {
	training.Seed, training.X.Cols, held.Cols = problem.Seed, problem.X.Cols, problem.X.Cols
	training.X.Values = make([]float64, 0, len(problem.X.Values))
	for row, of := range folds.Of {
		if of == fold {
			held.Values, heldRows = append(held.Values, problem.X.Row(row)...), append(heldRows, row)
		} else {
			training.X.Values, training.Y = append(training.X.Values, problem.X.Row(row)...), append(training.Y, problem.Y[row])
		}
	}
	return training, held, heldRows
}

// votesBySize returns the votes on each held row by a forest of each size. The sizes rise.
func votesBySize(ctx context.Context, training learn.Problem, held learn.Matrix, sizes []int) ([][]int64, error) {
	votes := make([][]int64, len(sizes))
	for size := range votes {
		votes[size] = make([]int64, held.Rows())
	}
	var mutex sync.Mutex
	scratch := sync.Pool{New: func() any { return new(make([]int64, held.Rows())) }}
	err := growEach(ctx, training, sizes[len(sizes)-1], func(i int, t tree) {
		own := scratch.Get().(*[]int64)
		defer scratch.Put(own)
		clear(*own)
		t.vote(*own, held)
		smallestWithTree, _ := slices.BinarySearch(sizes, i+1)
		mutex.Lock()
		defer mutex.Unlock()
		add(votes[smallestWithTree], *own)
	})
	for size := 1; size < len(votes); size++ {
		add(votes[size], votes[size-1])
	}
	return votes, err
}

func add(sums, votes []int64) {
	for i, vote := range votes {
		sums[i] += vote
	}
}

// growEach grows the first count trees on all cores, and lends each to use.
func growEach(ctx context.Context, problem learn.Problem, count int, use func(i int, t tree)) error {
	rows, err := newTable(ctx, problem.X, problem.Y)
	if err != nil {
		return err
	}
	growers := sync.Pool{New: func() any { return newGrower(rows) }}
	return parallel.For(ctx, count, func(i int) error {
		g := growers.Get().(*grower)
		defer growers.Put(g)
		use(i, g.grow(ctx, problem.Seed, i))
		return ctx.Err()
	})
}

// Score implements learn.Classifier.
func (m *model) Score(dst []float64, x learn.Matrix) {
	// A block of rows stays in the cache while every tree votes on it.
	const block = 400
	err := parallel.Blocks(context.Background(), x.Rows(), block, func(start, end int) {
		votes := make([]int64, end-start)
		for _, t := range m.trees {
			t.vote(votes, learn.Matrix{Values: x.Values[start*x.Cols : end*x.Cols], Cols: x.Cols})
		}
		for i, sum := range votes {
			dst[start+i] = margin(sum, len(m.trees))
		}
	})
	if err != nil {
		panic(err) // Only a panic in a block gets here, and scores left unwritten would read as "no flare".
	}
}
