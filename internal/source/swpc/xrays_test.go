package swpc

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

func TestRecordedXRays(t *testing.T) {
	latest := recorded(t, "xray-flares-latest.2026-08-06.json", parseLatest)
	if got := fmt.Sprint(latest.newest().Class, latest.latest[0].Class, " ", latest.latest[0].Peak.Format(time.TimeOnly)); got != "B3.3 B4.6 23:53:00" {
		t.Errorf("the latest feed gives %s", got)
	}
	hours := recorded(t, "xrays-6-hour.2026-08-20.json", parseSeries)
	if got := fmt.Sprint(len(hours.series), hours.newest().Class); got != "358 C1.3" {
		t.Errorf("the six hours give %s", got)
	}
	for _, flare := range hours.flares() {
		t.Log(flare)
	}
}

func TestAnEclipseIsToldFromAVeryQuietSun(t *testing.T) {
	for fluxes, want := range map[[3]string]int{
		{"1e-6", "1e-6", "4e-9"}: 2, {"1e-6", "1e-6", "null"}: 2, {"1e-6", "1e-6", "-1e5"}: 2, {"1e-6", "1e-6", `"?"`}: 2,
		{"6e-9", "5e-9", "4e-9"}: 3, {"1e-9", "0", "1e-9"}: 0,
	} {
		const row = `{"time_tag":"2025-03-01T00:0%d:00Z","flux":%s,"energy":"0.1-0.8nm"}`
		body := fmt.Appendf(nil, "["+row+","+row+","+row+"]", 0, fluxes[0], 1, fluxes[1], 2, fluxes[2])
		if x, err := parseSeries(body); err != nil || len(x.series) != want {
			t.Errorf("%v: got %v and %v, want %d measurements", fluxes, x.series, err, want)
		}
	}
}

func TestALoneMeasurementFromTheFutureIsNoHeartbeat(t *testing.T) {
	for name, c := range map[string]struct {
		hours []float64
		want  float64
	}{
		"a stray row":           {[]float64{1, 9, 1.1}, 1.1},
		"two stray rows":        {[]float64{1, 9, 900}, 1},
		"a slow clock":          {[]float64{1, 9, 9}, 9},
		"the end of an eclipse": {[]float64{1, 3}, 3},
		"the only measurement":  {[]float64{9}, 9},
	} {
		var x xRays
		for _, hour := range c.hours {
			x.series = append(x.series, solar.XRayFlux{Class: solar.Class(hour) * solar.ClassC, At: hours(hour)})
		}
		x.series = highestEachMinute(redateStrays(x.series, hours(3)))
		if want := (solar.XRayFlux{Class: solar.Class(slices.Max(c.hours)) * solar.ClassC, At: hours(c.want)}); x.newest() != want {
			t.Errorf("%s: got %v, want %v", name, x.newest(), want)
		}
	}
}

func TestASatelliteThatNamesNoFlareDoesNotOverruleOneThatDoes(t *testing.T) {
	x, listed := heartbeat(hours(10)), solar.Flares{{Peak: hours(0), Class: solar.ClassC}}
	x.latest = append(x.latest, latestFlare{Flare: solar.Flare{Start: hours(7.9), Peak: hours(8), Class: solar.ClassB}, asOf: hours(10)})
	if x.bearsOut(listed) {
		t.Error("a list that lacks the latest flare was believed")
	}
}
