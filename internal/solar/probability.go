package solar

import (
	"fmt"
	"strconv"
)

// Significant rounds a value to so many significant digits.
func Significant(value float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64) // it was just formatted
	return rounded
}

// RoundProbability gives the number that a status or a sentence holds. It keeps three digits, and is never 0 or 1.
func RoundProbability(probability float64) float64 {
	return min(max(Significant(probability, 3), 1e-6), 0.999)
}

// Percent writes a probability for a table or a page. A small one never reads as none, nor a large one as certain.
func Percent(probability float64) string {
	switch percent := 100 * RoundProbability(probability); {
	case percent < 0.1:
		return "<0.1%"
	case percent < 9.95:
		return fmt.Sprintf("%.1f%%", percent)
	case percent < 99.5:
		return fmt.Sprintf("%.0f%%", percent)
	}
	return ">99%"
}
