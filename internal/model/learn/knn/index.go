package knn

import (
	"context"
	"math"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model/learn/vec"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

// fanOut is the number of rows in a leaf and of children in a node: as many as one call of vec.Within measures.
const fanOut = len(vec.Lanes{})

// level is one storey of the tree. Its members are rows at the bottom, and elsewhere the groups of the level below.
type level struct {
	// low and high are the corners of each member's box, by group and then axis. For rows they are the same.
	low, high []vec.Lanes
	// earliest is the least row number within each member.
	earliest []int32
}

// index is a k-d tree, split at medians and packed into full groups, so that it needs no pointers.
type index struct {
	x    learn.Matrix
	axes axes
	// order lists the rows leaf by leaf.
	order []int32
	// levels run from the rows up to a single group.
	levels []level
}

func newIndex(ctx context.Context, x learn.Matrix) (*index, error) {
	rows := x.Rows()
	if rows < 1 || rows > math.MaxInt32 {
		return nil, invalid.Errorf("KNN learns from 1 to %d rows, not %d: change the period or the cadence", math.MaxInt32, rows)
	}
	ix := &index{x: x, axes: newAxes(x), order: make([]int32, rows)}
	p := points{values: make([]float32, len(x.Values)), cols: x.Cols}
	keys := make([]sortKey, rows)
	err := parallel.Blocks(ctx, rows, blockRows, func(start, end int) {
		centred := make([]float64, x.Cols)
		for row := start; row < end; row++ {
			keys[row] = sortKey(row)
			ix.axes.project(p.of(keys[row]), centred, x.Row(row))
		}
	})
	if err != nil {
		return nil, err
	}
	if err := p.arrange(ctx, keys); err != nil {
		return nil, err
	}

	leaves := make([]vec.Lanes, groups(rows)*x.Cols)
	err = parallel.Blocks(ctx, rows, blockRows, func(start, end int) {
		for i := start; i < end; i++ {
			ix.order[i] = keys[i].row()
			leaf := leaves[i/fanOut*x.Cols:]
			for axis, value := range p.of(keys[i]) {
				leaf[axis][i%fanOut] = value
			}
		}
	})
	if err != nil {
		return nil, err
	}
	top := level{low: leaves, high: leaves, earliest: ix.order}
	for ix.levels = []level{top}; len(top.earliest) > fanOut; ix.levels = append(ix.levels, top) {
		if top, err = top.enclose(ctx, x.Cols); err != nil {
			return nil, err
		}
	}
	return ix, nil
}

func groups(members int) int { return (members + fanOut - 1) / fanOut }

// members returns the earliest row of each member of a group. Only the last group can be short.
func (l *level) members(group int) []int32 {
	return l.earliest[group*fanOut : min((group+1)*fanOut, len(l.earliest))]
}

// enclose returns the level above, which has a box around each group of this one.
func (l *level) enclose(ctx context.Context, cols int) (level, error) {
	count := groups(len(l.earliest))
	above := level{make([]vec.Lanes, groups(count)*cols), make([]vec.Lanes, groups(count)*cols), make([]int32, count)}
	return above, parallel.For(ctx, groups(count), func(parent int) error {
		for lane := range above.members(parent) {
			group := parent*fanOut + lane
			members := l.members(group)
			above.earliest[group] = slices.Min(members)
			for axis := range cols {
				low, high := extent(l.low[group*cols+axis][:len(members)], l.high[group*cols+axis][:len(members)])
				above.low[parent*cols+axis][lane], above.high[parent*cols+axis][lane] = low, high
			}
		}
		return nil
	})
}

// extent compares integers, which unlike floats need neither a branch nor care for NaN.
func extent(lows, highs []float32) (low, high float32) {
	least, most := int32(math.MaxInt32), int32(math.MinInt32)
	for i := range lows {
		least, most = min(least, ordinal(lows[i])), max(most, ordinal(highs[i]))
	}
	return fromOrdinal(least), fromOrdinal(most)
}

// ordinal maps floats to integers in the same order.
func ordinal(value float32) int32 { return flipNegative(int32(math.Float32bits(value))) }

func fromOrdinal(n int32) float32 { return math.Float32frombits(uint32(flipNegative(n))) }

func flipNegative(n int32) int32 { return n ^ (n >> 31 & math.MaxInt32) }
