// Package skill scores forecasts against what happened. No result is ever NaN or infinite.
package skill

// Metric is a score that can be tuned for.
type Metric string

const (
	// TSS is the true skill statistic, the mean of SSW and CSW.
	TSS Metric = "TSS"
	// SSW scores severe space weather: the flares alone.
	SSW Metric = "SSW"
	// CSW scores clear space weather: the quiet rows alone.
	CSW Metric = "CSW"
)

// Metrics lists every Metric.
var Metrics = []Metric{TSS, SSW, CSW}

// Confusion counts alarms against outcomes. A score that needs a class with no rows shows no skill.
type Confusion struct {
	TP int `json:"tp"`
	FN int `json:"fn"`
	FP int `json:"fp"`
	TN int `json:"tn"`
}

// Record counts one row.
func (c *Confusion) Record(flared, alarm bool) {
	switch {
	case flared && alarm:
		c.TP++
	case flared:
		c.FN++
	case alarm:
		c.FP++
	default:
		c.TN++
	}
}

// Plus returns the sum of two matrices.
func (c Confusion) Plus(other Confusion) Confusion {
	return Confusion{TP: c.TP + other.TP, FN: c.FN + other.FN, FP: c.FP + other.FP, TN: c.TN + other.TN}
}

// Positives is the number of rows that flared.
func (c Confusion) Positives() int { return c.TP + c.FN }

// Negatives is the number of rows that did not flare.
func (c Confusion) Negatives() int { return c.FP + c.TN }

// Rows is the number of rows counted.
func (c Confusion) Rows() int { return c.Positives() + c.Negatives() }

func (c Confusion) hasBothClasses() bool { return c.Positives() > 0 && c.Negatives() > 0 }

// TSS is the hit rate less the false alarm rate.
func (c Confusion) TSS() float64 {
	if !c.hasBothClasses() {
		return 0
	}
	return (c.SSW() + c.CSW()) / 2
}

// SSW is (TP - FN)/(TP + FN).
func (c Confusion) SSW() float64 { return ratio(c.TP-c.FN, c.Positives()) }

// CSW is (TN - FP)/(TN + FP).
func (c Confusion) CSW() float64 { return ratio(c.TN-c.FP, c.Negatives()) }

// MAC is macro accuracy: the mean of the two classes' accuracies.
func (c Confusion) MAC() float64 { return (c.TSS() + 1) / 2 }

// Bias is SSW - CSW. Above zero, the forecast leans to alarms.
func (c Confusion) Bias() float64 { return c.SSW() - c.CSW() }

// Precision is the share of alarms that a flare followed.
func (c Confusion) Precision() float64 { return ratio(c.TP, c.TP+c.FP) }

// Score returns the given metric.
func (c Confusion) Score(metric Metric) float64 {
	return pick(metric, c.TSS(), c.SSW(), c.CSW())
}

func pick[T any](metric Metric, tss, ssw, csw T) T {
	switch metric {
	case SSW:
		return ssw
	case CSW:
		return csw
	default:
		return tss
	}
}

func ratio(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
