package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/learn/forest"
	"github.com/flare-operator/flare-operator/internal/model/learn/knn"
	"github.com/flare-operator/flare-operator/internal/model/learn/logistic"
	"github.com/flare-operator/flare-operator/internal/model/learn/svm"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Algorithm names a classifier.
type Algorithm string

// The paper's four classifiers, and AlgorithmBest, which compares them on the same splits and keeps the winner.
const (
	AlgorithmLogistic Algorithm = "LogisticRegression"
	AlgorithmSVM      Algorithm = "SVM"
	AlgorithmKNN      Algorithm = "KNN"
	AlgorithmForest   Algorithm = "RandomForest"
	AlgorithmBest     Algorithm = "Best"
)

// family is all that training knows of one algorithm.
type family struct {
	name    Algorithm
	learner learn.Learner
	// tunes names the lists of a Grid that it reads.
	tunes []string
	// grid lists the points to try, simplest first, so that a tie goes to the simplest.
	grid func(Grid) []learn.Params
	// rowBudget is the most rows that an operational fit uses.
	rowBudget int
	// work is the rough cost of fitting the whole grid once, in seconds of one core.
	work func(grid []learn.Params, rows, cols float64) float64
	// voters is how many votes a score is the share of. It is nil if scores are not votes.
	voters func(learn.Params) int
	// cellsPerRow is how many numbers a fit holds for each row. It is nil if they are few.
	cellsPerRow func(learn.Params) int
	// unweighted says that an operational fit leaves the classes at their natural rates, since its likelihood is
	// what makes its probabilities good. Otherwise they are weighted equally, as in the paper.
	unweighted bool
}

// thinRowBudget costs little skill, because one hour's row nearly repeats the last.
const thinRowBudget = 6000

// algorithmTable has every algorithm, simplest first.
var algorithmTable = []family{
	{
		name: AlgorithmLogistic, tunes: []string{"c"}, unweighted: true,
		learner: logistic.Learner{}, rowBudget: 250_000,
		grid: func(g Grid) []learn.Params {
			return points(g.C, decades(-5, 4), func(c float64) learn.Params { return learn.Params{C: c} })
		},
		work: func(grid []learn.Params, rows, cols float64) float64 {
			return 1e-9 * float64(len(grid)) * rows * (cols + 5) * (cols + 5)
		},
	},
	{
		name: AlgorithmSVM, tunes: []string{"c", "gamma"},
		learner: svm.Learner{}, rowBudget: thinRowBudget,
		grid: func(g Grid) []learn.Params {
			return slices.Concat(points(g.C, decades(-4, 2), func(c float64) []learn.Params {
				return points(g.Gamma, decades(-5, 1), func(gamma float64) learn.Params { return learn.Params{C: c, Gamma: gamma} })
			})...)
		},
		work: func(grid []learn.Params, rows, cols float64) float64 {
			work := 3e-10 * float64(len(grid)) * rows * rows * (1 + cols/50)
			if rows > thinRowBudget { // the kernel matrix is no longer kept
				work *= 2
			}
			return work
		},
	},
	{
		name: AlgorithmKNN, tunes: []string{"neighbors"},
		voters: func(p learn.Params) int { return p.Neighbors },
		// Among denser rows, all sixteen neighbors would be hours of one region.
		learner: knn.Learner{}, rowBudget: 1500,
		grid: func(g Grid) []learn.Params {
			return points(g.Neighbors, steps(1, 16, 1), func(k int) learn.Params { return learn.Params{Neighbors: k} })
		},
		work: func(grid []learn.Params, rows, cols float64) float64 {
			return 2e-11*rows*rows*cols + 2e-8*rows*float64(grid[len(grid)-1].Neighbors)
		},
	},
	{
		name: AlgorithmForest, tunes: []string{"trees"},
		voters:      func(p learn.Params) int { return p.Trees },
		cellsPerRow: func(p learn.Params) int { return p.Trees },
		learner:     forest.Learner{}, rowBudget: thinRowBudget,
		grid: func(g Grid) []learn.Params {
			return points(g.Trees, steps(10, 1000, 110), func(trees int) learn.Params { return learn.Params{Trees: trees} })
		},
		work: func(grid []learn.Params, rows, cols float64) float64 {
			return 1e-9 * float64(grid[len(grid)-1].Trees) * rows * math.Log2(rows) * math.Sqrt(cols)
		},
	},
}

// Algorithms lists the classifiers, simplest first, and families finds each by its name.
var Algorithms, families = func() (names []Algorithm, byName map[Algorithm]family) {
	byName = map[Algorithm]family{}
	for _, f := range algorithmTable {
		names, byName[f.name] = append(names, f.name), f
	}
	return names, byName
}()

// countOf is zero for a trait that an algorithm does not have.
func countOf(trait func(learn.Params) int, params learn.Params) int {
	if trait == nil {
		return 0
	}
	return trait(params)
}

// points maps the given values, or else the paper's, in ascending order and without repeats.
func points[V cmp.Ordered, P any](given, paper []V, point func(V) P) []P {
	if len(given) == 0 {
		given = paper
	}
	var grid []P
	for _, value := range slices.Compact(slices.Sorted(slices.Values(given))) {
		grid = append(grid, point(value))
	}
	return grid
}

func decades(first, last int) []float64 {
	return points(nil, steps(first, last, 1), math.Pow10)
}

func steps(first, last, step int) []int {
	var values []int
	for value := first; value <= last; value += step {
		values = append(values, value)
	}
	return values
}

// fitting returns an algorithm's grid for fits on as few as the given rows. A k that needs more
// rows is dropped from the paper's grid, and refused in the user's.
func (g Grid) fitting(algorithm Algorithm, rows int) ([]learn.Params, error) {
	grid := families[algorithm].grid(g)
	if k := grid[len(grid)-1].Neighbors; k > rows && len(g.Neighbors) > 0 {
		return nil, invalid.Errorf("KNN cannot use %d neighbors when a fold trains on %d rows: use at most %d", k, rows, rows)
	}
	return slices.DeleteFunc(grid, func(p learn.Params) bool { return p.Neighbors > rows }), nil
}

// expand returns the algorithms that a choice stands for.
func (a Algorithm) expand() []Algorithm {
	if a == AlgorithmBest {
		return Algorithms
	}
	return []Algorithm{a}
}
