package forest

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
)

// sample is a row of the bootstrap, and how often it was drawn.
type sample struct{ row, weight uint32 }

// tally is the weight of some samples in each class.
type tally struct{ quiet, flaring uint32 }

// split sends the bins up to lastBin of one feature to the left.
type split struct {
	feature int
	lastBin uint32
	left    tally
	// gain is proportional, within one node, to the fall in Gini impurity. It is negative if there is no split.
	gain float64
}

// grower holds the memory needed to grow one tree at a time.
type grower struct {
	*table
	source   rand.PCG
	draws    []uint8 // Bytes stay in the cache, and the odds of 256 draws of one row are below 1e-500.
	samples  []sample
	spare    []sample
	features []int
	// histogram has the quiet and the flaring weight of each bin, and occupied has a bit for each bin.
	// Both are all zero between uses.
	histogram []uint32
	occupied  []uint64
	nodes     tree
}

func newGrower(t *table) *grower {
	rows, bins := len(t.classes), 0
	for _, c := range t.columns {
		bins = max(bins, len(c.starts))
	}
	return &grower{
		table:     t,
		draws:     make([]uint8, rows),
		samples:   make([]sample, rows),
		spare:     make([]sample, rows),
		features:  make([]int, len(t.columns)),
		histogram: make([]uint32, 2*bins),
		occupied:  make([]uint64, (bins+63)/64),
	}
}

// grow returns the tree of that seed and index, valid until the next call. It is unfinished if the context ended.
func (g *grower) grow(ctx context.Context, seed uint64, index int) tree {
	samples, total := g.bootstrap(seed, index)
	g.nodes = g.nodes[:0]
	g.branch(ctx, samples, g.spare[:len(samples)], total)
	return g.nodes
}

// bootstrap starts a tree's random sequence, and draws as many rows as there are, with replacement.
func (g *grower) bootstrap(seed uint64, index int) ([]sample, tally) {
	const goldenRatio = 0x9e3779b97f4a7c15 // keeps the states of neighbouring trees far apart
	g.source.Seed(seed, uint64(index+1)*goldenRatio)
	for j := range g.features {
		g.features[j] = j
	}

	draws, source := g.draws, g.source
	clear(draws)
	rows := uint64(len(draws))
	for range rows / 2 {
		first, rest := bits.Mul64(source.Uint64(), rows)
		second, _ := bits.Mul64(rest, rows)
		draws[first]++
		draws[second]++
	}
	g.source = source
	if rows%2 == 1 {
		draws[g.below(len(draws))]++
	}

	samples, classes := g.samples, g.classes[:len(draws)]
	var count, flaring uint32
	for row, drawn := range draws {
		weight := uint32(drawn)
		samples[count] = sample{uint32(row), weight}
		count += -weight >> 31
		flaring += weight * uint32(classes[row])
	}
	return samples[:count], tally{uint32(rows) - flaring, flaring}
}

func (g *grower) below(n int) int {
	drawn, _ := bits.Mul64(g.source.Uint64(), uint64(n))
	return int(drawn)
}

// branch appends the subtree for the samples. It overwrites them and spare, which is as long.
func (g *grower) branch(ctx context.Context, samples, spare []sample, total tally) {
	const worthCancelling = 4096
	best := split{gain: -1}
	if total.quiet > 0 && total.flaring > 0 && (len(samples) < worthCancelling || ctx.Err() == nil) {
		best = g.bestSplit(samples, total)
	}
	if best.gain < 0 {
		g.nodes = append(g.nodes, newLeaf(total))
		return
	}
	c := &g.columns[best.feature]
	left, below, above := partition(spare, samples, c.codes, (best.lastBin+1)<<binShift)
	at := len(g.nodes)
	g.nodes = append(g.nodes, node{feature: int32(best.feature), threshold: midway(c.value(below), c.value(above))})
	g.branch(ctx, spare[:left], samples[:left], best.left)
	g.nodes[at].next = uint32(len(g.nodes))
	g.branch(ctx, spare[left:], samples[left:], tally{total.quiet - best.left.quiet, total.flaring - best.left.flaring})
}

// midway is at least low and less than high, even if they are adjacent numbers.
func midway(low, high float64) float64 {
	if middle := float64(low/2) + float64(high/2); low <= middle && middle < high {
		return middle
	}
	return low
}

// bestSplit tries ⌊√features⌋ features at random, and more for as long as all it has tried are constant.
func (g *grower) bestSplit(samples []sample, total tally) split {
	wanted := int(math.Sqrt(float64(len(g.features))))
	best := split{gain: -1}
	for tried := 0; tried < len(g.features) && (tried < wanted || best.gain < 0); tried++ {
		pick := tried + g.below(len(g.features)-tried)
		g.features[tried], g.features[pick] = g.features[pick], g.features[tried]
		if found := g.bestCut(g.features[tried], samples, total); found.gain > best.gain {
			best = found
		}
	}
	return best
}
