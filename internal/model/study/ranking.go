package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
)

func (r *runner) scoreByF(features []solar.Feature) {
	scores := make([]float64, len(features))
	for i, feature := range features {
		column := r.bench.Column(feature)
		scores[i] = model.FScore(column.Values, column.Flared)
	}
	highest := cmp.Or(slices.Max(scores), 1)
	for _, i := range model.BestFirst(scores) {
		r.FScores = append(r.FScores, FScore{
			Feature: features[i], Score: scores[i], Normalized: scores[i] / highest,
			Studied: slices.Contains(r.Features, features[i]),
		})
	}
}

func (r *runner) rankAlone(ctx context.Context) error {
	for _, candidate := range r.Classifiers {
		ranking, err := r.rank(ctx, candidate, skill.TSS)
		if err == nil {
			r.Alone = append(r.Alone, ranking)
		} else if err := r.excuse(6, fmt.Errorf("%s is left out: %w", candidate.Algorithm, err)); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) rankLeanings(ctx context.Context, logistic model.Candidate) error {
	for _, metric := range []skill.Metric{skill.SSW, skill.CSW} {
		ranking, err := r.rank(ctx, logistic, metric)
		if err != nil {
			return err
		}
		r.Leanings = append(r.Leanings, ranking)
	}
	return nil
}

func (r *runner) rank(ctx context.Context, candidate model.Candidate, metric skill.Metric) (SoloRanking, error) {
	trials := make([]model.Trial, len(r.Features))
	for i, feature := range r.Features {
		trials[i] = trial(candidate, metric, []solar.Feature{feature})
	}
	scores, err := r.bench.Try(ctx, fmt.Sprintf("ranking features by %s of %s", metric, candidate.Algorithm), trials)
	if err != nil {
		return SoloRanking{}, err
	}
	ranking := SoloRanking{Algorithm: candidate.Algorithm, Params: trials[0].Params, Metric: metric}
	for i, feature := range r.Features {
		ranking.Features = append(ranking.Features, Solo{Feature: feature, Scores: scores[i]})
	}
	slices.SortStableFunc(ranking.Features, func(a, b Solo) int {
		return cmp.Compare(b.Scores.Of(metric).Value, a.Scores.Of(metric).Value)
	})
	return ranking, nil
}

// sumPoints ranks the features by all the rankings together. The F-score settles ties.
func (r *runner) sumPoints() {
	for _, score := range r.FScores {
		if !score.Studied {
			continue
		}
		points := Points{Feature: score.Feature, ByFScore: len(r.Features) - len(r.Points), ByAlgorithm: map[model.Algorithm]int{}}
		points.Total = points.ByFScore
		for _, ranking := range r.Alone {
			earned := len(r.Features) - slices.IndexFunc(ranking.Features, func(s Solo) bool { return s.Feature == score.Feature })
			points.ByAlgorithm[ranking.Algorithm] = earned
			points.Total += earned
		}
		r.Points = append(r.Points, points)
	}
	slices.SortStableFunc(r.Points, func(a, b Points) int { return cmp.Compare(b.Total, a.Total) })
	for _, points := range r.Points {
		r.Ranking = append(r.Ranking, points.Feature)
	}
}
