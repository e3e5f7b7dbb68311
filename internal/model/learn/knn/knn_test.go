package knn

import (
	"bytes"
	"cmp"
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

// shapes are ways to draw a cell, given a number common to its row. Most strain the index's single precision.
var shapes = []func(r *rand.Rand, common float64) float64{
	func(r *rand.Rand, common float64) float64 { return common + 0.2*r.NormFloat64() },
	func(r *rand.Rand, _ float64) float64 { return float64(r.IntN(3)) },
	func(r *rand.Rand, _ float64) float64 { return float64(r.IntN(9)) / 10 },
	func(r *rand.Rand, common float64) float64 { return 1e6*math.Round(common) + 1e-3*r.Float64() },
	func(r *rand.Rand, _ float64) float64 { return r.NormFloat64() * math.Pow(10, float64(r.IntN(600)-300)) },
	func(r *rand.Rand, _ float64) float64 { return 1e-22 * r.NormFloat64() },
	func(*rand.Rand, float64) float64 { return 7 },
}

func randomProblem(seed uint64, rows, cols, shape int) learn.Problem {
	r := rand.New(rand.NewPCG(seed, 0))
	p := learn.Problem{X: learn.Matrix{Cols: cols}}
	for range rows {
		common := r.NormFloat64()
		for range cols {
			p.X.Values = append(p.X.Values, shapes[shape](r, common))
		}
		p.Y = append(p.Y, common+r.NormFloat64() > 0)
	}
	return p
}

func drawProblem(t *rapid.T) learn.Problem {
	rows := rapid.OneOf(rapid.IntRange(4, 70), rapid.IntRange(1000, 1100)).Draw(t, "rows")
	return randomProblem(rapid.Uint64().Draw(t, "seed"), rows, rapid.IntRange(1, 15).Draw(t, "cols"), rapid.IntRange(0, len(shapes)-1).Draw(t, "shape"))
}

func fit(t rapid.TB, p learn.Problem, k int) learn.Classifier {
	t.Helper()
	c, err := Learner{}.Fit(context.Background(), p, learn.Params{Neighbors: k})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func scores(c learn.Classifier, x learn.Matrix) []float64 {
	dst := make([]float64, x.Rows())
	c.Score(dst, x)
	return dst
}

func bruteForce(x learn.Matrix, query []float64, k int) []neighbor {
	all := make([]neighbor, x.Rows())
	for i := range all {
		all[i].row = int32(i)
		for j, value := range x.Row(i) {
			all[i].distance += float64((value - query[j]) * (value - query[j]))
		}
	}
	slices.SortStableFunc(all, func(a, b neighbor) int { return cmp.Compare(a.distance, b.distance) })
	return all[:min(k, len(all))]
}

func TestNeighborsAreThoseOfBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, k := drawProblem(t), rapid.IntRange(1, 80).Draw(t, "k")
		s := newSearch(fit(t, p, k).(*model).index, k)
		queries := slices.Clone(p.X.Values[:4*p.X.Cols])
		for shape := range shapes {
			queries = append(queries, randomProblem(1, 3, p.X.Cols, shape).X.Values...)
		}
		for query := range slices.Chunk(queries, p.X.Cols) {
			if got, want := s.nearest(query), bruteForce(p.X, query, k); !slices.Equal(got, want) {
				t.Fatalf("neighbours of %v:\n got %v\nwant %v", query, got, want)
			}
		}
	})
}

func TestFourLevelsOfIndex(t *testing.T) {
	p := randomProblem(1, fanOut*fanOut*fanOut+1, 3, 0)
	s := newSearch(fit(t, p, 5).(*model).index, 5)
	for _, row := range []int32{s.order[0], s.order[len(s.order)/2], s.order[len(s.order)-1]} {
		query := p.X.Row(int(row))
		if got, want := s.nearest(query), bruteForce(p.X, query, 5); !slices.Equal(got, want) {
			t.Errorf("neighbours of row %d: got %v, want %v", row, got, want)
		}
	}
}

func TestHeldOutEqualsSeparateFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		folds := learn.Folds{Count: rapid.IntRange(2, 4).Draw(t, "folds")}
		for row := range p.Y {
			folds.Of = append(folds.Of, row*folds.Count/len(p.Y))
		}
		grid := []learn.Params{{Neighbors: 4}, {Neighbors: 1}, {Neighbors: rapid.IntRange(1, 40).Draw(t, "k")}}
		got, err := Learner{}.HeldOut(context.Background(), p, folds, grid)
		if err != nil {
			t.Fatal(err)
		}
		fold := rapid.IntRange(0, folds.Count-1).Draw(t, "fold")
		start, _ := slices.BinarySearch(folds.Of, fold)
		end, _ := slices.BinarySearch(folds.Of, fold+1)
		cols := p.X.Cols
		rest := learn.Problem{
			X: learn.Matrix{Values: slices.Concat(p.X.Values[:start*cols], p.X.Values[end*cols:]), Cols: cols},
			Y: slices.Concat(p.Y[:start], p.Y[end:]),
		}
		for point, params := range grid {
			want := scores(fit(t, rest, params.Neighbors), learn.Matrix{Values: p.X.Values[start*cols : end*cols], Cols: cols})
			if !slices.Equal(got[point][start:end], want) {
				t.Fatalf("k = %d: got %v, want %v", params.Neighbors, got[point][start:end], want)
			}
		}
	})
}

func TestVotes(t *testing.T) {
	// The second column is constant, and the first two rows are equal but for their class.
	p := learn.Problem{X: learn.Matrix{Values: []float64{0, 5, 0, 5, 1, 5, 3, 5}, Cols: 2}, Y: []bool{true, false, true, true}}
	for _, test := range []struct {
		name string
		k    int
		want float64
	}{
		{"the earlier duplicate is the nearer", 1, 0.5},
		{"a tied vote is no flare", 2, 0},
		{"all rows vote", 4, 0.25},
		{"k is more than the rows", math.MaxInt, 0.25},
	} {
		if got := scores(fit(t, p, test.k), learn.Matrix{Values: []float64{0, 5}, Cols: 2})[0]; got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestCoresAndStorageChangeNothing(t *testing.T) {
	p, queries := randomProblem(1, 5000, 4, 2), randomProblem(2, 500, 4, 2).X
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := fit(t, p, 3)
	want := scores(alone, queries)
	wantData, _ := alone.MarshalBinary()

	runtime.GOMAXPROCS(4)
	data, _ := fit(t, p, 3).MarshalBinary()
	loaded, err := Learner{}.Load(data, 4)
	if err != nil || !bytes.Equal(data, wantData) || !slices.Equal(scores(loaded, queries), want) {
		t.Errorf("a model from four cores, stored and loaded, differs from that of one core (error: %v)", err)
	}
}

func TestDamagedBytes(t *testing.T) {
	p := randomProblem(1, 6, 2, 0)
	data, _ := fit(t, p, 3).MarshalBinary()
	refused := func(data []byte, cols int) bool {
		c, err := Learner{}.Load(data, cols)
		if err == nil && slices.ContainsFunc(scores(c, p.X), math.IsNaN) {
			t.Errorf("%x loads, and scores NaN", data)
		}
		return invalid.Is(err)
	}
	if !refused(data, 1) || !refused(data, 0) || !refused(append(slices.Clone(data), 0), 2) {
		t.Error("the wrong number of columns, or an extra byte, was accepted")
	}
	for at := range data {
		if !refused(data[:at], 2) {
			t.Errorf("the first %d bytes were accepted", at)
		}
		for _, value := range []byte{0, 0x7f, 0xff} {
			damaged := slices.Clone(data)
			damaged[at] = value
			refused(damaged, 2)
		}
	}
}

func TestRefusals(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	p, folds := randomProblem(1, 4, 2, 0), learn.Folds{Of: []int{0, 0, 1, 1}, Count: 2}
	for k, ctx := range []context.Context{t.Context(), ended} {
		_, fitErr := Learner{}.Fit(ctx, p, learn.Params{Neighbors: k})
		_, heldErr := Learner{}.HeldOut(ctx, p, folds, []learn.Params{{Neighbors: k}})
		for _, err := range []error{fitErr, heldErr} {
			if invalid.Is(err) != (k == 0) || errors.Is(err, context.Canceled) != (ctx == ended) {
				t.Errorf("k = %d, context error %v: got %v", k, ctx.Err(), err)
			}
		}
	}
}

func BenchmarkFitAndScore(b *testing.B) {
	p, queries := randomProblem(1, 155_000, 10, 0), randomProblem(2, 33_000, 10, 0).X
	for b.Loop() {
		scores(fit(b, p, 3), queries)
	}
}
