package skill

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Estimate is a score and how far it varies: over random splits, or over resamples of whole regions.
type Estimate struct {
	Value float64 `json:"value"`
	// Spread is the standard deviation.
	Spread float64 `json:"spread"`
	// Low and High enclose the middle 95%.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// TooFew says that the cases are too few to show how far the score varies, so no interval may be quoted.
	TooFew bool `json:"tooFew,omitempty"`
}

// String gives the score and its interval.
func (e Estimate) String() string {
	if e.TooFew {
		return fmt.Sprintf("%.3f (no interval)", e.Value)
	}
	return fmt.Sprintf("%.3f (%.3f to %.3f)", e.Value, e.Low, e.High)
}

// Scores is the skill of one forecaster.
type Scores struct {
	TSS       Estimate `json:"tss"`
	SSW       Estimate `json:"ssw"`
	CSW       Estimate `json:"csw"`
	MAC       Estimate `json:"mac"`
	Bias      Estimate `json:"bias"`
	Precision Estimate `json:"precision"`
	// BSS, AUC and LogLoss are nil unless the forecaster gives probabilities.
	BSS     *Estimate `json:"bss,omitempty"`
	AUC     *Estimate `json:"auc,omitempty"`
	LogLoss *Estimate `json:"logLoss,omitempty"`
	// Confusion covers all tested rows or, over random splits, the split nearest the mean TSS.
	Confusion Confusion `json:"confusion"`
}

// Of returns the estimate of the given metric.
func (s Scores) Of(metric Metric) Estimate { return pick(metric, s.TSS, s.SSW, s.CSW) }

// OverSplits gives the mean and deviation of each score over one or more splits.
func OverSplits(splits []Confusion) Scores {
	scores := alarmScores(splits, func(score func(Confusion) float64) float64 {
		return stat.Mean(each(splits, score), nil)
	})
	distance := each(splits, func(c Confusion) float64 { return math.Abs(c.TSS() - scores.TSS.Value) })
	scores.Confusion = splits[slices.Index(distance, slices.Min(distance))]
	return scores
}

func alarmScores(draws []Confusion, value func(score func(Confusion) float64) float64) Scores {
	of := func(score func(Confusion) float64) Estimate { return estimate(value(score), each(draws, score)) }
	return Scores{
		TSS: of(Confusion.TSS), SSW: of(Confusion.SSW), CSW: of(Confusion.CSW),
		MAC: of(Confusion.MAC), Bias: of(Confusion.Bias), Precision: of(Confusion.Precision),
	}
}

func estimate(value float64, draws []float64) Estimate {
	if len(draws) < 2 {
		return Estimate{Value: value, Low: value, High: value}
	}
	slices.Sort(draws)
	return Estimate{
		Value:  value,
		Spread: math.Sqrt(max(stat.PopVariance(draws, nil), 0)),
		Low:    stat.Quantile(0.025, stat.Empirical, draws, nil),
		High:   stat.Quantile(0.975, stat.Empirical, draws, nil),
	}
}

func each[T any](items []T, score func(T) float64) []float64 {
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = score(item)
	}
	return values
}
