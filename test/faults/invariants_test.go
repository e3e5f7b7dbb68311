package faults

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/notify"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

const slotKey = "ledger/hourly/2025-04/01T000000Z.json"

var slot = day(2025, time.April, 1)

func clearEntry(probability float64) ledger.Entry {
	return ledger.Entry{Trigger: ledger.OnSchedule, Slot: slot, ModelDigest: "good", Forecast: forecast.Forecast{
		IssuedAt: slot, Target: solar.Target{Horizon: 24 * time.Hour}, Disk: &forecast.Disk{Probability: probability},
		Clearance: forecast.Clearance{Answer: forecast.Clear, Until: slot.Add(time.Hour)},
	}}
}

func showing(entry ledger.Entry) v1alpha1.FlareForecastStatus {
	status := v1alpha1.FlareForecastStatus{Forecast: convert.Forecast(entry)}
	status.Conditions = []metav1.Condition{
		{Type: v1alpha1.ConditionDataFresh, Status: metav1.ConditionTrue}, {Type: v1alpha1.ConditionAllClear, Status: metav1.ConditionTrue},
	}
	status.Notifications.Outbox = []v1alpha1.Notice{started}
	return status
}

var started = v1alpha1.Notice{Sequence: 1, News: v1alpha1.News{Topic: v1alpha1.TopicAllClear}}

func soundHistory() *history {
	h := &history{served: []string{"good"}, passed: map[string]bool{"good": true, "bad": false}, stored: map[string]store.Digest{slotKey: "body"}}
	h.heard = []notify.Event{{ID: "uid-1", Data: notify.EventData{Notice: started}}}
	h.wrote(slotKey, "body", clearEntry(0.01))
	h.see("hourly", "uid", slot, showing(clearEntry(0.01)))
	return h
}

func TestEachInvariantCanFail(t *testing.T) {
	if err := soundHistory().check(); err != nil {
		t.Fatal(err)
	}
	ungated, notClear := clearEntry(0.01), clearEntry(0.01)
	ungated.ModelDigest, notClear.Clearance.Answer = "bad", forecast.NotClear
	doctored := map[string]map[string]func(*history){
		"what was shown is in the ledger": {
			"never written":       func(h *history) { h.writes = nil },
			"another probability": func(h *history) { h.see("hourly", "uid", slot, showing(clearEntry(0.02))) },
			"another's ledger":    func(h *history) { h.see("daily", "uid", slot, showing(clearEntry(0.01))) },
		},
		"a slot is issued once": {
			"under two keys": func(h *history) { h.wrote(slotKey+"2", "body", clearEntry(0.01)) },
			"two contents":   func(h *history) { h.see("hourly", "uid", slot, showing(clearEntry(0.02))) },
		},
		"the ledger never changes": {
			"replaced":             func(h *history) { h.wrote(slotKey, "body", clearEntry(0.01)) },
			"deleted":              func(h *history) { h.wrote(slotKey, "", ledger.Entry{}) },
			"altered in the store": func(h *history) { h.stored[slotKey] = "other" },
			"gone from the store":  func(h *history) { clear(h.stored) },
			"written unseen":       func(h *history) { h.stored[slotKey+"2"] = "body" },
		},
		"only gated models serve": {
			"served":        func(h *history) { h.served = append(h.served, "bad") },
			"never trained": func(h *history) { h.served = append(h.served, "unknown") },
			"shown":         func(h *history) { h.see("hourly", "uid", slot, showing(ungated)) },
			"issued":        func(h *history) { h.wrote(slotKey+"2", "body", ungated) },
		},
		"no change of answer goes untold": {
			"an end without a notice": func(h *history) { h.see("hourly", "uid", slot, v1alpha1.FlareForecastStatus{}) },
			"a start without a notice": func(h *history) {
				h.sightings[0].status.Notifications.Outbox = nil
				h.see("hourly", "uid", slot.Add(30*time.Minute), h.sightings[0].status)
			},
			"never delivered": func(h *history) { h.heard = nil },
			"out of order":    func(h *history) { h.heard[0].Data.Sequence = 2 },
			"another id":      func(h *history) { h.heard = append(h.heard, notify.Event{ID: "uid-2", Data: h.heard[0].Data}) },
			"other news":      func(h *history) { h.heard[0].Data.Message = "other" },
		},
		"an all-clear needs a current forecast": {
			"lapsed":          func(h *history) { h.sightings[0].at = slot.Add(2 * time.Hour) },
			"from the future": func(h *history) { h.sightings[0].at = slot.Add(-time.Hour) },
			"stale data":      func(h *history) { h.sightings[0].status.Conditions[0].Status = metav1.ConditionFalse },
			"no end":          func(h *history) { h.sightings[0].status.AllClearUntil = nil },
			"long lease":      func(h *history) { h.writes[0].entry.Flux = &solar.XRayFlux{At: slot} },
			"not clear":       func(h *history) { h.wrote(slotKey, "body", notClear) },
			"no forecast": func(h *history) {
				h.see("hourly", "uid", slot, v1alpha1.FlareForecastStatus{CommonStatus: h.sightings[0].status.CommonStatus})
			},
		},
	}
	for name, holds := range invariants {
		if len(doctored[name]) == 0 {
			t.Errorf("nothing shows that %q can fail", name)
		}
		for how, doctor := range doctored[name] {
			h := soundHistory()
			if doctor(h); holds(h) == nil || h.check() == nil {
				t.Errorf("%q misses this: %s", name, how)
			}
		}
	}
}
