package skill

// BSSGain is how far one forecaster's BSS is above another's. The two must have the same cases, in the same order.
// Each resample serves both, so what they share does not widen the interval.
func BSSGain(trials, over []Trial, seed uint64) Estimate { return gain(trials, over, seed, totals.bss) }

// TSSGain is the same for the TSS.
func TSSGain(trials, over []Trial, seed uint64) Estimate { return gain(trials, over, seed, totals.TSS) }

func gain(trials, over []Trial, seed uint64, score func(totals) float64) Estimate {
	scores := func(trials []Trial) (float64, []float64) {
		_, groups := byGroup(trials)
		all, draws := resample(groups, seed, func([]int) {})
		return score(all), each(draws, score)
	}
	value, draws := scores(trials)
	base, baseDraws := scores(over)
	for i := range draws {
		draws[i] -= baseDraws[i]
	}
	return estimate(value-base, draws)
}
