package backtest_test

import (
	"io"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/forecast/backtest"
	"github.com/flare-operator/flare-operator/internal/forecast/schedule"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

// realPlan replays each hour of 2015 with a model of the years before.
func realPlan(t testing.TB) (backtest.Plan, source.Set) {
	reader := files.NewReader(must(datadir.Open(realdata.Path(t, "data")))(t))
	sources := source.Set{
		Sharp:  reader.Sharp([]string{"sharp-cycle24/hourly.csv.gz"}),
		Flares: reader.Flares([]string{"flares/goes_events.csv"}, files.FlareOptions{}),
	}
	plan := planFor(t, "0 * * * *", 365)
	plan.Model = must(train(sources, dataset.Operational))(t)
	plan.Feeds.Sharp, plan.Feeds.Flares = sources.Sharp, sources.Flares
	return plan, sources
}

func TestRealYear(t *testing.T) {
	plan, sources := realPlan(t)
	got := must(backtest.Run(t.Context(), plan))(t)
	checkAgainstIssue(t, plan, got)
	s := got.Summary
	t.Logf("%d of %d slots not fresh; TSS %+v, BSS %+v; disk %+v, %+v\n%+v\n%v", got.NotFresh, got.Slots, s.Regions.TSS, *s.Regions.BSS, s.Disk.BSS, s.Disk.AllClears, s.Baselines, s.Notes)

	// A record of the hour on the TAI clock is 35 or 36 s older than its slot, so the two share nearly all their window.
	data := must(dataset.Build(t.Context(), dataset.Spec{Sampling: dataset.Operational, Cadence: day / 24, MaxAngle: solar.DefaultMaxAngle, Target: mClass}, sources))(t)
	type record struct {
		harp solar.HARP
		time solar.Instant
	}
	labels := map[record]bool{}
	for row, label := range data.Labels {
		labels[record{data.HARPs[row], data.Times[row]}] = label
	}
	var flared, different int
	for _, c := range got.Cases {
		for _, region := range c.Regions {
			label, found := labels[record{region.HARP, solar.InstantOf(region.ObservedAt)}]
			if !found || c.IssuedAt.Sub(region.ObservedAt).Minutes() > 1 || !region.Outcome.Known() {
				continue
			}
			if label {
				flared++
			}
			if label != (region.Outcome == verify.Flared) {
				different++
			}
		}
	}
	t.Logf("%d outcomes differ from the dataset's labels, of which %d are flares", different, flared)
	if flared < 1000 || different > flared/100 {
		t.Error("outcomes and labels disagree")
	}
}

func BenchmarkYear(b *testing.B) {
	plan, _ := realPlan(b)
	for b.Loop() {
		if err := must(backtest.Run(b.Context(), plan))(b).WriteCSV(io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAModelsRecordIsWhatAReplayGives(t *testing.T) {
	plan, _ := realPlan(t)
	plan.Schedule = must(schedule.Parse("0 */6 * * *", ""))(t)
	recorded := plan.Model.Disk
	plan.Period, plan.Feeds.AllClearBelow = solar.Period{Start: recorded.Tested.Start, End: recorded.Tested.End.Add(time.Hour - day)}, 0.1
	summary := must(backtest.Run(t.Context(), plan))(t).Summary
	if got, want := recorded.AllClears[3], summary.Disk.AllClears[0]; got != want || want.Given == 0 {
		t.Errorf("the model records %+v, and a replay gives %+v", got, want)
	}
	replayed := summary.Baselines[len(summary.Baselines)-2:]
	got := []skill.Estimate{recorded.Baselines.OurTSS, recorded.Baselines.PersistenceTSS, recorded.Baselines.ClimatologyBSS}
	if diff := cmp.Diff([]skill.Estimate{replayed[0].Ours, replayed[0].Theirs, replayed[1].Theirs}, got, cmpopts.EquateApprox(0, 0.02)); diff != "" {
		t.Errorf("the baselines differ (-replayed +recorded):\n%s", diff)
	}
}

// BenchmarkCompareFiveYears is what flare compare does after training: two hourly replays, and their comparison.
func BenchmarkCompareFiveYears(b *testing.B) {
	plan := planFor(b, "0 * * * *", 0)
	plan.Model, plan.AllowTrained = must(model.Decode(must(pretrained.Load("M-24h"))(b)))(b), true
	plan.Period = solar.Period{Start: newYear.AddDate(5, 0, 0), End: newYear.AddDate(10, 0, 0)}
	for b.Loop() {
		plan.Feeds.Set = pretrained.Archive(files.NewReader(must(datadir.Open(realdata.Path(b, "data")))(b)))
		entrants := make([]verify.Entrant, 2)
		must(0, parallel.For(b.Context(), len(entrants), func(i int) error {
			result, err := backtest.Replay(b.Context(), plan)
			entrants[i] = verify.Entrant{Target: result.Target, Cases: result.Cases}
			return err
		}))(b)
		must(verify.Compare(entrants))(b)
	}
}
