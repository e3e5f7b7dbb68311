// Package vec holds the inner loops of logistic regression, the SVM and KNN. They use AVX2 and FMA where
// the processor has them, and plain Go elsewhere or under the purego build tag. The two may differ
// in the last bits.
//
// Every vector's length is a positive multiple of Width. "Columns" are such vectors, end to end.
// Other lengths are a fault of the program, and panic.
package vec

import "math"

//go:generate go run -C ../../../../hack/avo .

// Width divides the length of every vector.
const Width = 16

// Padded rounds n up to a multiple of Width.
func Padded(n int) int { return (n + Width - 1) / Width * Width }

// maxExponent keeps Decay's results, and products of them, clear of slow subnormal numbers.
const maxExponent = 200

// Combine sets dst to the sum of the columns, each times its weight.
func Combine(dst, columns, weights []float64) {
	mustFit(len(dst), len(weights) > 0 && len(columns) == len(dst)*len(weights))
	if useAVX2 {
		combineAVX2(dst, columns, weights)
	} else {
		combinePlain(dst, columns, weights)
	}
}

// SquaredDistances sets dst[i] to the squared distance from point to row i of the columns.
func SquaredDistances(dst, columns, point []float64) {
	mustFit(len(dst), len(point) > 0 && len(columns) == len(dst)*len(point))
	if useAVX2 {
		squaredDistancesAVX2(dst, columns, point)
	} else {
		squaredDistancesPlain(dst, columns, point)
	}
}

// AddDots adds to dst[j], which may have any length, the dot product of column j and x.
func AddDots(dst, columns, x []float64) {
	mustFit(len(x), len(dst) > 0 && len(columns) == len(x)*len(dst))
	if useAVX2 {
		addDotsAVX2(dst, columns, x)
	} else {
		addDotsPlain(dst, columns, x)
	}
}

// Multiply sets dst[i] to a[i]·b[i].
func Multiply(dst, a, b []float64) {
	mustFit(len(dst), len(a) == len(dst) && len(b) == len(dst))
	if useAVX2 {
		multiplyAVX2(dst, a, b)
	} else {
		multiplyPlain(dst, a, b)
	}
}

// Decay sets dst[i] to exp(-rate·|x[i]|), or to exp(-200) if that is more. dst may be x.
func Decay(dst, x []float64, rate float64) {
	mustFit(len(dst), len(x) == len(dst))
	if useAVX2 {
		decayAVX2(dst, x, rate)
	} else {
		decayPlain(dst, x, rate)
	}
}

// SubtractFrom sets dst[i] to from - x[i].
func SubtractFrom(dst []float32, from float64, x []float64) {
	mustFit(len(dst), len(x) == len(dst))
	if useAVX2 {
		subtractFromAVX2(dst, from, x)
	} else {
		subtractFromPlain(dst, from, x)
	}
}

// AddPair adds weightA·a[i] + weightB·b[i] to dst[i].
func AddPair(dst []float64, a, b []float32, weightA, weightB float64) {
	mustFit(len(dst), len(a) == len(dst) && len(b) == len(dst))
	if useAVX2 {
		addPairAVX2(dst, a, b, weightA, weightB)
	} else {
		addPairPlain(dst, a, b, weightA, weightB)
	}
}

// MaxChoices is the longest vector that ShiftAndPick and PickPartner take. They keep an index in
// the last eight bits of each number they compare, so a pick is the best to within one part in 2^15.
const MaxChoices = 256

// Barred stands in a mask, in place of 0, to keep an index from being picked while any other is open.
const Barred = -1e30

// ShiftAndPick adds step·(a[i] - b[i]) to v[i], and returns the open index with the largest v.
func ShiftAndPick(v, a, b, mask []float32, step float32) int {
	mustFit(len(v), len(v) <= MaxChoices && len(a) == len(v) && len(b) == len(v) && len(mask) == len(v))
	if useAVX2 {
		return int(shiftAndPickAVX2(v, a, b, mask, step) % MaxChoices)
	}
	return int(shiftAndPickPlain(v, a, b, mask, step) % MaxChoices)
}

// PickPartner returns, of the open indexes with v below top, the one with the largest
// (top - v)²/cost, and the largest top - v. With no such index the gap is 0. Costs are positive.
func PickPartner(v, cost, mask []float32, top float32) (index int, gap float32) {
	mustFit(len(v), len(v) <= MaxChoices && len(cost) == len(v) && len(mask) == len(v))
	var key, gapBits uint32
	if useAVX2 {
		key, gapBits = pickPartnerAVX2(v, cost, mask, top)
	} else {
		key, gapBits = pickPartnerPlain(v, cost, mask, top)
	}
	return int(key % MaxChoices), math.Float32frombits(gapBits)
}

// Lanes is one coordinate of a group of boxes.
type Lanes = [32]float32

// Within writes the squared distance from the query to each of a group's boxes, and returns a bit for each
// that is at most reach. The corners low and high have one entry for each coordinate of the query.
func Within(distances *Lanes, low, high []Lanes, query []float32, reach float32) uint32 {
	mustFit(len(distances), len(query) > 0 && len(low) == len(query) && len(high) == len(query))
	if useAVX2 {
		return withinAVX2(distances, low, high, query, reach)
	}
	return withinPlain(distances, low, high, query, reach)
}

// mustFit stands in for the bounds checks that assembly lacks.
func mustFit(length int, othersMatch bool) {
	if length == 0 || length%Width != 0 || !othersMatch {
		panic("vec: lengths do not fit")
	}
}
