package backtest

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
)

var usualLimits = []float64{0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5}

// fewestMisses is how many separate wrong all-clears it takes to tell one limit's risk from another's.
const fewestMisses = 10

// Limit is what a replay would have given with one value of allClearBelow.
type Limit struct {
	Below float64 `json:"below"`
	// Clear counts the slots with an all-clear, and Wrong those of them that a target flare followed.
	Clear int `json:"clear"`
	Wrong int `json:"wrong"`
	// Misses counts wrong all-clears that are a horizon or more apart. Closer ones usually missed the same flare.
	Misses int `json:"misses"`
	// LongestWait is the longest time from a slot without an all-clear to the next with one, or to the period's end.
	LongestWait time.Duration `json:"longestWait"`
	// Cost is that of the wrong all-clears and the needless waits, where 1 is the cost of never giving an all-clear.
	// It means nothing without a CostRatio.
	Cost float64 `json:"cost"`
}

// breakEven is the limit at which waiting costs as much as going ahead, if the probabilities are calibrated.
func breakEven(costRatio float64) float64 { return solar.Significant(1/(1+costRatio), 2) }

func (r Result) tryLimits(plan Plan) (tried []Limit) {
	limits := append(slices.Clone(usualLimits), r.Below)
	if plan.CostRatio > 0 {
		limits = append(limits, breakEven(plan.CostRatio))
	}
	for _, below := range slices.Compact(slices.Sorted(slices.Values(limits))) {
		// Without an outlook, a forecast over its limit does not record whether anything else stood in the way.
		if below <= r.Below || plan.Model.HasOutlook() {
			tried = append(tried, r.tryLimit(below, plan.Period.End))
		}
	}
	return tried
}

func (r Result) tryLimit(below float64, end time.Time) Limit {
	l := Limit{Below: below}
	var quiet, needless int
	var waitingSince, missedUntil time.Time
	for _, a := range r.Answers {
		var outcome verify.Outcome
		if a.Case != nil {
			outcome = a.Case.Outcome
		}
		isClear := a.Case != nil && a.Case.Disk != nil && a.Case.Doubt == "" && a.Case.Disk.Probability < below
		if outcome == verify.Quiet {
			quiet++
		}
		waitingSince = cmp.Or(waitingSince, a.Slot)
		if l.LongestWait = max(l.LongestWait, a.Slot.Sub(waitingSince)); isClear {
			l.Clear, waitingSince = l.Clear+1, time.Time{}
		}
		switch {
		case !isClear && outcome == verify.Quiet:
			needless++
		case isClear && outcome == verify.Flared:
			if l.Wrong++; !a.Slot.Before(missedUntil) {
				l.Misses, missedUntil = l.Misses+1, a.Slot.Add(r.Target.Horizon)
			}
		}
	}
	l.LongestWait = max(l.LongestWait, end.Sub(cmp.Or(waitingSince, end)))
	l.Cost = (r.CostRatio*float64(l.Wrong) + float64(needless)) / float64(max(quiet, 1))
	return l
}

// Advice names the limit that cost least. That is partly luck if it had few misses, so a limit that is laxer than
// theory's then comes with a warning.
func (r Result) Advice() string {
	if r.CostRatio == 0 {
		return "To find the best limit, give --cost-ratio: how many needless waits one wrong all-clear is worth."
	}
	cheapest, theory := slices.MinFunc(r.Limits, func(a, b Limit) int { return cmp.Compare(a.Cost, b.Cost) }), breakEven(r.CostRatio)
	text := fmt.Sprintf("If a wrong all-clear costs as much as %g needless waits, ", r.CostRatio)
	switch {
	case cheapest.Cost >= 1:
		return text + "no limit did better in this period than never giving an all-clear."
	case cheapest.Below == theory:
		return text + fmt.Sprintf("the best limit is %g, both in this period and in theory.", theory)
	case cheapest.Below > theory && cheapest.Misses < fewestMisses:
		return text + fmt.Sprintf("the best limit in this period was %g. That rests on only %d separate misses, so the %g of theory is safer.",
			cheapest.Below, cheapest.Misses, theory)
	}
	return text + fmt.Sprintf("the best limit is %g, which cost least in this period. With exact probabilities it would be %g.", cheapest.Below, theory)
}
