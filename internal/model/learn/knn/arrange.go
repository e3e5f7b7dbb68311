package knn

import (
	"context"

	"github.com/flare-operator/flare-operator/internal/model/learn/vec"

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
	vec.SelectLeast(keys, middle)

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
