package knn

import (
	"math"
	"math/bits"

	"github.com/flare-operator/flare-operator/internal/model/learn/vec"
)

type neighbor struct {
	// distance is squared.
	distance float64
	row      int32
}

func (n neighbor) nearerThan(other neighbor) bool {
	return n.distance < other.distance || n.distance == other.distance && n.row < other.row
}

// search finds the neighbours of one row at a time. The index only rules rows out, with room for its rounding;
// those that remain are ranked by their distance in double precision, so the index never shows in the result.
type search struct {
	*index
	// foldOf, if set, hides the rows of heldFold.
	foldOf   []int
	heldFold int

	query     []float64
	centred   []float64
	projected []float32
	// best is a heap with the farthest first, once it is full.
	best []neighbor
	// slack is the most that rounding the coordinates can add to a distance.
	slack float64
	// reach is the squared distance, as the index measures it, beyond which no row can be among the best.
	reach float32
}

func newSearch(ix *index, k int) *search {
	return &search{index: ix, centred: make([]float64, ix.x.Cols), projected: make([]float32, ix.x.Cols), best: make([]neighbor, 0, k)}
}

// roundoff is several times the relative error of one operation in single precision.
const roundoff = 0x1p-21

// nearest returns the query's neighbours, nearest first. They are valid until the next call.
func (s *search) nearest(query []float64) []neighbor {
	s.axes.project(s.projected, s.centred, query)
	var squaredNorm float64
	for _, offset := range s.centred {
		squaredNorm += offset * offset
	}
	const underflow = 1e-18
	s.query, s.best = query, s.best[:0]
	s.slack, s.reach = roundoff*math.Sqrt(squaredNorm)+underflow, float32(math.Inf(1))
	s.visit(len(s.levels)-1, 0)

	if len(s.best) < cap(s.best) {
		heapify(s.best)
	}
	for last := len(s.best) - 1; last > 0; last-- {
		moved := s.best[last]
		s.best[last] = s.best[0]
		sink(s.best[:last], 0, moved)
	}
	return s.best
}

// visit searches the members of one group that are within reach.
func (s *search) visit(height, group int) {
	l, cols := &s.levels[height], len(s.projected)
	members := l.members(group)
	var distances vec.Lanes
	open := vec.Within(&distances, l.low[group*cols:][:cols], l.high[group*cols:][:cols], s.projected, s.reach)
	open &= 1<<len(members) - 1
	for open != 0 {
		lane := bits.TrailingZeros32(open)
		if height > 0 {
			// Taking the nearest box first shrinks the reach soonest. Among rows, finding it costs more than it saves.
			lane, open = nearestLane(&distances, open, s.reach)
		}
		open &^= 1 << lane
		switch {
		case distances[lane] > s.reach:
		case height == 0:
			s.consider(members[lane])
		case s.mayImprove(members[lane]):
			s.visit(height-1, group*fanOut+lane)
		}
	}
}

// nearestLane returns the nearest of the open lanes, and those that are still within reach.
func nearestLane(distances *vec.Lanes, open uint32, reach float32) (lane int, rest uint32) {
	// The bits of floats that are not negative sort as the floats do.
	least, limit := uint64(math.MaxUint64), uint64(math.Float32bits(reach))
	for ; open != 0; open &= open - 1 {
		i := uint(bits.TrailingZeros32(open)) % uint(fanOut)
		distance := uint64(math.Float32bits(distances[i]))
		least = min(least, distance<<32|uint64(i))
		rest |= uint32((distance-limit-1)>>63) << i
	}
	return int(least % uint64(fanOut)), rest
}

// mayImprove is false for a box of later rows when the best all equal the query. It spares a scan of every duplicate.
func (s *search) mayImprove(earliest int32) bool {
	return len(s.best) < cap(s.best) || neighbor{0, earliest}.nearerThan(s.best[0])
}

func (s *search) consider(row int32) {
	if s.foldOf != nil && s.foldOf[row] == s.heldFold {
		return
	}
	candidate := neighbor{squaredDistance(s.query, s.x.Row(int(row))), row}
	switch {
	case len(s.best) < cap(s.best):
		if s.best = append(s.best, candidate); len(s.best) < cap(s.best) {
			return
		}
		heapify(s.best)
	case candidate.nearerThan(s.best[0]):
		sink(s.best, 0, candidate)
	default:
		return
	}
	radius := math.Sqrt(s.best[0].distance) + s.slack
	s.reach = float32(radius * radius * (1 + roundoff*float64(len(s.query)+4)))
}

func squaredDistance(a, b []float64) (sum float64) {
	for j, value := range b[:len(a)] {
		difference := a[j] - value
		sum += float64(difference * difference) // The conversion forbids fusing, so all processors round alike.
	}
	return sum
}

func heapify(heap []neighbor) {
	for i := len(heap)/2 - 1; i >= 0; i-- {
		sink(heap, i, heap[i])
	}
}

// sink puts n in the heap at position i or below it.
func sink(heap []neighbor, i int, n neighbor) {
	for child := 2*i + 1; child < len(heap); child = 2*i + 1 {
		if child+1 < len(heap) && heap[child].nearerThan(heap[child+1]) {
			child++
		}
		if !n.nearerThan(heap[child]) {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i] = n
}
