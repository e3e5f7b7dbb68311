package files

import (
	"strings"

	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

// memo parses each of a column's few distinct values once.
type memo[T any] map[string]T

func (m *memo[T]) get(table *tabular.Table, column int, parse func(*tabular.Table, int) T) T {
	const mostValues, longestValue = 8192, 100
	cell := table.Cell(column)
	if value, known := (*m)[cell]; known {
		return value
	}
	if *m == nil || len(*m) == mostValues {
		*m = memo[T]{}
	}
	value := parse(table, column)
	if len(cell) <= longestValue {
		(*m)[strings.Clone(cell)] = value
	}
	return value
}
