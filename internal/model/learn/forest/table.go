package forest

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

// A code stands for one cell. From its highest bit down it holds the cell's bin, the row's class, and the
// place of the cell's value within the bin.
const (
	placeBits    = 7
	binShift     = placeBits + 1
	valuesPerBin = 1 << placeBits
	maxRows      = 1 << (32 - binShift)
)

// column is one feature, in bins that lose nothing. The best Gini cut never falls between two neighbouring
// values whose rows are all of one class, so such values share a bin; a value found in both classes has its own.
type column struct {
	codes []uint32
	// distinct is the column's values in rising order, and starts is the index in it of each bin's first.
	distinct []float64
	starts   []uint32
}

func (c *column) value(code uint32) float64 {
	return c.distinct[c.starts[code>>binShift]+code%valuesPerBin]
}

// table is the training rows in the form that trees grow from.
type table struct {
	columns []column
	// classes is 1 for a flaring row and 0 for a quiet one.
	classes []uint8
}

func newTable(ctx context.Context, x learn.Matrix, y []bool) (*table, error) {
	if len(y) == 0 || len(y) > maxRows {
		return nil, invalid.Errorf("a random forest learns from 1 to %d rows, not %d: change the period or the cadence", maxRows, len(y))
	}
	t := &table{columns: make([]column, x.Cols), classes: make([]uint8, len(y))}
	for i, flares := range y {
		if flares {
			t.classes[i] = 1
		}
	}
	return t, parallel.For(ctx, x.Cols, func(j int) error {
		values := make([]float64, len(y))
		for i := range values {
			values[i] = x.Values[i*x.Cols+j]
		}
		t.columns[j] = newColumn(values, t.classes)
		return nil
	})
}

func newColumn(values []float64, classes []uint8) column {
	const bothClasses = 0b11
	c := column{codes: make([]uint32, len(values)), distinct: make([]float64, 0, len(values))}
	order := risingOrder(values)
	var binClasses uint8
	var place uint32
	for len(order) > 0 {
		value := values[order[0].row]
		equal, valueClasses := 1, uint8(1)<<classes[order[0].row]
		for ; equal < len(order) && values[order[equal].row] == value; equal++ {
			valueClasses |= 1 << classes[order[equal].row]
		}
		place++
		if valueClasses != binClasses || valueClasses == bothClasses || place == valuesPerBin {
			c.starts = append(c.starts, uint32(len(c.distinct)))
			binClasses, place = valueClasses, 0
		}
		c.distinct = append(c.distinct, value)
		code := uint32(len(c.starts)-1)<<binShift | place
		for _, cell := range order[:equal] {
			c.codes[cell.row] = code | uint32(classes[cell.row])<<placeBits
		}
		order = order[equal:]
	}
	return c
}

type keyedRow struct{ key, row uint32 }

// risingOrder sorts the rows by value: a radix sort in single precision, then a comparison of what that leaves tied.
func risingOrder(values []float64) []keyedRow {
	const digitBits, digitValues = 11, 1 << 11
	order, spare := make([]keyedRow, len(values)), make([]keyedRow, len(values))
	var next [3][digitValues]uint32
	for i, value := range values {
		bits := math.Float32bits(float32(value))
		key := bits ^ (uint32(int32(bits)>>31) | 1<<31)
		order[i] = keyedRow{key, uint32(i)}
		next[0][key%digitValues]++
		next[1][key>>digitBits%digitValues]++
		next[2][key>>(2*digitBits)]++
	}
	for pass := range next {
		var start uint32
		for digit, count := range &next[pass] {
			next[pass][digit] = start
			start += count
		}
		for _, cell := range order {
			at := &next[pass][cell.key>>(pass*digitBits)%digitValues]
			spare[*at] = cell
			*at++
		}
		order, spare = spare, order
	}
	for start, end := 0, 1; start < len(order); start, end = end, end+1 {
		for end < len(order) && order[end].key == order[start].key {
			end++
		}
		if end-start > 1 {
			slices.SortFunc(order[start:end], func(a, b keyedRow) int { return cmp.Compare(values[a.row], values[b.row]) })
		}
	}
	return order
}
