package forest

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// simulate gives each column one of several shapes: smooth, coarse, constant, or finer than single precision.
func simulate(seed uint64, rows, cols int, noise float64) learn.Problem {
	r := rand.New(rand.NewPCG(seed, 0))
	p := learn.Problem{X: learn.Matrix{Cols: cols}, Seed: seed}
	for range rows {
		activity := r.NormFloat64()
		for j := range cols {
			value := activity + 0.3*r.NormFloat64()
			shapes := [...]float64{value, math.Round(value), 7, 1 + 1e-15*value, value * 1e300}
			p.X.Values = append(p.X.Values, shapes[(seed+uint64(j))%uint64(len(shapes))])
		}
		p.Y = append(p.Y, activity+noise*r.NormFloat64() > 1)
	}
	return p
}

func drawProblem(t *rapid.T) learn.Problem {
	return simulate(rapid.Uint64().Draw(t, "seed"), rapid.OneOf(rapid.IntRange(4, 40), rapid.IntRange(300, 700)).Draw(t, "rows"),
		rapid.IntRange(1, 17).Draw(t, "cols"), rapid.SampledFrom([]float64{0, 0.3, 3}).Draw(t, "noise"))
}

func fit(t rapid.TB, p learn.Problem, trees int) *model {
	t.Helper()
	c, err := Learner{}.Fit(context.Background(), p, learn.Params{Trees: trees})
	if err != nil {
		t.Fatal(err)
	}
	return c.(*model)
}

func scores(c learn.Classifier, x learn.Matrix) []float64 {
	dst := make([]float64, x.Rows())
	c.Score(dst, x)
	return dst
}

func TestHeldOutEqualsSeparateFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		folds := learn.Folds{Count: rapid.IntRange(2, 4).Draw(t, "folds")}
		for row := range p.Y {
			folds.Of = append(folds.Of, row%folds.Count)
		}
		grid := []learn.Params{{Trees: 4}, {Trees: 1}, {Trees: rapid.IntRange(1, 7).Draw(t, "trees")}}
		got, err := Learner{}.HeldOut(context.Background(), p, folds, grid)
		if err != nil {
			t.Fatal(err)
		}
		fold := rapid.IntRange(0, folds.Count-1).Draw(t, "fold")
		rest := learn.Problem{X: learn.Matrix{Cols: p.X.Cols}, Seed: p.Seed}
		for row, flares := range p.Y {
			if row%folds.Count != fold {
				rest.X.Values, rest.Y = append(rest.X.Values, p.X.Row(row)...), append(rest.Y, flares)
			}
		}
		for point, params := range grid {
			want := scores(fit(t, rest, params.Trees), p.X)
			for row := fold; row < len(want); row += folds.Count {
				if got[point][row] != want[row] {
					t.Fatalf("%d trees, row %d: got %v, want %v", params.Trees, row, got[point][row], want[row])
				}
			}
		}
	})
}

func TestALargeForestBeginsWithASmallOne(t *testing.T) {
	p := simulate(1, 500, 9, 0.3)
	small, large := fit(t, p, 5).trees, fit(t, p, 40).trees
	if !slices.EqualFunc(small, large[:5], slices.Equal) {
		t.Error("the first five trees differ")
	}
	p.Seed++
	if slices.Equal(small[0], small[1]) || slices.Equal(small[0], fit(t, p, 1).trees[0]) {
		t.Error("another index or seed gave the same tree")
	}
}

func TestEqualRowsOfOppositeClassesShareALeaf(t *testing.T) {
	p := learn.Problem{X: learn.Matrix{Cols: 2}}
	for row := range 400 {
		p.X.Values, p.Y = append(p.X.Values, 1, 2), append(p.Y, row%4 == 0)
	}
	// The share is 1/4, with a standard error of 0.002 over 100 bootstraps.
	if got := scores(fit(t, p, 100), p.X)[0]; math.Abs(got+0.25) > 0.01 {
		t.Errorf("got %v, want about -0.25", got)
	}
}

func TestConstantColumnsDoNotStopGrowth(t *testing.T) {
	p := learn.Problem{X: learn.Matrix{Cols: 9}}
	for row := range 100 {
		p.X.Values, p.Y = append(p.X.Values, 0, 0, 0, 0, 0, 0, 0, 0, float64(row%2)), append(p.Y, row%2 == 1)
	}
	if got := scores(fit(t, p, 50), p.X)[:2]; !slices.Equal(got, []float64{-0.5, 0.5}) {
		t.Errorf("got %v, want every tree to find the one useful column", got)
	}
}

func TestTiedVotesAreNoFlare(t *testing.T) {
	m := &model{cols: 1, trees: []tree{{newLeaf(tally{1, 2})}, {newLeaf(tally{2, 1})}}}
	if got := scores(m, learn.Matrix{Values: []float64{0}, Cols: 1})[0]; got != 0 {
		t.Errorf("got %v, want 0", got)
	}
}

func TestCoresAndStorageChangeNothing(t *testing.T) {
	p := simulate(0, 2000, 3, 0.3)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := fit(t, p, 30)
	want := scores(alone, p.X)
	wantData, _ := alone.MarshalBinary()

	runtime.GOMAXPROCS(4)
	data, _ := fit(t, p, 30).MarshalBinary()
	loaded, err := Learner{}.Load(data, 3)
	if err != nil || !bytes.Equal(data, wantData) || !slices.Equal(scores(loaded, p.X), want) {
		t.Errorf("a model from four cores, stored and loaded, differs from that of one core (error: %v)", err)
	}
}

func TestDamagedBytes(t *testing.T) {
	p := simulate(1, 40, 2, 3)
	data, _ := fit(t, p, 3).MarshalBinary()
	refused := func(data []byte, cols int) bool {
		c, err := Learner{}.Load(data, cols)
		if err == nil && slices.ContainsFunc(scores(c, p.X), func(score float64) bool { return !(math.Abs(score) <= 0.5) }) {
			t.Errorf("%x loads, and gives an impossible share of votes", data)
		}
		return invalid.Is(err)
	}
	if !refused(data, 3) || !refused(data, 0) || !refused(append(slices.Clone(data), 0), 2) {
		t.Error("the wrong number of columns, or an extra byte, was accepted")
	}
	for at := range data {
		if !refused(data[:at], 2) {
			t.Errorf("the first %d bytes were accepted", at)
		}
		for value := range 256 {
			damaged := slices.Clone(data)
			damaged[at] = byte(value)
			refused(damaged, 2)
		}
	}
}

func TestRefusals(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	p, folds := simulate(1, 4, 2, 3), learn.Folds{Of: []int{0, 0, 1, 1}, Count: 2}
	for trees, ctx := range map[int]context.Context{0: t.Context(), maxTrees + 1: t.Context(), 1: ended} {
		_, fitErr := Learner{}.Fit(ctx, p, learn.Params{Trees: trees})
		_, heldErr := Learner{}.HeldOut(ctx, p, folds, []learn.Params{{Trees: trees}})
		for _, err := range []error{fitErr, heldErr} {
			if invalid.Is(err) != (trees != 1) || errors.Is(err, context.Canceled) != (ctx == ended) {
				t.Errorf("%d trees, context error %v: got %v", trees, ctx.Err(), err)
			}
		}
	}
}

func TestCancellingStopsGrowth(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := growEach(ctx, simulate(1, 100, 4, 0.3), maxTrees, func(i int, _ tree) {
		cancel()
		if i >= runtime.GOMAXPROCS(0) {
			t.Errorf("tree %d was started after the context ended", i)
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func BenchmarkFitAndScore(b *testing.B) {
	p := simulate(1, 3088, 14, 0.1)
	for b.Loop() {
		scores(fit(b, p, 120), p.X)
	}
}
