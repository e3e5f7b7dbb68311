package controllers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/store"
)

// dropFlares keeps one in so many of the flares before a date, which mislabels the rows that a model learns from.
func (h *harness) dropFlares(keep int, before string) {
	whole, err := os.ReadFile(filepath.Join(sunDir, "flares.csv"))
	h.must(err)
	var kept []string
	for i, line := range strings.Split(string(whole), "\n") {
		if at := strings.Index(line, "202"); strings.HasPrefix(line, "#") || at < 0 || line[at:] >= before || i%keep == 0 {
			kept = append(kept, line)
		}
	}
	h.write("flares.csv", strings.Join(kept, "\n"))
}

// withLoser gives a model whose latest revision passed the gate and lost its challenge.
func withLoser(t *testing.T) (h *harness, rows *v1alpha1.FlareDataset, model *v1alpha1.FlareModel) {
	h = newHarness(t, "2025-06-01")
	rows = apply[v1alpha1.FlareDataset](h, "rows", fromFiles+", end: '2025-03-01', cadence: 12h, features: [USFLUX, TOTUSJH]")
	model = apply[v1alpha1.FlareModel](h, "model", "datasetRef: {name: rows}, validation: {testFrom: '2024-07-01'}, thresholds: {minTSS: 0.1, minBSS: -1}, "+
		"tuning: {c: [1]}")
	h.settle()
	h.dropFlares(3, "2024-06")
	h.settle()
	h.want(model, "Ready=True/ChallengerLost")
	return h, rows, model
}

func TestALoserStaysOutUntilTheFitChanges(t *testing.T) {
	h, rows, model := withLoser(t)
	winner := model.Status.Serving.Digest
	stillOut := func(after string) {
		t.Helper()
		if ready := v1alpha1.Condition(model, v1alpha1.ConditionReady); ready.Reason != v1alpha1.ReasonChallengerLost || model.Status.Serving.Digest != winner {
			t.Fatalf("after %s: %s", after, ready.Message)
		}
	}
	for _, spec := range []string{
		"study: true, tuning: {trees: [10], gamma: [0.1]}", "study: false, tuning: {trees: null, gamma: null}", "thresholds: {minBSS: -2}",
		"tuning: {metric: TSS, folds: 5}", "features: [usflux, totusjh]",
	} {
		h.change(model, "spec: {"+spec+"}")
		stillOut(spec)
	}
	h.change(rows, "spec: {cadence: 720m}")
	stillOut("another spelling of the cadence")
	h.loseStatus(model)
	h.restart()
	h.settle()
	stillOut("losing the status")
	h.dropFlares(4, "2024-06")
	h.settle()
	stillOut("more bad data")
	wantEqual(h, "the history", len(model.Status.History), 1)

	h.change(model, "spec: {features: [TOTUSJH]}")
	h.want(model, "Ready=True/GatePassed")
	wantEqual(h, "the serving revision", model.Status.Serving.Digest, model.Status.Artifact.Digest)
}

func TestALossOutlivesTheStatusThatToldOfIt(t *testing.T) {
	for name, meanwhile := range map[string]func(*harness, *v1alpha1.FlareModel){
		"a failed gate": func(h *harness, model *v1alpha1.FlareModel) {
			h.change(model, "spec: {thresholds: {minTSS: 1}}")
			model.Spec.Thresholds.MinTSS = new(0.1)
		},
		"challenge: Always": func(h *harness, model *v1alpha1.FlareModel) {
			h.change(model, "spec: {challenge: Always}")
			model.Spec.Challenge = ""
		},
		"a status from 0.1.0": func(h *harness, model *v1alpha1.FlareModel) {
			h.must(os.RemoveAll(h.stored("losses")))
			model.Status.MadeFrom = nil
			h.must(api.Status().Update(h.Context(), model))
			h.settle()
		},
	} {
		t.Run(name, func(t *testing.T) {
			h, _, model := withLoser(t)
			meanwhile(h, model)
			model.Spec.Tuning.Folds = 5 // the default
			h.loseStatus(model)
			h.settle()
			h.want(model, "Ready=True/ChallengerLost")
		})
	}
}

func TestEditingASuspendedDatasetCountsOnceItIsBuilt(t *testing.T) {
	h, rows, model := withLoser(t)
	h.change(rows, "spec: {suspend: true, end: '2024-12-01'}")
	h.change(model, "spec: {thresholds: {minBSS: -2}}")
	h.want(model, "Ready=True/ChallengerLost")

	h.change(rows, "spec: {end: '2025-03-01', cadence: 8h}")
	h.want(model, "Ready=True/ChallengerLost", "Cause: spec.thresholds changed")
	h.change(rows, "spec: {suspend: false}")
	h.want(model, "Ready=True/GatePassed")
	if challenge := model.Status.Verdict.Challenge; challenge != nil {
		t.Errorf("the new cadence had to challenge: %s", challenge.Message)
	}
}

func TestMovingAnEndBackRollsBack(t *testing.T) {
	h := newHarness(t, "2025-12-01")
	rows := apply[v1alpha1.FlareDataset](h, "rows", fromFiles+", end: '2024-09-01', cadence: 12h")
	model := apply[v1alpha1.FlareModel](h, "model", "datasetRef: {name: rows}, tuning: {c: [1]}, thresholds: {minTSS: 0.1, minBSS: -1}")
	h.settle()
	first := model.Status.Serving.Digest
	for _, end := range []string{"2024-09-01", "2024-10-01"} { // one that has served, and one that has not
		h.change(rows, "spec: {end: '2025-11-01'}")
		h.want(model, "Ready=True/GatePassed")
		h.change(rows, "spec: {end: '"+end+"'}")
		h.want(model, "Ready=True/GatePassed")
		wantEqual(h, "the serving revision", model.Status.Serving.Digest, model.Status.Artifact.Digest)
		wantEqual(h, "the first revision serves", model.Status.Serving.Digest == first, end == "2024-09-01")
	}
}

func TestChangedSpecCanBeMadeToChallenge(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	_, model := h.trainedModel()
	h.change(model, "spec: {challenge: Always, validation: {testFrom: '2024-07-01'}, thresholds: {minTSS: -1, minSSW: -1, minCSW: -1, minBSS: -1}}")
	good := model.Status.Serving.Digest
	h.change(model, "spec: {features: [SHRGT45]}")
	h.want(model, "Ready=True/ChallengerLost", "is worse")
	wantEqual(h, "the serving revision", model.Status.Serving.Digest, good)

	h.change(model, "spec: {challenge: null}")
	h.want(model, "Ready=True/GatePassed")
	h.change(model, "spec: {challenge: Always, features: null}")
	wantEqual(h, "the revision after reverting", model.Status.Serving.Digest, good)
}

func TestColumnsDescribeTheServingRevision(t *testing.T) {
	crd, err := os.ReadFile("../config/crd/bases/flare-operator.io_flaremodels.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, field := range []string{"algorithm", "protocol", "skill.tss", "skill.ssw", "skill.csw", "skill.bss"} {
		if !strings.Contains(string(crd), "jsonPath: .status.serving."+field+"\n") {
			t.Errorf("no column shows the serving revision's %s", field)
		}
	}
}

func TestPinsOfShortAndOfPrunedDigests(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	forecast := h.forecast(fromFiles)
	model := h.objects[1].(*v1alpha1.FlareModel)
	first := store.Digest(model.Status.Serving.Digest)
	h.change(model, "spec: {features: [USFLUX, TOTUSJH]}")
	pruned := h.stored(store.Models.Key(first))
	h.must(os.Rename(pruned, pruned+".backup"))
	h.restart()
	h.change(forecast, "spec: {modelRef: {digest: "+string(first)+"}}")
	h.want(forecast, "Ready=False/ModelNotServing", "pruned", "status.history")

	h.must(os.Rename(pruned+".backup", pruned))
	h.change(forecast, "spec: {modelRef: {digest: '"+first.Short()+"'}}")
	h.want(forecast, "Ready=True/Scheduled")
	wantEqual(h, "the revision in use", forecast.Status.ModelDigest, string(first))
}

func TestGridOfAnotherAlgorithmIsRefused(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	_, model := h.trainedModel()
	h.change(model, "spec: {tuning: {trees: [10]}}")
	h.want(model, "Stalled=True/InvalidInput", "tuning.trees is for RandomForest", "remove it")
}
