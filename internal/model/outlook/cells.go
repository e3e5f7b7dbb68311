package outlook

import (
	"math"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// The classes and windows that an outlook learns, is validated on, and is backtested on.
var (
	Classes = []solar.Class{solar.ClassC, solar.ClassM, 5 * solar.ClassM, solar.ClassX}
	Windows = []Window{Hours(0, 1), Hours(0, 6), Hours(10, 16), Hours(0, 24), Hours(24, 48), Hours(48, 72), Hours(0, 72)}
)

// Hours is the window between two whole hours after the time of issue.
func Hours(from, to int) Window {
	return Window{time.Duration(from) * time.Hour, time.Duration(to) * time.Hour}
}

// Grid has each class in each window, in order of class.
func Grid(classes []solar.Class, windows []Window) (cells []Cell) {
	for _, class := range classes {
		for _, window := range windows {
			cells = append(cells, Cell{class, window})
		}
	}
	return cells
}

// Is reports whether two cells ask the same, whatever the rounding of their classes.
func (c Cell) Is(other Cell) bool {
	return c.Window == other.Window && c.Class.AtLeast(other.Class) && other.Class.AtLeast(c.Class)
}

func (p Past) withTarget(cells []Cell) []Cell {
	if target := CellOf(p.Target); !slices.ContainsFunc(cells, target.Is) {
		return append(cells, target)
	}
	return cells
}

// cells are the whole Sun's.
func (p Past) cells() []Cell {
	return p.withTarget(Grid(Classes, append(slices.Clip(Windows), Hours(0, 48), Hours(72, 96))))
}

// The places of two cells among regionCells.
const dayOfC, dayOfM = 0, 4

func (p Past) regionCells() []Cell {
	return p.withTarget(Grid([]solar.Class{solar.ClassC, solar.ClassM, solar.ClassX}, []Window{Hours(0, 24), Hours(0, 6), Hours(24, 48), Hours(0, 72)}))
}

// emphasis says how much each cell counts in a fit. A short window counts more, since its few flares would otherwise
// be lost among the others'. The target counts half as much as all the cells, since the answer rests on it and would
// otherwise follow the many more C flares.
func (p Past) emphasis(cells []Cell) []float64 {
	emphasis := make([]float64, len(cells))
	for i, cell := range cells {
		emphasis[i] = math.Pow(float64(day)/float64(cell.To-cell.From), 0.4)
	}
	emphasis[p.proofs(cells)[0]] *= float64(len(cells)) / 2
	return emphasis
}

// proofs are the places among cells of those on which an outlook can show skill: its target and, since that may be
// too rare to tell, M1.0 within a day.
func (p Past) proofs(cells []Cell) []int {
	return slices.Compact([]int{slices.IndexFunc(cells, CellOf(p.Target).Is), slices.IndexFunc(cells, Cell{solar.ClassM, Hours(0, 24)}.Is)})
}

// BlockDays is about one passage of a region across the disk. Forecasts within one block are not independent.
const BlockDays = 14

// Block numbers the block that a time lies in, as the group for resampling whole-disk forecasts.
func Block(at time.Time) int { return int(at.Unix() / (BlockDays * 24 * 60 * 60)) }
