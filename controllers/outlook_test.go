package controllers

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

func (h *harness) sourceEvents() []string {
	return slices.DeleteFunc(slices.Clone(h.events), func(event string) bool { return !strings.Contains(event, " Source") })
}

func (h *harness) ask(object *v1alpha1.FlareForecast, class solar.Class) allclear.Verdict {
	return allclear.Judge(object, allclear.Question{Now: h.clock(), Work: time.Hour, Class: class, Below: 0.9})
}

func TestAForecastGoesOnThroughAnOutageOfJSOC(t *testing.T) {
	h, object := watched(t, "")
	wantEqual(h, "the basis", object.Status.Basis, v1alpha1.AllEvidence)

	h.services.SetFault(upstream.JSOC, fakesun.Outage)
	h.moveTo(afterNoon(60))
	h.want(object, "Ready=True/Scheduled")
	h.want(object, "DataFresh=False/Outage", "JSOC", "goes on from flares and sunspots")
	wantEqual(h, "the basis", object.Status.Basis, v1alpha1.AllEvidence[:2])
	wantEqual(h, "what is lost", object.Status.Lost, v1alpha1.AllEvidence[2:])
	if verdict := h.ask(object, solar.ClassX); verdict.Answer != forecast.Clear || verdict.Stale != "" || object.Status.Predictions[0].Spots == "" {
		t.Errorf("got %+v from %+v", verdict, object.Status)
	}

	h.services.SetFault(upstream.JSOC, fakesun.Healthy)
	h.moveTo(afterNoon(70))
	h.want(object, "DataFresh=True/Fresh")
	wantEqual(h, "the trigger", object.Status.Trigger, "Update")
	wantEqual(h, "events", h.sourceEvents(), []string{"FlareForecast DataFresh SourceLost", "FlareForecast DataFresh SourceReturned"})
}

func TestRequiredSunspotsSilenceAForecast(t *testing.T) {
	h, object := watched(t, "require: [Sunspots]")
	h.services.SetData(fakesun.Data{NearRealTime: sun.Archive, Flares: sun.List, Spots: solar.SpotReports{}})
	h.moveTo(afterNoon(60))
	h.want(object, "DataFresh=False/SourceLost", "spec.require", "sunspot report")
	if status := object.Status; status.Probability != nil || status.Outlook != nil || status.Predictions != nil || h.ask(object, solar.ClassX).Answer != forecast.Unknown {
		t.Errorf("it still says %+v", status)
	}
}

func TestTheTargetIsOneCellOfTheOutlook(t *testing.T) {
	h, object := watched(t, "target: {class: R3, horizon: 6h}")
	status := &object.Status
	wantEqual(h, "the target", status.Target, "X1.0+/6h")
	wantEqual(h, "the probability", *status.Probability, status.Outlook.Grid[3].Next6h)
	h.wantTime("the horizon's end", status.ValidUntil, "2025-09-03T18:00")

	h.change(object, "spec: {allClearBelow: null}")
	h.moveTo(afterNoon(60))
	wantEqual(h, "the default limit", status.Limit.Below, 0.01)
	h.moveTo(afterNoon(48 * 60))
	wantEqual(h, "what is verified", [2]any{status.Verification.Target, status.Verification.Forecasts}, [2]any{"X1.0+/6h", 2}) // noon and 13:00

	for target, want := range map[string]string{"{class: B1}": "B1.0 is outside", "{horizon: 5d}": "reaches 96h", "{horizon: 1m}": "spec.target.horizon"} {
		h.change(object, "spec: {target: null}")
		h.change(object, "spec: {target: "+target+"}")
		h.want(object, "Stalled=True/InvalidInput", want)
		wantEqual(h, "the outlook", status.Outlook, nil)
	}
}

func TestNoWindowIsClearDuringAFlareOfItsClass(t *testing.T) {
	for _, class := range []solar.Class{3 * solar.ClassC, 2 * solar.ClassM, 2 * solar.ClassX} {
		h, object := watched(t, "target: {class: X5}")
		wantEqual(h, "before the flare", h.ask(object, class).Answer, forecast.Clear)
		h.serve(fakesun.GOES{}, flareAt(5, 1.5*class))
		h.moveTo(afterNoon(8))
		if verdict := h.ask(object, class); verdict.Reason != v1alpha1.ReasonFlareInProgress {
			t.Errorf("during a flare above %s: %+v", class, verdict)
		}
	}
}

func TestASuspendedForecastClearsNoWindow(t *testing.T) {
	h, object := watched(t, "")
	h.change(object, "spec: {suspend: true}")
	if verdict := h.ask(object, solar.ClassX); verdict.Answer != forecast.Unknown || verdict.Reason != v1alpha1.ReasonSuspended {
		t.Errorf("got %+v", verdict)
	}
}
