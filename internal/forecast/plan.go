package forecast

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// Two risks differ enough to matter if one is this much more than the other, both as a factor and as an amount.
const notableFactor, notableAmount = 1.2, 0.001

// Plan is the risk for each start of some work.
type Plan struct {
	Class     string    `json:"class"`
	Hours     float64   `json:"hours"`
	IssuedAt  time.Time `json:"issuedAt"`
	Simulated bool      `json:"simulated,omitempty"`
	Starts    []Start   `json:"starts"`
	Lowest    Start     `json:"lowest"`
	// Earliest is the first start whose risk is as good as the lowest.
	Earliest Start `json:"earliestAsGood"`
	// Matters says that some start is notably worse than the lowest.
	Matters bool     `json:"differencesMatter"`
	Notes   []string `json:"notes,omitempty"`
}

// Start is the risk of work that begins at one time.
type Start struct {
	At          time.Time `json:"start"`
	Probability float64   `json:"probability"`
}

// Compare fills in what follows from the Starts, of which there must be one.
func (p *Plan) Compare() {
	p.Lowest = slices.MinFunc(p.Starts, func(a, b Start) int { return cmp.Compare(a.Probability, b.Probability) })
	p.Matters = slices.ContainsFunc(p.Starts, p.worse)
	p.Earliest = p.Starts[slices.IndexFunc(p.Starts, func(s Start) bool { return !p.worse(s) })]
}

func (p *Plan) worse(s Start) bool {
	return s.Probability > notableFactor*p.Lowest.Probability && s.Probability > p.Lowest.Probability+notableAmount
}

// Advice says in sentences when to start, with times in the given layout.
func (p *Plan) Advice(layout string) []string {
	word := func(s Start) string {
		return fmt.Sprintf("%s, starting at %s.", solar.Percent(s.Probability), s.At.UTC().Format(layout))
	}
	advice := []string{"Lowest: " + word(p.Lowest)}
	if !p.Matters {
		return append(advice, "The differences are too small to matter: start when it suits you.")
	}
	if p.Earliest != p.Lowest {
		advice = append(advice, "The earliest that is about as good: "+word(p.Earliest))
	}
	later := p.Starts[slices.Index(p.Starts, p.Lowest):]
	if rise := slices.IndexFunc(later, p.worse); rise > 0 {
		advice = append(advice, "The risk then rises. The latest that is about as good: "+word(later[rise-1]))
	}
	return advice
}
