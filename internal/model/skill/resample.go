package skill

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

const resamples = 1000

// OverGroups scores the outcomes, with intervals from resampling whole groups. A resample that lacks
// a class has no skill to measure, and is left out.
func OverGroups(outcomes []Trial, seed uint64) Scores {
	ranked, groups := byGroup(outcomes)
	measure := func(copies []int) (sum totals, area float64) {
		for group, count := range copies {
			for range count {
				sum.add(groups[group])
			}
		}
		return sum, auc(ranked, copies)
	}
	copies := slices.Repeat([]int{1}, len(groups))
	all, allArea := measure(copies)

	var (
		draws    []totals
		matrices []Confusion
		areas    []float64
	)
	random := rand.New(rand.NewPCG(seed, 0))
	for range resamples {
		clear(copies)
		for range groups {
			copies[random.IntN(len(groups))]++
		}
		if sum, area := measure(copies); sum.hasBothClasses() {
			draws, matrices, areas = append(draws, sum), append(matrices, sum.Confusion), append(areas, area)
		}
	}
	scores := alarmScores(matrices, func(score func(Confusion) float64) float64 { return score(all.Confusion) })
	scores.Confusion = all.Confusion
	scores.BSS = new(estimate(all.bss(), each(draws, totals.bss)))
	scores.LogLoss = new(estimate(all.logLoss(), each(draws, totals.logLoss)))
	scores.AUC = new(estimate(allArea, areas))
	return scores
}

// byGroup returns the outcomes by rising probability with their groups numbered from 0, and each group's totals.
func byGroup(outcomes []Trial) (ranked []Trial, groups []totals) {
	ranked = slices.Clone(outcomes)
	numbers := map[int]int{}
	for i, outcome := range outcomes {
		number, seen := numbers[outcome.Group]
		if !seen {
			number = len(groups)
			numbers[outcome.Group] = number
			groups = append(groups, totals{})
		}
		ranked[i].Group = number
		groups[number].record(outcome)
	}
	slices.SortFunc(ranked, func(a, b Trial) int { return cmp.Compare(a.Probability, b.Probability) })
	return ranked, groups
}

// auc is the chance that a flaring row outranks a quiet one, with ties counting half.
func auc(ranked []Trial, copies []int) float64 {
	var twiceWins, positives, negatives, tiedPositives, tiedNegatives int
	for i, outcome := range ranked {
		if outcome.Flared {
			tiedPositives += copies[outcome.Group]
		} else {
			tiedNegatives += copies[outcome.Group]
		}
		if i+1 == len(ranked) || ranked[i+1].Probability != outcome.Probability {
			twiceWins += tiedPositives * (2*negatives + tiedNegatives)
			positives, negatives = positives+tiedPositives, negatives+tiedNegatives
			tiedPositives, tiedNegatives = 0, 0
		}
	}
	if positives == 0 || negatives == 0 {
		return 0.5
	}
	return ratio(twiceWins, 2*positives*negatives)
}
