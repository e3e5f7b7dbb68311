package controllers

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

// promptFailures leaves out the silent server, which the clients' own tests cover with a short deadline.
var promptFailures = slices.DeleteFunc(slices.Clone(fakesun.Failures), func(fault fakesun.Fault) bool { return fault == fakesun.Silent })

func TestFailingJSOCIsNeverAQuietSun(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	forecast := h.forecast("require: [Magnetograms]")
	for _, fault := range promptFailures {
		h.services.SetFault(upstream.JSOC, fault)
		h.moveTo(h.clock().Truncate(time.Hour).Add(time.Hour))
		h.want(forecast, "Ready=True/Scheduled")
		h.want(forecast, "DataFresh=False/RunFailed", "JSOC")
		wantEqual(h, "the forecast during "+string(fault), forecast.Status.Forecast, v1alpha1.Forecast{Lost: []v1alpha1.Evidence{v1alpha1.EvidenceMagnetograms}})

		h.services.SetFault(upstream.JSOC, fakesun.Healthy)
		h.moveTo(h.clock().Add(10 * time.Minute))
		h.want(forecast, "DataFresh=True/Simulated")
	}
	wantEqual(h, "missed slots", forecast.Status.MissedSlots, 0)
}

func TestOutageOfWeeksEndsUnaided(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	forecast := h.forecast("schedule: '@daily', require: [Magnetograms]")
	h.services.SetFault(upstream.JSOC, fakesun.Outage)
	for range 21 {
		h.moveTo(h.clock().AddDate(0, 0, 1))
		h.want(forecast, "DataFresh=False/RunFailed")
	}
	h.services.SetFault(upstream.JSOC, fakesun.Healthy)
	h.moveTo(h.clock().Add(5 * time.Minute))
	h.want(forecast, "DataFresh=True/Simulated")
	wantEqual(h, "missed slots", forecast.Status.MissedSlots, 20)
}

func TestFailingSWPCBlocksNoRegion(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	forecast := h.forecast("")
	for _, fault := range promptFailures {
		h.services.SetFault(upstream.SWPC, fault)
		h.moveTo(h.clock().Add(time.Hour))
		if len(forecast.Status.Predictions) == 0 || !forecast.Status.IssuedAt.Time.Equal(h.clock()) {
			t.Errorf("during %s: %+v", fault, forecast.Status)
		}
	}
}

func TestNoRecordsAreJudgedByEvidence(t *testing.T) {
	day := at("2025-06-01")
	spotted := []solar.SpotGroup{{Region: 14100, Position: solar.At(10, -20)}}
	for want, reports := range map[string][]solar.SpotReport{
		"DataFresh=False/Outage":   {{Day: day.AddDate(0, 0, -1), Groups: spotted}, {Day: day, Groups: spotted}},
		"DataFresh=True/Simulated": {{Day: day.AddDate(0, 0, -9), Groups: spotted}, {Day: day.AddDate(0, 0, -1)}, {Day: day}},
		"DataFresh=False/NoData":   {},
	} {
		h := newHarness(t, "2025-06-01T12:00")
		h.services.SetData(fakesun.Data{NearRealTime: &solar.Archive{}, Flares: sun.List, Spots: reports})
		forecast := h.forecast("require: [Magnetograms]")
		h.want(forecast, want)
		// On a spotless Sun, regions are still known by their flares.
		wantEqual(h, "predictions", forecast.Status.Predictions != nil, v1alpha1.Holds(forecast, v1alpha1.ConditionDataFresh))
		wantEqual(h, "a scored patch", slices.ContainsFunc(forecast.Status.Predictions, func(p v1alpha1.Prediction) bool { return p.HARP != 0 }), false)
	}
}

func TestForecastsOnOneScheduleShareTheirRequests(t *testing.T) {
	requestsInASlot := func(forecasts int) int {
		h := newHarness(t, "2025-06-01")
		h.trainedModel()
		for i := range forecasts {
			apply[v1alpha1.FlareForecast](h, fmt.Sprint("forecast-", i), "modelRef: {name: model}")
		}
		h.settle()
		for _, forecast := range h.objects[2:] {
			h.want(forecast, "DataFresh=True/Simulated")
		}
		return len(h.services.Requests(upstream.JSOC)) + len(h.services.Requests(upstream.SWPC))
	}
	if one, many := requestsInASlot(1), requestsInASlot(200); one == 0 || many != one {
		t.Errorf("one forecast made %d requests, and 200 made %d", one, many)
	}
}
