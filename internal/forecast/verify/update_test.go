package verify_test

import (
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

// checkAgainstPlainCount scores the entries with nothing but loops over the flare list.
func (w *world) checkAgainstPlainCount(got verify.Summary, entries []ledger.Entry) {
	w.Helper()
	numbers := map[solar.HARP][]solar.NOAA{}
	for _, entry := range w.entries {
		for _, predicted := range entry.Predictions {
			numbers[predicted.HARP] = append(numbers[predicted.HARP], predicted.NOAA...)
		}
	}
	var regions, persistence skill.Confusion
	var flaring int
	var squares float64
	clears := model.AllClears{Below: 0.2}
	for _, entry := range entries {
		var origins []solar.NOAA
		for _, flare := range w.sun.List.Flares {
			if wait := flare.Peak.Sub(entry.IssuedAt); wait > 0 && wait <= entry.Target.Horizon && flare.Class >= entry.Target.Class*0.9999 {
				origins = append(origins, flare.Region)
			}
		}
		happened := min(len(origins), 1)
		flaring += happened
		squares += math.Pow(entry.Disk.Probability-float64(happened), 2)
		if entry.Clearance.Answer == forecast.Clear {
			clears.Given, clears.Wrong = clears.Given+1, clears.Wrong+happened
		}
		for _, predicted := range entry.Predictions {
			flared := slices.ContainsFunc(origins, func(n solar.NOAA) bool { return slices.Contains(numbers[predicted.HARP], n) })
			regions.Record(flared, predicted.Alarm)
			if predicted.JustFlared != nil {
				persistence.Record(flared, *predicted.JustFlared)
			}
		}
	}
	if flaring == 0 || flaring == len(entries) {
		w.Fatalf("%d of %d forecasts flared, which tests nothing", flaring, len(entries))
	}
	rate := float64(flaring) / float64(len(entries))
	bss := 1 - squares/float64(len(entries))/(rate*(1-rate))
	if got.Forecasts != len(entries) || got.Regions.Confusion != regions || got.Uncertain != 0 {
		w.Errorf("got %d forecasts, %+v and %d uncertain; want %d and %+v", got.Forecasts, got.Regions.Confusion, got.Uncertain, len(entries), regions)
	}
	if got.Disk.Flaring != flaring || math.Abs(got.Disk.BSS.Value-bss) > 1e-9 || !slices.Equal(got.Disk.AllClears, []model.AllClears{clears}) {
		w.Errorf("got %+v; want %d flaring, BSS %v and %+v", got.Disk, flaring, bss, clears)
	}
	if b := got.Baselines[0]; b.Name != verify.Persistence || b.Cases != persistence.Rows() || b.Theirs.Value != persistence.TSS() {
		w.Errorf("got %+v, want %+v", b, persistence)
	}
}

// run issues twice a day, and updates every ten.
func (w *world) run(from, to float64) (summary verify.Summary) {
	for ; from < to; from += 10 {
		w.issue(mClass, from, from+10, 12*time.Hour)
		summary = w.update(mClass, from+10)
	}
	return summary
}

func hasNote(s verify.Summary, text string) bool {
	return strings.Contains(strings.Join(s.Notes, " "), text)
}

func TestUpdatesEqualAPlainCount(t *testing.T) {
	w := newWorld(t, 80)
	requested := w.entry(mClass, on(3.25))
	requested.Trigger = ledger.OnRequest
	must(w.book.Record(t.Context(), requested))(t)
	got := w.run(0, 80)
	w.checkAgainstPlainCount(got, w.entries[:158])
	if got.Waiting != 2 || got.Unverifiable != 0 || !got.Period.End.Equal(on(78.5)) || !hasNote(got, "simulated") {
		t.Errorf("got %+v", got)
	}

	history := must(verify.Read(t.Context(), w.book, mClass, solar.Period{Start: on(5), End: on(40)}))(t)
	want := slices.DeleteFunc(slices.Clone(w.sun.List.Flares.Within(solar.Period{Start: on(5), End: on(41)})), func(f solar.Flare) bool { return !mClass.Includes(f) })
	cases := history.CasesThrough(on(80))
	if diff := cmp.Diff(want, history.Flares); diff != "" || len(cases) != 70 || !cmp.Equal(history.Coverage, solar.Coverage{{Start: on(5), End: on(41)}}) {
		t.Errorf("%d cases in %v, %s", len(cases), history.Coverage, diff)
	}
	if later := w.update(mClass, 365+30); later.Forecasts+later.Unverifiable != 100 {
		t.Errorf("a year after day 30, %d forecasts count, want the last 100", later.Forecasts+later.Unverifiable)
	}
}

func TestNothingIsReadOrWrittenTwice(t *testing.T) {
	w := newWorld(t, 30)
	w.run(0, 30)
	want := w.update(mClass, 35) // the last outlook has run out, and settled
	before := w.files("verified/f/*/*/*")
	w.damage("ledger/f/*/*") // a second reading would notice
	if diff := cmp.Diff(want, w.update(mClass, 36)); diff != "" {
		t.Error(diff)
	}
	if !maps.EqualFunc(before, w.files("verified/f/*/*/*"), func(a, b os.FileInfo) bool { return a.ModTime().Equal(b.ModTime()) && os.SameFile(a, b) }) {
		t.Error("records were written although nothing changed")
	}
}

func TestALateCorrectionRescores(t *testing.T) {
	w := newWorld(t, 50)
	before := w.run(0, 50)
	recent := w.sun.List.Flares.Within(solar.Period{Start: on(25), End: on(48)})
	for i := range recent {
		if recent[i].Class = solar.ClassC; i == 0 {
			recent[i].Class = solar.ClassX
		}
	}
	got := w.update(mClass, 50)
	if got.Regions.Confusion == before.Regions.Confusion {
		t.Fatal("the correction changed nothing")
	}
	w.checkAgainstPlainCount(got, w.entries[:98])
	w.checkStored(got, 50)
}

// checkStored compares the outcomes in the store with a summary.
func (w *world) checkStored(want verify.Summary, days float64) {
	history := must(verify.Read(w.Context(), w.book, mClass, solar.Period{Start: start, End: on(days)}))(w)
	if diff := cmp.Diff(want, verify.Summarize(history.CasesThrough(on(days)), mClass, solar.FlareList{}, nil)); diff != "" || history.Damaged != nil {
		w.Error(history.Damaged, diff)
	}
}

func TestAnOutageLongerThanTheFeedsMemory(t *testing.T) {
	w := newWorld(t, 80)
	server := fakesun.Start(t, fakesun.Data{Flares: w.sun.List})
	update := func(days float64) (verify.Summary, error) {
		server.SetClock(func() time.Time { return on(days) })
		feeds := must(swpc.New(upstream.New(server.Options()), server.URL))(t)
		return verify.Update(t.Context(), verify.Job{Ledger: w.book, Flares: feeds, NOAA: feeds, Target: mClass, Now: on(days)})
	}
	w.issue(mClass, 0, 20, 12*time.Hour)
	must(update(20))(t)
	w.issue(mClass, 20, 70, 12*time.Hour)
	server.SetFault(upstream.SWPC, fakesun.Outage)
	if _, err := update(69.9); err == nil {
		t.Error("an outage gave a summary")
	}
	server.SetFault(upstream.SWPC, fakesun.Healthy)
	got := must(update(70))(t)

	// The list had settled up to day 19.5, and the feed starts again at its first flare after day 40.
	resumed := w.sun.List.Flares.Within(solar.Period{Start: on(40), End: on(70)})[0].Peak
	covered := slices.DeleteFunc(slices.Clone(w.entries[:138]), func(e ledger.Entry) bool { return e.Slot.After(on(18.5)) && e.Slot.Before(resumed) })
	w.checkAgainstPlainCount(got, covered)
	if got.Unverifiable != 138-len(covered) || !hasNote(got, "does not cover") {
		t.Errorf("%d are unverifiable, want %d: %v", got.Unverifiable, 138-len(covered), got.Notes)
	}

	// The fake gives 25% every day. Its 30 outlooks on day 70 are those for days 41 to 70.
	var days, flaring float64
	for _, c := range must(verify.Read(t.Context(), w.book, mClass, solar.Period{Start: start, End: on(70)}))(t).CasesThrough(on(70)) {
		if c.Outcome.Known() && c.Slot.Hour() == 0 && (c.Slot.Before(on(20)) || !c.Slot.Before(on(41))) {
			if days++; c.Outcome == verify.Flared {
				flaring++
			}
		}
	}
	want := 1 - (flaring*0.75*0.75+(days-flaring)*0.25*0.25)/(flaring*(1-flaring/days))
	if b := got.Baselines[len(got.Baselines)-1]; b.Name != verify.SWPC || b.Cases != int(days) || math.Abs(b.Theirs.Value-want) > 1e-9 {
		t.Errorf("got %+v, want BSS %v on %v days", b, want, days)
	}

	server.SetFaultOn(upstream.SWPC, "probabilities", fakesun.HTML)
	if again := must(update(70))(t); !hasNote(again, "could not be read") || !cmp.Equal(again.Baselines, got.Baselines) {
		t.Errorf("without SWPC's forecasts: %+v", again)
	}
	archive := must(verify.Update(t.Context(), verify.Job{Ledger: w.book, Flares: w.sun, Target: mClass, Now: on(70)}))(t)
	w.checkAgainstPlainCount(archive, w.entries[:138])
}

func TestAChangedTargetStartsAfresh(t *testing.T) {
	w := newWorld(t, 40)
	w.run(0, 20)
	other := solar.Target{Class: 5 * solar.ClassC, Horizon: 12 * time.Hour, Scale: solar.ScaleAsReported}
	if got := w.update(other, 20); got.Forecasts+got.Waiting+got.Unverifiable != 0 || got.Regions != nil || got.Disk != nil {
		t.Errorf("got %+v", got)
	}
	w.issue(other, 20, 40, 12*time.Hour)
	w.checkAgainstPlainCount(w.update(other, 41), w.entries[40:])
	w.checkAgainstPlainCount(w.update(mClass, 41), w.entries[:40])
}

func TestDamagedRecords(t *testing.T) {
	for _, record := range []string{"cases", "evidence.json"} {
		t.Run(record, func(t *testing.T) {
			w := newWorld(t, 60)
			want := w.run(0, 60)
			w.damage("verified/f/*/*/" + record)
			if history := must(verify.Read(t.Context(), w.book, mClass, solar.Period{Start: start, End: on(60)}))(t); len(history.Damaged) != 3 {
				t.Errorf("the damage reported is %v", history.Damaged)
			}
			got := w.update(mClass, 60)
			w.checkAgainstPlainCount(got, w.entries[:118])
			if hasNote(got, "damaged") != (record != "cases") {
				t.Errorf("the notes are %v", got.Notes)
			}
			w.checkStored(want, 60)
		})
	}
	t.Run("both", func(t *testing.T) {
		w := newWorld(t, 60)
		w.run(0, 60)
		w.damage("verified/f/*/*/*")
		got := w.update(mClass, 60)
		if w.checkAgainstPlainCount(got, w.entries[60:118]); got.Unverifiable != 60 {
			t.Errorf("%d are unverifiable, want the 60 that the feed has forgotten", got.Unverifiable)
		}
	})
	t.Run("entry", func(t *testing.T) {
		w := newWorld(t, 60)
		w.issue(mClass, 0, 0.5, day)
		const first = "ledger/f/2014-01/10T000000Z.json"
		path := slices.Collect(maps.Keys(w.files(first)))[0]
		backup := must(os.ReadFile(path))(t)
		w.damage(first)
		got := w.run(0.5, 60)
		if w.checkAgainstPlainCount(got, w.entries[1:119]); got.Damaged != 1 || !hasNote(got, "damaged") {
			t.Errorf("got %d damaged and %v", got.Damaged, got.Notes)
		}
		if err := os.WriteFile(path, backup, 0o600); err != nil {
			t.Fatal(err)
		}
		if got = w.update(mClass, 60.5); got.Damaged != 0 || got.Forecasts+got.Unverifiable != 119 {
			t.Errorf("after a restore: %+v", got)
		}
	})
}

// BenchmarkUpdate has a full year of hourly forecasts.
func BenchmarkUpdate(b *testing.B) {
	w := newWorld(b, 365)
	w.book.Space = must(store.Open(b.Context(), "mem://"))(b).Namespace("ops")
	w.issue(mClass, 0, 365, time.Hour)
	job := verify.Job{Ledger: w.book, Flares: w.sun, Target: mClass, Now: on(365)}
	rows := must(verify.Update(b.Context(), job))(b).Regions.TestRows
	for b.Loop() {
		must(verify.Update(b.Context(), job))(b)
	}
	b.ReportMetric(float64(rows), "regions")
}
