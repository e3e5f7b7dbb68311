package notify

import (
	"cmp"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
)

const (
	// Hold is how long after bad news its end is told, at the earliest. Bad news that returns meanwhile starts it anew.
	Hold = 15 * time.Minute
	// outboxSize keeps a dead receiver from filling the status.
	outboxSize = 100
)

// Observe adds a notice for each change in a status that is about to be written. It returns Events for
// the alarms, and when to look again.
func Observe(object *v1alpha1.FlareForecast, now time.Time) (events []reconcile.Event, again time.Time) {
	state := &object.Status.Notifications
	// A new forecast has no all-clear that could end.
	if state.Sequence == 0 && len(state.Concerns) == 0 {
		state.Concerns = []v1alpha1.Concern{{News: v1alpha1.News{Topic: v1alpha1.TopicAllClear, Message: "No all-clear has been given yet"}}}
	}
	for _, found := range findings(object, now) {
		if !weigh(state, found, now) {
			continue
		}
		notice := post(object, found, now)
		// The other topics have their Events already.
		if found.Topic == v1alpha1.TopicAlarm {
			events = append(events, reconcile.Event{
				Condition: string(found.Topic), Warning: found.bad, Reason: wordsFor(notice).reason,
				Message: convert.Labelled(notice.Simulated, found.Message),
			})
		}
	}
	if token := cmp.Or(object.Annotations[v1alpha1.TestMessageAnnotation], state.LastHandledTest); token != state.LastHandledTest {
		state.LastHandledTest = token
		post(object, finding{News: v1alpha1.News{Topic: v1alpha1.TopicTest, Message: "Nothing has changed"}}, now)
	}
	for _, concern := range state.Concerns {
		if until := convert.When(concern.HeldUntil); concern.Over && until.After(now) && (again.IsZero() || until.Before(again)) {
			again = until
		}
	}
	return events, again
}

// weigh brings a concern up to date, and reports whether that is to be told.
func weigh(state *v1alpha1.Notifications, found finding, now time.Time) bool {
	i := slices.IndexFunc(state.Concerns, func(c v1alpha1.Concern) bool { return c.Topic == found.Topic && c.Subject == found.Subject })
	if i < 0 {
		if found.bad {
			state.Concerns = append(state.Concerns, v1alpha1.Concern{News: found.News, HeldUntil: convert.Time(now.Add(Hold))})
		}
		return found.bad
	}
	concern := &state.Concerns[i]
	// A longer wait than Hold means that the clock was set back.
	if wait := convert.When(concern.HeldUntil).Sub(now); !found.bad && (wait <= 0 || wait > Hold) {
		state.Concerns = slices.Delete(state.Concerns, i, i+1)
		return true
	}
	if found.bad && concern.Over {
		concern.HeldUntil = convert.Time(now.Add(Hold))
	}
	if concern.Over = !found.bad; found.bad {
		concern.Message = found.Message // for reminders
	}
	return false
}

// post numbers a notice, and keeps it if there is anyone to tell.
func post(object *v1alpha1.FlareForecast, found finding, now time.Time) v1alpha1.Notice {
	state, notice := &object.Status.Notifications, noticeOf(object, found, now)
	state.Sequence++
	if notice.Sequence = state.Sequence; len(object.Spec.Notify) > 0 {
		state.Outbox = append(state.Outbox[max(0, len(state.Outbox)+1-outboxSize):], notice)
	}
	return notice
}

// reminders tells each concern that stands as it is now. Their text takes the place of the first notice's in Alertmanager.
func reminders(object *v1alpha1.FlareForecast, now time.Time) (standing []v1alpha1.Notice) {
	for _, concern := range object.Status.Notifications.Concerns {
		if !concern.Over {
			standing = append(standing, noticeOf(object, finding{concern.News, true}, now))
		}
	}
	return standing
}

// noticeOf adds the forecast's numbers, but no sequence.
func noticeOf(object *v1alpha1.FlareForecast, found finding, now time.Time) v1alpha1.Notice {
	status, verdict := &object.Status, allclear.Judge(object, allclear.Question{Now: now})
	notice := v1alpha1.Notice{
		News: found.News, Bad: found.bad, Time: *convert.Time(now), Answer: string(verdict.Answer),
		Target: status.Target, Probability: currentProbability(object, verdict), Simulated: status.Simulated,
	}
	if status.Limit != nil {
		notice.Limit = status.Limit.Below
	}
	return notice
}
