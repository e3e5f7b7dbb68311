package model

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/flare-operator/flare-operator/internal/model/learn"
)

// maxFScore stands in for the infinite score of a feature that is constant within each class.
const maxFScore = 1e15

// FScore is the one-way ANOVA F statistic of the two classes. It is 0 where it is undefined.
func FScore(values []float64, flared []bool) float64 {
	var quiet, flaring []float64
	for i, value := range values {
		if flared[i] {
			flaring = append(flaring, value)
		} else {
			quiet = append(quiet, value)
		}
	}
	if len(quiet) == 0 || len(flaring) == 0 || len(values) < 3 || isConstant(values) {
		return 0
	}
	quietMean, quietVariance := stat.PopMeanVariance(quiet, nil)
	flaringMean, flaringVariance := stat.PopMeanVariance(flaring, nil)
	n0, n1, gap := float64(len(quiet)), float64(len(flaring)), flaringMean-quietMean
	between := n0 * n1 / (n0 + n1) * gap * gap
	within := max(n0*quietVariance+n1*flaringVariance, 0) / (n0 + n1 - 2)
	if between == 0 {
		return 0
	}
	return min(between/within, maxFScore)
}

// Correlations returns Pearson's coefficient for each pair of columns. A constant column correlates with no other.
func Correlations(columns [][]float64) [][]float64 {
	matrix := make([][]float64, len(columns))
	for i := range columns {
		matrix[i] = make([]float64, len(columns))
		matrix[i][i] = 1
		for j := range i {
			r := stat.Correlation(columns[i], columns[j], nil)
			if Usable(r) && !isConstant(columns[i]) && !isConstant(columns[j]) {
				matrix[i][j] = min(max(r, -1), 1)
				matrix[j][i] = matrix[i][j]
			}
		}
	}
	return matrix
}

// CorrelatedGroups takes columns best first. Each joins the first group with whose leader its absolute
// correlation is above the limit, or else leads a new one. A group lists its leader first.
func CorrelatedGroups(correlations [][]float64, bestFirst []int, limit float64) [][]int {
	var groups [][]int
	for _, column := range bestFirst {
		at := slices.IndexFunc(groups, func(group []int) bool { return math.Abs(correlations[group[0]][column]) > limit })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], column)
	}
	return groups
}

// BestFirst returns the indexes of the scores from highest to lowest. Equal scores keep their order.
func BestFirst(scores []float64) []int {
	order := steps(0, len(scores)-1, 1)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}

// pick returns the columns to keep, best first.
func (s Selection) pick(x learn.Matrix, flared []bool) []int {
	rows := mat.NewDense(x.Rows(), x.Cols, x.Values)
	columns, scores := make([][]float64, x.Cols), make([]float64, x.Cols)
	for j := range columns {
		columns[j] = mat.Col(nil, j, rows)
		scores[j] = FScore(columns[j], flared)
	}
	kept := BestFirst(scores)
	if s.Method == SelectCorrelation {
		groups := CorrelatedGroups(Correlations(columns), kept, s.MaxCorrelation)
		kept = nil
		for _, group := range groups {
			kept = append(kept, group[0])
		}
	}
	if s.Count > 0 {
		kept = kept[:min(s.Count, len(kept))]
	}
	return kept
}
