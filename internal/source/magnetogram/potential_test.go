package magnetogram

import (
	"math"
	"math/rand/v2"
	"testing"
)

func plainPotential(f *field, x, y int) (phi float64) {
	for qy := max(0, y-10); qy <= min(f.height-1, y+9); qy++ {
		for qx := max(0, x-10); qx <= min(f.width-1, x+9); qx++ {
			if bz := f.bz[qy*f.width+qx]; !math.IsNaN(bz) {
				phi += 0.001 * bz / math.Sqrt(float64((x-qx)*(x-qx)+(y-qy)*(y-qy))+1e-6)
			}
		}
	}
	return phi
}

func TestPotentialMatchesThePlainSum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		f := &field{width: 3 + random.IntN(70), height: 3 + random.IntN(40)}
		density := math.Pow(random.Float64(), 3)
		for range f.width * f.height {
			bz := 1000 * random.NormFloat64()
			if random.IntN(20) == 0 {
				bz = nan
			}
			f.bz, f.mask = append(f.bz, bz), append(f.mask, random.Float64() < density)
		}
		phi, err := f.potential(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for i, inside := range f.mask {
			for _, step := range [][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
				x, y := i%f.width+step[0], i/f.width+step[1]
				if !inside || x < 0 || x >= f.width || y < 0 || y >= f.height {
					continue
				}
				if got, want := phi[y*f.width+x], plainPotential(f, x, y); !(math.Abs(got-want) < 1e-9) {
					t.Fatalf("%d x %d: potential at (%d, %d) is %v, want %v", f.width, f.height, x, y, got, want)
				}
			}
		}
	}
}
