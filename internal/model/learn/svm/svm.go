// Package svm is the support vector classifier (C-SVC) with the kernel exp(-γ·distance²), solved to
// libsvm's tolerance.
package svm

import (
	"context"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/learn/vec"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Learner fits the SVM. Its classifiers are of type *Model.
type Learner struct{}

// Fit finds the model for params.C and params.Gamma.
func (Learner) Fit(ctx context.Context, problem learn.Problem, params learn.Params) (learn.Classifier, error) {
	if err := checkGrid(params); err != nil {
		return nil, err
	}
	k, err := openKernel(ctx, problem.X, params.Gamma)
	if err != nil {
		return nil, err
	}
	defer k.close()
	s, err := newSolver(k, problem, everyRow)
	if err != nil {
		return nil, err
	}
	if err := s.solve(ctx, params.C); err != nil {
		return nil, err
	}
	return s.model(), nil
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
