package cli

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/store"
)

func TestLedgersAreCompared(t *testing.T) {
	const day = 24 * time.Hour
	dir, start := t.TempDir(), time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)
	sun, target := simulate.New(0, solar.Period{Start: start.AddDate(0, -1, 0), End: start.AddDate(1, 0, 0)}), solar.Target{Class: solar.ClassM, Horizon: day, Scale: solar.ScaleCurrent}
	kept, err := store.Open(t.Context(), dir)
	mustSucceed(t, err)
	// Both say one half, but the seer adds some of what it knows.
	for name, knows := range map[string]float64{"coin": 0, "seer": 0.2} {
		book := ledger.Ledger{Space: kept.Namespace("default"), Name: name}
		for slot := start; slot.Before(start.Add(300 * day)); slot = slot.Add(3 * day) {
			disk := &forecast.Disk{Probability: 0.5 - knows}
			if slices.ContainsFunc(sun.List.Flares.Within(target.Window(slot)), target.Includes) {
				disk.Probability += 2 * knows
			}
			_, err := book.Record(t.Context(), ledger.Entry{Trigger: ledger.OnSchedule, Slot: slot, Forecast: forecast.Forecast{IssuedAt: slot, Target: target, Simulated: true, Disk: disk}})
			mustSucceed(t, err)
		}
		_, err = verify.Update(t.Context(), verify.Job{Ledger: book, Flares: sun, Target: target, Now: start.Add(310 * day)})
		mustSucceed(t, err)
	}
	for arguments, want := range map[string]string{
		"coin seer":                 "\nBETTER: seer beats coin by more than chance in WholeDisk BSS",
		"seer forecast/coin":        "\nWORSE: forecast/coin loses to seer",
		"coin coin":                 "\nNO CLEAR DIFFERENCE",
		"coin seer --to 2025-02-01": "\nTOO FEW CASES",
		"seer seer coin":            "SIMULATED: M1.0+/24h, on the 100 slots",
		"coin":                      "name two or more",
		"coin sear":                 "sear: the store has no ledger named sear",
		"coin model/m":              "only a forecast has a ledger",
	} {
		printed, err := runFlare(t, append(strings.Fields("compare "+arguments), "--store", dir)...)
		if err != nil {
			printed = err.Error()
		}
		if !strings.Contains(printed, want) {
			t.Errorf("compare %s printed\n%s\nwant %q", arguments, printed, want)
		}
	}
	printed, err := runFlare(t, "compare", "coin", "seer", "--store", dir, "-o", "json")
	mustSucceed(t, err)
	var compared verify.Comparison
	if mustSucceed(t, json.Unmarshal([]byte(printed), &compared)); compared.Scores[0].Results[1].Finding != verify.Better {
		t.Errorf("the JSON is %s", printed)
	}
}
