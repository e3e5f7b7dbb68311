package controllers

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

// quietNoon is in a quiet week of the simulated Sun.
var quietNoon = at("2025-09-03T12:00")

func afterNoon(minutes int) time.Time { return quietNoon.Add(time.Duration(minutes) * time.Minute) }

// watched is a forecast from the services that is all clear at noon, with an hour to its next slot.
func watched(t *testing.T, spec string) (*harness, *v1alpha1.FlareForecast) {
	h := newHarness(t, quietNoon.Format(time.RFC3339))
	h.serve(fakesun.GOES{})
	apply[v1alpha1.FlareModel](h, "model", "pretrained: {name: M-24h}")
	object := apply[v1alpha1.FlareForecast](h, "forecast", "modelRef: {name: model}, allClearBelow: 0.5, "+spec)
	h.settle()
	h.want(object, "AllClear=True/UnderLimit")
	return h, object
}

// serve replaces the flares of the hours around noon.
func (h *harness) serve(goes fakesun.GOES, flares ...solar.Flare) {
	list := sun.List
	list.Flares = slices.Concat(list.Flares.Within(solar.Period{End: afterNoon(-120)}), solar.Flares{flareAt(-60, solar.ClassC)}, flares)
	h.services.SetData(fakesun.Data{NearRealTime: sun.Archive, Flares: list, GOES: goes})
}

func flareAt(minutes int, class solar.Class) solar.Flare {
	return solar.Flare{Start: afterNoon(minutes - 4), Peak: afterNoon(minutes), End: afterNoon(minutes + 25), Class: class, Scale: solar.ScaleCurrent}
}

func (h *harness) reread(object v1alpha1.Object) {
	h.must(api.Get(h.Context(), client.ObjectKeyFromObject(object), object))
}

func (h *harness) setClock(now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.now = now
}

func TestFlareBetweenSlotsEndsTheAllClearInOnePass(t *testing.T) {
	for name, c := range map[string]struct {
		spec string
		goes fakesun.GOES
	}{
		"all feeds work":  {},
		"frozen lists":    {goes: fakesun.GOES{ListsFrozenAt: afterNoon(1)}},
		"an eclipse":      {goes: fakesun.GOES{Eclipses: map[fakesun.Satellite]solar.Period{fakesun.Primary: {Start: afterNoon(1)}}}},
		"flares from HEK": {spec: "flares: {service: HEK}"},
	} {
		t.Run(name, func(t *testing.T) {
			h, object := watched(t, c.spec)
			h.serve(c.goes, flareAt(10, 9.3*solar.ClassX))
			h.setClock(afterNoon(10))
			h.readFeeds()
			h.reconcile(object)
			h.reread(object)
			h.want(object, "AllClear=False/FlareInProgress", "X9.3")
			wantEqual(h, "allClearUntil", object.Status.AllClearUntil, nil)

			h.settle()
			h.want(object, "AllClear=False/FlareInProgress", "X9.3")
			wantEqual(h, "the ledger", h.issued(), []string{"03T120000Z", "03T121000Z Update"})
			h.moveTo(afterNoon(31))
			h.want(object, "AllClear=False/FlareInProgress")
		})
	}
}

func TestFlareIsToldWhileNoForecastCanBeIssued(t *testing.T) {
	h, object := watched(t, "")
	h.serve(fakesun.GOES{}, flareAt(10, 2*solar.ClassM))
	h.services.SetFault(upstream.JSOC, fakesun.Outage)
	for _, minutes := range []int{10, 22, 33} {
		h.moveTo(afterNoon(minutes))
		h.want(object, "AllClear=False/FlareInProgress")
	}
	h.moveTo(afterNoon(50))
	if reason := v1alpha1.Condition(object, v1alpha1.ConditionAllClear).Reason; reason == v1alpha1.ReasonFlareInProgress {
		t.Error("the flare is over, and still said to be in progress")
	}
}

func TestFlareWhileTheOperatorWasDownIsWeighed(t *testing.T) {
	h, object := watched(t, "")
	flare := flareAt(5, 2*solar.ClassM)
	flare.End = afterNoon(6)
	h.serve(fakesun.GOES{}, flare)
	before := *object.Status.Probability
	h.setClock(afterNoon(14))
	h.restart()
	h.settle()
	if after := object.Status; after.Trigger != "Update" || *after.Probability <= before {
		t.Errorf("the probability was %g, and the status is %+v", before, after.Forecast)
	}
}

func TestAllClearIsALeaseWithFewWrites(t *testing.T) {
	h, object := watched(t, "")
	ends := map[time.Time]bool{}
	for minutes := range 60 {
		h.moveTo(afterNoon(minutes))
		h.want(object, "AllClear=True/UnderLimit")
		ends[object.Status.AllClearUntil.Time] = true
		// The operator may die at any moment.
		if verdict := allclear.Judge(object, allclear.Question{Now: afterNoon(minutes + 15), AllowSimulated: true}); verdict.Answer != forecast.Unknown {
			t.Fatalf("15 minutes after minute %d, the verdict is %+v", minutes, verdict)
		}
	}
	if len(ends) > 7 {
		t.Errorf("the lease was written %d times in an hour", len(ends))
	}
	wantEqual(h, "the ledger", h.issued(), []string{"03T120000Z"})
}

func TestAllClearEndsWithItsFeedsAndReturnsWithThem(t *testing.T) {
	for name, fail := range map[string]func(*harness){
		"an outage":     func(h *harness) { h.services.SetFault(upstream.SWPC, fakesun.Outage) },
		"no 7-day list": func(h *harness) { h.services.SetFaultOn(upstream.SWPC, "7-day", fakesun.NotFound) },
		"frozen feeds":  func(h *harness) { h.serve(fakesun.GOES{ListsFrozenAt: quietNoon, FluxFrozenAt: quietNoon}) },
	} {
		t.Run(name, func(t *testing.T) {
			h, object := watched(t, "")
			fail(h)
			for _, minutes := range []int{15, 20, 25} {
				h.moveTo(afterNoon(minutes))
				h.want(object, "AllClear=Unknown/FlaresUnavailable")
			}
			h.services.SetFault(upstream.SWPC, fakesun.Healthy)
			h.serve(fakesun.GOES{})
			h.moveTo(afterNoon(26))
			h.want(object, "AllClear=True/UnderLimit")
			wantEqual(h, "the ledger", h.issued(), []string{"03T120000Z", "03T121500Z Update", "03T122600Z Update"})
		})
	}
}

func TestFailedFlareFeedIsRetriedBeforeTheNextSlot(t *testing.T) {
	h, object := watched(t, "flares: {service: HEK}") // of which the watcher hears nothing
	h.services.SetFault(upstream.HEK, fakesun.Outage)
	h.moveTo(afterNoon(60))
	h.want(object, "AllClear=Unknown/FlaresUnavailable")
	h.services.SetFault(upstream.HEK, fakesun.Healthy)
	h.moveTo(afterNoon(61))
	h.want(object, "AllClear=True/UnderLimit")
}

// fallBehind sets the services' clock ahead of the operator's.
func (h *harness) fallBehind(by time.Duration) {
	options := h.services.Options()
	options.Now = h.clock
	h.services.SetClock(func() time.Time { return h.clock().Add(by) })
	h.useServices(options)
}

func TestSlowClockHidesNoFlareAndLengthensNoLease(t *testing.T) {
	h, object := watched(t, "")
	h.fallBehind(20 * time.Minute)
	h.serve(fakesun.GOES{}, flareAt(35, 9.3*solar.ClassX))
	h.moveTo(afterNoon(10))
	if until := object.Status.AllClearUntil; until == nil || until.After(afterNoon(25)) {
		t.Errorf("the all-clear lasts until %v", until)
	}
	h.moveTo(afterNoon(15))
	h.want(object, "AllClear=False/FlareInProgress", "X9.3")
}

func TestSlowClockHidesNoFrozenFeed(t *testing.T) {
	h, object := watched(t, "")
	h.fallBehind(30 * time.Minute)
	h.serve(fakesun.GOES{ListsFrozenAt: afterNoon(31), FluxFrozenAt: afterNoon(31)})
	h.moveTo(afterNoon(1))
	h.want(object, "AllClear=True/UnderLimit")
	h.moveTo(afterNoon(17))
	h.want(object, "AllClear=Unknown/FlaresUnavailable", "stopped")
}

func TestThoseWhoseAnswerChangesAreWokenFirst(t *testing.T) {
	h, _ := watched(t, "")
	for i := range 5 {
		apply[v1alpha1.FlareForecast](h, fmt.Sprint("strict-", i), "modelRef: {name: model}, allClearBelow: 0.000001")
	}
	apply[v1alpha1.FlareForecast](h, "telling", "modelRef: {name: model}, allClearBelow: 0.000001, notify: [hook]")
	h.settle()
	var woken []string
	w := h.watchers()
	w.mu.Lock()
	wantEqual(h, "the watchers", len(w.feeds), 1)
	w.wake = func(key client.ObjectKey, priority reconcile.Priority) {
		name, _, _ := strings.Cut(key.Name, "-")
		woken = append(woken, fmt.Sprint(name, priority))
	}
	w.mu.Unlock()
	h.serve(fakesun.GOES{}, flareAt(10, solar.ClassX))
	h.setClock(afterNoon(10))
	h.readFeeds()
	wantEqual(h, "the order", slices.Compact(woken[:7]), []string{"forecast3", "telling2", "strict1"})
}

func TestOneNamespaceStartsFewWatchers(t *testing.T) {
	h, _ := watched(t, "")
	var last *v1alpha1.FlareForecast
	for i := range feedsPerNamespace {
		last = apply[v1alpha1.FlareForecast](h, fmt.Sprint("mirror-", i), fmt.Sprintf("modelRef: {name: model}, allClearBelow: 0.5, flares: {url: '%s/%d'}", h.services.URL, i))
	}
	h.settle()
	h.want(last, "AllClear=Unknown/RunFailed", "spec.flares.url")
	h.change(h.objects[2], "spec: {suspend: true}")
	h.want(last, "AllClear=True/UnderLimit")
}
