package controllers

import (
	"slices"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

// clearForecast finds a day on which the simulated Sun is all clear.
func clearForecast(t *testing.T) (*harness, *v1alpha1.FlareForecast) {
	h := newHarness(t, "2025-04-01")
	forecast := h.forecast(fromFiles + ", schedule: '@daily', allClearBelow: 0.2")
	for range 100 {
		if v1alpha1.Holds(forecast, v1alpha1.ConditionAllClear) {
			return h, forecast
		}
		h.moveTo(h.clock().AddDate(0, 0, 1))
	}
	t.Fatal("there was no all-clear in 100 days")
	return nil, nil
}

func TestAllClearLapsesBeforeTheNextSlot(t *testing.T) {
	h, forecast := clearForecast(t)
	until := forecast.Status.AllClearUntil.Time
	if stale := forecast.Status.DataObservedAt.Add(3 * time.Hour); until.After(stale) {
		t.Errorf("the all-clear lasts to %v, although its data is stale from %v", until, stale)
	}
	h.moveTo(until.Add(-20 * time.Second))
	h.want(forecast, "AllClear=True/UnderLimit", "SIMULATED")
	wantEqual(h, "the wait for the lapse", h.reconcile(forecast), 20*time.Second)

	h.events = nil
	h.moveTo(until)
	h.want(forecast, "AllClear=Unknown/Lapsed")
	wantEqual(h, "events", h.events, []string{"FlareForecast AllClear Lapsed"})
	wantEqual(h, "allClearUntil", forecast.Status.AllClearUntil, nil)
}

func TestAllClearFromTheFutureEnds(t *testing.T) {
	h, forecast := clearForecast(t)
	// Every pass ends with this, also while the forecast that replaces it is slow to come.
	lapse(forecast, h.clock().Add(-time.Second))
	h.want(forecast, "AllClear=True/UnderLimit")
	lapse(forecast, h.clock().Add(-time.Hour))
	h.want(forecast, "AllClear=Unknown/Lapsed", "clock")
}

func TestAllClearEndsWithWhatItRestedOn(t *testing.T) {
	for patch, want := range map[string]string{
		"spec: {allClearBelow: 0.000001}":     "AllClear=False/OverLimit",
		"spec: {suspend: true}":               "AllClear=Unknown/Suspended",
		"spec: {modelRef: {name: other}}":     "AllClear=Unknown/ModelNotServing",
		"spec: {schedule: never}":             "AllClear=Unknown/InvalidInput",
		"spec: {flares: {files: [gone.csv]}}": "AllClear=Unknown/InvalidInput",
	} {
		h, forecast := clearForecast(t)
		h.change(forecast, patch)
		h.want(forecast, want)
		wantEqual(h, "allClearUntil after "+patch, forecast.Status.AllClearUntil, nil)
	}
}

func TestLostSkillIsAnnounced(t *testing.T) {
	h := newHarness(t, "2025-03-02")
	forecast := h.forecast(fromFiles + ", schedule: '@daily'")
	h.want(forecast, "Skillful=Unknown/NotVerified")
	days := func(n int) {
		for range n {
			h.moveTo(h.clock().AddDate(0, 0, 1))
		}
	}
	days(5)
	h.want(forecast, "Skillful=Unknown/TooFewFlares")
	days(200)
	h.want(forecast, "Skillful=True/SkillHolds", "SIMULATED")

	h.change(h.objects[1], "spec: {thresholds: {minTSS: 0.99}}")
	h.events = nil
	days(1)
	h.want(forecast, "Skillful=False/SkillLost")
	if !slices.Contains(h.events, "FlareForecast Skillful SkillLost") {
		t.Errorf("the events are %v", h.events)
	}
}
