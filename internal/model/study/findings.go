package study

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
)

// Lead is how far the classifier with the best test score is ahead of the next.
type Lead struct {
	Best, Next model.Candidate
	// Margin is the difference of their scores. Noise is half the width of its 95% interval, and infinite if there
	// were too few splits or regions to measure it on.
	Margin, Noise float64
}

// Real reports whether the lead is larger than chance would give.
func (l Lead) Real() bool { return l.Margin > l.Noise }

// Lead compares the two best classifiers. It reports false if there are not two.
func (s *Study) Lead(metric skill.Metric) (Lead, bool) {
	if len(s.Classifiers) < 2 {
		return Lead{}, false
	}
	ranked := slices.SortedStableFunc(slices.Values(s.Classifiers), func(a, b model.Candidate) int {
		return cmp.Compare(b.Validation.Of(metric).Value, a.Validation.Of(metric).Value)
	})
	best, next := ranked[0].Validation, ranked[1].Validation
	lead := Lead{Best: ranked[0], Next: ranked[1], Margin: best.Of(metric).Value - next.Of(metric).Value}
	if best.Of(metric).TooFew {
		lead.Noise = math.Inf(1)
		return lead, true
	}
	if s.Protocol == model.ProtocolOperational {
		// Taking the two for independent overstates the noise, as they faced the same regions.
		lead.Noise = distuv.UnitNormal.Quantile(0.975) * math.Hypot(best.Of(metric).Spread, next.Of(metric).Spread)
		return lead, true
	}
	differences := make([]float64, len(best.Splits))
	for i, split := range best.Splits {
		differences[i] = split.Confusion.Score(metric) - next.Splits[i].Confusion.Score(metric)
	}
	lead.Noise = resampledNoise(differences)
	return lead, true
}

// resampledNoise is that of the corrected resampled t-test. Random splits share most of their rows, so more of
// them cannot shrink the variance below the ratio of test rows to training rows.
func resampledNoise(differences []float64) float64 {
	const testPerTraining = 1.0 / 4
	splits := float64(len(differences))
	if splits < 2 {
		return math.Inf(1)
	}
	t := distuv.StudentsT{Sigma: 1, Nu: splits - 1}.Quantile(0.975)
	return t * math.Sqrt((1/splits+testPerTraining)*stat.Variance(differences, nil))
}

// NegligibleLoss is the most TSS that fewer features may lose, and still count as enough.
const NegligibleLoss = 0.01

// Enough is the step with the fewest top features that score about as well as all of them.
func (r *Removal) Enough() Step {
	enough := r.WorstFirst[0]
	for _, step := range r.WorstFirst {
		if step.Scores.TSS.Value >= r.WorstFirst[0].Scores.TSS.Value-NegligibleLoss {
			enough = step
		}
	}
	return enough
}
