package controllers

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	domain "github.com/flare-operator/flare-operator/internal/forecast"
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
	lapse := func(now time.Time) {
		left, _ := displayed(forecast).asOf(*forecast, now)
		left.write(forecast)
	}
	lapse(h.clock().Add(-time.Second))
	h.want(forecast, "AllClear=True/UnderLimit")
	lapse(h.clock().Add(-time.Hour))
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

// `flare run --at T --store S` is a new object on an old ledger, with a clock that stands still.
func TestCorrectedFilesNeverBringBackAnOldAllClear(t *testing.T) {
	for _, now := range []time.Time{quietNoon, afterNoon(10)} {
		h := newHarness(t, now.Format(time.RFC3339))
		flares, err := os.ReadFile(filepath.Join(h.dataDir, "flares.csv"))
		h.must(err)
		h.write("live.csv", string(flares))
		apply[v1alpha1.FlareModel](h, "model", "pretrained: {name: M-24h}")
		forecast := apply[v1alpha1.FlareForecast](h, "forecast",
			"modelRef: {name: model}, sharp: {files: [sharp.csv]}, flares: {files: [live.csv]}, allClearBelow: 0.5")
		h.settle()
		runAgain := func(want string, entries int) {
			t.Helper()
			h.loseStatus(forecast)
			h.restart()
			h.events = nil
			h.settle()
			h.want(forecast, want)
			wantEqual(h, "the entries", len(h.issued()), entries)
		}
		runAgain("AllClear=True/UnderLimit", 1)
		h.write("live.csv", string(flares)+"2025-09-03T11:50:00Z,2025-09-03T11:58:00Z,2025-09-03T12:30:00Z,X9.3,,,1\n")
		runAgain("AllClear=False/FlareInProgress", 2)
		if slices.Contains(h.events, "FlareForecast AllClear UnderLimit") {
			t.Error("the old all-clear showed for a moment")
		}
		runAgain("AllClear=False/FlareInProgress", 2)

		// An operator that keeps running notices a correction too.
		h.write("live.csv", string(flares))
		h.settle()
		h.want(forecast, "AllClear=True/UnderLimit")
	}
}

func TestRareTargetHasAStricterLimitThatAnUpgradeKeeps(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	forecasts := map[string]*v1alpha1.FlareForecast{}
	for _, name := range []string{"m", "x"} {
		apply[v1alpha1.FlareModel](h, name, "pretrained: {name: "+strings.ToUpper(name)+"-24h}")
		forecasts[name] = apply[v1alpha1.FlareForecast](h, name, fromFiles+", modelRef: {name: "+name+"}")
	}
	h.settle()
	wantLimits := func(when string, m, x float64) {
		t.Helper()
		wantEqual(h, "the limits "+when, []float64{forecasts["m"].Status.Limit.Below, forecasts["x"].Status.Limit.Below}, []float64{m, x})
	}
	wantLimits("by default", 0.05, 0.01)

	for _, forecast := range forecasts { // as version 0.1.0 left them
		h.change(forecast, "spec: {allClearBelow: 0.05}")
	}
	wantLimits("as chosen", 0.05, 0.05)
	for _, forecast := range forecasts {
		forecast.Status.Limit = nil
		h.must(api.Status().Update(t.Context(), forecast))
	}
	h.events = nil
	h.settle()
	h.restart()
	h.change(forecasts["x"], "spec: {maxDataAge: 4h}")
	wantLimits("after the upgrade", 0.05, 0.01)
	wantEqual(h, "the warnings", strings.Count(fmt.Sprint(h.events), v1alpha1.ReasonLimitHeld), 1)
	entry, err := h.controllers.forecasts.Steps.(*forecastSteps).ledger(client.ObjectKeyFromObject(forecasts["x"])).Find(t.Context(), h.clock())
	h.must(err)
	wantEqual(h, "the limit of the first forecast", entry.Clearance.Below, 0.01)

	h.change(forecasts["x"], "spec: {allClearBelow: 0.04}")
	h.change(forecasts["x"], "spec: {allClearBelow: 0.05}")
	wantLimits("once the field has changed", 0.05, 0.05)
}

func TestEveryReasonIsInTheAPIAndTheDocs(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	constants, docs := read("../api/v1alpha1/conditions.go"), read("../docs/reference/conditions.md")
	_, ofAllClear, _ := strings.Cut(constants, "// Reasons of the condition AllClear")
	declared := func(text string) (reasons []domain.Reason) {
		for _, match := range regexp.MustCompile(`Reason\w+ += "(\w+)"`).FindAllStringSubmatch(text, -1) {
			reasons = append(reasons, domain.Reason(match[1]))
		}
		return reasons
	}
	for _, reason := range domain.Reasons {
		if !slices.Contains(declared(constants), reason) {
			t.Errorf("the API has no constant for %s", reason)
		}
	}
	for _, reason := range declared(ofAllClear) {
		if reason != v1alpha1.ReasonLapsed && !slices.Contains(domain.Reasons, reason) {
			t.Errorf("no forecast gives %s", reason)
		}
	}
	for _, reason := range declared(constants) {
		if !strings.Contains(docs, "`"+string(reason)+"`") {
			t.Errorf("docs/reference/conditions.md does not explain %s", reason)
		}
	}
}
