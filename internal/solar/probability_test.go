package solar_test

import (
	"testing"

	"github.com/flare-operator/flare-operator/internal/solar"
)

func TestNoProbabilityReadsAsCertain(t *testing.T) {
	for probability, want := range map[float64]struct {
		rounded float64
		percent string
	}{
		0: {1e-6, "<0.1%"}, 0.00094: {0.00094, "<0.1%"}, 0.004216: {0.00422, "0.4%"}, 0.0996: {0.0996, "10%"}, 0.6234: {0.623, "62%"},
		0.994: {0.994, "99%"}, 0.995: {0.995, ">99%"}, 0.9996: {0.999, ">99%"}, 1: {0.999, ">99%"},
	} {
		if rounded, percent := solar.RoundProbability(probability), solar.Percent(probability); rounded != want.rounded || percent != want.percent {
			t.Errorf("%g gives %g and %s, want %v", probability, rounded, percent, want)
		}
	}
}

func TestRadioBlackoutsAreClassesOnlyInQuestions(t *testing.T) {
	for text, want := range map[string]string{"R1": "M1.0", "r2": "M5.0", " R3": "X1.0", "R4": "X10.0", "R5": "X20.0", "x2.5": "X2.5"} {
		if class, err := solar.ParseTargetClass(text); err != nil || class.String() != want {
			t.Errorf("%q gives %s, %v, want %s", text, class, err, want)
		}
	}
	for _, text := range []string{"R", "R0", "R6", "R1.5", ""} {
		if class, err := solar.ParseTargetClass(text); err == nil {
			t.Errorf("%q is read as %s", text, class)
		}
	}
	if class, err := solar.ParseClass("R1"); err == nil {
		t.Errorf("a flare list's R1 is read as %s", class)
	}
}
