package knn

import (
	"context"
	"math/bits"
	"slices"

	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

// sortKey has a coordinate in its upper half and a row number in its lower, so no two are equal.
type sortKey int64

func (k sortKey) row() int32 { return int32(k) }

// points is the projected rows, row-major.
type points struct {
	values []float32
	cols   int
}

func (p points) of(k sortKey) []float32 { return p.values[int(k.row())*p.cols:][:p.cols] }

// arrange orders the keys so that each aligned run of fanOut rows, of fanOut² rows and so on is a compact cell.
func (p points) arrange(ctx context.Context, keys []sortKey) error {
	const worthSharing = 2048
	if len(keys) <= fanOut {
		return nil
	}
	unit := fanOut
	for unit*fanOut < len(keys) {
		unit *= fanOut
	}
	middle := (len(keys) + unit - 1) / unit / 2 * unit

	coordinates := p.values[p.widestAxis(keys):]
	for i, k := range keys {
		keys[i] = sortKey(ordinal(coordinates[int(k.row())*p.cols]))<<32 | sortKey(k.row())
	}
	selectLeast(keys, middle)

	if len(keys) >= worthSharing {
		halves := [][]sortKey{keys[:middle], keys[middle:]}
		return parallel.For(ctx, len(halves), func(i int) error { return p.arrange(ctx, halves[i]) })
	}
	if err := p.arrange(ctx, keys[:middle]); err != nil {
		return err
	}
	return p.arrange(ctx, keys[middle:])
}

// widestAxis is the axis along which a sample of the rows varies most.
func (p points) widestAxis(keys []sortKey) int {
	var buffer [64]int
	starts := buffer[:min(max(len(keys)/8, 16), len(buffer))]
	step := len(keys) / len(starts)
	for i := range starts {
		starts[i] = int(keys[i*step].row()) * p.cols
	}
	widest, widestSpread := 0, float32(0)
	for axis := range p.cols {
		origin := p.values[starts[0]+axis]
		var sum, squares float32
		for _, start := range starts {
			offset := p.values[start+axis] - origin
			sum += offset
			squares += offset * offset
		}
		if spread := squares - sum*sum/float32(len(starts)); spread > widestSpread {
			widest, widestSpread = axis, spread
		}
	}
	return widest
}

// selectLeast moves the n least keys to the front. It is a quickselect that sorts once pivots keep failing.
func selectLeast(keys []sortKey, n int) {
	for attempts := 4 * bits.Len(uint(len(keys))); n > 0 && n < len(keys); attempts-- {
		if len(keys) < 4 || attempts == 0 {
			slices.Sort(keys)
			return
		}
		a, b, c := keys[len(keys)/4], keys[len(keys)/2], keys[len(keys)*3/4]
		less := moveLessToFront(keys, max(min(a, b), min(max(a, b), c)))
		if n <= less {
			keys = keys[:less]
		} else {
			keys, n = keys[less:], n-less
		}
	}
}

// moveLessToFront swaps at every step, which is cheaper than a branch that cannot be predicted.
func moveLessToFront(keys []sortKey, pivot sortKey) (less int) {
	for i, k := range keys {
		keys[i], keys[less] = keys[less], k
		step := 0
		if k < pivot {
			step = 1
		}
		less += step
	}
	return less
}
