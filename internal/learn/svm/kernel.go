package svm

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/flare-operator/flare-operator/internal/learn"
	"github.com/flare-operator/flare-operator/internal/learn/vec"
)

// tileRows keeps a tile's columns in different sets of the first-level cache.
const tileRows = 15 * vec.Width

// tile is up to tileRows rows as columns, padded with zeros.
type tile struct {
	first, length int
	columns       []float64
}

func tilesOf(x learn.Matrix) []tile {
	var tiles []tile
	for first := 0; first < x.Rows(); first += tileRows {
		rows := min(tileRows, x.Rows()-first)
		t := tile{first: first, length: vec.Padded(rows)}
		t.columns = make([]float64, t.length*x.Cols)
		for i := range rows {
			for j, value := range x.Row(first + i) {
				t.columns[j*t.length+i] = value
			}
		}
		tiles = append(tiles, t)
	}
	return tiles
}

// similarities returns the kernel between point and each of the tile's rows, in buffer.
func (t tile) similarities(buffer *[tileRows]float64, point []float64, gamma float64) []float64 {
	values := buffer[:t.length]
	vec.SquaredDistances(values, t.columns, point)
	vec.Decay(values, values, gamma)
	return values
}

// page is the unit in which kernel matrices take memory and pass it on.
type page [1 << 17]float32

var (
	pagePool = sync.Pool{New: func() any { return new(page) }}
	// pageBudget holds all the process's matrices to 288 MiB, which is two of the largest.
	pageBudget = semaphore.NewWeighted(576)
)

// leastUnlikeness keeps the step between two equal rows finite.
const leastUnlikeness = 1e-12

// kernel is the matrix of one minus the kernel, each row computed on first use. The coefficients sum
// to zero, so this gives the same solution as the kernel itself, but keeps its digits in float32 when
// γ is small. It is safe for concurrent use.
type kernel struct {
	x     learn.Matrix
	gamma float64
	tiles []tile
	rows  []kernelRow

	mu    sync.Mutex
	pages []*page
	spare []float32
}

type kernelRow struct {
	once   sync.Once
	values []float32
}

// withKernel waits until there is memory for the whole matrix of x, and lends the matrix to use.
func withKernel(ctx context.Context, x learn.Matrix, gamma float64, use func(*kernel) error) error {
	rowsPerPage := len(page{}) / vec.Padded(max(x.Rows(), 1))
	pages := int64(x.Rows()/rowsPerPage + 1)
	if err := pageBudget.Acquire(ctx, pages); err != nil {
		return err
	}
	defer pageBudget.Release(pages)

	k := &kernel{x: x, gamma: gamma, tiles: tilesOf(x), rows: make([]kernelRow, x.Rows())}
	err := use(k)
	for _, p := range k.pages {
		pagePool.Put(p)
	}
	return err
}

func (k *kernel) row(i int) []float32 {
	row := &k.rows[i]
	row.once.Do(func() {
		row.values = k.allocateRow()
		var buffer [tileRows]float64
		for _, t := range k.tiles {
			values := row.values[t.first:][:t.length]
			for j, similarity := range t.similarities(&buffer, k.x.Row(i), k.gamma) {
				values[j] = float32(1 + leastUnlikeness - similarity)
			}
		}
	})
	return row.values
}

func (k *kernel) allocateRow() []float32 {
	length := vec.Padded(len(k.rows))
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
