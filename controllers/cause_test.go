package controllers

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task"
)

// listen collects the events from now on.
func (h *harness) listen() *[]reconcile.Event {
	var events []reconcile.Event
	h.controllers.Close()
	h.env.Notify = func(_ v1alpha1.Object, event reconcile.Event) { events = append(events, event) }
	h.controllers = New(h.env)
	return &events
}

func TestRedoneWorkNamesItsCause(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	rows, model := h.trainedModel()
	h.settle()
	wantEqual(h, "the first causes", rows.Status.Cause+model.Status.Cause, "")
	events := h.listen()
	for _, step := range []struct {
		object v1alpha1.Object
		do     func()
		cause  string
	}{
		{model, func() { h.change(model, "spec: {features: [USFLUX, TOTUSJH]}") }, "spec.features changed"},
		{rows, func() { h.change(rows, "spec: {cadence: 12h, maxAngle: 60}") }, "spec.cadence and spec.maxAngle changed"},
		{rows, func() { h.change(rows, "spec: {cadence: 6h, maxAngle: 65, target: {horizon: 48h}}") }, "spec.cadence, spec.maxAngle and spec.target changed"},
		{model, func() { h.change(rows, "spec: {cadence: 8h}") }, "the dataset changed"},
		{rows, func() { h.dropFlares(2, "2023-08") }, "the files changed"},
		{rows, func() { h.change(rows, "metadata: {annotations: {"+v1alpha1.ReconcileAnnotation+": now}}") }, "it was asked for"},
		{model, func() { h.change(model, "metadata: {annotations: {"+v1alpha1.ReconcileAnnotation+": now}}") }, "it was asked for"},
		{model, func() { h.damage(store.Reports.Key(store.Digest(model.Status.Report.Digest))) }, "what was stored was lost"},
	} {
		*events = nil
		step.do()
		h.settle()
		if message := v1alpha1.Condition(step.object, v1alpha1.ConditionReady).Message; !strings.HasSuffix(message, "Cause: "+step.cause) ||
			!strings.Contains(fmt.Sprint(*events), message) {
			t.Errorf("want the cause %q in the message %q, and that among the events %v", step.cause, message, *events)
		}
	}
}

func TestANewBuiltInModelIsNamedAsTheCauseAfterAnUpgrade(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	model := apply[v1alpha1.FlareModel](h, "model", "pretrained: {name: M-24h}")
	h.settle()
	model.Status.Inputs, model.Status.MadeFrom = "those of 0.1.0", nil
	h.must(api.Status().Update(t.Context(), model))
	h.restart()
	h.settle()
	wantEqual(h, "the cause", model.Status.Cause, "the pretrained model changed")
}

func TestAFirstApplyGivesNoWarning(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	events := h.listen()
	forecast := apply[v1alpha1.FlareForecast](h, "forecast", "modelRef: {name: model}, "+fromFiles)
	h.settle()
	_, model := h.trainedModel()
	h.reconcile(model)
	h.settle()
	h.want(forecast, "Ready=True/Scheduled")
	for _, event := range *events {
		if event.Warning {
			t.Errorf("a warning: %+v", event)
		}
	}
	h.must(api.Delete(t.Context(), model))
	h.reconcile(forecast)
	if !strings.Contains(fmt.Sprint(*events), "{Ready true ModelNotServing") {
		t.Errorf("losing the model gave no warning: %v", *events)
	}
}

// hog takes all the places that a lane gives a namespace, until the test ends.
func (h *harness) hog(lane *task.Lane, namespace string) (places int) {
	for ; ; places++ {
		ctx, cancel := context.WithTimeout(h.Context(), 200*time.Millisecond)
		_, err := lane.Enter(ctx, namespace)
		if cancel(); err != nil {
			return places
		}
	}
}

func TestNoNamespaceHoldsEveryPlace(t *testing.T) {
	h := &harness{T: t}
	datasets := newDatasetSteps(Environment{})
	for name, lane := range map[string]*task.Lane{"quick builds": datasets.quick, "slow builds": datasets.slow, "trainings": newModelSteps(Environment{}).lane} {
		if h.hog(lane, "greedy") == 0 || h.hog(lane, "modest") == 0 {
			t.Errorf("one namespace holds every place for %s", name)
		}
	}
}

func TestStoreIsReadOnceAMinuteDuringATraining(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	_, model := h.trainedModel()
	h.settle()
	steps := h.controllers.models.Steps.(*modelSteps)
	h.hog(steps.lane, h.namespace)
	model.Spec.Features = []v1alpha1.Feature{"USFLUX"}
	serves := func() bool {
		steps.Run(t.Context(), model, h.clock())
		return model.Status.Serving != nil
	}
	serves()
	h.must(os.RemoveAll(h.stored("promotions")))
	if !serves() {
		t.Error("the next pass listed the promotions again")
	}
	h.mu.Lock()
	h.now = h.now.Add(time.Minute)
	h.mu.Unlock()
	if serves() {
		t.Error("the loss went unnoticed after a minute")
	}
}

func TestAGlobThatKeepsGainingFilesIsBuiltAndTrainedOn(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	rows := apply[v1alpha1.FlareDataset](h, "rows", "table: {files: ['part-*.csv'], labelColumn: flared}")
	model := apply[v1alpha1.FlareModel](h, "model", "datasetRef: {name: rows}, tuning: {c: [1], folds: 2}, validation: {splits: 1}")
	parts := 0
	gain := func() {
		parts++
		h.write(fmt.Sprintf("part-%d.csv", parts), "A,flared\n"+strings.Repeat(fmt.Sprintf("%d,0\n%d,1\n", -parts, parts), 5))
	}
	// Each pass finds one more file than the last, and each of the model's finds other rows.
	for rows.Status.Artifact == nil && parts < 200 {
		gain()
		h.reconcile(rows)
		time.Sleep(10 * time.Millisecond)
		h.must(api.Get(t.Context(), client.ObjectKeyFromObject(rows), rows))
	}
	if rows.Status.Artifact == nil {
		t.Fatal("no build ended")
	}
	h.objects = h.objects[:1]
	for last := parts + 50; model.Status.Serving == nil && parts < last; {
		gain()
		h.settle()
		h.reconcile(model)
		h.must(api.Get(t.Context(), client.ObjectKeyFromObject(model), model))
	}
	h.want(model, "Serving=True/Promoted")
	h.objects = append(h.objects, model)
	h.settle()
	wantEqual(h, "rows", rows.Status.Rows, 10*parts)
	wantEqual(h, "the model's dataset", model.Status.DatasetDigest, rows.Status.Artifact.Digest)
}
