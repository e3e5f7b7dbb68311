// Package knn classifies a row by the equal votes of its k nearest training rows, in exact Euclidean distance.
//
// Of rows at the same distance, the earlier is the nearer. A tied vote scores zero, which means no flare.
// If there are fewer than k training rows, all of them vote.
package knn

import (
	"context"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

// blockRows is how many rows a core takes at once: few enough to cancel soon.
const blockRows = 128

// Learner fits nearest-neighbour classifiers. It reads Params.Neighbors.
type Learner struct{}

type model struct {
	index     *index
	flares    []bool
	neighbors int
}

// Fit implements learn.Learner. The classifier keeps a copy of the rows.
func (Learner) Fit(ctx context.Context, problem learn.Problem, params learn.Params) (learn.Classifier, error) {
	if err := checkNeighbors(params.Neighbors); err != nil {
		return nil, err
	}
	rows, err := newIndex(ctx, learn.Matrix{Values: slices.Clone(problem.X.Values), Cols: problem.X.Cols})
	if err != nil {
		return nil, err
	}
	return &model{rows, slices.Clone(problem.Y), min(params.Neighbors, len(problem.Y))}, nil
}

// HeldOut implements learn.Learner, with exactly the scores of separate fits. One index serves every fold,
// and one search for each row serves every k.
func (Learner) HeldOut(ctx context.Context, problem learn.Problem, folds learn.Folds, grid []learn.Params) ([][]float64, error) {
	scores := make([][]float64, len(grid))
	most := 1
	for point, params := range grid {
		if err := checkNeighbors(params.Neighbors); err != nil {
			return nil, err
		}
		scores[point], most = make([]float64, len(problem.Y)), max(most, params.Neighbors)
	}
	rows, err := newIndex(ctx, problem.X)
	if err != nil {
		return nil, err
	}
	most = min(most, len(problem.Y))
	err = parallel.Blocks(ctx, len(problem.Y), blockRows, func(start, end int) {
		s := newSearch(rows, most)
		s.foldOf = folds.Of
		votes := make([]int, most+1)
		// In the index's order, one row's neighbours are still in the cache from the row before.
		for _, row := range rows.order[start:end] {
			s.heldFold = folds.Of[row]
			found := s.nearest(problem.X.Row(int(row)))
			for i, n := range found {
				votes[i+1] = votes[i] + vote(problem.Y[n.row])
			}
			for point, params := range grid {
				voters := min(params.Neighbors, len(found))
				scores[point][row] = margin(votes[voters], voters)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return scores, nil
}

// Score implements learn.Classifier.
func (m *model) Score(dst []float64, x learn.Matrix) {
	err := parallel.Blocks(context.Background(), x.Rows(), blockRows, func(start, end int) {
		s := newSearch(m.index, m.neighbors)
		for i := start; i < end; i++ {
			found, votes := s.nearest(x.Row(i)), 0
			for _, n := range found {
				votes += vote(m.flares[n.row])
			}
			dst[i] = margin(votes, len(found))
		}
	})
	if err != nil {
		panic(err) // Only a panic in a block gets here, and scores left unwritten would read as "no flare".
	}
}

func checkNeighbors(k int) error {
	if k < 1 {
		return invalid.Errorf("KNN cannot use %d neighbors: choose 1 or more", k)
	}
	return nil
}

func vote(flares bool) int {
	if flares {
		return 1
	}
	return 0
}

func margin(votes, voters int) float64 { return float64(votes)/float64(voters) - 0.5 }
