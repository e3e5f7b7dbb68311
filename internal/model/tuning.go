package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

// merit is how one classifier did on held-out training regions.
type merit struct {
	algorithm   Algorithm
	params      learn.Params
	cut         skill.Cut
	calibration calibration
	// metric is the tuning metric at the cut, and standardError its uncertainty by the folds' scatter.
	metric, standardError float64
	logLoss               float64
}

// tuned is an operational classifier, ready to serve.
type tuned struct {
	merit
	predictor predictor
	// heldOut has a score for each row of the sample.
	sample  sample
	heldOut []float64
}

// tune picks parameters, a calibration and a threshold by grouped cross-validation, and then fits.
func (t *trainer) tune(ctx context.Context, algorithm Algorithm, in inputs, train []int) (tuned, error) {
	s, err := t.sample(train, families[algorithm].rowBudget)
	if err != nil {
		return tuned{}, err
	}
	grid, err := t.spec.Grid.fitting(algorithm, s.leastFit)
	if err != nil {
		return tuned{}, err
	}
	problem := t.problem(algorithm, in, s.rows)
	heldOut, err := s.heldOut(ctx, algorithm, problem, grid)
	if err != nil {
		return tuned{}, err
	}
	merits := make([]merit, len(grid))
	err = parallel.For(ctx, len(grid), func(i int) error {
		merits[i] = t.judge(algorithm, grid[i], heldOut[i], problem.Y, s)
		return nil
	})
	if err != nil {
		return tuned{}, err
	}
	point := choose(merits)
	entry := t.settle(merits[point], heldOut[point], problem.Y, s)
	entry.predictor.Scales = in.scales
	entry.predictor.classifier, err = families[algorithm].learner.Fit(ctx, problem, entry.params)
	return entry, err
}

// settle fixes the threshold and the calibration of a classifier with the given held-out scores.
func (t *trainer) settle(best merit, scores []float64, flared []bool, s sample) tuned {
	best.cut = t.steadyCut(best, scores, flared, s)
	return tuned{merit: best, sample: s, heldOut: scores, predictor: predictor{Calibration: &best.calibration, Threshold: best.cut.Threshold}}
}

// forFold raises C to make up for the rows that a fold leaves out. A fold is then regularised as strongly as the
// final fit, so a threshold and a calibration from its scores suit that fit too.
func (s sample) forFold(params learn.Params) learn.Params {
	params.C *= float64(s.folds.Count) / float64(s.folds.Count-1)
	return params
}

func (s sample) heldOut(ctx context.Context, algorithm Algorithm, problem learn.Problem, grid []learn.Params) ([][]float64, error) {
	grid = slices.Clone(grid)
	for i := range grid {
		grid[i] = s.forFold(grid[i])
	}
	return families[algorithm].learner.HeldOut(ctx, problem, s.folds, grid)
}

func (t *trainer) judge(algorithm Algorithm, params learn.Params, scores []float64, flared []bool, s sample) merit {
	metric := t.spec.Metric
	m := merit{algorithm: algorithm, params: params, cut: skill.BestCut(scores, flared, metric, t.spec.Gate.allows(metric))}
	m.metric = m.cut.Confusion.Score(metric)
	scatter := skill.OverSplits(byFold(scores, flared, s.folds, m.cut.Threshold)).Of(metric).Spread
	m.standardError = scatter / math.Sqrt(float64(s.folds.Count-1))
	m.calibration, m.logLoss = calibrate(scores, flared, s.weights, countOf(families[algorithm].voters, params))
	return m
}

// steadyCut chooses among thresholds that are nearly tied. TSS is almost flat around its peak, so the best cut is
// mostly noise. In theory the best cut for calibrated probabilities is the event rate. That cut is taken
// if the gate allows it and it is within one standard error of the best.
func (t *trainer) steadyCut(m merit, scores []float64, flared []bool, s sample) skill.Cut {
	if t.spec.Metric != skill.TSS || m.calibration.Slope == 0 {
		return m.cut
	}
	all := s.weights.restore(m.cut.Confusion)
	cut := skill.Cut{Threshold: m.calibration.score(math.Log(float64(all.Positives()) / float64(all.Negatives())))}
	for _, fold := range byFold(scores, flared, s.folds, cut.Threshold) {
		cut.Confusion = cut.Confusion.Plus(fold)
	}
	cut.Allowed = t.spec.Gate.allows(skill.TSS)(cut.Confusion)
	if cut.Allowed && Usable(cut.Threshold) && cut.Confusion.TSS() >= m.metric-m.standardError {
		return cut
	}
	return m.cut
}

// choose treats every metric within one standard error of the best as a tie, and settles it by log
// loss. The metric turns on the few rows near the threshold, while log loss uses them all.
func choose(merits []merit) int {
	contenders := steps(0, len(merits)-1, 1)
	if slices.ContainsFunc(merits, func(m merit) bool { return m.cut.Allowed }) {
		contenders = slices.DeleteFunc(contenders, func(i int) bool { return !merits[i].cut.Allowed })
	}
	best := merits[slices.MaxFunc(contenders, func(a, b int) int { return cmp.Compare(merits[a].metric, merits[b].metric) })]
	contenders = slices.DeleteFunc(contenders, func(i int) bool { return merits[i].metric < best.metric-best.standardError })
	return slices.MinFunc(contenders, func(a, b int) int { return cmp.Compare(merits[a].logLoss, merits[b].logLoss) })
}
