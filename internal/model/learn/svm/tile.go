package svm

import (
	"context"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/learn/vec"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

// tileRows keeps a tile in the first-level cache, and is not a power of two so that its columns fall
// into different cache sets.
const tileRows = 15 * vec.Width

// tile is up to tileRows rows as columns, padded with zeros.
type tile struct {
	length  int
	columns []float64
}

func (t *tile) fill(rows int, row func(i int) []float64) {
	t.length = vec.Padded(rows)
	size := t.length * len(row(0))
	t.columns = slices.Grow(t.columns[:0], size)[:size]
	clear(t.columns)
	for i := range rows {
		for j, value := range row(i) {
			t.columns[j*t.length+i] = value
		}
	}
}

func tilesOf(x learn.Matrix) []tile {
	tiles := make([]tile, (x.Rows()+tileRows-1)/tileRows)
	for at := range tiles {
		first := at * tileRows
		tiles[at].fill(min(tileRows, x.Rows()-first), func(i int) []float64 { return x.Row(first + i) })
	}
	return tiles
}

// likenesses returns the kernel between point and each of the tile's rows, in buffer.
func (t tile) likenesses(buffer *[tileRows]float64, point []float64, gamma float64) []float64 {
	values := buffer[:t.length]
	vec.SquaredDistances(values, t.columns, point)
	vec.Decay(values, values, gamma)
	return values
}

// unlikenesses writes one minus the kernel. The coefficients sum to zero, so this serves as well as
// the kernel itself, and keeps its digits in float32 when γ is small.
func (t tile) unlikenesses(dst []float32, point []float64, gamma float64) {
	const justOverOne = 1 + 1e-12 // Keeps the step between two equal rows finite.
	var buffer [tileRows]float64
	vec.SubtractFrom(dst[:t.length], justOverOne, t.likenesses(&buffer, point, gamma))
}

// kernelSum is the function Σ coefficient·kernel(vector, ·).
type kernelSum struct {
	vectors learn.Matrix
	tiles   []tile
	// coefficients is padded with zeros, as the last tile is.
	coefficients []float64
	gamma        float64
}

func newKernelSum(vectors learn.Matrix, coefficients []float64, gamma float64) kernelSum {
	padded := make([]float64, vec.Padded(len(coefficients)))
	copy(padded, coefficients)
	return kernelSum{vectors: vectors, tiles: tilesOf(vectors), coefficients: padded, gamma: gamma}
}

// addTo adds the function's value at each row of x to dst, on all cores.
func (s kernelSum) addTo(ctx context.Context, dst []float64, x learn.Matrix) error {
	const batch = 256
	return parallel.Blocks(ctx, x.Rows(), batch, func(start, end int) {
		var buffer [tileRows]float64
		for at, t := range s.tiles {
			coefficients := s.coefficients[at*tileRows:][:t.length]
			for i := start; i < end; i++ {
				vec.AddDots(dst[i:i+1], coefficients, t.likenesses(&buffer, x.Row(i), s.gamma))
			}
		}
	})
}
