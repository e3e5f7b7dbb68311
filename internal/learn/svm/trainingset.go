package svm

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/flare-operator/flare-operator/internal/invalid"
	"github.com/flare-operator/flare-operator/internal/learn"
	"github.com/flare-operator/flare-operator/internal/parallel"
)

var (
	// maxExactRows is the most rows whose kernel matrix is held: 137 MiB.
	maxExactRows = 6000
	// maxGroups is how many groups stand in for more rows than that.
	maxGroups = 4000
)

// class is the training rows of one label, and the weight of each.
type class struct {
	flared bool
	rows   []int
	weight float64
}

func splitClasses(problem learn.Problem, rows []int) ([2]class, error) {
	classes := [2]class{{flared: false, weight: 1}, {flared: true, weight: 1}}
	for c := range classes {
		class := &classes[c]
		class.rows = slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return problem.Y[row] != class.flared })
		if len(class.rows) == 0 {
			return classes, invalid.Errorf("the SVM needs both flaring and quiet rows: give it more data")
		}
		if problem.Balanced {
			class.weight = float64(len(rows)) / float64(2*len(class.rows))
		}
	}
	return classes, nil
}

// trainingSet is the weighted points that stand for some rows: the rows themselves, or when they are
// too many the centres of groups of similar rows of one class. The hinge loss is linear on each side
// of the margin, so a centre with its rows' total weight costs nearly what they would.
type trainingSet struct {
	x       learn.Matrix
	flared  []bool
	weights []float64
	rows    int
}

func newTrainingSet(ctx context.Context, problem learn.Problem, rows []int) (trainingSet, error) {
	classes, err := splitClasses(problem, rows)
	if err != nil {
		return trainingSet{}, err
	}
	set := trainingSet{x: learn.Matrix{Cols: problem.X.Cols}, rows: len(rows)}
	if len(rows) <= maxExactRows {
		set.x.Values = make([]float64, 0, len(rows)*set.x.Cols)
		for _, class := range classes {
			for _, row := range class.rows {
				set.add(problem.X.Row(row), class.flared, class.weight)
			}
		}
		return set, nil
	}

	var groups [2][]group
	err = parallel.For(ctx, len(classes), func(c int) (err error) {
		share := max(maxGroups/2, maxGroups-len(classes[1-c].rows))
		groups[c], err = groupRows(ctx, problem.X, classes[c].rows, share)
		return err
	})
	if err != nil {
		return trainingSet{}, err
	}
	for c, class := range classes {
		for _, g := range groups[c] {
			set.add(g.centre, class.flared, class.weight*float64(len(g.rows)))
		}
	}
	return set, nil
}

func (t *trainingSet) add(point []float64, flared bool, weight float64) {
	t.x.Values = append(t.x.Values, point...)
	t.flared = append(t.flared, flared)
	t.weights = append(t.weights, weight)
}

type group struct {
	rows   []int
	centre []float64
	// widest is the column along which the rows spread most, and spread their total squared distance from the centre.
	widest int
	spread float64
}

// groupRows reorders rows into at most count groups, by cutting the most spread group in two again and again.
func groupRows(ctx context.Context, x learn.Matrix, rows []int, count int) ([]group, error) {
	groups := []group{newGroup(x, rows)}
	spreads := []float64{groups[0].spread}
	for len(groups) < count && ctx.Err() == nil {
		at := floats.MaxIdx(spreads)
		if spreads[at] == 0 {
			break
		}
		g, below := groups[at], 0
		for i, row := range g.rows {
			if x.Row(row)[g.widest] < g.centre[g.widest] {
				g.rows[i], g.rows[below] = g.rows[below], row
				below++
			}
		}
		if below == 0 || below == len(g.rows) {
			spreads[at] = 0 // The rows are equal but for rounding.
			continue
		}
		low, high := newGroup(x, g.rows[:below]), newGroup(x, g.rows[below:])
		groups[at], spreads[at] = low, low.spread
		groups, spreads = append(groups, high), append(spreads, high.spread)
	}
	return groups, ctx.Err()
}

func newGroup(x learn.Matrix, rows []int) group {
	centre, spreads := make([]float64, x.Cols), make([]float64, x.Cols)
	for _, row := range rows {
		floats.AddScaled(centre, 1/float64(len(rows)), x.Row(row))
	}
	for _, row := range rows {
		for j, value := range x.Row(row) {
			spreads[j] += (value - centre[j]) * (value - centre[j])
		}
	}
	return group{rows: rows, centre: centre, widest: floats.MaxIdx(spreads), spread: floats.Sum(spreads)}
}
