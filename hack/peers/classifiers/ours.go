package main

import (
	"context"
	"math"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/learn/forest"
	"github.com/flare-operator/flare-operator/internal/model/learn/knn"
	"github.com/flare-operator/flare-operator/internal/model/learn/logistic"
	"github.com/flare-operator/flare-operator/internal/model/learn/svm"
	"github.com/flare-operator/flare-operator/internal/model/skill"
)

type classifier struct {
	name, title string
	learner     learn.Learner
	// params are the paper's winners, among its grid.
	params learn.Params
	grid   []learn.Params
}

var classifiers = []classifier{
	{"logistic", "Logistic, C = 1000", logistic.Learner{}, learn.Params{C: 1000}, gridOf(10, func(i int) learn.Params {
		return learn.Params{C: math.Pow10(i - 5)}
	})},
	{"svm", "SVM, C = 100, γ = 0.001", svm.Learner{}, learn.Params{C: 100, Gamma: 0.001}, gridOf(7*7, func(i int) learn.Params {
		return learn.Params{C: math.Pow10(i/7 - 4), Gamma: math.Pow10(i%7 - 5)}
	})},
	{"knn", "KNN, k = 3", knn.Learner{}, learn.Params{Neighbors: 3}, gridOf(16, func(i int) learn.Params {
		return learn.Params{Neighbors: i + 1}
	})},
	{"forest", "Forest, 120 trees", forest.Learner{}, learn.Params{Trees: 120}, gridOf(10, func(i int) learn.Params {
		return learn.Params{Trees: 10 + 110*i}
	})},
}

func gridOf(points int, point func(i int) learn.Params) []learn.Params {
	grid := make([]learn.Params, points)
	for i := range grid {
		grid[i] = point(i)
	}
	return grid
}

// timing is how every contender is timed: by the shortest of Runs runs, or of as many as start within Budget
// seconds. A peer's run is stopped after Limit seconds.
type timing struct {
	Runs   int     `json:"runs"`
	Budget float64 `json:"budget"`
	Limit  float64 `json:"limit"`
}

func (t timing) shortest(work func() error) (float64, error) {
	shortest, spent := math.Inf(1), 0.0
	for run := 0; run < t.Runs && spent < t.Budget; run++ {
		began := time.Now()
		if err := work(); err != nil {
			return 0, err
		}
		seconds := time.Since(began).Seconds()
		shortest, spent = min(shortest, seconds), spent+seconds
	}
	return shortest, nil
}

// prediction is a contender's verdict on the test rows of one split.
type prediction struct {
	Alarms []bool    `json:"alarms"`
	Scores []float64 `json:"scores"`
}

// result is one contender's time on the first split, and its predictions on all of them.
type result struct {
	Seconds     float64      `json:"seconds"`
	Version     string       `json:"version"`
	Predictions []prediction `json:"predictions"`
	// stopped means that the time is only a lower bound, and that there are no predictions.
	stopped bool
}

func (c classifier) fitAndPredict(ctx context.Context, splits []split, t timing) (r result, err error) {
	for i, s := range splits {
		p := prediction{make([]bool, len(s.flared)), make([]float64, len(s.flared))}
		work := func() error {
			fitted, err := c.learner.Fit(ctx, s.train, c.params)
			if err != nil {
				return err
			}
			fitted.Score(p.Scores, s.test)
			for row, score := range p.Scores {
				p.Alarms[row] = skill.Alarm(score, 0)
			}
			return nil
		}
		if i == 0 {
			r.Seconds, err = t.shortest(work)
		} else {
			err = work()
		}
		if err != nil {
			return r, err
		}
		r.Predictions = append(r.Predictions, p)
	}
	return r, nil
}
