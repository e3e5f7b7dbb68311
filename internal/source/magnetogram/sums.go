package magnetogram

import (
	"context"
	"math"
)

const (
	// leastHorizontal is the horizontal field, in gauss, above which JSOC measures inclination.
	leastHorizontal = 100
	// leastVertical is the vertical field, in gauss, above which twist is measured. It is a guess:
	// the paper's TOTABSTWIST is matched best near this value, and depends strongly on it.
	leastVertical = 300
	strongShear   = math.Pi / 4
)

// quantity is something measured at each pixel of the mask, in gauss, pixels and radians.
type quantity int

const (
	absBz quantity = iota
	bSquared
	lorentz
	current
	absCurrent
	currentUp
	currentDown
	helicity
	absHelicity
	bzSquared
	freeEnergy
	shear
	sheared
	inclination
	gradientB
	gradientBz
	gradientBh
	quantities
)

// total skips missing values.
type total struct{ sum, count float64 }

func (t *total) add(value float64) {
	if !math.IsNaN(value) {
		t.sum += value
		t.count++
	}
}

func (t total) mean() float64 { return t.sum / t.count }

// sums is what the features need from the mask, or from a band of it.
type sums struct {
	pixels int
	of     [quantities]total
	// twists holds j/Bz wherever the vertical field is strong.
	twists []float64
}

func (f *field) sum(ctx context.Context, phi []float64) (*sums, error) {
	bands := make([]sums, f.bands())
	err := f.eachBand(ctx, func(band, top, bottom int) error {
		for y := top; y < bottom; y++ {
			for x, inside := range rowOf(f, f.mask, y) {
				if inside {
					bands[band].addPixel(f, phi, x, y)
				}
			}
		}
		return nil
	})
	all := &sums{}
	for _, band := range bands {
		all.pixels += band.pixels
		all.twists = append(all.twists, band.twists...)
		for q, part := range band.of {
			all.of[q].sum += part.sum
			all.of[q].count += part.count
		}
	}
	return all, err
}

func (s *sums) addPixel(f *field, phi []float64, x, y int) {
	i := y*f.width + x
	bx, by, bz := f.bx[i], f.by[i], f.bz[i]
	bhSquared := bx*bx + by*by
	s.pixels++
	s.of[absBz].add(math.Abs(bz))
	s.of[bSquared].add(bhSquared + bz*bz)
	s.of[lorentz].add(bhSquared - bz*bz)
	if bhSquared > leastHorizontal*leastHorizontal && bz != 0 {
		s.of[inclination].add(math.Atan(math.Sqrt(bhSquared) / math.Abs(bz)))
	}

	alongX, alongY := f.slopes(i, 1, x, f.width), f.slopes(i, f.width, y, f.height)
	s.of[gradientB].add(length(alongX.b, alongY.b))
	s.of[gradientBz].add(length(alongX.bz, alongY.bz))
	s.of[gradientBh].add(length(alongX.bh, alongY.bh))
	s.addCurrent(alongX.by-alongY.bx, bz)

	var px, py float64
	if 0 < x && x < f.width-1 && 0 < y && y < f.height-1 {
		px, py = (phi[i-1]-phi[i+1])/2, (phi[i-f.width]-phi[i+f.width])/2
	}
	s.of[freeEnergy].add((bx-px)*(bx-px) + (by-py)*(by-py))
	cosine := (bx*px + by*py + bz*bz) / math.Sqrt((bhSquared+bz*bz)*(px*px+py*py+bz*bz))
	angle := math.Acos(max(-1, min(1, cosine)))
	s.of[shear].add(angle)
	if angle > strongShear {
		s.of[sheared].add(1)
	}
}

func (s *sums) addCurrent(j, bz float64) {
	s.of[current].add(j)
	s.of[absCurrent].add(math.Abs(j))
	if math.IsNaN(j * bz) {
		return
	}
	s.of[helicity].add(j * bz)
	s.of[absHelicity].add(math.Abs(j * bz))
	s.of[bzSquared].add(bz * bz)
	if bz > 0 {
		s.of[currentUp].add(j)
	} else {
		s.of[currentDown].add(j)
	}
	if math.Abs(bz) > leastVertical {
		s.twists = append(s.twists, j/bz)
	}
}

// slope holds derivatives along one axis, in gauss per pixel.
type slope struct{ bx, by, bz, bh, b float64 }

// slopes differentiates at pixel i, which is at the given place on an axis: centrally, or one-sidedly at an edge.
func (f *field) slopes(i, stride, place, size int) (s slope) {
	switch place {
	case size - 1:
		s.add(f, i, 1.5)
		s.add(f, i-stride, -2)
		s.add(f, i-2*stride, 0.5)
	case 0:
		s.add(f, i, -1.5)
		s.add(f, i+stride, 2)
		s.add(f, i+2*stride, -0.5)
	default:
		s.add(f, i+stride, 0.5)
		s.add(f, i-stride, -0.5)
	}
	return s
}

func (s *slope) add(f *field, i int, weight float64) {
	bx, by, bz := f.bx[i], f.by[i], f.bz[i]
	s.bx += weight * bx
	s.by += weight * by
	s.bz += weight * bz
	s.bh += weight * length(bx, by)
	s.b += weight * math.Sqrt(bx*bx+by*by+bz*bz)
}

// length is math.Hypot without its costly guard against overflow.
func length(x, y float64) float64 { return math.Sqrt(x*x + y*y) }
