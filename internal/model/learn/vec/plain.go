package vec

import "math"

func combinePlain(dst, columns, weights []float64) {
	clear(dst)
	for j, weight := range weights {
		for i, x := range columns[j*len(dst):][:len(dst)] {
			dst[i] += weight * x
		}
	}
}

func squaredDistancesPlain(dst, columns, point []float64) {
	clear(dst)
	for j, p := range point {
		for i, x := range columns[j*len(dst):][:len(dst)] {
			dst[i] += (x - p) * (x - p)
		}
	}
}

func addDotsPlain(dst, columns, x []float64) {
	for j := range dst {
		column := columns[j*len(x):][:len(x)]
		var even, odd float64
		for i := 1; i < len(x); i += 2 {
			even += column[i-1] * x[i-1]
			odd += column[i] * x[i]
		}
		dst[j] += even + odd
	}
}

func multiplyPlain(dst, a, b []float64) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

func decayPlain(dst, x []float64, rate float64) {
	for i := range dst {
		dst[i] = math.Exp(-min(rate*math.Abs(x[i]), maxExponent))
	}
}

func subtractFromPlain(dst []float32, from float64, x []float64) {
	for i := range dst {
		dst[i] = float32(from - x[i])
	}
}

func addPairPlain(dst []float64, a, b []float32, weightA, weightB float64) {
	for i := range dst {
		dst[i] += weightA*float64(a[i]) + weightB*float64(b[i])
	}
}

func shiftAndPickPlain(v, a, b, mask []float32, step float32) uint32 {
	best := float32(-math.MaxFloat32)
	for i := range v {
		v[i] += step * (a[i] - b[i])
		if key := withIndex(v[i]+mask[i], i); key > best {
			best = key
		}
	}
	return math.Float32bits(best)
}

func pickPartnerPlain(v, cost, mask []float32, top float32) (key, gapBits uint32) {
	var best, widest float32
	for i := range v {
		gap := top - v[i] + mask[i]
		if gap <= 0 {
			continue
		}
		widest = max(widest, gap)
		if key := withIndex(gap*gap/cost[i], i); key > best {
			best = key
		}
	}
	return math.Float32bits(best), math.Float32bits(widest)
}

func withIndex(x float32, i int) float32 {
	return math.Float32frombits(math.Float32bits(x)&^(MaxChoices-1) | uint32(i))
}

func withinPlain(distances *Lanes, low, high []Lanes, query []float32, reach float32) (near uint32) {
	*distances = Lanes{}
	for axis, q := range query {
		lows, highs := &low[axis], &high[axis]
		for lane := range distances {
			gap := q - min(max(q, lows[lane]), highs[lane])
			distances[lane] += gap * gap
		}
	}
	for lane, distance := range distances {
		if distance <= reach {
			near |= 1 << lane
		}
	}
	return near
}
