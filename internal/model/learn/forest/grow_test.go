package forest

import (
	"context"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/flare-operator/flare-operator/internal/model/learn"
)

// plainCheck follows a tree's random draws, and checks each node by trying every cut on the raw values.
type plainCheck struct {
	*rapid.T
	learn.Problem
	tree  tree
	draws *grower
}

func (c plainCheck) value(s sample, feature int) float64 { return c.X.Row(int(s.row))[feature] }

func (c plainCheck) divide(samples []sample, feature int, threshold float64) (left, right []sample) {
	for _, s := range samples {
		if c.value(s, feature) <= threshold {
			left = append(left, s)
		} else {
			right = append(right, s)
		}
	}
	return left, right
}

func (c plainCheck) share(samples []sample) (share, weight float64) {
	var flaring float64
	for _, s := range samples {
		weight += float64(s.weight)
		if c.Y[s.row] {
			flaring += float64(s.weight)
		}
	}
	return flaring / weight, weight
}

func (c plainCheck) gini(sides ...[]sample) (impurity float64) {
	for _, side := range sides {
		share, weight := c.share(side)
		impurity += weight * 2 * share * (1 - share)
	}
	return impurity
}

// leastImpurity is infinite if every feature is constant.
func (c plainCheck) leastImpurity(samples []sample) (least float64, tried []int) {
	least = math.Inf(1)
	features := c.draws.features
	for n := 0; n < len(features) && ((n+1)*(n+1) <= len(features) || math.IsInf(least, 1)); n++ {
		pick := n + c.draws.below(len(features)-n)
		features[n], features[pick] = features[pick], features[n]
		tried = features[:n+1]
		for _, s := range samples {
			if left, right := c.divide(samples, features[n], c.value(s, features[n])); len(right) > 0 {
				least = min(least, c.gini(left, right))
			}
		}
	}
	return least, tried
}

func (c plainCheck) node(at uint32, samples []sample) {
	n, least := c.tree[at], math.Inf(1)
	var tried []int
	if c.gini(samples) > 0 {
		least, tried = c.leastImpurity(samples)
	}
	if math.IsInf(least, 1) {
		if share, _ := c.share(samples); n.feature != leaf || math.Abs(float64(n.next)/wholeVote-share) > 1e-6 {
			c.Fatalf("node %d is %+v, want a leaf with share %v", at, n, share)
		}
		return
	}
	feature := int(n.feature)
	if !slices.Contains(tried, feature) {
		c.Fatalf("node %d is %+v, want a split on one of %v", at, n, tried)
	}
	left, right := c.divide(samples, feature, n.threshold)
	if got := c.gini(left, right); !(math.Abs(got-least) < 1e-9) {
		c.Fatalf("node %d leaves impurity %v, want %v", at, got, least)
	}
	low, high := math.Inf(-1), math.Inf(1)
	for _, s := range left {
		low = max(low, c.value(s, feature))
	}
	for _, s := range right {
		high = min(high, c.value(s, feature))
	}
	if want := min((low+high)/2, math.Nextafter(high, low)); n.threshold != want {
		c.Fatalf("node %d cuts at %v, want %v", at, n.threshold, want)
	}
	c.node(at+1, left)
	c.node(n.next, right)
}

func TestEverySplitIsTheBestOfBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		rows, err := newTable(context.Background(), p.X, p.Y)
		if err != nil {
			t.Fatal(err)
		}
		check := plainCheck{t, p, fit(t, p, 3).trees[2], newGrower(rows)}
		samples, _ := check.draws.bootstrap(p.Seed, 2)
		if _, weight := check.share(samples); int(weight) != len(p.Y) {
			t.Fatalf("drew %v of %d rows", weight, len(p.Y))
		}
		check.node(0, samples)
	})
}

func TestBootstrapDrawsRowsEvenly(t *testing.T) {
	const rows, trees = 101, 4000
	g := newGrower(&table{classes: make([]uint8, rows)})
	var drawn, present [rows]float64
	for i := range trees {
		samples, _ := g.bootstrap(1, i)
		for _, s := range samples {
			drawn[s.row] += float64(s.weight) / trees
			present[s.row] += 1.0 / trees
		}
	}
	// The limits are five standard errors.
	wantPresent := 1 - math.Pow(1-1.0/rows, rows)
	for row := range rows {
		if math.Abs(drawn[row]-1) > 0.08 || math.Abs(present[row]-wantPresent) > 0.04 {
			t.Errorf("row %d is drawn %.3f times a tree, and is in %.3f of them; want 1 and %.3f", row, drawn[row], present[row], wantPresent)
		}
	}
}
