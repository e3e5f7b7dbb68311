package knn

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/flare-operator/flare-operator/internal/model/learn"
)

// axes turns rows to their principal axes, in single precision. The features are strongly correlated, so boxes
// along these axes are far tighter than boxes along the features. No distance grows, except by rounding.
type axes struct {
	centre []float64
	// directions has an orthonormal row for each axis.
	directions []float64
}

// clamp keeps squares finite in single precision. It can only bring two values closer.
func clamp(value float64) float64 {
	const limit = 1e15
	if math.Abs(value) > limit {
		return math.Copysign(limit, value)
	}
	return value
}

// newAxes looks at a sample of the rows only: the choice of axes affects speed, never results.
func newAxes(x learn.Matrix) axes {
	const sampleRows = 256
	rows := min(x.Rows(), sampleRows)
	a := axes{centre: make([]float64, x.Cols), directions: make([]float64, x.Cols*x.Cols)}
	sample := mat.NewDense(rows, x.Cols, nil)
	for i := range rows {
		for j, value := range x.Row(i * x.Rows() / rows) {
			sample.Set(i, j, clamp(value))
			a.centre[j] += clamp(value) / float64(rows)
		}
	}
	var covariance mat.SymDense
	var eigen mat.EigenSym
	if rows > 1 {
		stat.CovarianceMatrix(&covariance, sample, nil)
		if eigen.Factorize(&covariance, true) {
			var vectors mat.Dense
			eigen.VectorsTo(&vectors)
			mat.NewDense(x.Cols, x.Cols, a.directions).Copy(vectors.T())
			return a
		}
	}
	for j := range x.Cols {
		a.directions[j*x.Cols+j] = 1
	}
	return a
}

// project writes the row's coordinates to dst, and its offset from the centre to centred.
func (a axes) project(dst []float32, centred, row []float64) {
	for j, value := range row {
		centred[j] = clamp(value) - a.centre[j]
	}
	for axis := range dst {
		var sum float64
		for j, weight := range a.directions[axis*len(centred):][:len(centred)] {
			sum += weight * centred[j]
		}
		dst[axis] = float32(sum)
	}
}
