// Package learn is the interface that the classifiers share.
//
// Every result depends only on its inputs and the seed, never on the number of cores.
package learn

import "context"

// Matrix is row-major, finite and already scaled. Learners leave it unchanged.
type Matrix struct {
	Values []float64
	Cols   int
}

// Rows is the number of rows.
func (m Matrix) Rows() int { return len(m.Values) / m.Cols }

// Row returns row i, sharing its memory.
func (m Matrix) Row(i int) []float64 { return m.Values[i*m.Cols : (i+1)*m.Cols] }

// Problem is rows to learn from. Both classes are present, in the training part of every fold too.
type Problem struct {
	X Matrix
	Y []bool
	// Balanced gives the two classes equal total weight. KNN and the forest ignore it, as in the paper.
	Balanced bool
	Seed     uint64
}

// Params is one point of a grid. Each learner reads only its own fields.
type Params struct {
	// C is the inverse strength of regularisation, for logistic regression and the SVM.
	C float64 `json:"c,omitempty"`
	// Gamma is the inverse squared width of the SVM's kernel.
	Gamma float64 `json:"gamma,omitempty"`
	// Neighbors is KNN's k.
	Neighbors int `json:"neighbors,omitempty"`
	// Trees is the size of the forest.
	Trees int `json:"trees,omitempty"`
}

// Folds assigns each row to the fold in which it is held out.
type Folds struct {
	Of    []int
	Count int
}

// Learner fits one kind of classifier, on all cores, and stops soon after its context ends.
type Learner interface {
	Fit(ctx context.Context, problem Problem, params Params) (Classifier, error)
	// HeldOut returns, for each grid point, each row's score from a fit on the other folds.
	// It shares work between points and folds, and decides as separate fits would.
	HeldOut(ctx context.Context, problem Problem, folds Folds, grid []Params) ([][]float64, error)
	// Load reverses MarshalBinary for a classifier of the given number of columns.
	// Bytes that are not such a classifier are an error.
	Load(data []byte, cols int) (Classifier, error)
}

// Classifier is a fitted model, safe for concurrent use.
type Classifier interface {
	// Score writes one number for each row of x into dst. Higher is more dangerous, and the
	// classifier's own rule says "flare" exactly when it is above zero. It is the log odds for logistic
	// regression, the decision value for the SVM, and the share of votes less one half for the others.
	Score(dst []float64, x Matrix)
	MarshalBinary() ([]byte, error)
}

// Noter is a Classifier that may have something to tell the user about its fit.
type Noter interface {
	// Note is a sentence, or empty.
	Note() string
}
