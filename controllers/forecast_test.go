package controllers

import (
	"os"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
)

// issued lists the ledger's entries for the object named forecast, as day and time, with the trigger if
// that was not the schedule.
func (h *harness) issued() []string {
	h.Helper()
	keys, err := h.env.Store.Namespace(h.namespace).List(h.Context(), "ledger/forecast/")
	h.must(err)
	for i, key := range keys {
		parts := strings.Split(strings.TrimSuffix(path.Base(key), ".json"), "-")
		keys[i] = strings.Join(parts[:min(2, len(parts))], " ")
	}
	return keys
}

func TestSlotIsIssuedOnceAcrossARestart(t *testing.T) {
	h := newHarness(t, "2025-06-01T00:00:20")
	forecast := h.forecast(fromFiles)
	h.wantTime("issuedAt", forecast.Status.IssuedAt, "2025-06-01T00:00")
	h.wantTime("validUntil", forecast.Status.ValidUntil, "2025-06-02T00:00")
	h.wantTime("nextRunAt", forecast.Status.NextRunAt, "2025-06-01T01:00")

	h.moveTo(at("2025-06-01T00:59:30"))
	wantEqual(h, "the wait for the slot", h.reconcile(forecast), 30*time.Second)

	// The operator dies after writing the ledger and before writing the status.
	beforeSlot := forecast.Status
	h.moveTo(at("2025-06-01T01:00:05"))
	first := forecast.Status.Forecast
	forecast.Status = beforeSlot
	h.must(api.Status().Update(t.Context(), forecast))
	h.restart()
	h.moveTo(at("2025-06-01T01:40"))

	wantEqual(h, "the forecast after the restart", forecast.Status.Forecast, first)
	wantEqual(h, "the ledger", h.issued(), []string{"01T000000Z", "01T010000Z"})
	wantEqual(h, "missed slots", forecast.Status.MissedSlots, 0)
}

func TestSlotIsIssuedOnceAcrossDaylightSaving(t *testing.T) {
	for _, test := range []struct {
		name, schedule, start string
		want                  []string
	}{
		{"spring", "30 2 * * *", "2025-03-08T07:30", []string{"08T073000Z", "09T070000Z", "10T063000Z"}},
		{"autumn", "30 1 * * *", "2025-11-01T05:30", []string{"01T053000Z", "02T053000Z", "03T063000Z"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			h := newHarness(t, test.start)
			forecast := h.forecast(fromFiles + ", timeZone: America/New_York, schedule: '" + test.schedule + "'")
			for step := range 2 * 50 {
				if step >= 44 && step <= 52 { // around the change
					h.restart()
				}
				h.moveTo(h.clock().Add(30 * time.Minute))
			}
			wantEqual(h, "the ledger", h.issued(), test.want)
			wantEqual(h, "missed slots", forecast.Status.MissedSlots, 0)
		})
	}
}

func TestAfterDowntimeOnlyTheNewestSlotRuns(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	forecast := h.forecast(fromFiles)
	h.moveTo(at("2025-06-01T05:25"))
	wantEqual(h, "the ledger", h.issued(), []string{"01T000000Z", "01T050000Z"})
	wantEqual(h, "missed slots", forecast.Status.MissedSlots, 4)
	h.wantTime("the slot", forecast.Status.Slot, "2025-06-01T05:00")
	h.wantTime("issuedAt", forecast.Status.IssuedAt, "2025-06-01T05:25")
}

func TestNewScheduleFiresNothingInThePast(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	forecast := h.forecast(fromFiles + ", schedule: '@daily'")
	h.moveTo(at("2025-06-01T09:00:10"))
	h.change(forecast, "spec: {schedule: '0 * * * *'}")
	h.wantTime("nextRunAt", forecast.Status.NextRunAt, "2025-06-01T10:00")
	h.change(forecast, "spec: {timeZone: Asia/Kolkata}")
	h.wantTime("nextRunAt", forecast.Status.NextRunAt, "2025-06-01T09:30")
	h.want(forecast, "DataFresh=True/Simulated")
	wantEqual(h, "the ledger", h.issued(), []string{"01T000000Z"})
	wantEqual(h, "missed slots", forecast.Status.MissedSlots, 0)
}

func TestSuspendedForecastExpiresAndResumes(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	forecast := h.forecast(fromFiles)
	h.change(forecast, "spec: {suspend: true}")
	h.moveTo(at("2025-06-01T23:59"))
	h.want(forecast, "Ready=True/Suspended")
	if len(forecast.Status.Predictions) == 0 || forecast.Status.NextRunAt != nil {
		t.Errorf("got %+v", forecast.Status)
	}
	h.moveTo(at("2025-06-02T00:10"))
	h.want(forecast, "DataFresh=False/Expired")
	wantEqual(h, "the expired forecast", forecast.Status.Forecast, v1alpha1.Forecast{})

	h.change(forecast, "spec: {suspend: false}")
	wantEqual(h, "the ledger", h.issued(), []string{"01T000000Z", "02T001000Z Change"})
	wantEqual(h, "missed slots", forecast.Status.MissedSlots, 0)
}

func TestRunNow(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	forecast := h.forecast(fromFiles)
	h.moveTo(at("2025-06-01T00:10"))
	h.change(forecast, "metadata: {annotations: {flare-operator.io/reconcile-at: please}}")
	wantEqual(h, "the handled request", forecast.Status.LastHandledReconcileAt, "please")
	h.moveTo(at("2025-06-01T00:20"))
	h.change(forecast, "metadata: {annotations: null}")
	wantEqual(h, "the ledger", h.issued(), []string{"01T000000Z", "01T001000Z Request"})
	h.wantTime("nextRunAt", forecast.Status.NextRunAt, "2025-06-01T01:00")
}

func TestStaleOrAbsentDataIsNeverQuiet(t *testing.T) {
	for now, want := range map[string]string{
		"2025-12-01T04:00": "DataFresh=False/Stale",
		"2026-06-01":       "DataFresh=False/Stale",
		"2020-01-01":       "DataFresh=False/NoData",
	} {
		h := newHarness(t, "2025-06-01")
		forecast := h.forecast(fromFiles)
		h.moveTo(at(now))
		h.want(forecast, "Ready=True/Scheduled")
		h.want(forecast, want)
		if status := forecast.Status; status.Predictions != nil || status.Alarms != nil || status.IssuedAt != nil || len(h.issued()) != 1 {
			t.Errorf("at %s, the status is %+v and the ledger %v", now, status.Forecast, h.issued())
		}
	}
}

func TestFailedRunIsRetriedUntilTheNextSlot(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	link := func() { h.must(os.Link(path.Join(h.dataDir, "sharp.csv"), path.Join(h.dataDir, "live.csv"))) }
	link()
	forecast := h.forecast("sharp: {files: [live.csv]}, flares: {files: [flares.csv]}")
	h.must(os.Remove(path.Join(h.dataDir, "live.csv")))
	h.moveTo(at("2025-06-01T01:00"))
	h.want(forecast, "Stalled=True/InvalidInput", "live.csv")
	wantEqual(h, "predictions", forecast.Status.Predictions, nil)

	h.moveTo(at("2025-06-01T02:10"))
	link()
	h.settle()
	h.want(forecast, "Ready=True/Scheduled")
	wantEqual(h, "the ledger", h.issued(), []string{"01T000000Z", "01T020000Z"})
	wantEqual(h, "missed slots", forecast.Status.MissedSlots, 1)
}

func TestClockSetBackChangesNoIssuedSlot(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	forecast := h.forecast(fromFiles)
	h.moveTo(at("2025-06-01T01:00"))
	first := forecast.Status.Forecast
	h.moveTo(at("2025-06-01T00:30"))
	h.wantTime("issuedAt", forecast.Status.IssuedAt, "2025-06-01T00:30")
	h.moveTo(at("2025-06-01T01:30"))
	wantEqual(h, "the slot's forecast", forecast.Status.Forecast, first)
	wantEqual(h, "the ledger", h.issued(), []string{"01T000000Z", "01T003000Z Change", "01T010000Z"})
}

func TestDamagedLedgerEntryIsReportedAndLeftAlone(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	forecast := h.forecast(fromFiles)
	h.damage("ledger/forecast/2025-06/01T000000Z.json")
	h.loseStatus(forecast)
	h.restart()
	h.moveTo(at("2025-06-01T00:00:30"))
	wantEqual(h, "the ledger", h.issued(), []string{"01T000000Z", "01T000030Z Change"})
	if notes := strings.Join(forecast.Status.Notes, " "); !strings.Contains(notes, "damaged") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestBadForecastStalls(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	forecast := h.forecast(fromFiles)
	for _, test := range []struct{ spec, word string }{
		{fromFiles + ", schedule: '0 0 30 2 *'", "never fires"},
		{fromFiles + ", schedule: TZ=UTC", "timeZone"},
		{fromFiles + ", timeZone: Mars/Olympus", "Mars/Olympus"},
		{fromFiles + ", maxDataAge: 30d", "spec.maxDataAge"},
		{"sharp: {files: [../sharp.csv]}, flares: {files: [flares.csv]}", "data directory"},
		{"sharp: {files: [sharp.csv]}, flares: {files: [../flares.csv]}", "data directory"},
	} {
		h.must(h.send(forecast, "modelRef: {name: model}, "+test.spec))
		h.settle()
		h.want(forecast, "Stalled=True/InvalidInput", test.word)
		wantEqual(h, "issuedAt", convert.When(forecast.Status.IssuedAt), time.Time{})
	}
}
