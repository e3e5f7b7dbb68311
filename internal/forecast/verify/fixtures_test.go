package verify_test

import (
	"context"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/store"
)

const day = 24 * time.Hour

var (
	start  = time.Date(2014, time.January, 10, 0, 0, 0, 0, time.UTC)
	mClass = solar.Target{Class: solar.ClassM, Horizon: day, Scale: solar.ScaleAsReported}
)

func on(days float64) time.Time { return start.Add(time.Duration(days * float64(day))) }

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// world is a simulated Sun, and a ledger of invented forecasts of it.
type world struct {
	testing.TB
	sun     *simulate.Sun
	dir     string
	book    ledger.Ledger
	entries []ledger.Entry
	random  *rand.Rand
}

// newWorld keeps only the flares whose number a HARP gets early on, so that a plain count by number is the truth.
func newWorld(t testing.TB, days float64) *world {
	w := &world{TB: t, sun: simulate.New(3, solar.Period{Start: on(-40), End: on(days + 5)}), dir: t.TempDir(), random: rand.New(rand.NewPCG(1, 2))}
	w.sun.List.Flares = slices.DeleteFunc(w.sun.List.Flares, func(flare solar.Flare) bool {
		return !slices.ContainsFunc(w.sun.Archive.Tracks, func(track solar.Track) bool {
			return slices.Contains(track.Regions(solar.InstantOf(flare.Peak.Add(-day))), flare.Region)
		})
	})
	bucket := must(store.Open(t.Context(), w.dir))(t)
	t.Cleanup(func() { bucket.Close() })
	w.book = ledger.Ledger{Space: bucket.Namespace("ops"), Name: "f"}
	return w
}

func (w *world) entry(target solar.Target, at time.Time) ledger.Entry {
	entry := ledger.Entry{Trigger: ledger.OnSchedule, Slot: at, Forecast: forecast.Forecast{
		IssuedAt: at, Target: target, Simulated: true, RegionRate: 0.03,
		Disk:      &forecast.Disk{Probability: w.random.Float64(), Rate: 0.3, JustFlared: w.random.IntN(2) == 0},
		Clearance: forecast.Clearance{Answer: forecast.NotClear, Below: 0.2},
	}}
	if entry.Disk.Probability < 0.2 {
		entry.Clearance.Answer = forecast.Clear
	}
	now := solar.InstantOf(at)
	for _, track := range w.sun.Archive.Tracks {
		if i := track.Newest(now); i >= 0 && track.Times[i].Add(3*time.Hour) > now {
			predicted := forecast.Prediction{
				Region:      forecast.Region{HARP: track.HARP, NOAA: track.Regions(now), Position: track.Position(i), ObservedAt: track.Times[i].Time()},
				Probability: new(w.random.Float64()), Alarm: w.random.IntN(3) == 0,
			}
			if len(predicted.NOAA) > 0 {
				predicted.JustFlared = new(w.random.IntN(4) == 0)
			}
			entry.Predictions = append(entry.Predictions, predicted)
		}
	}
	return entry
}

func (w *world) issue(target solar.Target, from, to float64, step time.Duration) {
	for at := on(from); at.Before(on(to)); at = at.Add(step) {
		w.entries = append(w.entries, must(w.book.Record(w.Context(), w.entry(target, at)))(w))
	}
}

// feed remembers the last 30 days, as SWPC's does.
type feed struct {
	flares solar.Flares
	now    time.Time
}

func (f feed) Flares(context.Context, solar.Period) (solar.FlareList, error) {
	held := solar.Period{Start: f.now.Add(-30 * day), End: f.now}
	return solar.FlareList{Flares: f.flares.Within(held), Coverage: solar.Coverage{held}}, nil
}

func (w *world) update(target solar.Target, days float64) verify.Summary {
	w.Helper()
	return must(verify.Update(w.Context(), verify.Job{Ledger: w.book, Flares: feed{w.sun.List.Flares, on(days)}, Target: target, Now: on(days)}))(w)
}

// files finds the stored records whose paths, from the namespace down, match a pattern.
func (w *world) files(pattern string) map[string]fs.FileInfo {
	found := map[string]fs.FileInfo{}
	for _, path := range must(filepath.Glob(filepath.Join(w.dir, "namespaces", "ops", pattern)))(w) {
		found[path] = must(os.Stat(path))(w)
	}
	if len(found) == 0 {
		w.Fatalf("nothing matches %s", pattern)
	}
	return found
}

func (w *world) damage(pattern string) {
	for path := range w.files(pattern) {
		if err := os.Truncate(path, 80); err != nil {
			w.Fatal(err)
		}
	}
}
