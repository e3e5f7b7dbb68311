package magnetogram

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// JSOC's "potential" is not that of a true potential field, but its keywords rest on it. It sums
// Bz over distance in a window that reaches 10 pixels back and 9 forward on each axis.
const (
	reach  = 10
	window = 2 * reach
	// depth is how far below the surface, in pixels, the sources lie.
	depth = 0.001
	// folds is how many rows are left of the window when those at equal distances are added together.
	folds = reach + 1
)

// kernel has a weight for each column of the window and, within that, each folded row.
var kernel = func() (weights [window * folds]float64) {
	for i := range weights {
		dx, dy := float64(i/folds-reach), float64(i%folds)
		weights[i] = depth / math.Sqrt(dx*dx+dy*dy+depth*depth)
	}
	return weights
}()

// potential is computed only beside the mask's pixels, where its gradient is taken.
func (f *field) potential(ctx context.Context) ([]float64, error) {
	phi := make([]float64, len(f.bz))
	return phi, f.eachBand(ctx, func(_, top, bottom int) error {
		// With the folded rows interleaved and padded, each pixel's window is one stretch of memory.
		folded := make([]float64, (f.width+window)*folds)
		outside := make([]float64, f.width)
		for y := top; y < bottom; y++ {
			f.potentialRow(y, rowOf(f, phi, y), folded, outside)
		}
		return nil
	})
}

func (f *field) potentialRow(y int, phi, folded, outside []float64) {
	var before, after [folds][]float64
	for dy := range folds {
		before[dy], after[dy] = outside, outside
		if y-dy >= 0 {
			before[dy] = rowOf(f, f.bz, y-dy)
		}
		if 0 < dy && dy < reach && y+dy < f.height {
			after[dy] = rowOf(f, f.bz, y+dy)
		}
	}
	previous, current, next := rowOf(f, f.mask, max(y-1, 0)), rowOf(f, f.mask, y), rowOf(f, f.mask, min(y+1, f.height-1))
	column := 0 // the first that is not folded yet
	for x := range phi {
		if !previous[x] && !next[x] && !current[max(x-1, 0)] && !current[min(x+1, len(phi)-1)] {
			continue
		}
		for column = max(column, x-reach); column < min(x+reach, len(phi)); column++ {
			cells := folded[(column+reach)*folds:][:folds]
			for dy := range cells {
				cells[dy] = orZero(before[dy][column]) + orZero(after[dy][column])
			}
		}
		phi[x] = floats.Dot(kernel[:], folded[x*folds:][:len(kernel)])
	}
}

func orZero(value float64) float64 {
	if math.IsNaN(value) {
		return 0
	}
	return value
}
