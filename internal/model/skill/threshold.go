package skill

import (
	"math"
	"slices"
)

// Alarm is the one tie rule: a score raises the alarm only when it is above the threshold.
func Alarm(score, threshold float64) bool { return score > threshold }

// Cut is a threshold and what it does to the scores that it was chosen on.
type Cut struct {
	Threshold float64
	Confusion Confusion
	// Allowed is false when no threshold was allowed. The cut is then the one with the best TSS.
	Allowed bool
}

// BestCut finds the allowed threshold with the best metric. Among equals it takes the best TSS, and
// then the lowest threshold, which misses fewest flares. Thresholds lie midway between two scores.
func BestCut(scores []float64, flared []bool, metric Metric, allowed func(Confusion) bool) Cut {
	var flaring []float64
	quiet := make([]float64, 0, len(scores))
	for i, score := range scores {
		if flared[i] {
			flaring = append(flaring, score)
		} else {
			quiet = append(quiet, score)
		}
	}
	slices.Sort(flaring)
	slices.Sort(quiet)

	var best Cut
	bestRank := []float64{-1}
	var confusion Confusion
	consider := func(threshold float64) {
		confusion.TP, confusion.FP = len(flaring), len(quiet)
		cut := Cut{Threshold: threshold, Confusion: confusion, Allowed: allowed(confusion)}
		rank := [...]float64{0, 0, confusion.TSS()}
		if cut.Allowed {
			rank[0], rank[1] = 1, confusion.Score(metric)
		}
		if slices.Compare(rank[:], bestRank) > 0 {
			best, bestRank = cut, append(bestRank[:0], rank[:]...)
		}
	}
	// Below every score, so that the alarm is always raised.
	consider(-math.MaxFloat64)
	for len(flaring)+len(quiet) > 0 {
		score := lowest(flaring, quiet)
		for ; len(flaring) > 0 && !Alarm(flaring[0], score); flaring = flaring[1:] {
			confusion.FN++
		}
		for ; len(quiet) > 0 && !Alarm(quiet[0], score); quiet = quiet[1:] {
			confusion.TN++
		}
		// Rounding may put the middle on the next score, and the last score has no next.
		if next := lowest(flaring, quiet); score/2+next/2 < next {
			score = max(score, score/2+next/2)
		}
		consider(score)
	}
	return best
}

func lowest(a, b []float64) float64 {
	least := math.Inf(1)
	if len(a) > 0 {
		least = a[0]
	}
	if len(b) > 0 {
		least = min(least, b[0])
	}
	return least
}
