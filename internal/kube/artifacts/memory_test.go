package artifacts_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

var (
	firstSlot = time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)
	mClass    = solar.Target{Class: solar.ClassM, Horizon: 24 * time.Hour, Scale: solar.ScaleCurrent}
)

// writeLedger makes up the ledger mine/long. It writes the files itself, since syncing each would take minutes.
func writeLedger(t testing.TB, dir string, forecasts, regions int, cadence time.Duration) (end time.Time) {
	for i := range forecasts {
		slot := firstSlot.Add(time.Duration(i) * cadence)
		observed := slot.Truncate(12 * time.Minute) // SHARP's cadence
		random := rand.New(rand.NewPCG(1, uint64(observed.Unix())))
		entry := ledger.Entry{Trigger: ledger.OnSchedule, Slot: slot, ModelDigest: store.DigestOf(nil), Forecast: forecast.Forecast{
			IssuedAt: slot, Target: mClass, Simulated: true, Disk: &forecast.Disk{Probability: random.Float64() / float64(2+i%12)},
		}}
		for region := range regions {
			predicted := forecast.Prediction{Probability: new(random.Float64()), Region: forecast.Region{
				HARP: solar.HARP(1 + region), NOAA: []solar.NOAA{solar.NOAA(14000 + region)}, Position: solar.At(30*random.Float64(), 60*random.Float64()), ObservedAt: observed,
			}}
			for range 14 {
				predicted.Values = append(predicted.Values, random.Float64())
			}
			for _, value := range predicted.Values[:3] {
				predicted.Drivers = append(predicted.Drivers, forecast.Driver{Feature: "TOTUSJH", Value: value, Effect: random.Float64()})
			}
			entry.Predictions = append(entry.Predictions, predicted)
		}
		record, err := json.Marshal(map[string]any{"format": 1, "record": entry})
		must(t, err)
		path := filepath.Join(dir, "namespaces/mine/ledger/long", slot.Format("2006-01/02T150405Z.json"))
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, fmt.Appendf(nil, "%s\n%s", store.DigestOf(record), record), 0o600))
	}
	return firstSlot.Add(time.Duration(forecasts) * cadence)
}

// drain is a client that keeps nothing but counts.
type drain struct {
	*httptest.ResponseRecorder
	forecasts, outcomes, bytes int
	onWrite                    func()
}

func (d *drain) Write(data []byte) (int, error) {
	d.forecasts += bytes.Count(data, []byte(`"trigger"`))
	d.outcomes += bytes.Count(data, []byte(`"clear"`))
	d.bytes += len(data)
	d.onWrite()
	return len(data), nil
}

func (s site) drain(link string, onWrite func()) *drain {
	client := &drain{ResponseRecorder: httptest.NewRecorder(), onWrite: onWrite}
	s.Handler().ServeHTTP(client, httptest.NewRequest(http.MethodGet, link, nil))
	return client
}

func measure(name string) int {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}

func liveHeap() int {
	runtime.GC()
	return measure("/gc/heap/live:bytes")
}

// peakWhileServing is the most that the live heap grows while a link is answered.
func (s site) peakWhileServing(link string) (client *drain, peak int) {
	before := liveHeap()
	client = s.drain(link, func() { peak = max(peak, liveHeap()-before) })
	return client, peak
}

func TestMemoryDoesNotGrowWithALedgersLength(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	writeLedger(t, dir, 20_500, 1, time.Hour)
	peaks := map[int]int{}
	for _, forecasts := range []int{2000, 20_500} {
		client, peak := s.peakWhileServing(s.LedgerLink("mine", "long", firstSlot.Add(time.Duration(forecasts-1)*time.Hour)))
		if peaks[forecasts] = peak; client.forecasts != forecasts {
			t.Errorf("got HTTP %d with %d forecasts, want %d", client.Code, client.forecasts, forecasts)
		}
	}
	if peaks[20_500] > peaks[2000]+1<<20 || peaks[2000] > 3<<20 {
		t.Errorf("the bytes held, by the number of forecasts, are %v", peaks)
	}
}

func TestAnArtifactIsNotHeldInMemory(t *testing.T) {
	const size = 16 << 20 // the copy has a buffer of 1 MiB
	s := open(t, t.TempDir())
	link, _ := s.save("mine", string(make([]byte, size)))
	if client, peak := s.peakWhileServing(link); client.bytes != size || peak > size/4 {
		t.Errorf("serving %d bytes held %d", client.bytes, peak)
	}
}

type dailyFlares struct{}

func (dailyFlares) Flares(_ context.Context, period solar.Period) (solar.FlareList, error) {
	list := solar.FlareList{Coverage: solar.Coverage{period}}
	for peak := period.Start; peak.Before(period.End); peak = peak.Add(30 * time.Hour) {
		list.Flares = append(list.Flares, solar.Flare{Peak: peak, Class: solar.ClassM, Scale: solar.ScaleCurrent, Region: 14000})
	}
	return list, nil
}

// BenchmarkFourExports serves 200,000 verified forecasts of six regions, issued every minute, to four namespaces at once.
// It reports the most memory that the process held from the system meanwhile, above what it held before.
func BenchmarkFourExports(b *testing.B) {
	const forecasts = 200_000
	dir := b.TempDir()
	s, end := open(b, dir), writeLedger(b, dir, forecasts, 6, time.Minute)
	_, err := verify.Update(b.Context(), verify.Job{
		Ledger: ledger.Ledger{Space: s.store.Namespace("mine"), Name: "long"}, Flares: dailyFlares{}, Target: mClass, Now: end,
	})
	must(b, err)
	namespaces := []string{"a", "b", "c", "d"}
	for _, namespace := range namespaces {
		must(b, os.Symlink("mine", filepath.Join(dir, "namespaces", namespace)))
	}
	held := func() int {
		return measure("/memory/classes/total:bytes") - measure("/memory/classes/heap/released:bytes")
	}
	debug.FreeOSMemory()
	debug.FreeOSMemory() // pools outlast one collection
	before, peak := held(), 0
	var sampling sync.Mutex
	for b.Loop() {
		var exports sync.WaitGroup
		for _, namespace := range namespaces {
			exports.Go(func() {
				client := s.drain(s.LedgerLink(namespace, "long", end), func() {
					sampling.Lock()
					defer sampling.Unlock()
					peak = max(peak, held()-before)
				})
				if client.forecasts != forecasts || client.outcomes != forecasts {
					b.Errorf("got %d forecasts and %d outcomes", client.forecasts, client.outcomes)
				}
			})
		}
		exports.Wait()
	}
	if b.ReportMetric(float64(peak)/(1<<20), "MiB-more"); peak >= 100<<20 {
		b.Errorf("the exports took %d MiB more, and may take under 100", peak>>20)
	}
}
