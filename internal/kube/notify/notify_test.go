package notify

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/task"
)

var noon = time.Date(2025, time.March, 10, 12, 0, 0, 0, time.UTC)

type change = func(*v1alpha1.FlareForecast)

func mark(conditionType string, status metav1.ConditionStatus, reason string) change {
	return func(f *v1alpha1.FlareForecast) { reconcile.Mark(f, conditionType, status, reason, reason) }
}

var (
	isClear   = mark(v1alpha1.ConditionAllClear, metav1.ConditionTrue, v1alpha1.ReasonUnderLimit)
	overLimit = mark(v1alpha1.ConditionAllClear, metav1.ConditionFalse, v1alpha1.ReasonOverLimit)
)

func burning(flux string) change {
	return func(f *v1alpha1.FlareForecast) {
		f.Status.XRayFlux = flux
		mark(v1alpha1.ConditionAllClear, metav1.ConditionFalse, v1alpha1.ReasonFlareInProgress)(f)
	}
}

// listed is a flare that files tell of, with no X-ray feed.
func listed(class string) change {
	return func(f *v1alpha1.FlareForecast) {
		f.Status.Outlook = &v1alpha1.Outlook{InProgress: class}
		burning("")(f)
	}
}

func alarm(on bool) change {
	return func(f *v1alpha1.FlareForecast) {
		f.Status.Predictions = []v1alpha1.Prediction{{Region: v1alpha1.Region{NOAA: []int32{14274}}, Alarm: on}}
	}
}

func noForecast(f *v1alpha1.FlareForecast) {
	f.Status.Forecast = v1alpha1.Forecast{}
	mark(v1alpha1.ConditionDataFresh, metav1.ConditionFalse, v1alpha1.ReasonRunFailed)(f)
	mark(v1alpha1.ConditionAllClear, metav1.ConditionUnknown, v1alpha1.ReasonRunFailed)(f)
}

// withdrawn has no forecast, through no fault of the data. The ledger is empty for an object that has never run.
func withdrawn(reason, ledger string) change {
	return func(f *v1alpha1.FlareForecast) {
		f.Status.Forecast, f.Status.LedgerURL = v1alpha1.Forecast{}, ledger
		mark(v1alpha1.ConditionDataFresh, metav1.ConditionUnknown, reason)(f)
		mark(v1alpha1.ConditionAllClear, metav1.ConditionUnknown, reason)(f)
	}
}

func issuedAtNoon() *v1alpha1.FlareForecast {
	f, end := &v1alpha1.FlareForecast{}, convert.Time(noon.AddDate(0, 0, 1))
	f.Spec.Notify = []v1alpha1.ReceiverName{"hook"}
	f.Status.Forecast = v1alpha1.Forecast{Target: "M1.0+/24h", IssuedAt: convert.Time(noon), ValidUntil: end, AllClearUntil: end, Probability: new(0.1)}
	mark(v1alpha1.ConditionDataFresh, metav1.ConditionTrue, v1alpha1.ReasonFresh)(f)
	overLimit(f)
	return f
}

func TestWhatIsToldAndWhen(t *testing.T) {
	skill := func(status metav1.ConditionStatus) change { return mark(v1alpha1.ConditionSkillful, status, "Reason") }
	for name, c := range map[string]struct {
		// at has the changes by the minute.
		at   map[int]change
		want string
	}{
		"never clear":     {nil, ""},
		"a first answer":  {map[int]change{0: isClear}, "0 AllClearStarted"},
		"a brief end":     {map[int]change{0: isClear, 1: overLimit, 2: isClear}, "0 AllClearStarted, 1 AllClearEnded, 16 AllClearStarted"},
		"a long end":      {map[int]change{0: isClear, 1: overLimit, 40: isClear}, "0 AllClearStarted, 1 AllClearEnded, 40 AllClearStarted"},
		"flapping":        {map[int]change{0: isClear, 1: overLimit, 5: isClear, 12: overLimit, 13: isClear, 25: overLimit, 26: isClear}, "0 AllClearStarted, 1 AllClearEnded, 40 AllClearStarted"},
		"a growing flare": {map[int]change{1: burning("M2.0"), 2: burning("M9.0"), 3: burning("X1.1"), 9: burning("M3.0"), 30: overLimit}, "1 FlareBeganM, 3 FlareBeganX, 30 FlareEndedM, 30 FlareEndedX"},
		"a listed flare":  {map[int]change{1: listed("M2.0"), 3: listed("X2.1")}, "1 FlareBeganM, 3 FlareBeganX"},
		"a flare unheard": {map[int]change{1: burning("M2.0"), 30: noForecast}, "1 FlareBeganM, 30 SourceLostData"},
		"an alarm":        {map[int]change{1: alarm(true), 30: alarm(false)}, "1 AlarmRaised14274, 30 AlarmEnded14274"},
		"an alarm unseen": {map[int]change{1: alarm(true), 30: noForecast}, "1 AlarmRaised14274, 30 SourceLostData"},
		"a missing file":  {map[int]change{1: withdrawn(v1alpha1.ReasonInvalidInput, "/ledger")}, "1 SourceLostData"},
		"a deleted model": {map[int]change{1: withdrawn(v1alpha1.ReasonModelNotServing, "/ledger")}, "1 SourceLostData"},
		"a first model":   {map[int]change{0: withdrawn(v1alpha1.ReasonModelNotServing, "")}, ""},
		"a new spec":      {map[int]change{1: withdrawn(v1alpha1.ReasonProgressing, "/ledger"), 2: withdrawn(v1alpha1.ReasonSuspended, "/ledger")}, ""},
		"skill": {
			map[int]change{0: skill(metav1.ConditionTrue), 1: skill(metav1.ConditionFalse), 20: skill(metav1.ConditionUnknown), 30: skill(metav1.ConditionTrue)},
			"1 SkillLost, 30 SkillRegained",
		},
	} {
		f, told := issuedAtNoon(), []string{}
		// A pass comes with each change, and otherwise only when it was asked for.
		var again time.Time
		for minute := range 60 {
			now := noon.Add(time.Duration(minute) * time.Minute)
			if c.at[minute] != nil {
				c.at[minute](f)
			} else if minute > 0 && !now.Equal(again) {
				continue
			}
			_, again = Observe(f, now)
		}
		for _, notice := range f.Status.Notifications.Outbox {
			told = append(told, fmt.Sprint(notice.Time.Minute(), " ", wordsFor(notice).reason, notice.Subject))
		}
		if got := strings.Join(told, ", "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestNewAlarmIsAWarningEventWithoutReceivers(t *testing.T) {
	f := issuedAtNoon()
	f.Spec.Notify = nil
	alarm(true)(f)
	events, _ := Observe(f, noon)
	if len(events) != 1 || !events[0].Warning || !strings.Contains(events[0].Message, "14274") || f.Status.Notifications.Outbox != nil {
		t.Errorf("got %+v, and the outbox %v", events, f.Status.Notifications.Outbox)
	}
}

func TestSimulatedAllClearNeverAnswersClear(t *testing.T) {
	f := issuedAtNoon()
	f.Status.Simulated = true
	isClear(f)
	Observe(f, noon)
	if notice := f.Status.Notifications.Outbox[0]; notice.Answer != "Unknown" || !strings.HasPrefix(origin{}.text(notice), "SIMULATED") {
		t.Errorf("got %+v", notice)
	}
}

func TestAlertmanagerIsRemindedOfWhatStandsWithThePresentNumbers(t *testing.T) {
	summaries := make(chan []string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var alerts []alert
		if err := json.NewDecoder(r.Body).Decode(&alerts); err != nil {
			t.Error(err)
		}
		var got []string
		for _, a := range alerts {
			got = append(got, a.Annotations["summary"])
		}
		summaries <- got
	}))
	defer server.Close()
	f := issuedAtNoon()
	f.Namespace, f.Name, f.Status.Simulated, f.Status.Reason, f.Status.Limit = "ops", "hourly", true, v1alpha1.ReasonOverLimit, &v1alpha1.Limit{Below: 0.05}
	for _, on := range []bool{true, false} { // the alarm is over, and only being held
		alarm(on)(f)
		Observe(f, noon)
	}
	pager := &Receiver{Name: "hook", Type: Alertmanager, Namespaces: []string{"*"}, URL: server.URL, requests: task.NewLane(1, 1)}
	courier := NewCourier(Receivers{Receivers: []*Receiver{pager}}, time.Now, func(client.ObjectKey) {})
	defer courier.Close()
	courier.Tell(t.Context(), f, noon.Add(time.Minute), reconcile.Decision{})
	want := []string{"SIMULATED: No longer all clear: ops/hourly as of 2025-03-10T12:01:00Z\nOverLimit.\n" +
		"M1.0+/24h anywhere on the Sun is 10% likely; the all-clear limit is 5%.\nRun: flare show hourly -n ops"}
	if got := <-summaries; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFullOutboxCountsWhatItDrops(t *testing.T) {
	f, courier := issuedAtNoon(), NewCourier(Receivers{}, time.Now, func(client.ObjectKey) {})
	for i := range outboxSize + 8 {
		f.Annotations = map[string]string{v1alpha1.TestMessageAnnotation: fmt.Sprint(min(i, outboxSize+6))}
		courier.Tell(t.Context(), f, noon, reconcile.Decision{})
	}
	if state := f.Status.Notifications; len(state.Outbox) != outboxSize || state.Receivers[0].Dropped != 7 {
		t.Errorf("the outbox has %d notices, and the receiver %+v", len(state.Outbox), state.Receivers)
	}
}

func TestTextMentionsNobody(t *testing.T) {
	notice := v1alpha1.Notice{News: v1alpha1.News{Message: "file <!channel> <@U1> @here <http://a|b>"}}
	for _, sent := range []string{inert(origin{}.text(notice)), origin{}.alert(notice).Annotations["summary"]} {
		if strings.ContainsAny(sent, "<>") || strings.Contains(sent, "@here") {
			t.Errorf("got %q", sent)
		}
	}
}

func TestBothFormsOfAKeySignAlike(t *testing.T) {
	if plain, standard := sign("key", "id", "1", nil), sign("whsec_a2V5", "id", "1", nil); plain != standard || plain == sign("other", "id", "1", nil) {
		t.Errorf("got %s and %s", plain, standard)
	}
}

func TestBadFileOfReceiversNamesItsFault(t *testing.T) {
	const slack = "name: a, type: Slack, namespaces: [b]"
	for receivers, want := range map[string]string{
		"{" + slack + ", url: 'http://127.0.0.1/'}, {" + slack + "}":             "receiver 2 needs a name of its own",
		"{name: a, type: Teams}":                                                 "choose CloudEvents",
		"{name: a, type: Slack}":                                                 "namespaces",
		"{" + slack + "}":                                                        "url or urlFile",
		"{" + slack + ", url: hooks/s3cr3t}":                                     "not an http",
		"{" + slack + ", urlFile: absent}":                                       "urlFile is missing",
		"{" + slack + ", token: s3cr3t}":                                         "unknown field",
		"{name: a, type: CloudEvents, namespaces: [b], url: 'http://127.0.0.1'}": "secretFile",
		"null": "receiver 1",
	} {
		path := filepath.Join(t.TempDir(), "receivers.yaml")
		if err := os.WriteFile(path, []byte("receivers: ["+receivers+"]"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cr3t") {
			t.Errorf("%s: got %v, want %q", receivers, err, want)
		}
	}
}
