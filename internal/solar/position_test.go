package solar_test

import (
	"math"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

func TestPositionSpellings(t *testing.T) {
	for text, want := range map[string]solar.Position{"S16E22": solar.At(-16, -22), "N05W90": solar.At(5, 90), "N23E105": solar.At(23, -105)} {
		if got, err := solar.ParsePosition(text); err != nil || got != want || got.String() != text {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "E22S16", "S16", "S-1E22"} {
		if _, err := solar.ParsePosition(text); err == nil {
			t.Errorf("%q: want an error", text)
		}
	}
	for _, unknown := range []solar.Position{solar.At(math.NaN(), 0), solar.At(0, math.NaN()), solar.At(91, 0), solar.At(0, -181), solar.Position{}.After(time.Hour)} {
		if unknown.Known || unknown.String() != "" {
			t.Errorf("%+v is known", unknown)
		}
	}
}

func TestDistance(t *testing.T) {
	for _, c := range [][5]float64{{-16, 22, -16, 22, 0}, {0, -30, 0, 40, 70}, {0, 175, 0, -175, 10}, {45, 45, 0, 0, 60}, {90, 12, -10, 80, 100}} {
		if got := solar.At(c[0], c[1]).Distance(solar.At(c[2], c[3])); !(math.Abs(got-c[4]) < 1e-5) {
			t.Errorf("%v: got %v", c, got)
		}
	}
}

func TestRotationIsWestward(t *testing.T) {
	for days, want := range map[time.Duration]string{5: "S16W44", -5: "S16E88", 20: "S16E118"} {
		if got := solar.At(-16, -22).After(days * 24 * time.Hour).String(); got != want {
			t.Errorf("%d days: got %s, want %s", days, got, want)
		}
	}
}

// B0 from astropy's ephemeris and the IAU's solar pole. The last is CRLT_OBS in a SHARP record.
func TestB0(t *testing.T) {
	for at, want := range map[string]float64{
		"2010-06-06 00:00:00": -0.088, "2011-02-15 00:00:00": -6.814, "2012-03-07 00:00:00": -7.251,
		"2014-09-08 00:00:00": 7.251, "2015-12-08 00:00:00": 0.052, "2024-05-10 00:00:00": -3.200,
		"2025-04-24 06:35:23": -4.810,
	} {
		if got := solar.DiskCentre(utc(t, at)); math.Abs(float64(got.Lat)-want) > 0.03 || got.Lon != 0 {
			t.Errorf("%s: got %v, %v, want %v, 0", at, got.Lat, got.Lon, want)
		}
		if got := solar.At(20, 0).Angle(utc(t, at)); math.Abs(got-(20-want)) > 0.03 {
			t.Errorf("%s: N20W00 is %v° from the line of sight, want %v", at, got, 20-want)
		}
	}
}
