package backtest_test

import (
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/backtest"
	"github.com/flare-operator/flare-operator/internal/forecast/schedule"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

// cycle25 learns from 2010 to 2019, and replays each hour of 2020 to 2024.
func cycle25(t testing.TB) backtest.Result {
	reader := files.NewReader(must(datadir.Open(realdata.Path(t, "data")))(t))
	sources, tested := pretrained.Archive(reader), solar.Period{Start: pretrained.TestFrom, End: pretrained.Learnt.End}
	sources.Flares = reader.Flares([]string{pretrained.FlaresFile}, files.FlareOptions{})
	data := must(dataset.Build(t.Context(), dataset.Spec{
		Sampling: dataset.Operational, Period: solar.Period{End: tested.End}, Cadence: day / 24, MaxAngle: solar.DefaultMaxAngle,
		Target: solar.Target{Class: solar.ClassM, Horizon: day, Scale: solar.ScaleCurrent},
	}, sources))(t)
	return must(backtest.Run(t.Context(), backtest.Plan{
		Model:    must(model.Train(t.Context(), data, model.Spec{TestFrom: tested.Start, Gate: pretrained.Gate}))(t),
		Feeds:    forecast.Feeds{Set: sources, MaxDataAge: day / 6},
		Schedule: must(schedule.Parse("0 * * * *", ""))(t), Period: tested, NOAA: swpcForecasts(t),
	}))(t)
}

func swpcForecasts(t testing.TB) (forecasts []verify.NOAAForecast) {
	file := must(os.Open(realdata.Path(t, "data/swpc-forecasts/swpc_daily.csv")))(t)
	defer file.Close()
	for _, row := range must(csv.NewReader(file).ReadAll())(t)[1:] {
		for i, class := range []solar.Class{solar.ClassM, solar.ClassM, solar.ClassM, solar.ClassX, solar.ClassX, solar.ClassX} {
			forecasts = append(forecasts, verify.NOAAForecast{
				Day: must(time.Parse(time.DateOnly, row[0]))(t), Number: i%3 + 1, Class: class, Probability: must(strconv.ParseFloat(row[2+i], 64))(t),
			})
		}
	}
	return forecasts
}

// referenceBSS is that of a rate model of 23 parameters on flares and sunspots, written in Python, on the same
// hours. It follows outlook.Grid.
var referenceBSS = []float64{
	0.101, 0.594, 0.566, 0.729, 0.701, 0.683, 0.715,
	0.082, 0.281, 0.243, 0.449, 0.386, 0.341, 0.539,
	0.018, 0.092, 0.075, 0.185, 0.139, 0.120, 0.256,
	0.005, 0.032, 0.031, 0.077, 0.061, 0.063, 0.109,
}

func TestCycle25(t *testing.T) {
	got := cycle25(t)
	t.Run("beside SWPC", func(t *testing.T) {
		for _, cell := range got.Summary.Outlook[3:] {
			duel := cell.SWPC
			t.Logf("%s day %d: %.3f against %.3f on %d days", cell.Class, cell.Day, duel.Ours.Value, duel.Theirs.Value, duel.Cases)
			if duel.Ours.Value <= duel.Theirs.Value || cell.Class == solar.ClassM && cell.Day == 1 && duel.Ours.Value < 0.44 {
				t.Error("that is too low")
			}
		}
	})
	t.Run("each cell", func(t *testing.T) { checkCells(t, got) })
	t.Run("regions", func(t *testing.T) { checkRegions(t, got) })
}

func checkCells(t *testing.T, got backtest.Result) {
	cells := outlook.Grid(outlook.Classes, outlook.Windows)
	labeller := verify.NewCellLabeller(got.Flares, solar.ScaleCurrent, cells)
	for i, cell := range cells {
		var all []skill.Trial
		byBasis, lateByBasis, q := map[outlook.Basis][]skill.Trial{}, map[outlook.Basis][]skill.Trial{}, cell.Question()
		var late, lateAndLow int
		for _, c := range got.Cases {
			if outcome := labeller.Label(&c, cell); c.Outlook != nil && outcome.Known() {
				trial := skill.Trial{Probability: c.Outlook.Answer(q), Flared: outcome == verify.Flared}
				all, byBasis[c.Basis] = append(all, trial), append(byBasis[c.Basis], trial)
				if c.IssuedAt.Year() >= 2023 {
					lateByBasis[c.Basis] = append(lateByBasis[c.Basis], trial)
					if late++; trial.Probability < 0.01 {
						lateAndLow++
					}
				}
			}
		}
		name, bss := fmt.Sprintf("%s in %g to %g h", cell.Class, cell.From.Hours(), cell.To.Hours()), skill.BSS(all)
		t.Logf("%s: BSS %.3f (%+.4f) on %d hours; under 1%% in %.3f of those of 2023 and 2024", name, bss, bss-referenceBSS[i], len(all), float64(lateAndLow)/float64(late))
		if bss < referenceBSS[i]-0.01 || len(all)*100 < got.Slots*97 || cell.Is(outlook.Cell{Class: solar.ClassX, Window: outlook.Hours(0, 6)}) && 4*lateAndLow < late {
			t.Errorf("%s falls short", name)
		}
		for basis, trials := range byBasis {
			checkLimits(t, fmt.Sprint(name, " from ", basis), trials, lateByBasis[basis])
		}
	}
}

// checkLimits wants each limit to hold over the five years, and prints those that fail in the last two.
func checkLimits(t *testing.T, name string, all, late []skill.Trial) {
	for limit, share := range brokenLimits(all) {
		t.Logf("%s: a flare followed %.3f of the hours under %g", name, share, limit)
		// The manual owns to this one: two flares from a blank Sun, each of which spoils 72 hours, make it 2.3%.
		if name != "M1.0 in 0 to 72 h from Flares+Sunspots" || limit != 0.02 || share > 0.023 {
			t.Error("that is too often")
		}
	}
	for limit, share := range brokenLimits(late) {
		t.Logf("%s, in 2023 and 2024 alone: a flare followed %.3f of the hours under %g", name, share, limit)
	}
}

// brokenLimits gives the share of hours that flared, for each limit up to 0.1 that held for a thousand hours and allows fewer.
func brokenLimits(trials []skill.Trial) map[float64]float64 {
	broken := map[float64]float64{}
	var under, flared int
	for _, bin := range skill.Reliability(trials) {
		under, flared = under+bin.Rows, flared+bin.Flared
		if share := float64(flared) / float64(under); bin.To <= 0.1 && under >= 1000 && share > bin.To {
			broken[bin.To] = share
		}
	}
	return broken
}

// The keywords alone reach 0.234 on these patches.
func checkRegions(t *testing.T, got backtest.Result) {
	var patches, all []skill.Trial
	for _, c := range got.Cases {
		for _, region := range c.Regions {
			trial := skill.Trial{Probability: region.Probability, Flared: region.Outcome == verify.Flared}
			switch hour := c.IssuedAt.Hour(); {
			case !region.Outcome.Known():
			case hour == 1:
				all = append(all, trial)
			case hour == 11 && region.HARP != 0 && c.IssuedAt.Sub(region.ObservedAt) <= day/6 && region.Position.Angle(region.ObservedAt) <= solar.DefaultMaxAngle:
				patches = append(patches, trial)
			}
		}
	}
	t.Logf("BSS is %.4f for %d patches at 11:00, and %.4f for all %d regions at 01:00", skill.BSS(patches), len(patches), skill.BSS(all), len(all))
	if skill.BSS(patches) < 0.24 || skill.BSS(all) < 0.24 {
		t.Error("that is lower than the manual says")
	}
}

func BenchmarkCycle25(b *testing.B) {
	for b.Loop() {
		if err := cycle25(b).WriteOutlook(io.Discard, must(backtest.OutlookCells(nil, 4*day))(b)); err != nil {
			b.Fatal(err)
		}
	}
}
