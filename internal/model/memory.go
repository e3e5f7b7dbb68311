package model

import (
	"context"
	"runtime"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/task/memory"
)

// Reserve waits until the process has the memory to train a spec, and refuses one that could never fit.
// Train calls it. A caller that uses a Bench must do so itself.
func Reserve(ctx context.Context, data *dataset.Dataset, spec Spec) (release func(), err error) {
	protocol := protocolOf(data)
	if spec, err = spec.resolve(protocol); err != nil {
		return nil, err
	}
	need := trainingBytes(protocol, spec, len(data.Labels), len(data.Features)) + outlookBytes(data)
	const subject = "training on this dataset"
	if err := memory.Admit(subject, need+8*len(data.Values)); err != nil {
		return nil, err
	}
	return memory.Reserve(ctx, subject, need)
}

// trainingBytes is somewhat above the live heap that trainings were measured to add to their dataset.
func trainingBytes(protocol Protocol, spec Spec, rows, features int) int {
	var largest int
	for _, algorithm := range spec.Algorithm.expand() {
		family, fitted := families[algorithm], rows
		if protocol == ProtocolOperational {
			fitted = min(rows, family.rowBudget)
		}
		// A fit holds two copies of its rows, and a held-out score for each point of the grid.
		grid := family.grid(spec.Grid)
		fit := fitted * (16*features + 8*len(grid) + 8*countOf(family.cellsPerRow, grid[len(grid)-1]) + 100)
		if algorithm == AlgorithmSVM {
			fit += 4 * min(fitted, thinRowBudget) * min(fitted, thinRowBudget) // the kernel matrix
		}
		largest = max(largest, fit)
	}
	if protocol == ProtocolOperational {
		return rows*(64+8*features) + largest*min(runtime.GOMAXPROCS(0), 2)
	}
	return rows*(64+10*spec.Splits) + largest*min(runtime.GOMAXPROCS(0), maxJobsAtOnce, spec.Splits)
}

// outlookBytes allows for the regions of each example, by each basis.
func outlookBytes(data *dataset.Dataset) (bytes int) {
	const perExample = 10 << 10
	for _, covered := range data.Log.Coverage {
		bytes += perExample * int(covered.End.Sub(covered.Start)/exampleStep)
	}
	return bytes
}
