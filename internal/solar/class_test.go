package solar_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

func TestParseClass(t *testing.T) {
	for text, want := range map[string]float64{"A1.0": 1e-8, "b5": 5e-7, "C9.9": 9.9e-6, " m 1.25 ": 1.25e-5, "M": 1e-5, "X28": 2.8e-3} {
		if got, err := solar.ParseClass(text); err != nil || math.Abs(float64(got)/want-1) > 1e-12 {
			t.Errorf("%q: got %g, %v, want %g", text, got, err, want)
		}
	}
	for _, text := range []string{"", "1.0", "D1", "M0.0", "M-1", "M1,0", "M1.0+", "X100", "MX"} {
		if got, err := solar.ParseClass(text); err == nil {
			t.Errorf("%q: got %v, want an error", text, got)
		}
	}
}

func TestEveryClassKeepsItsSpelling(t *testing.T) {
	for _, letter := range "ABCMX" {
		for tenths := 10; tenths < 100; tenths++ {
			text := fmt.Sprintf("%c%d.%d", letter, tenths/10, tenths%10)
			if class, err := solar.ParseClass(text); err != nil || class.String() != text {
				t.Errorf("%s: got %v, %v", text, class, err)
			}
		}
	}
}

func TestClassIsCutOffNotRounded(t *testing.T) {
	for flux, want := range map[solar.Class]string{9.99e-6: "C9.9", 1.692e-6: "C1.6", 1.72e-3: "X17.2", 5e-9: "A0.5"} {
		if got := flux.String(); got != want {
			t.Errorf("%g: got %s, want %s", float64(flux), got, want)
		}
	}
}

func TestScales(t *testing.T) {
	const reported, current = solar.ScaleAsReported, solar.ScaleCurrent
	old := solar.ScaleChange.Add(-time.Second)
	for _, c := range []struct {
		class    string
		from, to solar.Scale
		peak     time.Time
		want     string
		wantM    bool
	}{
		{"C7.0", reported, current, old, "M1.0", true},
		{"C6.9", reported, current, old, "C9.8", false},
		{"X9.3", reported, current, old, "X13.2", true},
		{"M1.0", current, reported, old, "C7.0", false},
		{"C7.0", reported, reported, old, "C7.0", false},
		{"C7.0", current, current, old, "C7.0", false},
		{"C7.0", reported, current, solar.ScaleChange, "C7.0", false},
		{"M1.0", current, reported, solar.ScaleChange, "M1.0", true},
	} {
		class, _ := solar.ParseClass(c.class)
		flare := solar.Flare{Class: class, Scale: c.from, Peak: c.peak}
		got, isM := flare.ClassOn(c.to), solar.Target{Class: solar.ClassM, Scale: c.to}.Includes(flare)
		if got.String() != c.want || isM != c.wantM {
			t.Errorf("%+v: got %s, %v", c, got, isM)
		}
	}
}
