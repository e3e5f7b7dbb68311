// Package logistic is L2-regularised logistic regression. Like scikit-learn, it minimises C times the
// weighted loss plus half the squared weights, and does not penalise the intercept.
package logistic

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/learn/vec"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

const formatTag = "LOG1"

// Model gives the log odds of a flare as a linear function of a row.
type Model struct {
	Weights   []float64
	Intercept float64
}

// Score writes each row's log odds into dst.
func (m Model) Score(dst []float64, x learn.Matrix) {
	for i := range x.Rows() {
		dst[i] = m.logOdds(x.Row(i))
	}
}

func (m Model) logOdds(row []float64) float64 {
	sum := m.Intercept
	for j, x := range row[:len(m.Weights)] {
		sum += m.Weights[j] * x
	}
	return sum
}

// MarshalBinary encodes the model for Learner.Load.
func (m Model) MarshalBinary() ([]byte, error) {
	return vec.Encode(formatTag, append(slices.Clone(m.Weights), m.Intercept)), nil
}

// modelOf reads coefficients, which are the weights and then the intercept.
func modelOf(coefficients []float64) Model {
	cols := len(coefficients) - 1
	return Model{Weights: coefficients[:cols:cols], Intercept: coefficients[cols]}
}

// Learner fits logistic regression. Its classifiers are of type Model (not *Model).
type Learner struct{}

// Fit finds the model for params.C.
func (Learner) Fit(ctx context.Context, problem learn.Problem, params learn.Params) (learn.Classifier, error) {
	if err := checkGrid(params); err != nil {
		return nil, err
	}
	blocks, err := pack(ctx, problem, learn.Folds{Of: make([]int, len(problem.Y)), Count: 1})
	if err != nil {
		return nil, err
	}
	search, err := startNewton(ctx, blocks, problem)
	if err != nil {
		return nil, err
	}
	model, err := search.minimize(ctx, params.C)
	if err != nil {
		return nil, err
	}
	return model, nil
}

// HeldOut packs the rows once for all folds. Each fold then goes from the smallest C to the largest,
// starting each fit at the last one's solution, whose derivatives make the first step free.
func (Learner) HeldOut(ctx context.Context, problem learn.Problem, folds learn.Folds, grid []learn.Params) ([][]float64, error) {
	if err := checkGrid(grid...); err != nil {
		return nil, err
	}
	blocks, err := pack(ctx, problem, folds)
	if err != nil {
		return nil, err
	}
	scores, path := make([][]float64, len(grid)), make([]int, len(grid))
	for point := range grid {
		scores[point], path[point] = make([]float64, len(problem.Y)), point
	}
	slices.SortStableFunc(path, func(a, b int) int { return cmp.Compare(grid[a].C, grid[b].C) })

	err = parallel.For(ctx, folds.Count, func(fold int) error {
		training := slices.DeleteFunc(slices.Clone(blocks), func(b block) bool { return b.fold == fold })
		heldOut := slices.DeleteFunc(slices.Clone(blocks), func(b block) bool { return b.fold != fold })
		search, err := startNewton(ctx, training, problem)
		if err != nil {
			return err
		}
		for _, point := range path {
			model, err := search.minimize(ctx, grid[point].C)
			if err != nil {
				return err
			}
			for _, b := range heldOut {
				for _, row := range b.rows {
					scores[point][row] = model.logOdds(problem.X.Row(row))
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return scores, nil
}

// Load reverses Model.MarshalBinary.
func (Learner) Load(data []byte, cols int) (learn.Classifier, error) {
	coefficients, err := vec.Decode(formatTag, data)
	if err != nil {
		return nil, fmt.Errorf("reading a logistic model: %w", err)
	}
	if cols < 1 || len(coefficients) != cols+1 {
		return nil, fmt.Errorf("the logistic model has %d columns, not %d", len(coefficients)-1, cols)
	}
	return modelOf(coefficients), nil
}

func checkGrid(grid ...learn.Params) error {
	for _, params := range grid {
		if params.C <= 0 || !vec.Finite(params.C, 1/params.C) {
			return invalid.Errorf("logistic regression cannot use C = %g: give a positive number, such as 1", params.C)
		}
	}
	return nil
}
