package svm

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"
	"gonum.org/v1/gonum/floats"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/learn/vec"
)

// maxStoredRows is the most rows whose matrix is kept, which takes 140 MiB.
const maxStoredRows = 6000

// page is the unit in which matrices take memory and pass it on.
type page [1 << 17]float32

var (
	pagePool = sync.Pool{New: func() any { return new(page) }}
	// pageBudget holds all the process's matrices to 288 MiB, which is two of the largest.
	pageBudget = semaphore.NewWeighted(576)
)

// kernel is the kernel matrix of x, safe for concurrent use. When x is small, each row is stored on
// first use. Otherwise values are computed each time, which is slower but takes no memory.
type kernel struct {
	x     learn.Matrix
	gamma float64

	tiles    []tile
	stored   []storedRow
	reserved int64

	mu    sync.Mutex
	pages []*page
	spare []float32
}

type storedRow struct {
	once         sync.Once
	unlikenesses []float32
}

// term is a row of x and a coefficient for it.
type term struct {
	row         int
	coefficient float64
}

// openKernel waits until there is memory for the matrix, which close gives back.
func openKernel(ctx context.Context, x learn.Matrix, gamma float64) (*kernel, error) {
	k := &kernel{x: x, gamma: gamma}
	if x.Rows() > maxStoredRows {
		return k, nil
	}
	rowsPerPage := len(page{}) / vec.Padded(max(x.Rows(), 1))
	k.tiles, k.stored, k.reserved = tilesOf(x), make([]storedRow, x.Rows()), int64(x.Rows()/rowsPerPage+1)
	return k, pageBudget.Acquire(ctx, k.reserved)
}

func (k *kernel) close() {
	for _, p := range k.pages {
		pagePool.Put(p)
	}
	pageBudget.Release(k.reserved)
}

func (k *kernel) sumOf(terms []term) kernelSum {
	vectors := learn.Matrix{Values: make([]float64, 0, len(terms)*k.x.Cols), Cols: k.x.Cols}
	coefficients := make([]float64, len(terms))
	for at, t := range terms {
		vectors.Values = append(vectors.Values, k.x.Row(t.row)...)
		coefficients[at] = t.coefficient
	}
	return newKernelSum(vectors, coefficients, k.gamma)
}

// addRows adds to dst, for each term, its coefficient times its row of one minus the kernel.
func (k *kernel) addRows(ctx context.Context, dst []float64, terms []term) error {
	if k.stored == nil {
		sum := k.sumOf(terms)
		floats.AddConst(floats.Sum(sum.coefficients), dst)
		floats.Scale(-1, sum.coefficients)
		return sum.addTo(ctx, dst, k.x)
	}
	for pair := range slices.Chunk(terms, 2) {
		a, b := pair[0], term{row: pair[0].row}
		if len(pair) == 2 {
			b = pair[1]
		}
		vec.AddPair(dst, k.row(a.row), k.row(b.row), a.coefficient, b.coefficient)
	}
	return nil
}

func (k *kernel) row(i int) []float32 {
	row := &k.stored[i]
	row.once.Do(func() {
		row.unlikenesses = k.allocateRow()
		for at, t := range k.tiles {
			t.unlikenesses(row.unlikenesses[at*tileRows:], k.x.Row(i), k.gamma)
		}
	})
	return row.unlikenesses
}

func (k *kernel) allocateRow() []float32 {
	length := vec.Padded(len(k.stored))
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.spare) < length {
		p := pagePool.Get().(*page)
		k.pages, k.spare = append(k.pages, p), p[:]
	}
	row := k.spare[:length]
	k.spare = k.spare[length:]
	return row
}
