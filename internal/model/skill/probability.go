package skill

import (
	"math"
	"sort"
)

// Trial is one probabilistic forecast and what followed it.
type Trial struct {
	// Probability is between 0 and 1.
	Probability   float64
	Alarm, Flared bool
	// Group is shared by outcomes that are not independent, such as those of one region.
	Group int
}

// LogLoss is the surprise at one outcome, in nats. It stays finite for a certainty that proved wrong.
func LogLoss(probability float64, flared bool) float64 {
	if !flared {
		probability = 1 - probability
	}
	return -math.Log(max(probability, 1e-15))
}

// totals are the sums from which every score but the AUC follows.
type totals struct {
	Confusion
	squaredError, surprise float64
}

func (t *totals) record(outcome Trial) {
	t.Record(outcome.Flared, outcome.Alarm)
	miss := outcome.Probability
	if outcome.Flared {
		miss = 1 - miss
	}
	t.squaredError += miss * miss
	t.surprise += LogLoss(outcome.Probability, outcome.Flared)
}

func (t *totals) add(other totals) {
	t.Confusion = t.Plus(other.Confusion)
	t.squaredError += other.squaredError
	t.surprise += other.surprise
}

// bss compares the Brier score with that of always forecasting these rows' own event rate.
func (t totals) bss() float64 {
	if !t.hasBothClasses() {
		return 0
	}
	return 1 - t.squaredError/(float64(t.Positives())*ratio(t.Negatives(), t.Rows()))
}

// BSS is the Brier skill score of the outcomes, against their own event rate.
func BSS(outcomes []Trial) float64 {
	var sum totals
	for _, outcome := range outcomes {
		sum.record(outcome)
	}
	return sum.bss()
}

func (t totals) logLoss() float64 { return t.surprise / float64(max(t.Rows(), 1)) }

// Bin is one point of a reliability diagram: the forecasts from From up to To.
type Bin struct {
	From   float64 `json:"from"`
	To     float64 `json:"to"`
	Rows   int     `json:"rows"`
	Flared int     `json:"flared"`
	// Forecast is the mean probability, and Observed the share that flared.
	Forecast float64 `json:"forecast"`
	Observed float64 `json:"observed"`
}

// binEdges are closer at the low end, where most forecasts lie and all-clears are decided.
var binEdges = []float64{0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1}

// Reliability sorts outcomes into bins by probability, and returns those that are not empty.
func Reliability(outcomes []Trial) []Bin {
	bins := make([]Bin, len(binEdges)-1)
	for _, outcome := range outcomes {
		bin := &bins[sort.Search(len(bins)-1, func(i int) bool { return outcome.Probability < binEdges[i+1] })]
		bin.Rows++
		bin.Forecast += outcome.Probability
		if outcome.Flared {
			bin.Flared++
		}
	}
	var filled []Bin
	for i, bin := range bins {
		if bin.Rows > 0 {
			bin.From, bin.To = binEdges[i], binEdges[i+1]
			bin.Forecast /= float64(bin.Rows)
			bin.Observed = ratio(bin.Flared, bin.Rows)
			filled = append(filled, bin)
		}
	}
	return filled
}
