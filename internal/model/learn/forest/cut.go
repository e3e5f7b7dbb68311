package forest

import (
	"math"
	"math/bits"
)

// bestCut finds the lowest of one feature's best cuts.
func (g *grower) bestCut(feature int, samples []sample, total tally) split {
	c := &g.columns[feature]
	bins := len(c.starts)
	histogram := g.histogram[:2*bins]
	var best split
	if len(samples) >= bins {
		fill(histogram, samples, c.codes)
		best = scanAll(histogram, total)
	} else {
		occupied := g.occupied[:(bins+63)/64]
		fillAndMark(histogram, occupied, samples, c.codes)
		best = scanMarked(histogram, occupied, total)
	}
	best.feature = feature
	return best
}

// The loops below take nearly all the time. Each is kept out of line so that its variables fit in registers.

//go:noinline
func fill(histogram []uint32, samples []sample, codes []uint32) {
	for _, s := range samples {
		histogram[codes[s.row]>>placeBits] += s.weight
	}
}

//go:noinline
func fillAndMark(histogram []uint32, occupied []uint64, samples []sample, codes []uint32) {
	for _, s := range samples {
		slot := codes[s.row] >> placeBits
		histogram[slot] += s.weight
		occupied[slot/128] |= 1 << (slot / 2 % 64)
	}
}

// gainOf returns a cut's gain as a fraction, so that comparing needs no division. It is 0/0 if a side is empty.
func gainOf(quiet, flaring, allQuiet, allFlaring int64) (numerator, denominator float64) {
	imbalance := float64(flaring*allQuiet - quiet*allFlaring)
	left := quiet + flaring
	return imbalance * imbalance, float64(left * (allQuiet + allFlaring - left))
}

// scanAll tries a cut after every bin, and empties the histogram.
func scanAll(histogram []uint32, total tally) split {
	best := split{gain: -1}
	var quiet, flaring int64
	for slot := 0; slot < len(histogram)-1; slot += 2 {
		quiet += int64(histogram[slot])
		flaring += int64(histogram[slot+1])
		if over, under := gainOf(quiet, flaring, int64(total.quiet), int64(total.flaring)); over > best.gain*under {
			best.lastBin, best.left, best.gain = uint32(slot/2), tally{uint32(quiet), uint32(flaring)}, over/under
		}
	}
	clear(histogram)
	return best
}

// scanMarked tries a cut after every occupied bin, and empties the histogram and the marks.
func scanMarked(histogram []uint32, occupied []uint64, total tally) split {
	best := split{gain: -1}
	var quiet, flaring int64
	for i, word := range occupied {
		for ; word != 0; word &= word - 1 {
			bin := i*64 + bits.TrailingZeros64(word)
			weights := (*[2]uint32)(histogram[2*bin:])
			quiet += int64(weights[0])
			flaring += int64(weights[1])
			*weights = [2]uint32{}
			if over, under := gainOf(quiet, flaring, int64(total.quiet), int64(total.flaring)); over > best.gain*under {
				best.lastBin, best.left, best.gain = uint32(bin), tally{uint32(quiet), uint32(flaring)}, over/under
			}
		}
	}
	clear(occupied)
	return best
}

// partition copies the samples to dst, those with a code under limit first. It returns how many those are,
// and the codes nearest to the limit on either side.
//
//go:noinline
func partition(dst, samples []sample, codes []uint32, limit uint32) (left int, below, above uint32) {
	// Differences wrap around, so the largest belongs to the code just under the limit.
	largest, smallest := uint32(0), uint32(math.MaxUint32)
	right := len(dst) - 1
	for _, s := range samples {
		difference := int64(codes[s.row]) - int64(limit)
		largest, smallest = max(largest, uint32(difference)), min(smallest, uint32(difference))
		// Writing to both ends avoids a branch that no processor could predict.
		dst[left], dst[right] = s, s
		goesLeft := int(uint64(difference) >> 63)
		left += goesLeft
		right += goesLeft - 1
	}
	return left, largest + limit, smallest + limit
}
