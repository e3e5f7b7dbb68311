package backtest_test

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/backtest"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/schedule"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/hek"
	"github.com/flare-operator/flare-operator/internal/source/jsoc"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

const day = 24 * time.Hour

var (
	newYear = time.Date(2015, time.January, 1, 0, 0, 0, 0, time.UTC)
	mClass  = solar.Target{Class: solar.ClassM, Horizon: day, Scale: solar.ScaleAsReported}
	sun     = simulate.New(1, solar.Period{Start: newYear.AddDate(-1, -6, 0), End: newYear.AddDate(0, 6, 0)})
	trained = sync.OnceValues(func() (*model.Model, error) {
		return train(source.Set{Sharp: sun, Flares: sun}, dataset.Operational)
	})
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func train(sources source.Set, sampling dataset.Sampling) (*model.Model, error) {
	data, err := dataset.Build(context.Background(), dataset.Spec{Sampling: sampling, Cadence: time.Hour, MaxAngle: solar.DefaultMaxAngle, Target: mClass}, sources)
	if err != nil {
		return nil, err
	}
	if sampling == dataset.Sinha2022 {
		return model.Train(context.Background(), data, model.Spec{Splits: 2})
	}
	return model.Train(context.Background(), data, model.Spec{TestFrom: newYear, Gate: model.Gate{MinTSS: 0.75, MinSSW: 0.6, MinCSW: 0.6}})
}

func planFor(t testing.TB, cron string, days int) backtest.Plan {
	return backtest.Plan{
		Model: must(trained())(t), Schedule: must(schedule.Parse(cron, ""))(t), Period: solar.Period{Start: newYear, End: newYear.AddDate(0, 0, days)},
		Feeds: forecast.Feeds{Set: source.Set{Sharp: sun, Flares: sun}, MaxDataAge: 3 * time.Hour, AllClearBelow: 0.05},
	}
}

// checkAgainstIssue issues each forecast by itself, from the plan's own sources.
func checkAgainstIssue(t *testing.T, plan backtest.Plan, got backtest.Result) (entries []ledger.Entry) {
	t.Helper()
	var want []verify.Case
	for slot := plan.Period.Start; slot.Before(plan.Period.End); slot = plan.Schedule.Next(slot) {
		issued, err := forecast.Issue(t.Context(), plan.Model, plan.Feeds, slot)
		if !errors.Is(err, forecast.ErrNotFresh) {
			entries = append(entries, ledger.Entry{Trigger: ledger.OnSchedule, Slot: slot, Forecast: must(issued, err)(t)})
			want = append(want, verify.NewCase(entries[len(entries)-1]))
		}
	}
	if len(want) != len(got.Cases) || !slices.ContainsFunc(want, func(c verify.Case) bool { return c.Disk != nil }) {
		t.Fatalf("got %d cases, want %d, some with a whole-disk probability", len(got.Cases), len(want))
	}
	outcomes := cmp.FilterPath(func(path cmp.Path) bool { return path.Last().String() == ".Outcome" }, cmp.Ignore())
	for i := range want {
		if diff := cmp.Diff(want[i], got.Cases[i], outcomes); diff != "" {
			t.Fatal(want[i].Slot, diff)
		}
	}
	return entries
}

func TestAReplayEqualsIssuingAndVerifying(t *testing.T) {
	plan := planFor(t, "0 */6 * * *", 60)
	got := must(backtest.Run(t.Context(), plan))(t)
	book := ledger.Ledger{Space: must(store.Open(t.Context(), "mem://"))(t).Namespace("ops"), Name: "f"}
	for _, entry := range checkAgainstIssue(t, plan, got) {
		must(book.Record(t.Context(), entry))(t)
	}
	want := must(verify.Update(t.Context(), verify.Job{Ledger: book, Flares: sun, Target: mClass, Now: plan.Period.End.Add(5 * day)}))(t)
	if diff := cmp.Diff(want, got.Summary); diff != "" || got.Slots != 240 || !want.Simulated || want.Regions.TestPositives == 0 {
		t.Error(got.Slots, want, diff)
	}
}

func TestServicesAreReadOnce(t *testing.T) {
	server := fakesun.Start(t, fakesun.Data{Definitive: sun.Archive, Flares: sun.List})
	client := upstream.New(server.Options())
	plan := planFor(t, "0 * * * *", 2)
	plan.Feeds.Sharp, plan.Feeds.Flares = must(jsoc.New(client, server.URL, ""))(t), must(hek.New(client, server.URL))(t)
	got := must(backtest.Run(t.Context(), plan))(t)
	if requests := len(server.Requests(upstream.JSOC)) + len(server.Requests(upstream.HEK)); requests > 12 {
		t.Errorf("48 slots took %d requests", requests)
	}
	checkAgainstIssue(t, plan, got)
}

func TestDelayHidesRecordsAndNumbers(t *testing.T) {
	plan := planFor(t, "0 * * * *", 20)
	plan.Delay = 80 * time.Minute
	for _, c := range must(backtest.Run(t.Context(), plan))(t).Cases {
		by := solar.InstantOf(c.IssuedAt.Add(-plan.Delay))
		for _, region := range slices.DeleteFunc(c.Regions, func(r verify.RegionCase) bool { return r.HARP == 0 }) {
			track := sun.Archive.Tracks[slices.IndexFunc(sun.Archive.Tracks, func(track solar.Track) bool { return track.HARP == region.HARP })]
			newest := track.Newest(by)
			for track.Flagged(newest) {
				newest--
			}
			if solar.InstantOf(region.ObservedAt) != track.Times[newest] || !slices.Equal(region.NOAA, track.Regions(by)) {
				t.Fatalf("at %v, the forecast saw %+v", c.IssuedAt, region)
			}
		}
	}
}

func csvOf(t *testing.T, result backtest.Result) []string {
	var file bytes.Buffer
	if err := result.WriteCSV(&file); err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(file.String(), "\n"), "\n")
}

func TestCSV(t *testing.T) {
	third := strconv.FormatFloat(1.0/3, 'f', -1, 64)
	got := csvOf(t, backtest.Result{Cases: []verify.Case{
		{IssuedAt: newYear, Outcome: verify.Flared, Disk: &forecast.Disk{Probability: 1.0 / 3}, Regions: []verify.RegionCase{
			{Region: forecast.Region{HARP: 1, NOAA: []solar.NOAA{12001, 12002}}, Calibrated: true, Probability: 0.25, Alarm: true, Outcome: verify.Quiet},
			{Region: forecast.Region{HARP: 2}, Outcome: verify.Uncertain},
		}},
		{IssuedAt: newYear.Add(day), Outcome: verify.Unverifiable, Disk: &forecast.Disk{Probability: 0.01}, Clear: true},
		{IssuedAt: newYear.Add(2 * day), Outcome: verify.Quiet},
	}})
	want := []string{
		"issuedAt,harp,noaa,probability,alarm,flared",
		"2015-01-01T00:00:00Z,,," + third + ",1,1",
		`2015-01-01T00:00:00Z,1,"12001,12002",0.25,1,0`,
		"2015-01-01T00:00:00Z,2,,,0,",
		"2015-01-02T00:00:00Z,,,0.01,0,",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnUncalibratedModelGivesOnlyAlarms(t *testing.T) {
	plan := planFor(t, "@daily", 60)
	plan.Model, plan.AllowTrained = must(train(source.Set{Sharp: sun, Flares: sun}, dataset.Sinha2022))(t), true
	got := must(backtest.Run(t.Context(), plan))(t)
	if s := got.Summary; s.Disk != nil || s.Regions.BSS != nil || s.Regions.TSS.Value <= 0 || !strings.Contains(strings.Join(s.Notes, ""), "overstate") {
		t.Errorf("got %+v", s)
	}
}

func TestSlotsPastTheDataAreCounted(t *testing.T) {
	plan := planFor(t, "@daily", 0)
	plan.Period = solar.Period{Start: newYear.AddDate(0, 6, -5), End: newYear.AddDate(0, 6, 5)}
	got := must(backtest.Run(t.Context(), plan))(t)
	if got.Slots != 10 || got.NotFresh != 4 || got.Summary.Forecasts != 5 || got.Summary.Unverifiable != 1 {
		t.Errorf("got %d slots, %d not fresh, and %+v", got.Slots, got.NotFresh, got.Summary)
	}
}

func TestRefusals(t *testing.T) {
	firstAllowed := must(trained())(t).Trained.End
	for want, change := range map[string]func(*backtest.Plan){
		"start at " + firstAllowed.Format(time.RFC3339): func(p *backtest.Plan) { p.Period.Start = firstAllowed.Add(-time.Second) },
		"--allow-trained": func(p *backtest.Plan) {
			p.Period = solar.Period{Start: newYear.AddDate(-3, 0, 0), End: p.Model.Trained.Start}
		},
		"is empty":         func(p *backtest.Plan) { p.Period.End = p.Period.Start },
		"longer than":      func(p *backtest.Plan) { p.Period.End = newYear.AddDate(7000, 0, 0) },
		"more than 200000": func(p *backtest.Plan) { p.Period.End = newYear.AddDate(29, 0, 0) },
		"no slot":          func(p *backtest.Plan) { p.Period = solar.Period{Start: newYear.Add(1), End: newYear.Add(time.Hour)} },
		"out of range":     func(p *backtest.Plan) { p.Delay = -time.Minute },
		"none of the 24":   func(p *backtest.Plan) { p.Delay, p.Feeds.Require = 4*time.Hour, outlook.Magnetograms },
		"no entry in the period": func(p *backtest.Plan) {
			p.Feeds.Flares = &simulate.Sun{List: solar.FlareList{Coverage: sun.List.Coverage}}
		},
	} {
		plan := planFor(t, "0 * * * *", 1)
		change(&plan)
		if _, err := backtest.Run(t.Context(), plan); !invalid.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	plan := planFor(t, "0 * * * *", 1)
	plan.Period.Start = firstAllowed
	must(backtest.Run(t.Context(), plan))(t)
}

func TestAListWithoutTheTargetIsRefused(t *testing.T) {
	plan := planFor(t, "0 0 * * *", 5)
	large := *sun
	large.List.Flares = slices.DeleteFunc(slices.Clone(sun.List.Flares), func(flare solar.Flare) bool { return !mClass.Includes(flare) })
	plan.Feeds.Flares = &large
	got := must(backtest.Run(t.Context(), plan))(t)
	if got.Summary.Regions == nil || got.Summary.Disk != nil {
		t.Errorf("an M target should score its regions and not the whole disk, got %+v", got.Summary)
	}
	plan.Model = new(*plan.Model)
	plan.Model.Target.Class = solar.ClassC
	if _, err := backtest.Run(t.Context(), plan); !invalid.Is(err) || !strings.Contains(err.Error(), "below M1.0") {
		t.Errorf("got %v", err)
	}
}

func TestAListWithoutOriginsScoresOnlyTheWholeDisk(t *testing.T) {
	plan := planFor(t, "0 0 * * *", 120)
	whole := must(backtest.Run(t.Context(), plan))(t).Summary
	vague := *sun
	vague.List.Flares = slices.Clone(sun.List.Flares)
	for i := range vague.List.Flares {
		if flare := &vague.List.Flares[i]; i%6 != 0 {
			flare.Region, flare.Position = 0, solar.Position{}
		}
	}
	plan.Feeds.Flares = &vague
	got := must(backtest.Run(t.Context(), plan))(t).Summary
	if whole.Regions == nil || got.Regions != nil || !strings.Contains(strings.Join(got.Notes, " "), "No region is scored") {
		t.Errorf("the regions were scored as %+v, with the notes %q", got.Regions, got.Notes)
	}
	if got.Disk == nil || got.Disk.Flaring != whole.Disk.Flaring {
		t.Errorf("the whole disk was scored as %+v, and with origins as %+v", got.Disk, whole.Disk)
	}
}
