package controllers

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/notify"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/testreceiver"
)

// notifying is an all-clear that names the given receivers. They have heard nothing yet.
func notifying(t *testing.T, receivers *testreceiver.Receivers, names string) (*harness, *v1alpha1.FlareForecast) {
	h, object := watched(t, "")
	h.receivers = receivers.File(h.namespace)
	h.restart()
	h.change(object, "spec: {notify: ["+names+"]}")
	return h, object
}

// heard lists the types that the webhook got on some topics.
func heard(receivers *testreceiver.Receivers, topics ...v1alpha1.Topic) (types []string) {
	for _, event := range receivers.Events() {
		if slices.Contains(topics, event.Data.Topic) {
			types = append(types, strings.TrimSpace(strings.TrimPrefix(event.Type, "io.flare-operator.")+" "+event.Subject))
		}
	}
	return types
}

func TestFlareBetweenSlotsReachesEveryKindOfReceiver(t *testing.T) {
	receivers := testreceiver.Start(t)
	alertmanager := receivers.StartAlertmanager()
	h, object := notifying(t, receivers, "hook, slack, pager")
	wantEqual(h, "the ledger after naming receivers", h.issued(), []string{"03T120000Z"})
	h.serve(fakesun.GOES{}, flareAt(10, 9.3*solar.ClassX))
	h.moveTo(afterNoon(10))
	h.want(object, "Notified=True/Delivered")
	wantEqual(h, "the outbox", len(object.Status.Notifications.Outbox), 0)
	wantEqual(h, "the webhook", heard(receivers, v1alpha1.TopicAllClear, v1alpha1.TopicFlare), []string{"AllClearEnded", "FlareBegan X"})
	for name, text := range map[string]string{
		"the webhook": receivers.Events()[1].Data.Text, "Slack": receivers.Texts()[1], "Alertmanager": receivers.Firing()["FlareInProgress"],
	} {
		if !strings.Contains(text, "X9.3") || !strings.Contains(text, "/pages/forecast/"+h.namespace+"/forecast") {
			t.Errorf("%s got %q", name, text)
		}
	}

	alertmanager.Stop(syscall.SIGKILL)
	receivers.StartAlertmanager()
	h.moveTo(afterNoon(30))
	if firing := receivers.Firing(); firing["FlareInProgress"] == "" || firing["FlareNoAllClear"] == "" {
		t.Errorf("after its restart, Alertmanager has %v", firing)
	}
	h.moveTo(afterNoon(55))
	wantEqual(h, "the flare's alert once it is over", receivers.Firing()["FlareInProgress"], "")
	h.change(object, "metadata: {annotations: {flare-operator.io/test-message: now}}")
	if !strings.Contains(receivers.Firing()["FlareTestMessage"], "Test message") {
		t.Errorf("Alertmanager has %v", receivers.Firing())
	}
}

func TestDeadReceiverGetsEverythingInOrderAfterARestart(t *testing.T) {
	for _, status := range []int32{http.StatusInternalServerError, http.StatusFound} {
		receivers := testreceiver.Start(t)
		h, object := notifying(t, receivers, "hook, slack")
		receivers.Status.Store(status)
		h.serve(fakesun.GOES{}, flareAt(10, solar.ClassX))
		h.moveTo(afterNoon(10))
		h.moveTo(afterNoon(60))
		h.want(object, "Notified=False/DeliveryFailed", "hook", fmt.Sprint("HTTP ", status))
		h.wantTime("the next slot", object.Status.Slot, "2025-09-03T13:00")
		written, err := json.Marshal(object)
		if h.must(err); strings.Contains(string(written), testreceiver.Secret) {
			t.Errorf("a secret is in %s", written)
		}

		h.restart()
		receivers.Status.Store(0)
		before := *object.Status.DeepCopy()
		h.settle()
		h.want(object, "Notified=True/Delivered")
		first := receivers.Events()
		var texts []string
		for _, event := range first {
			texts = append(texts, event.Data.Text)
		}
		wantEqual(h, "what the webhook got late, and Slack on time", texts, receivers.Texts())
		wantEqual(h, "the flare", heard(receivers, v1alpha1.TopicFlare), []string{"FlareBegan X", "FlareEnded X"})

		// The operator dies after sending and before writing the status.
		object.Status = before
		h.must(api.Status().Update(t.Context(), object))
		h.restart()
		h.settle()
		wantEqual(h, "the repeats", receivers.Events()[len(first):], first)
	}
}

func TestSilentReceiverDelaysNoForecast(t *testing.T) {
	receivers := testreceiver.Start(t)
	h, object := notifying(t, receivers, "hook, slack")
	receivers.Status.Store(-1)
	h.serve(fakesun.GOES{}, flareAt(10, solar.ClassX))
	h.setClock(afterNoon(10))
	for object.Status.Trigger != "Update" || len(receivers.Texts()) < 2 {
		h.readFeeds()
		h.reconcile(object)
		h.reread(object)
		h.want(object, "Notified=True/Delivered") // so the request has not timed out
	}
	wantEqual(h, "the webhook", len(receivers.Events()), 0)
}

func TestReceiverOfAnotherNamespaceIsNotDefined(t *testing.T) {
	receivers := testreceiver.Start(t)
	h, object := watched(t, "notify: [hook, nobody]")
	h.receivers = receivers.File("other")
	h.restart()
	h.change(object, "metadata: {annotations: {flare-operator.io/test-message: now}}")
	h.want(object, "Notified=False/DeliveryFailed", "hook: it is not defined", "nobody: it is not defined")
	h.want(object, "Ready=True/Scheduled")
	wantEqual(h, "the webhook", len(receivers.Events()), 0)
}

func TestLostSourceIsToldAndRecorded(t *testing.T) {
	receivers := testreceiver.Start(t)
	h, _ := notifying(t, receivers, "hook")
	h.services.SetFault(upstream.JSOC, fakesun.Outage)
	h.moveTo(afterNoon(60))
	h.services.SetFault(upstream.JSOC, fakesun.Healthy)
	h.moveTo(afterNoon(120).Add(notify.Hold))
	wantEqual(h, "the webhook", heard(receivers, v1alpha1.TopicSource), []string{"SourceLost Magnetograms", "SourceReturned Magnetograms"})
	if !slices.Contains(h.events, "FlareForecast DataFresh SourceLost") {
		t.Errorf("the events are %v", h.events)
	}
}
