package logistic

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/learn/vec"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

const (
	// blockRows keeps a block in the first-level cache, and is not a power of two so that its
	// columns fall into different cache sets.
	blockRows = 15 * vec.Width
	// A sum over blocks is split into at most maxShares parts of at least minShareBlocks blocks.
	// The split depends on the rows alone, so the rounding does too.
	maxShares      = 16
	minShareBlocks = 32
)

// block is rows of one class and one fold, so that they share a weight and are held out together.
type block struct {
	rows        []int
	fold, class int
	// columns holds the features and then a column of ones, padded with zeros. Quiet rows are
	// negated, so that a row times the coefficients is its margin.
	columns []float64
}

func pack(ctx context.Context, problem learn.Problem, folds learn.Folds) ([]block, error) {
	groups := make([][2][]int, folds.Count)
	for row, flared := range problem.Y {
		class := 0
		if flared {
			class = 1
		}
		group := &groups[folds.Of[row]][class]
		*group = append(*group, row)
	}
	var blocks []block
	for fold, classes := range groups {
		for class, group := range classes {
			for rows := range slices.Chunk(group, blockRows) {
				blocks = append(blocks, block{rows: rows, fold: fold, class: class})
			}
		}
	}
	return blocks, parallel.For(ctx, len(blocks), func(i int) error {
		blocks[i].fill(problem.X)
		return nil
	})
}

func (b *block) fill(x learn.Matrix) {
	length, sign := vec.Padded(len(b.rows)), float64(2*b.class-1)
	columns := make([]float64, length*(x.Cols+1))
	for i, row := range b.rows {
		for j, value := range x.Row(row) {
			columns[j*length+i] = sign * value
		}
		columns[x.Cols*length+i] = sign
	}
	b.columns = columns
}

// expansion is the weighted loss at some coefficients, with its derivatives.
type expansion struct {
	loss     float64
	gradient []float64
	// hessian is row-major; only its lower triangle is filled.
	hessian []float64
}

func newExpansion(size int) expansion {
	return expansion{gradient: make([]float64, size), hessian: make([]float64, size*size)}
}

// weightedLoss is the data's part of the objective.
type weightedLoss struct {
	blocks      []block
	classWeight [2]float64
}

func (l weightedLoss) expand(ctx context.Context, coefficients []float64) (expansion, error) {
	shares := make([]expansion, min(max(len(l.blocks)/minShareBlocks, 1), maxShares))
	err := parallel.For(ctx, len(shares), func(s int) error {
		work := scratchPool.Get().(*scratch)
		defer scratchPool.Put(work)
		share := newExpansion(len(coefficients))
		for _, b := range l.blocks[s*len(l.blocks)/len(shares) : (s+1)*len(l.blocks)/len(shares)] {
			share.add(b, l.classWeight[b.class], coefficients, work)
		}
		shares[s] = share
		return nil
	})
	if err != nil {
		return expansion{}, err
	}
	total := shares[0]
	for _, share := range shares[1:] {
		total.loss += share.loss
		floats.Add(total.gradient, share.gradient)
		floats.Add(total.hessian, share.hessian)
	}
	return total, nil
}

type scratch struct{ margin, odds, slope, curvature, product [blockRows]float64 }

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

func (e *expansion) add(b block, weight float64, coefficients []float64, work *scratch) {
	length, size := vec.Padded(len(b.rows)), len(coefficients)
	vec.Combine(work.margin[:length], b.columns, coefficients)
	vec.Decay(work.odds[:length], work.margin[:length], 1)

	// A row's loss is max(-margin, 0) + log(1 + odds). The logarithms are taken as one, of a
	// product that is kept less one so that the tiny losses of separable data survive.
	var wrongBy, productLessOne float64
	for i, margin := range work.margin[:len(b.rows)] {
		odds := work.odds[i]
		productLessOne = productLessOne*(1+odds) + odds
		likelier := 1 / (1 + odds)
		wrong := odds * likelier
		work.curvature[i] = weight * wrong * likelier
		if margin < 0 {
			wrong = likelier
			wrongBy -= margin
		}
		work.slope[i] = -weight * wrong
	}
	clear(work.slope[len(b.rows):length])
	clear(work.curvature[len(b.rows):length])

	e.loss += weight * (wrongBy + math.Log1p(productLessOne))
	vec.AddDots(e.gradient, b.columns, work.slope[:length])
	for j := range size {
		vec.Multiply(work.product[:length], work.curvature[:length], b.columns[j*length:][:length])
		vec.AddDots(e.hessian[j*size:][:j+1], b.columns[:(j+1)*length], work.product[:length])
	}
}
