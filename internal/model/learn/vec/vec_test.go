package vec

import (
	"flag"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func normals[F float32 | float64](random *rand.Rand, n int) []F {
	values := make([]F, n)
	for i := range values {
		values[i] = F(random.NormFloat64())
	}
	return values
}

func drawShape(t *rapid.T) (random *rand.Rand, length int) {
	return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), Width * rapid.IntRange(1, MaxChoices/Width).Draw(t, "turns")
}

func needAssembly(t *testing.T) {
	t.Helper()
	if !useAVX2 {
		t.Skip("this build has only the plain loops")
	}
}

func TestArithmeticMatchesPlainGo(t *testing.T) {
	needAssembly(t)
	rapid.Check(t, func(t *rapid.T) {
		random, n := drawShape(t)
		cols := rapid.IntRange(1, 20).Draw(t, "cols")
		columns, scalars := normals[float64](random, n*cols), normals[float64](random, cols)
		x, a, b := normals[float64](random, n), normals[float32](random, n), normals[float32](random, n)

		// The spare values past the end catch a kernel that writes too far.
		compare := func(name string, length int, fast, plain func(dst []float64)) {
			got := normals[float64](random, length+Width)
			want := slices.Clone(got)
			fast(got[:length])
			plain(want[:length])
			if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-13, 1e-13)); diff != "" {
				t.Fatalf("%s (-plain +assembly):\n%s", name, diff)
			}
		}
		compare("Combine", n, func(d []float64) { Combine(d, columns, scalars) }, func(d []float64) { combinePlain(d, columns, scalars) })
		compare("SquaredDistances", n,
			func(d []float64) { SquaredDistances(d, columns, scalars) }, func(d []float64) { squaredDistancesPlain(d, columns, scalars) })
		compare("AddDots", cols, func(d []float64) { AddDots(d, columns, x) }, func(d []float64) { addDotsPlain(d, columns, x) })
		compare("Multiply", n, func(d []float64) { Multiply(d, columns[:n], x) }, func(d []float64) { multiplyPlain(d, columns[:n], x) })
		compare("Decay", n, func(d []float64) { Decay(d, d, 3) }, func(d []float64) { decayPlain(d, d, 3) })
		compare("AddPair", n, func(d []float64) { AddPair(d, a, b, 0.3, -2) }, func(d []float64) { addPairPlain(d, a, b, 0.3, -2) })

		SubtractFrom(a, 1.5, x)
		subtractFromPlain(b, 1.5, x)
		if !slices.Equal(a, b) {
			t.Fatalf("SubtractFrom gave %v, want %v", a, b)
		}
	})
}

func TestDecayIsExactOverItsWholeRange(t *testing.T) {
	x := []float64{0, math.SmallestNonzeroFloat64, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	for value := 1e-12; value < 1000 || len(x)%Width != 0; value *= 1.01 {
		x = append(x, value, -value)
	}
	got := make([]float64, len(x))
	Decay(got, x, 1)
	for i := range x {
		want := math.Exp(-math.Min(math.Abs(x[i]), 200))
		if !cmp.Equal(got[i], want, cmpopts.EquateApprox(2e-14, 0), cmpopts.EquateNaNs()) {
			t.Errorf("Decay(%g) = %g, want %g", x[i], got[i], want)
		}
	}
}

func TestPicksMatchPlainGo(t *testing.T) {
	needAssembly(t)
	rapid.Check(t, func(t *rapid.T) {
		random, n := drawShape(t)
		v, a, b, mask := normals[float32](random, n), normals[float32](random, n), normals[float32](random, n), make([]float32, n)
		barredShare := rapid.SampledFrom([]float64{0, 0.5, 0.97, 1}).Draw(t, "barred")
		for i := range mask {
			a[i] = a[i]*a[i] + 1e-12
			if random.Float64() < barredShare {
				mask[i] = Barred
			}
		}
		// A step that is a power of two rounds alike with and without FMA.
		plain := slices.Clone(v)
		got, want := ShiftAndPick(v, a, b, mask, 0.25), int(shiftAndPickPlain(plain, a, b, mask, 0.25)%MaxChoices)
		if got != want || !slices.Equal(v, plain) {
			t.Fatalf("ShiftAndPick picked %d from %v, want %d from %v", got, v, want, plain)
		}
		index, gap := PickPartner(v, a, mask, v[got])
		key, gapBits := pickPartnerPlain(v, a, mask, v[got])
		if gap != math.Float32frombits(gapBits) || gap > 0 && index != int(key%MaxChoices) {
			t.Fatalf("PickPartner = %d, %g, want %d, %g", index, gap, key%MaxChoices, math.Float32frombits(gapBits))
		}
	})
}

func TestLengthsThatDoNotFitNeverReachAssembly(t *testing.T) {
	v, long := make([]float64, Width), make([]float32, MaxChoices+Width)
	for name, call := range map[string]func(){
		"empty":         func() { Decay(nil, nil, 1) },
		"not padded":    func() { Multiply(v[1:], v[1:], v[1:]) },
		"short columns": func() { Combine(v, v, v[:2]) },
		"no columns":    func() { AddDots(nil, nil, v) },
		"too long":      func() { PickPartner(long, long, long, 0) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("the call was accepted")
				}
			}()
			call()
		})
	}
}

func TestWithinMatchesPlainGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Small whole numbers make both exact.
		number := rapid.Map(rapid.IntRange(-9, 9), func(n int) float32 { return float32(n) })
		query := rapid.SliceOfN(number, 1, 5).Draw(t, "query")
		low, high := make([]Lanes, len(query)), make([]Lanes, len(query))
		for axis := range query {
			for lane := range low[axis] {
				a, b := number.Draw(t, "a"), number.Draw(t, "b")
				low[axis][lane], high[axis][lane] = min(a, b), max(a, b)
			}
		}
		reach := float32(rapid.IntRange(0, 99).Draw(t, "reach"))
		var got, want Lanes
		if near, wantNear := Within(&got, low, high, query, reach), withinPlain(&want, low, high, query, reach); near != wantNear || got != want {
			t.Fatalf("got %b %v, want %b %v", near, got, wantNear, want)
		}
	})
}
