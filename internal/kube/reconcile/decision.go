package reconcile

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/task"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

type state int

const (
	ready state = iota
	// idle is unusable, with nothing wrong and nothing under way: suspended before there was a result.
	idle
	working
	retrying
	stalled
)

// Decision is how a pass over an object ended. Ready, Reconciling and Stalled all follow from it.
type Decision struct {
	state           state
	reason, message string
	progress        *v1alpha1.Progress
	running         bool
	// held writes nothing, because work has only just begun and may end at once.
	held   bool
	wakeAt time.Time
	soon   bool
	events []Event
}

// Ready says that the object can be used.
func Ready(reason, message string) Decision {
	return Decision{state: ready, reason: reason, message: message}
}

// Suspended says that the spec stops all work, and whether there is an earlier result to use meanwhile.
func Suspended(usable bool, message string) Decision {
	if usable {
		return Ready(v1alpha1.ReasonSuspended, message)
	}
	return Decision{state: idle, reason: v1alpha1.ReasonSuspended, message: message}
}

// Waiting says that another object or a service must come right first.
func Waiting(reason, message string) Decision {
	return Decision{state: retrying, reason: reason, message: message}
}

// Stalled says that only a change to the spec or its inputs can help.
func Stalled(reason, message string) Decision {
	return Decision{state: stalled, reason: reason, message: message}
}

// Failed stalls on bad input. Any other error is retried under the given reason.
func Failed(reason string, err error) Decision {
	if invalid.Is(err) {
		return Stalled(v1alpha1.ReasonInvalidInput, err.Error())
	}
	return Waiting(reason, err.Error())
}

// Working says that the object is not usable until a job ends.
func Working(message string) Decision {
	return Decision{state: working, reason: v1alpha1.ReasonProgressing, message: message}
}

// A job may run for a while before its object's status says so, and longer if the object stays Ready meanwhile.
// Most forecasts take less, and so cost one write.
const (
	briefJob           = 250 * time.Millisecond
	briefJobWhileReady = 5 * time.Second
)

// During is the outcome of a pass that finds a job unfinished: meanwhile, with the job's progress, until an
// attempt fails, and from then on that failure, under the given reason.
func During[T any](job task.State[T], meanwhile Decision, failureReason string) Decision {
	outcome := meanwhile
	if job.Err != nil && failureReason != "" {
		outcome = Failed(failureReason, job.Err)
	}
	if job.Running == 0 {
		return outcome.WakeAt(job.RetryAt)
	}
	outcome.running = true
	outcome.held = job.Running < briefJob || outcome.state == ready && job.Running < briefJobWhileReady
	if job.Step.Name != "" {
		outcome.progress = &v1alpha1.Progress{Step: job.Step.Name, Done: job.Step.Done, Total: job.Step.Total}
		if left := job.TimeLeft.Round(time.Second); left > 0 {
			outcome.progress.TimeLeft = left.String()
		}
	}
	return outcome
}

// Busy says that work which does not bear on Ready is under way.
func (o Decision) Busy() Decision {
	o.running = true
	return o
}

// Urgent has the status written now, even if a job is about to change it again.
func (o Decision) Urgent() Decision {
	o.held = false
	return o
}

// Soon asks for another pass as soon as this one has been written, ahead of other objects.
func (o Decision) Soon() Decision {
	o.soon = true
	return o
}

// Announce adds events that no condition tells of. They are sent once the status has been written.
func (o Decision) Announce(events ...Event) Decision {
	o.events = slices.Concat(o.events, events)
	return o
}

// WakeAt asks for another pass no later than the given time. The zero time asks for nothing.
func (o Decision) WakeAt(at time.Time) Decision {
	if !at.IsZero() && (o.wakeAt.IsZero() || at.Before(o.wakeAt)) {
		o.wakeAt = at
	}
	return o
}

// summarize writes the kstatus conditions.
func (o Decision) summarize(object v1alpha1.Object) {
	status := object.Common()
	status.Progress = o.progress
	readiness := metav1.ConditionFalse
	switch o.state {
	case ready:
		readiness = metav1.ConditionTrue
	case working:
		readiness = metav1.ConditionUnknown
	}
	Mark(object, v1alpha1.ConditionReady, readiness, o.reason, o.message)

	underWay := o.state == working || o.state == retrying
	for conditionType, holds := range map[string]bool{
		v1alpha1.ConditionReconciling: underWay,
		v1alpha1.ConditionStalled:     o.state == stalled,
	} {
		if holds {
			Mark(object, conditionType, metav1.ConditionTrue, o.reason, o.message)
		} else {
			meta.RemoveStatusCondition(&status.Conditions, conditionType)
		}
	}
	if !underWay {
		status.ObservedGeneration = object.GetGeneration()
	}
	// A pass leaves a condition alone only if it still holds.
	for i := range status.Conditions {
		status.Conditions[i].ObservedGeneration = object.GetGeneration()
	}
}

// maxMessage keeps a message within what an Event can hold.
const maxMessage = 1000

// Mark sets one condition.
func Mark(object v1alpha1.Object, conditionType string, status metav1.ConditionStatus, reason, message string) {
	if len(message) > maxMessage {
		message = message[:maxMessage] + "…"
	}
	first, size := utf8.DecodeRuneInString(message)
	if word, _, _ := strings.Cut(message, " "); size > 0 && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) }) {
		// Errors start in lower case. A first word that is a path or a field keeps its spelling.
		message = fmt.Sprintf("%c%s", unicode.ToUpper(first), message[size:])
	}
	meta.SetStatusCondition(&object.Common().Conditions, metav1.Condition{
		Type: conditionType, Status: status, Reason: reason, Message: strings.ToValidUTF8(message, "?"),
		ObservedGeneration: object.GetGeneration(),
	})
}
