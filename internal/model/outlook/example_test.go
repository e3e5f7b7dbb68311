package outlook_test

import (
	"fmt"

	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Six numbers, as a forecast's status gives them, answer for any class and window.
func ExampleCurve_Probability() {
	curve := outlook.Curve{Fast: 0.4, Slow: 0.6, Steady: 0.5, CPerM: 8, MPerX: 12, Clustering: 0.5}
	fmt.Printf("M in the next day: %.2f\n", curve.Probability(outlook.Cell{Class: solar.ClassM, Window: outlook.Hours(0, 24)}))
	fmt.Printf("X tonight: %.3f\n", curve.Probability(outlook.Cell{Class: solar.ClassX, Window: outlook.Hours(10, 16)}))
	// Output:
	// M in the next day: 0.54
	// X tonight: 0.018
}
