package ledger_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

var start = time.Date(2015, time.January, 30, 0, 0, 0, 0, time.UTC)

func day(n int) time.Time { return start.AddDate(0, 0, n) }

// filled has a scheduled entry on each of days 0 to 4, which span two months, and one on request on day 2.
// It returns the folder of its files too.
func filled(t *testing.T) (ledger.Ledger, string) {
	dir := t.TempDir()
	bucket, err := store.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { bucket.Close() })
	book := ledger.Ledger{Space: bucket.Namespace("ops"), Name: "daily"}
	record := func(into ledger.Ledger, entry ledger.Entry) {
		if _, err := into.Record(t.Context(), entry); err != nil {
			t.Fatal(err)
		}
	}
	for _, n := range []int{3, 0, 4, 1, 2} {
		record(book, ledger.Entry{Trigger: ledger.OnSchedule, Slot: day(n), Inputs: "first"})
	}
	record(book, ledger.Entry{Trigger: ledger.OnRequest, Slot: day(2).Add(time.Hour), Inputs: "aZb"})
	record(ledger.Ledger{Space: book.Space, Name: "daily-2"}, ledger.Entry{Trigger: ledger.OnSchedule, Slot: day(1)})
	return book, filepath.Join(dir, "namespaces", "ops", "ledger", "daily")
}

func read(t *testing.T, book ledger.Ledger, period solar.Period) (hours []float64, damaged []string) {
	t.Helper()
	refs, err := book.List(t.Context(), period)
	if err != nil {
		t.Fatal(err)
	}
	entries, damaged, err := book.Load(t.Context(), refs)
	if err != nil {
		t.Fatal(err)
	}
	for i, entry := range entries {
		if len(damaged) == 0 && refs[i].Scheduled != (entry.Trigger == ledger.OnSchedule) {
			t.Errorf("%+v has trigger %s", refs[i], entry.Trigger)
		}
		hours = append(hours, entry.Slot.Sub(start).Hours())
	}
	return hours, damaged
}

func TestPeriodsAreReadInOrder(t *testing.T) {
	book, _ := filled(t)
	tokyo := time.FixedZone("", 9*60*60)
	for name, c := range map[string]struct {
		period solar.Period
		want   []float64
	}{
		"open":         {solar.Period{}, []float64{0, 24, 48, 49, 72, 96}},
		"no start":     {solar.Period{End: day(2)}, []float64{0, 24}},
		"no end":       {solar.Period{Start: day(3)}, []float64{72, 96}},
		"two months":   {solar.Period{Start: day(1), End: day(3)}, []float64{24, 48, 49}},
		"another zone": {solar.Period{Start: day(2).Add(-time.Hour).In(tokyo), End: day(3).In(tokyo)}, []float64{48, 49}},
		"backwards":    {solar.Period{Start: day(3), End: day(1)}, nil},
	} {
		if got, damaged := read(t, book, c.period); !cmp.Equal(got, c.want) || damaged != nil {
			t.Errorf("%s: got %v and damage %v, want %v", name, got, damaged, c.want)
		}
	}
}

func TestTheFirstEntryOfASlotStands(t *testing.T) {
	book, _ := filled(t)
	got, err := book.Record(t.Context(), ledger.Entry{Trigger: ledger.OnSchedule, Slot: day(1), Inputs: "second"})
	if err != nil || got.Inputs != "first" {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := book.Find(t.Context(), day(9)); !errors.Is(err, store.ErrMissing) {
		t.Errorf("a slot that was never issued gave %v", err)
	}
}

func TestDamageIsReported(t *testing.T) {
	book, dir := filled(t)
	sound, err := os.ReadFile(filepath.Join(dir, "2015-01", "30T000000Z.json"))
	if err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{
		"2015-01/31T000000Z.json": sound[:len(sound)-1], "2015-02/02T000000Z.json": sound, "2015-02/03T000000Z.json": nil, "2015-02/.DS_Store": nil,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, damaged := read(t, book, solar.Period{})
	want := []string{"ledger/daily/2015-01/31T000000Z.json", "ledger/daily/2015-02/02T000000Z.json", "ledger/daily/2015-02/03T000000Z.json"}
	if !cmp.Equal(got, []float64{0, 48, 49}) || !cmp.Equal(damaged, want) {
		t.Errorf("got %v and damage %v", got, damaged)
	}
}

func TestAnInterruptedLoadGivesNothing(t *testing.T) {
	book, _ := filled(t)
	refs, _ := book.List(t.Context(), solar.Period{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if entries, _, err := book.Load(ctx, refs); entries != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %d entries and %v", len(entries), err)
	}
}

// Entries cannot be rebuilt, so every later release must read this one as it is.
func TestFormat1StaysReadable(t *testing.T) {
	const stored = `{"format":1,"record":{"trigger":"Schedule","slot":"2015-01-30T00:00:00Z","inputs":"i","modelDigest":"sha256:00",
		"issuedAt":"2015-01-30T00:00:00Z","target":{"class":0.00001,"horizon":86400000000000,"scale":"Current"},"simulated":true,
		"data":"Fresh","evidence":"e","disk":{"probability":0.5,"inputs":[1,2],"rate":0.2,"justFlared":true},
		"clearance":{"answer":"NotClear","reason":"R","message":"m","below":0.05},"regionRate":0.03,"features":["USFLUX"],
		"predictions":[{"harp":7,"noaa":[12297],"position":{"lat":-16,"lon":-22,"known":true},"observedAt":"2015-01-30T00:00:00Z",
		"values":[3],"score":1,"probability":0,"alarm":true,"justFlared":false}],
		"unscored":[{"harp":8,"observedAt":"2015-01-30T00:00:00Z","reason":"BeyondMaxAngle"}]}}`
	book, dir := filled(t)
	if err := os.WriteFile(filepath.Join(dir, "2015-01", "30T000000Z.json"), []byte(string(store.DigestOf([]byte(stored)))+"\n"+stored), 0o600); err != nil {
		t.Fatal(err)
	}
	want := ledger.Entry{Trigger: ledger.OnSchedule, Slot: start, Inputs: "i", ModelDigest: "sha256:00", Forecast: forecast.Forecast{
		IssuedAt: start, Target: solar.Target{Class: solar.ClassM, Horizon: 24 * time.Hour, Scale: solar.ScaleCurrent}, Simulated: true,
		Data: forecast.Fresh, Evidence: "e", Disk: &forecast.Disk{Probability: 0.5, Inputs: []float64{1, 2}, Rate: 0.2, JustFlared: true},
		Clearance: forecast.Clearance{Answer: forecast.NotClear, Reason: "R", Message: "m", Below: 0.05}, RegionRate: 0.03, Features: []solar.Feature{"USFLUX"},
		Predictions: []forecast.Prediction{{
			Region: forecast.Region{HARP: 7, NOAA: []solar.NOAA{12297}, Position: solar.At(-16, -22), ObservedAt: start},
			Values: []float64{3}, Score: 1, Probability: new(0.0), Alarm: true, JustFlared: new(false),
		}},
		Unscored: []forecast.Unscored{{Region: forecast.Region{HARP: 8, ObservedAt: start}, Reason: solar.BeyondAngle}},
	}}
	got, err := book.Find(t.Context(), start)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
