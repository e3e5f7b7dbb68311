package model

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// Each use of randomness has its own stream, so that none shifts another.
const (
	streamSplits = iota + 1
	streamFolds
	streamSample
)

func (t *trainer) random(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(t.spec.Seed, stream)) }

func shuffle[T any](random *rand.Rand, items []T) {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// splitAtRandom makes the paper's stratified 4:1 splits.
func (t *trainer) splitAtRandom() error {
	tested := func(rows int) int { return max(int(math.Round(float64(rows)/5)), 1) }
	quiet, flaring := t.byClass(t.rows)
	if rarer := min(len(quiet), len(flaring)); rarer-tested(rarer) < t.spec.Folds {
		return invalid.Errorf("%d flaring and %d quiet rows are too few: after a fifth is set aside, each class needs "+
			"a row for each of %d folds; use more rows or fewer folds", len(flaring), len(quiet), t.spec.Folds)
	}
	if err := t.checkSearchCost(t.spec.Algorithm.expand(), t.spec.Splits); err != nil {
		return err
	}
	random := t.random(streamSplits)
	for range t.spec.Splits {
		var p part
		for _, class := range [][]int{quiet, flaring} {
			shuffle(random, class)
			p.test = append(p.test, class[:tested(len(class))]...)
			p.train = append(p.train, class[tested(len(class)):]...)
		}
		t.parts = append(t.parts, p)
	}
	// KNN settles equal distances by row order, which would favour whichever class a table lists first.
	for _, p := range t.parts {
		shuffle(random, p.train)
	}
	shuffle(random, t.rows)
	return nil
}

// stratifiedFolds deals out each class in random order.
func (t *trainer) stratifiedFolds(flared []bool) learn.Folds {
	folds := learn.Folds{Of: make([]int, len(flared)), Count: t.spec.Folds}
	order, dealt := t.random(streamFolds).Perm(len(flared)), 0
	for _, class := range []bool{false, true} {
		for _, i := range order {
			if flared[i] == class {
				folds.Of[i] = dealt % folds.Count
				dealt++
			}
		}
	}
	return folds
}

func (t *trainer) trainPaper(ctx context.Context) (*Model, error) {
	var candidates []Candidate
	for _, algorithm := range t.spec.Algorithm.expand() {
		candidate, err := t.paperCandidate(ctx, algorithm)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, candidate)
	}
	winner := slices.MaxFunc(candidates, func(a, b Candidate) int {
		return cmp.Compare(a.Validation.Of(t.spec.Metric).Value, b.Validation.Of(t.spec.Metric).Value)
	})
	rows := t.servedRows()
	in, err := t.selectInputs(rows)
	if err != nil {
		return nil, err
	}
	fitted, err := t.fitPaper(ctx, winner.Algorithm, winner.Params, in, rows)
	if err != nil {
		return nil, err
	}
	m := t.newModel(winner, rows, in, fitted)
	m.Candidates = candidates
	m.note("Random splits can put one region on both sides, so these scores overstate operational skill.")
	return m, nil
}

// paperCandidate searches the grid on each split, and then tests the most frequent winner on all of them.
func (t *trainer) paperCandidate(ctx context.Context, algorithm Algorithm) (Candidate, error) {
	trainRows := len(t.parts[0].train)
	grid, err := t.spec.Grid.fitting(algorithm, trainRows-(trainRows+t.spec.Folds-1)/t.spec.Folds)
	if err != nil {
		return Candidate{}, err
	}
	inputsOf, searches := make([]inputs, len(t.parts)), make([]search, len(t.parts))
	err = forEach(ctx, fmt.Sprintf("tuning %s", algorithm), len(t.parts), func(i int) (err error) {
		if inputsOf[i], err = t.selectInputs(t.parts[i].train); err == nil {
			searches[i], err = t.searchGrid(ctx, algorithm, grid, t.problem(algorithm, inputsOf[i], t.parts[i].train))
		}
		return err
	})
	if err != nil {
		return Candidate{}, err
	}
	candidate := Candidate{Algorithm: algorithm, Winners: map[skill.Metric]learn.Params{}}
	for _, metric := range skill.Metrics {
		point, mean := mostFrequentWinner(searches, metric)
		candidate.Winners[metric] = grid[point]
		if metric == t.spec.Metric {
			candidate.Params, candidate.HeldOut = grid[point], mean
		}
	}

	matrices, splits := make([]skill.Confusion, len(t.parts)), make([]Split, len(t.parts))
	err = forEach(ctx, fmt.Sprintf("validating %s", algorithm), len(t.parts), func(i int) (err error) {
		matrices[i], err = t.testPaper(ctx, algorithm, candidate.Params, inputsOf[i], t.parts[i])
		splits[i] = Split{Confusion: matrices[i], Params: grid[searches[i].winner(t.spec.Metric)]}
		return err
	})
	candidate.Validation = Validation{
		Scores: skill.OverSplits(matrices), Splits: splits,
		TestRows: matrices[0].Rows(), TestPositives: matrices[0].Positives(),
	}
	return candidate, err
}

// search holds, for each metric, each grid point's mean over one split's folds.
type search map[skill.Metric][]float64

// winner is the first grid point with the best mean.
func (s search) winner(metric skill.Metric) int { return BestFirst(s[metric])[0] }

func (t *trainer) searchGrid(ctx context.Context, algorithm Algorithm, grid []learn.Params, problem learn.Problem) (search, error) {
	folds := t.stratifiedFolds(problem.Y)
	heldOut, err := families[algorithm].learner.HeldOut(ctx, problem, folds, grid)
	if err != nil {
		return nil, err
	}
	means := search{}
	for _, scores := range heldOut {
		matrices := byFold(scores, problem.Y, folds, 0)
		for _, metric := range skill.Metrics {
			// Rounding keeps the order of summation from deciding a tie.
			mean := skill.OverSplits(matrices).Of(metric).Value
			means[metric] = append(means[metric], math.Round(mean*1e12)/1e12)
		}
	}
	return means, nil
}

func byFold(scores []float64, flared []bool, folds learn.Folds, threshold float64) []skill.Confusion {
	matrices := make([]skill.Confusion, folds.Count)
	for i, score := range scores {
		matrices[folds.Of[i]].Record(flared[i], skill.Alarm(score, threshold))
	}
	return matrices
}

// mostFrequentWinner also returns the point's mean over all searches, which settles ties.
func mostFrequentWinner(searches []search, metric skill.Metric) (point int, mean float64) {
	wins, means := make([]int, len(searches[0][metric])), make([]float64, len(searches[0][metric]))
	for _, s := range searches {
		wins[s.winner(metric)]++
		for i, value := range s[metric] {
			means[i] += value / float64(len(searches))
		}
	}
	point = slices.MaxFunc(BestFirst(means), func(a, b int) int { return cmp.Compare(wins[a], wins[b]) })
	return point, means[point]
}

func (t *trainer) fitPaper(ctx context.Context, algorithm Algorithm, params learn.Params, in inputs, rows []int) (predictor, error) {
	classifier, err := families[algorithm].learner.Fit(ctx, t.problem(algorithm, in, rows), params)
	return predictor{Scales: in.scales, classifier: classifier}, err
}

func (t *trainer) testPaper(ctx context.Context, algorithm Algorithm, params learn.Params, in inputs, p part) (skill.Confusion, error) {
	var confusion skill.Confusion
	fitted, err := t.fitPaper(ctx, algorithm, params, in, p.train)
	if err != nil {
		return confusion, err
	}
	for i, prediction := range fitted.predict(t.matrix(in, p.test)) {
		confusion.Record(t.data.Labels[p.test[i]], prediction.Alarm)
	}
	return confusion, nil
}

// maxJobsAtOnce bounds memory on large machines, where the learners themselves use the other cores.
const maxJobsAtOnce = 4

// forEach runs jobs side by side, and reports progress under the given name.
func forEach(ctx context.Context, name string, jobs int, work func(i int) error) error {
	slots, advance := make(chan struct{}, maxJobsAtOnce), progress.Counter(ctx, name, jobs)
	advance(0)
	return parallel.For(ctx, jobs, func(i int) error {
		slots <- struct{}{}
		defer func() { <-slots }()
		if err := work(i); err != nil {
			return err
		}
		advance(1)
		return nil
	})
}
