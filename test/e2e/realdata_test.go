package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

// benchmarkTime is 16 hours before NOAA 12297 produced an X2 flare.
const benchmarkTime = "2015-03-11T00:00:00Z"

func runShared(t testing.TB, name string, arguments ...string) results {
	t.Helper()
	return flareRun(t, append(arguments, "-f", realdata.Path(t, "manifests", name), "--data-dir", realdata.Path(t, "data"))...)
}

func TestOperationalManifest(t *testing.T) {
	checkOperational(t, runShared(t, "operational.yaml", "--at", benchmarkTime))
}

func checkOperational(t *testing.T, got results) {
	t.Helper()
	between(t, "rows", got.dataset.Status.Rows, 188_400*0.99, 188_400*1.01)
	between(t, "positives", got.dataset.Status.Positives, 6420*0.99, 6420*1.01)
	between(t, "TSS", got.model.Status.Skill.TSS, 0.82, 1)
	between(t, "BSS", *got.model.Status.Skill.BSS, 0.32, 1)
	predictions := got.forecast.Status.Predictions
	if len(predictions) != 4 || !slices.Contains(predictions[0].NOAA, 12297) || !predictions[0].Alarm {
		t.Fatalf("got %+v, want NOAA 12297 in alarm and three other regions", predictions)
	}
	for _, other := range predictions[1:] {
		between(t, "another region's probability", *other.Probability, 0, 0.05)
	}
}

func TestPaperManifests(t *testing.T) {
	between(t, "TSS", runShared(t, "paper.yaml").model.Status.Skill.TSS, 0.96-0.015, 0.96+0.015)
	sampled := runShared(t, "paper-sampling.yaml").dataset.Status
	between(t, "positives", sampled.Positives, 484*0.97, 484*1.03)
	between(t, "negatives", sampled.Rows-sampled.Positives, 514*0.97, 514*1.03)
}

func TestStudyManifest(t *testing.T) {
	status := runShared(t, "study.yaml", "--report", filepath.Join(t.TempDir(), "study.html")).model.Status
	// scikit-learn 1.9.1 on twenty splits of the same table, with the paper's winning hyperparameters.
	peer := map[v1alpha1.Algorithm]float64{"LogisticRegression": 0.957, "SVM": 0.958, "KNN": 0.931, "RandomForest": 0.946}
	between(t, "candidates", len(status.Candidates), 4, 4)
	for _, candidate := range status.Candidates {
		between(t, string(candidate.Algorithm), candidate.Skill.TSS, peer[candidate.Algorithm]-0.015, peer[candidate.Algorithm]+0.015)
	}
	papers := []v1alpha1.Feature{"TOTUSJH", "TOTUSJZ", "USFLUX", "R_VALUE", "TOTABSTWIST"}
	shared := slices.DeleteFunc(slices.Clone(status.Study.Ranking[:5]), func(name v1alpha1.Feature) bool { return !slices.Contains(papers, name) })
	between(t, "features shared with the paper's top five", len(shared), 4, 5)
	between(t, "the reduced set's TSS", status.Study.ReducedSkill.TSS, status.Candidates[0].Skill.TSS-0.01, 1)
}

func withSharedManifest(t *testing.T, name, more string) string {
	text, err := os.ReadFile(realdata.Path(t, "manifests", name))
	must(t, err)
	return manifest(t, string(text)+"\n---\napiVersion: flare-operator.io/v1alpha1\nkind: FlareForecast\nmetadata: {name: extra}\nspec:\n"+more)
}

func TestPaperModelScoresARegionFromItsMagnetograms(t *testing.T) {
	got := flareRun(t, "--data-dir", realdata.Path(t, "data"), "--at", "2011-02-15T02:00:00Z", "-f", withSharedManifest(t, "paper.yaml", `
  modelRef: {name: paper}
  sharp: {files: [sharp-cycle24/hourly.csv.gz], segments: ["sharp-fits/*.fits"]}
  flares: {files: [flares/goes_events.csv]}`))
	status := got.forecast.Status
	between(t, "the model's features", len(got.model.Status.Features), 14, 14)
	if len(status.Predictions) != 1 || status.Predictions[0].HARP != 377 || !status.Predictions[0].Alarm || status.Predictions[0].Probability != nil {
		t.Errorf("got %+v, want HARP 377 in alarm, with a score and no probability", status.Predictions)
	}
	if len(status.Unscored) == 0 || status.Unscored[0].Reason != "NoMagnetogram" {
		t.Errorf("the regions without maps are %+v", status.Unscored)
	}
}

func TestServicesPassTheCheckWhenTheyServeTheRealSun(t *testing.T) {
	dir, err := datadir.Open(realdata.Path(t, "data"))
	must(t, err)
	reader := files.NewReader(dir)
	archive, err := reader.Sharp([]string{"sharp-cycle24/hourly.csv.gz"}).Records(t.Context(), source.Query{})
	must(t, err)
	flares, err := reader.Flares([]string{"flares/goes_events.csv"}, files.FlareOptions{}).Flares(t.Context(), solar.Period{})
	must(t, err)
	fake := fakesun.Start(t, fakesun.Data{Definitive: archive, NearRealTime: archive, Flares: flares})
	fake.SetTime(time.Date(2015, 3, 11, 0, 0, 0, 0, time.UTC))
	printed := flare(t, append([]string{"run", "--check-services", "--at", benchmarkTime}, fake.Flags()...)...)
	between(t, "services that are ok", strings.Count(printed, " ok  "), 7, 7)
}

// In this recording, the newest slot holds only 10 of the 24 regions, and no record has a QUALITY of 0.
func TestLiveForecastAccountsForEveryRegion(t *testing.T) {
	dir, err := datadir.Open(realdata.Path(t, "services", "recorded", "jsoc"))
	must(t, err)
	recorded, err := files.NewReader(dir).Sharp([]string{"nrt-table.2025-04-24.csv"}).Records(t.Context(), source.Query{})
	must(t, err)
	now := time.Date(2025, 4, 24, 8, 45, 0, 0, time.UTC)
	fake := fakesun.Start(t, fakesun.Data{NearRealTime: recorded})
	fake.SetTime(now)

	live := manifest(t, `{apiVersion: flare-operator.io/v1alpha1, kind: FlareForecast, metadata: {name: live}, spec: {modelRef: {name: m-class}}}`)
	text, err := os.ReadFile(realdata.Path(t, "manifests", "operational.yaml"))
	must(t, err)
	training := manifest(t, strings.Join(strings.Split(string(text), "\n---\n")[:2], "\n---\n"))
	status := flareRun(t, append(fake.Flags(), "-f", training, "-f", live,
		"--data-dir", realdata.Path(t, "data"), "--at", now.Format(time.RFC3339))...).forecast.Status

	harps, unnumbered := map[int32]bool{}, 0
	for _, predicted := range status.Predictions {
		harps[predicted.HARP] = true
		if len(predicted.NOAA) == 0 {
			unnumbered++
		}
	}
	for _, unscored := range status.Unscored {
		harps[unscored.HARP] = true
		t.Logf("HARP %d at %s is unscored: %s", unscored.HARP, unscored.Location, unscored.Reason)
	}
	between(t, "regions accounted for", len(harps), 24, 24)
	between(t, "regions scored", len(status.Predictions), 11, 24)
	between(t, "regions scored without a NOAA number", unnumbered, 1, 24)
}
