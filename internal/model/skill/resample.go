package skill

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	resamples = 1000
	// coarseRanks is enough to show how far the AUC varies, and makes the resamples' cost independent of the rows.
	coarseRanks = 32
)

// Resamples show how far a score varies only from FewestGroups groups, of which FewestFlaring hold a flare.
const (
	FewestGroups  = 8
	FewestFlaring = 3
)

func tooFew(groups []totals) bool {
	flaring := slices.DeleteFunc(slices.Clone(groups), func(group totals) bool { return group.Positives() == 0 })
	return len(groups) < FewestGroups || len(flaring) < FewestFlaring
}

// OverGroups scores the outcomes, with intervals from resampling whole groups.
func OverGroups(outcomes []Trial, seed uint64) Scores {
	numbers, groups := byGroup(outcomes)
	ranked := slices.Clone(outcomes)
	for i := range ranked {
		ranked[i].Group = numbers[ranked[i].Group]
	}
	slices.SortFunc(ranked, func(a, b Trial) int { return cmp.Compare(a.Probability, b.Probability) })
	once, coarse := slices.Repeat([]int{1}, len(groups)), pool(ranked, len(groups), coarseRanks)
	area := auc(pool(ranked, len(groups), len(ranked)), once)
	lostByPooling := area - auc(coarse, once)

	var areas []float64
	all, draws := resample(groups, seed, func(copies []int) { areas = append(areas, min(auc(coarse, copies)+lostByPooling, 1)) })
	matrices := make([]Confusion, len(draws))
	for i, draw := range draws {
		matrices[i] = draw.Confusion
	}
	scores := alarmScores(matrices, func(score func(Confusion) float64) float64 { return score(all.Confusion) })
	scores.Confusion = all.Confusion
	scores.BSS = new(estimate(all.bss(), each(draws, totals.bss)))
	scores.LogLoss = new(estimate(all.logLoss(), each(draws, totals.logLoss)))
	scores.AUC = new(estimate(area, areas))
	few := tooFew(groups)
	for _, score := range []*Estimate{&scores.TSS, &scores.SSW, &scores.CSW, &scores.MAC, &scores.Bias, &scores.Precision, scores.BSS, scores.LogLoss, scores.AUC} {
		score.TooFew = few
	}
	return scores
}

// Measure is one of the scores of OverGroups, at a fraction of the cost of all.
type Measure func(totals) float64

// The measures by which forecasters are compared.
var (
	ByBSS Measure = totals.bss
	ByTSS Measure = totals.TSS
)

// OverGroups scores the outcomes, with an interval from resampling whole groups.
func (m Measure) OverGroups(outcomes []Trial, seed uint64) Estimate {
	_, groups := byGroup(outcomes)
	measured := estimate(m.resample(groups, seed))
	measured.TooFew = tooFew(groups)
	return measured
}

// Gain is how far one forecaster's score is above another's. The two must have the same cases, in the same order.
// Each resample serves both, so what they share does not widen the interval.
func (m Measure) Gain(trials, over []Trial, seed uint64) Estimate {
	_, ours := byGroup(trials)
	_, theirs := byGroup(over)
	value, draws := m.resample(ours, seed)
	base, baseDraws := m.resample(theirs, seed)
	floats.Sub(draws, baseDraws)
	return estimate(value-base, draws)
}

func (m Measure) resample(groups []totals, seed uint64) (value float64, draws []float64) {
	all, drawn := resample(groups, seed, func([]int) {})
	return m(all), each(drawn, m)
}

// resample draws groups with replacement, and shows each draw as the number of copies of each group. A draw that lacks
// a class has no skill to measure, and is left out.
func resample(groups []totals, seed uint64, show func(copies []int)) (all totals, draws []totals) {
	for _, group := range groups {
		all.add(group)
	}
	random, copies := rand.New(rand.NewPCG(seed, 0)), make([]int, len(groups))
	for range resamples {
		var sum totals
		clear(copies)
		for range groups {
			drawn := random.IntN(len(groups))
			copies[drawn]++
			sum.add(groups[drawn])
		}
		if sum.hasBothClasses() {
			draws = append(draws, sum)
			show(copies)
		}
	}
	return all, draws
}

// byGroup numbers the groups from 0, and gives each one's totals.
func byGroup(outcomes []Trial) (numbers map[int]int, groups []totals) {
	numbers = map[int]int{}
	for _, outcome := range outcomes {
		number, seen := numbers[outcome.Group]
		if !seen {
			number, numbers[outcome.Group] = len(groups), len(groups)
			groups = append(groups, totals{})
		}
		groups[number].record(outcome)
	}
	return numbers, groups
}

// tie counts one group's outcomes within one rank.
type tie struct{ group, flaring, quiet int }

// pool sorts ranked outcomes into ranks with about equal numbers of flares. Equal probabilities always share one.
func pool(ranked []Trial, groups, most int) (ranks [][]tie) {
	var flares int
	for _, outcome := range ranked {
		if outcome.Flared {
			flares++
		}
	}
	var ties []tie
	// placeOf is one more than the index of each group's latest tie.
	placeOf, start, flaresInRank := make([]int, groups), 0, 0
	for i, outcome := range ranked {
		if placeOf[outcome.Group] <= start {
			ties = append(ties, tie{group: outcome.Group})
			placeOf[outcome.Group] = len(ties)
		}
		if t := &ties[placeOf[outcome.Group]-1]; outcome.Flared {
			t.flaring, flaresInRank = t.flaring+1, flaresInRank+1
		} else {
			t.quiet++
		}
		if i+1 == len(ranked) || ranked[i+1].Probability != outcome.Probability && (flaresInRank*most >= flares || flaresInRank == 0 && flareIsNext(ranked[i+1:])) {
			ranks, start, flaresInRank = append(ranks, ties[start:]), len(ties), 0
		}
	}
	return ranks
}

func flareIsNext(ranked []Trial) bool {
	i := slices.IndexFunc(ranked, func(outcome Trial) bool { return outcome.Flared || outcome.Probability != ranked[0].Probability })
	return i >= 0 && ranked[i].Probability == ranked[0].Probability
}

// auc is the chance that a flaring row outranks a quiet one, with ties counting half.
func auc(ranks [][]tie, copies []int) float64 {
	var twiceWins, positives, negatives int
	for _, rank := range ranks {
		var tiedPositives, tiedNegatives int
		for _, t := range rank {
			tiedPositives, tiedNegatives = tiedPositives+copies[t.group]*t.flaring, tiedNegatives+copies[t.group]*t.quiet
		}
		twiceWins += tiedPositives * (2*negatives + tiedNegatives)
		positives, negatives = positives+tiedPositives, negatives+tiedNegatives
	}
	if positives == 0 || negatives == 0 {
		return 0.5
	}
	return ratio(twiceWins, 2*positives*negatives)
}
