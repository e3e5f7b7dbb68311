package controllers

import (
	"fmt"
	"os"
	"testing"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/store"
)

func TestObjectsApplyInAnyOrder(t *testing.T) {
	h := newHarness(t, "2025-06-01T00:20")
	forecast := apply[v1alpha1.FlareForecast](h, "forecast", "modelRef: {name: model}, "+fromFiles)
	h.settle()
	h.want(forecast, "Ready=False/ModelNotServing", "does not exist")

	model := apply[v1alpha1.FlareModel](h, "model", "datasetRef: {name: rows}")
	h.settle()
	h.want(model, "Ready=False/DatasetNotReady", "does not exist")
	h.want(forecast, "Ready=False/ModelNotServing", "no revision")

	apply[v1alpha1.FlareDataset](h, "rows", fromFiles+", cadence: 6h")
	h.moveTo(at("2025-06-01T05:20"))
	h.want(model, "Ready=True/GatePassed", "SIMULATED")
	h.want(forecast, "Ready=True/Scheduled", "SIMULATED")
	h.wantTime("the first forecast", forecast.Status.IssuedAt, "2025-06-01T05:20")
	wantEqual(h, "slots missed before there was a model", forecast.Status.MissedSlots, 0)

	versions := func() (all []string) {
		for _, object := range h.objects {
			all = append(all, object.GetResourceVersion())
		}
		return all
	}
	before := versions()
	h.events = nil
	h.restart()
	h.moveTo(at("2025-06-01T05:50"))
	wantEqual(h, "versions after an idle restart", versions(), before)
	wantEqual(h, "events after an idle restart", h.events, nil)
}

func TestTwoRunsGiveTheSameDigests(t *testing.T) {
	digests := func(now string) []string {
		h := newHarness(t, now)
		rows, model := h.trainedModel()
		h.settle()
		return []string{rows.Status.Artifact.Digest, model.Status.Artifact.Digest, model.Status.Report.Digest}
	}
	wantEqual(&harness{T: t}, "digests", digests("2025-06-01"), digests("2025-07-01"))
}

func TestFailedRevisionNeverReplacesOneThatPassed(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	forecast := h.forecast(fromFiles)
	model := h.objects[1].(*v1alpha1.FlareModel)
	good := model.Status.Artifact.Digest

	h.change(model, "spec: {thresholds: {minTSS: 0.99}, features: [USFLUX]}")
	h.want(model, "Ready=False/GateFailed", "below minTSS 0.99")
	if model.Status.Artifact.Digest == good {
		t.Fatal("the new spec gave the same model")
	}
	stillServes := func(slot string) {
		t.Helper()
		h.moveTo(at(slot))
		h.want(model, "Serving=True/Promoted")
		h.want(forecast, "Ready=True/Scheduled")
		h.wantTime("issuedAt", forecast.Status.IssuedAt, slot)
		wantEqual(h, "digests in use", []string{model.Status.Serving.Digest, forecast.Status.ModelDigest}, []string{good, good})
	}
	stillServes("2025-06-01T01:00")

	h.loseStatus(model)
	h.restart()
	stillServes("2025-06-01T02:00")
	h.want(model, "Ready=False/GateFailed")

	h.damage(store.Models.Key(store.Digest(good)))
	h.settle()
	h.want(model, "Serving=False/ArtifactLost", "damaged", "backup")
	h.want(forecast, "Ready=False/ModelNotServing")
	wantEqual(h, "predictions", forecast.Status.Predictions, nil)
}

func TestRevisionForAnotherTargetStopsServing(t *testing.T) {
	for name, target := range map[string]string{"class": "{class: X1}", "horizon": "{horizon: 2d}", "scale": "{scale: AsReported}"} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, "2025-06-01")
			forecast := h.forecast(fromFiles)
			h.change(h.objects[1], "spec: {thresholds: {minTSS: 0.99}}")
			h.change(h.objects[0], "spec: {target: "+target+"}")
			h.want(h.objects[1], "Serving=False/TargetChanged", "M1.0+/24h")
			h.want(forecast, "Ready=False/ModelNotServing")
			wantEqual(h, "predictions", forecast.Status.Predictions, nil)
		})
	}
}

func TestChangedDatasetRetrains(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	forecast := h.forecast(fromFiles)
	rows, model := h.objects[0].(*v1alpha1.FlareDataset), h.objects[1].(*v1alpha1.FlareModel)
	first := model.Status.Serving.Digest

	h.change(rows, "spec: {sharp: {files: [gone.csv]}}")
	h.want(model, "Ready=False/DatasetNotReady")
	wantEqual(h, "the model in use", forecast.Status.ModelDigest, first)

	h.change(rows, "spec: {sharp: {files: [sharp.csv]}, cadence: 3h}")
	h.want(model, "Ready=True/GatePassed")
	wantEqual(h, "the model's dataset", model.Status.DatasetDigest, rows.Status.Artifact.Digest)
	wantEqual(h, "history", []string{model.Status.History[0].Digest, model.Status.History[1].Digest}, []string{forecast.Status.ModelDigest, first})
}

func TestLostModelIsTrainedAgain(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	_, model := h.trainedModel()
	h.settle()
	digest := model.Status.Serving.Digest
	for name, lose := range map[string]func(){
		"model":     func() { h.damage(store.Models.Key(store.Digest(digest))) },
		"report":    func() { h.damage(store.Reports.Key(store.Digest(model.Status.Report.Digest))) },
		"promotion": func() { h.damage("promotions/model/00000001.json") },
		"store":     func() { h.must(os.RemoveAll(h.stored(""))) },
	} {
		lose()
		h.settle()
		h.want(model, "Ready=True/GatePassed")
		h.want(model, "Serving=True/Promoted")
		wantEqual(h, "the digest after losing the "+name, model.Status.Serving.Digest, digest)
		h.must(convert.Files(model.Status.Attempt).Check(t.Context(), h.env.Store.Namespace(h.namespace)))
	}
}

func TestBadModelStallsAlone(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	_, good := h.trainedModel()
	cases := map[string]string{
		"features: [TOTUSJX]":                  "TOTUSJX",
		"validation: {testFrom: '2030-01-01'}": "test",
		"validation: {testFrom: '2025-13-01'}": "spec.validation.testFrom",
		"tuning: {c: [-1]}":                    "out of range",
		"tuning: {trees: [999999]}":            "out of range",
	}
	objects := map[string]v1alpha1.Object{}
	for spec := range cases {
		objects[spec] = apply[v1alpha1.FlareModel](h, fmt.Sprint("bad-", len(objects)), "datasetRef: {name: rows}, "+spec)
	}
	h.settle()
	for spec, word := range cases {
		h.want(objects[spec], "Stalled=True/InvalidInput", word)
	}
	h.want(good, "Ready=True/GatePassed")
}

func TestForecastCanPinAPromotedRevision(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	forecast := h.forecast(fromFiles)
	model := h.objects[1].(*v1alpha1.FlareModel)
	first := model.Status.Serving.Digest
	h.change(model, "spec: {features: [USFLUX, TOTUSJH]}")
	second := model.Status.Serving.Digest
	h.change(model, "spec: {features: [USFLUX], thresholds: {minTSS: 0.99}}")
	pin := func(digest string) { h.change(forecast, "spec: {modelRef: {digest: "+digest+"}}") }

	pin(first)
	wantEqual(h, "the pinned revision", forecast.Status.ModelDigest, first)
	pin(model.Status.Artifact.Digest)
	h.want(forecast, "Ready=False/ModelNotServing", "never promoted")
	pin("null")
	wantEqual(h, "the serving revision", forecast.Status.ModelDigest, second)
}

func TestPretrainedModelIsGatedLikeAnyOther(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	model := apply[v1alpha1.FlareModel](h, "model", "pretrained: {name: M-48h}")
	forecast := apply[v1alpha1.FlareForecast](h, "forecast", "modelRef: {name: model}, "+fromFiles)
	h.settle()
	h.want(forecast, "DataFresh=True/Simulated")
	wantEqual(h, "the target", forecast.Status.Target, "M1.0+/48h")

	h.change(model, "spec: {thresholds: {minTSS: 0.99}}")
	h.want(model, "Ready=False/GateFailed")
	h.loseStatus(model)
	h.settle()
	h.want(model, "Serving=True/Promoted")
	h.change(model, "spec: {pretrained: {name: C-24h}}")
	h.want(model, "Serving=False/TargetChanged")
}

func TestModelIsImportedByDigest(t *testing.T) {
	origin := newHarness(t, "2025-06-01")
	original := origin.forecast(fromFiles)
	digest := original.Status.ModelDigest
	exported, err := os.ReadFile(origin.stored(store.Models.Key(store.Digest(digest))))
	origin.must(err)

	h := newHarness(t, "2025-06-01")
	model := apply[v1alpha1.FlareModel](h, "model", "pretrained: {file: model.json, digest: '"+digest+"'}")
	forecast := apply[v1alpha1.FlareForecast](h, "forecast", "modelRef: {name: model}, "+fromFiles)
	h.write("model.json", string(exported[1:]))
	h.settle()
	h.want(model, "Stalled=True/InvalidInput", "digest")
	h.write("model.json", string(exported))
	h.settle()
	wantEqual(h, "the forecast", forecast.Status.Forecast, original.Status.Forecast)
}

func TestPaperModelGivesProbabilitiesOnlyOnceCalibrated(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	apply[v1alpha1.FlareDataset](h, "paper", fromFiles+", sampling: Sinha2022, end: '2024-10-01'")
	apply[v1alpha1.FlareDataset](h, "rows", fromFiles+", cadence: 6h")
	model := apply[v1alpha1.FlareModel](h, "model", "datasetRef: {name: paper}, tuning: {c: [1]}")
	forecast := apply[v1alpha1.FlareForecast](h, "forecast", "modelRef: {name: model}, "+fromFiles)
	h.settle()
	h.want(h.objects[0], "Ready=True/Built")
	h.want(model, "Ready=True/GatePassed", "paper protocol")
	h.want(forecast, "DataFresh=True/Simulated")
	if top := forecast.Status.Predictions[0]; top.Probability != nil || top.Score == nil || forecast.Status.Probability != nil {
		t.Errorf("an uncalibrated model gave %+v", forecast.Status.Forecast)
	}
	wantEqual(h, "AllClear", v1alpha1.Condition(forecast, v1alpha1.ConditionAllClear).Status, "Unknown")
	paperTSS := model.Status.Skill.TSS

	h.change(model, "spec: {calibrationRef: {name: rows}}")
	h.want(model, "Ready=True/GatePassed", "operational protocol")
	wantEqual(h, "the paper's score", model.Status.PaperSkill.TSS, paperTSS)
	if model.Status.Skill.BSS == nil || forecast.Status.Predictions[0].Probability == nil || forecast.Status.Probability == nil {
		t.Errorf("a calibrated model gave %+v", forecast.Status.Forecast)
	}
}
