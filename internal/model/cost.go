package model

import (
	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const (
	// maxWork is about thirty times the paper's whole grid search, in the units of family.work.
	maxWork = 1800
	// maxCells bounds memory: it limits the rows times the grid points, the trees, or the splits.
	maxCells = 30_000_000
)

// job is a number of fits of one grid.
type job struct {
	algorithm                 Algorithm
	grid                      []learn.Params
	folds, splits, rows, cols int
}

func (j job) work() float64 {
	return float64(j.folds*j.splits) * families[j.algorithm].work(j.grid, float64(j.rows), float64(j.cols))
}

// checkCost refuses jobs that would take absurd time or memory, before any of them starts.
func checkCost(jobs []job) error {
	var total float64
	var dearest job
	for i, j := range jobs {
		if width := max(len(j.grid), countOf(families[j.algorithm].cellsPerRow, j.grid[len(j.grid)-1]), j.splits); width*j.rows > maxCells {
			return invalid.Errorf("%s on %d rows would need too much memory with %d grid points, trees or splits: use at most %d, or fewer rows",
				j.algorithm, j.rows, width, maxCells/j.rows)
		}
		if total += j.work(); i == 0 || j.work() > dearest.work() {
			dearest = j
		}
	}
	if total > maxWork {
		return invalid.Errorf("the work would be %.1f times the limit, chiefly %s with %d grid points x %d folds x %d splits x %d rows: "+
			"use a smaller grid, fewer folds, splits or rows, or %s",
			total/maxWork, dearest.algorithm, len(dearest.grid), dearest.folds, dearest.splits, dearest.rows, AlgorithmLogistic)
	}
	return nil
}

// checkSearchCost applies checkCost to the grid searches of the given algorithms.
func (t *trainer) checkSearchCost(algorithms []Algorithm, splits int) error {
	var jobs []job
	for _, algorithm := range algorithms {
		rows := len(t.rows)
		if t.protocol == ProtocolOperational {
			rows = min(rows, families[algorithm].rowBudget)
		}
		jobs = append(jobs, job{algorithm, families[algorithm].grid(t.spec.Grid), t.spec.Folds, splits, rows, len(t.features)})
	}
	return checkCost(jobs)
}
