// Package faults runs two replicas of the operator through a seeded series of faults.
package faults

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/store"
)

var (
	seed   = flag.Uint64("seed", 1, "fixes the order of the faults and their choices, but not their timing")
	faults = flag.Int("faults", len(kinds), "how many faults must strike; each kind comes once before any comes again")
)

const (
	rows   = "FlareDataset/rows"
	steady = "FlareModel/steady"
	// doomed never passes its gate.
	doomed, onDoomed = "FlareModel/doomed", "FlareForecast/on-doomed"
	// orphan passes once, and its spec then moves on, so the revision that it loses cannot be made again.
	orphan, onOrphan = "FlareModel/orphan", "FlareForecast/on-orphan"

	// Values of minTSS.
	passes, fails = 0.3, 0.999
)

// working are the forecasts of the model steady.
var working = []string{"FlareForecast/minutely", "FlareForecast/strict", "FlareForecast/hourly"}

func datasetSpec(change int) string {
	end := day(2025, time.March, 1).Add(time.Duration(change) * time.Hour)
	return fmt.Sprintf("sharp: {files: [sharp.csv]}, flares: {files: [flares.csv]}, cadence: 6h, end: '%s'", end.Format(time.RFC3339))
}

// modelSpec gives each change a digest of its own.
func modelSpec(change int, minTSS float64) string {
	return fmt.Sprintf("datasetRef: {name: rows}, tuning: {c: [%g], folds: 2}, thresholds: {minTSS: %g}", 1+float64(change)/1000, minTSS)
}

func TestFaults(t *testing.T) {
	w := newWorld(t)
	w.install()
	began, struck, missed := time.Now(), map[string]int{}, 0
	deck := deal(*seed, *faults)
	for i, fault := range deck {
		if i == len(deck)/2 {
			w.must(w.bucket.Delete(w.Context(), store.Models.Key(store.Digest(w.orphaned))))
		}
		started := time.Now()
		w.random = rand.New(rand.NewPCG(*seed, uint64(i+1)))
		for tries := 1; w.leader() != nil && !fault.inject(w); tries++ {
			if missed++; tries == 8 {
				t.Fatalf("%q does not strike:\n%s", fault.name, w.table())
			}
			t.Logf("    %s: met no work", fault.name)
			w.retrain(passes)
			w.jumpTo(w.newSlot().Add(-lead))
			w.awaitSlot()
		}
		struck[fault.name]++
		t.Logf("%3d %s: %.1fs, clock at %s", i+1, fault.name, time.Since(started).Seconds(), w.now().Format(time.DateTime))
		w.check()
	}
	if strings.Contains(w.specs[steady], fmt.Sprint(fails)) {
		w.retrain(passes) // that fault lasts until the spec is corrected
	}

	calm, since := time.Now(), w.now()
	var problem string
	if !w.within(6*time.Minute, func() bool { time.Sleep(200 * time.Millisecond); problem = w.unrecovered(since); return problem == "" }) {
		t.Fatalf("%s:\n%s", problem, w.table())
	}
	recovery := time.Since(calm)
	w.catchUp()
	w.audit()
	for _, fault := range kinds {
		t.Logf("%4d %s", struck[fault.name], fault.name)
	}
	t.Logf("%d faults in %s, and %d more that met no work; %d starts of the operator; recovered in %s",
		len(deck), calm.Sub(began).Round(time.Second), missed, w.starts, recovery.Round(time.Second))
	w.summarize()
}

// deal has every kind once, and then kinds by their weights.
func deal(seed uint64, count int) []kind {
	random, deck := rand.New(rand.NewPCG(seed, 0)), slices.Clone(kinds)
	random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	var weighted []kind
	for _, fault := range kinds {
		weighted = append(weighted, slices.Repeat([]kind{fault}, fault.weight)...)
	}
	for len(deck) < count {
		deck = append(deck, weighted[random.IntN(len(weighted))])
	}
	return deck[:count]
}

// install applies the objects, and waits for an all-clear, which the first faults then have to end.
func (w *world) install() {
	const minutely = "schedule: '* * * * *', "
	w.apply(rows, datasetSpec(0))
	w.apply(steady, modelSpec(0, passes))
	w.apply(doomed, modelSpec(-1, fails))
	w.apply(orphan, modelSpec(-2, passes))
	w.apply(working[0], minutely+"allClearBelow: 0.5, notify: [hook], modelRef: {name: steady}")
	w.apply(working[1], minutely+"allClearBelow: 0.1, notify: [hook], modelRef: {name: steady}")
	w.apply(working[2], "allClearBelow: 0.5, notify: [hook], modelRef: {name: steady}")
	w.apply(onDoomed, minutely+"allClearBelow: 0.5, notify: [hook], modelRef: {name: doomed}")
	w.apply(onOrphan, minutely+"allClearBelow: 0.5, notify: [hook], modelRef: {name: orphan}")
	w.eventually("the first all-clear", func() bool {
		return v1alpha1.Holds(w.get(working[0]), v1alpha1.ConditionAllClear) && w.model(orphan).Serving != nil
	})
	w.apply(orphan, modelSpec(-3, fails))
	w.eventually("a failed gate", func() bool { return v1alpha1.Holds(w.get(orphan), v1alpha1.ConditionStalled) })
	w.orphaned = w.model(orphan).Serving.Digest
}

// unrecovered says what is still wrong, if anything is.
func (w *world) unrecovered(since time.Time) string {
	wanted := [][2]string{
		{rows, "Ready=True"}, {steady, "Ready=True"}, {steady, "Serving=True"},
		{doomed, "Ready=False/GateFailed"}, {doomed, "Serving=False/NoRevision"}, {onDoomed, "AllClear=Unknown/ModelNotServing"},
		{orphan, "Serving=False/ArtifactLost"}, {onOrphan, "AllClear=Unknown/ModelNotServing"},
	}
	for _, id := range working {
		wanted = append(wanted, [2]string{id, "Ready=True"}, [2]string{id, "DataFresh=True"}, [2]string{id, "Notified=True"})
	}
	for _, want := range wanted {
		conditionType, _, _ := strings.Cut(want[1], "=")
		got := v1alpha1.Condition(w.get(want[0]), conditionType)
		if !strings.HasPrefix(fmt.Sprintf("%s=%s/%s", got.Type, got.Status, got.Reason), want[1]) {
			return fmt.Sprintf("%s is not %s: %s", want[0], want[1], got.Message)
		}
	}
	trained, built := w.model(steady), w.get(rows).(*v1alpha1.FlareDataset).Status.Artifact
	if trained.Serving == nil || built == nil || trained.DatasetDigest != built.Digest {
		return steady + " is not up to date"
	}
	for _, id := range working {
		status := w.forecast(id)
		if status.ModelDigest != trained.Serving.Digest || status.Probability == nil || status.PendingSlot != nil ||
			id != working[2] && convert.When(status.IssuedAt).Before(since) {
			return id + " has no new forecast from the serving revision"
		}
	}
	for kind, digest := range map[store.Kind]string{store.Datasets: built.Digest, store.Models: trained.Serving.Digest, store.Reports: trained.Report.Digest} {
		if body, err := w.bucket.ReadAll(w.Context(), kind.Key(store.Digest(digest))); err != nil || store.DigestOf(body) != store.Digest(digest) {
			return kind.Key(store.Digest(digest)) + " is not whole"
		}
	}
	return ""
}

// summarize also fails a run that gave an invariant nothing to check.
func (w *world) summarize() {
	w.mu.Lock()
	defer w.mu.Unlock()
	counts := map[string]int{"statuses": len(w.history.sightings), "ledger entries": len(w.history.writes), "notices": len(w.receivers.Events())}
	for _, seen := range w.history.sightings {
		if seen.allClear() {
			counts["statuses with an all-clear"]++
		}
	}
	for _, written := range w.history.writes {
		if written.entry.Trigger == ledger.OnSchedule {
			counts["slots"]++
		}
	}
	for _, passed := range w.history.passed {
		counts[map[bool]string{true: "models that passed", false: "models that failed"}[passed]]++
	}
	for _, what := range []string{"statuses", "statuses with an all-clear", "ledger entries", "slots", "notices", "models that passed", "models that failed"} {
		if w.Logf("%4d %s", counts[what], what); counts[what] == 0 {
			w.Errorf("the run saw no %s", what)
		}
	}
}
