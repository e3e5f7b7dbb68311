package outlook

import (
	"context"
	"math"
	"slices"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/learn/logistic"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

// spotScores are the log odds of a C and of an M flare within a day. There are many more C flares to learn from.
type spotScores [2]float64

const (
	smallFlares = iota
	largeFlares
)

// SpotScorer rates a region by its sunspots alone. Each list of weights starts with an intercept.
type SpotScorer struct {
	Full [2][]float64 `json:"full"`
	// ByArea serves for a group whose classes are not given yet.
	ByArea [2][]float64 `json:"byArea"`
}

// areaFeatures is how many of feature.SpotFeatures need only a group's area and position.
const areaFeatures = feature.SpotCount

// score reports false if the region has no groups of known size.
func (s *SpotScorer) score(region *feature.Region) (scores spotScores, ok bool) {
	if s == nil || len(region.Groups) == 0 {
		return scores, false
	}
	values, all := region.Spots(), &s.Full
	if math.IsNaN(values[feature.SpotCount]) {
		all = &s.ByArea
	}
	for k, weights := range all {
		scores[k] = weights[0]
		for i, weight := range weights[1:] {
			scores[k] += weight * values[i]
		}
	}
	return scores, !math.IsNaN(values[feature.SpotArea])
}

func (s *SpotScorer) sound() bool {
	return !slices.ContainsFunc([]int{smallFlares, largeFlares}, func(k int) bool {
		return !soundWeights(s.Full[k], len(feature.SpotFeatures)) || !soundWeights(s.ByArea[k], areaFeatures)
	})
}

// fitSpots returns nil if too few of the examples flared.
func fitSpots(ctx context.Context, examples []regionExample) (*SpotScorer, error) {
	var s SpotScorer
	err := parallel.For(ctx, len(s.Full), func(k int) (err error) {
		full, byArea := spotProblems(examples, [...]int{smallFlares: dayOfC, largeFlares: dayOfM}[k])
		if s.ByArea[k], err = fitLogistic(ctx, byArea); err != nil || s.ByArea[k] == nil {
			return err
		}
		if s.Full[k], err = fitLogistic(ctx, full); s.Full[k] == nil {
			s.Full[k] = append(slices.Clone(s.ByArea[k]), make([]float64, len(feature.SpotFeatures)-areaFeatures)...)
		}
		return err
	})
	if err != nil || !s.sound() {
		return nil, err
	}
	return &s, nil
}

func spotProblems(examples []regionExample, cell int) (full, byArea learn.Problem) {
	full.X.Values, byArea.X.Values = make([]float64, 0, len(examples)*len(feature.SpotFeatures)), make([]float64, 0, len(examples)*areaFeatures)
	for _, example := range examples {
		values := example.region().Spots()
		flared, known := example.labels.of(cell)
		if len(example.region().Groups) == 0 || !known || math.IsNaN(values[feature.SpotArea]) {
			continue
		}
		byArea.X.Values, byArea.Y = append(byArea.X.Values, values[:areaFeatures]...), append(byArea.Y, flared)
		if !math.IsNaN(values[feature.SpotCount]) {
			full.X.Values, full.Y = append(full.X.Values, values[:]...), append(full.Y, flared)
		}
	}
	return full, byArea
}

func fitLogistic(ctx context.Context, problem learn.Problem) ([]float64, error) {
	flaring := 0
	for _, flared := range problem.Y {
		flaring += int(feature.Indicator(flared))
	}
	if min(flaring, len(problem.Y)-flaring) < fewestExamples {
		return nil, nil
	}
	problem.X.Cols = len(problem.X.Values) / len(problem.Y)
	classifier, err := logistic.Learner{}.Fit(ctx, problem, learn.Params{C: 0.3})
	if err != nil {
		return nil, err
	}
	fitted := classifier.(logistic.Model)
	return append([]float64{fitted.Intercept}, fitted.Weights...), nil
}
