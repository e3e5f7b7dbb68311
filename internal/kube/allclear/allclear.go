// Package allclear judges whether a FlareForecast's answer still stands. It goes by the reader's own clock, since
// a status outlives its operator. The controller, the gate, the metrics, the pages and the notifications all ask Judge.
package allclear

import (
	"cmp"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	// ClockSkew is how far ahead of this machine's clock the operator's may be.
	ClockSkew = time.Minute
	// Lateness is how long a run may take before its forecast counts as overdue.
	Lateness = 10 * time.Minute
	// unwatchedFlare is how long "a flare is in progress" is believed where no X-ray feed can confirm it.
	unwatchedFlare = time.Hour + Lateness
)

// Question asks about some planned work.
type Question struct {
	Now  time.Time
	Work time.Duration
	// Below, if it is set, is a limit for the outlook's probability of Class in the very window of the work. Otherwise
	// the forecast's own answer counts, and must reach to the end of work that starts now.
	Below float64
	// Class defaults to the forecast's, and Start to Now.
	Class solar.Class
	Start time.Time
	// AllowSimulated accepts a forecast of a simulated Sun.
	AllowSimulated bool
}

// Verdict is what a status means at one moment.
type Verdict struct {
	Answer forecast.Answer
	// Reason is that of the condition AllClear, or says why the condition no longer counts. Why is a sentence.
	Reason, Why string
	// Until is when a Clear or NotClear answer lapses.
	Until time.Time
	// Current says that the status has probabilities which speak of the present.
	Current bool
	// Stale says how the forecast is out of date. It is empty if it is not, or if the first is still to come.
	Stale string
	// Risk is set if a question with a limit could be put to a Current outlook.
	Risk *Risk
	// Err says why such a question could not be. It is an invalid error if the question is at fault.
	Err error
}

// Judge gives the verdict.
func Judge(object *v1alpha1.FlareForecast, q Question) Verdict {
	status, allClear := &object.Status, v1alpha1.Condition(object, v1alpha1.ConditionAllClear)
	issued, validUntil := convert.When(status.IssuedAt), convert.When(status.ValidUntil)
	early, ended := issued.After(q.Now.Add(ClockSkew)), !validUntil.IsZero() && !q.Now.Before(validUntil)
	v := Verdict{
		Answer: forecast.Unknown, Reason: allClear.Reason, Why: allClear.Message,
		Current: object.HasForecast() && !validUntil.IsZero() && !early && !ended,
	}
	unknown := func(reason, format string, args ...any) { v.Reason, v.Why = reason, fmt.Sprintf(format, args...) }
	clearUntil := status.AllClearUntil
	if q.Below > 0 {
		allClear, v.Risk, v.Err = forWindow(status, allClear, q, v.Current)
		v.Reason, v.Why, clearUntil = allClear.Reason, allClear.Message, convert.AllClearUntil(status.Forecast)
	}
	switch until, workEnds := lapsesAt(status, allClear, clearUntil), q.Now.Add(q.Work); {
	case ended:
		unknown(v1alpha1.ReasonExpired, "The last forecast expired at %s", stamp(validUntil))
	case early:
		unknown(v1alpha1.ReasonLapsed, "The forecast was issued at %s, which is still to come by this machine's clock", stamp(issued))
	case allClear.Status != metav1.ConditionTrue && allClear.Status != metav1.ConditionFalse:
	case until.IsZero():
		unknown(v1alpha1.ReasonLapsed, "The status does not say how long its answer lasts")
	case !q.Now.Before(until):
		unknown(v1alpha1.ReasonLapsed, "%s", whyLapsed(status, allClear, until))
	case allClear.Status == metav1.ConditionFalse:
		v.Answer, v.Until = forecast.NotClear, until
	case status.Simulated && !q.AllowSimulated:
		unknown(v1alpha1.ReasonSimulated, "The forecast is SIMULATED, and says nothing of the real Sun")
	case q.Below == 0 && workEnds.After(validUntil):
		unknown(v1alpha1.ReasonExpired, "The work would end at %s, and the forecast reaches only to %s; use one with a longer horizon, or give a limit for this very window (--below)",
			stamp(workEnds), stamp(validUntil))
	default:
		v.Answer, v.Until = forecast.Clear, until
	}
	v.Stale = whyStale(object, q.Now, early, ended, v.Reason == v1alpha1.ReasonLapsed)
	return v
}

// lapsesAt is zero if the status does not say.
func lapsesAt(status *v1alpha1.FlareForecastStatus, allClear metav1.Condition, clearUntil *metav1.Time) time.Time {
	switch {
	case allClear.Reason == v1alpha1.ReasonFlareInProgress && status.WatchedUntil != nil:
		return convert.When(status.WatchedUntil)
	case status.IssuedAt == nil || status.ValidUntil == nil:
		return time.Time{}
	case allClear.Status == metav1.ConditionTrue:
		return convert.When(clearUntil)
	case allClear.Reason == v1alpha1.ReasonFlareInProgress:
		return status.IssuedAt.Add(unwatchedFlare)
	}
	return convert.When(status.ValidUntil)
}

func whyLapsed(status *v1alpha1.FlareForecastStatus, allClear metav1.Condition, at time.Time) string {
	switch {
	case allClear.Status == metav1.ConditionFalse:
		return fmt.Sprintf("A flare was under way, but nothing has been heard of it since %s", stamp(at))
	case at.Equal(convert.When(status.WatchedUntil)):
		return fmt.Sprintf("The all-clear lapsed at %s, as its lease was not renewed: SWPC's feeds or the operator have stopped", stamp(at))
	}
	return fmt.Sprintf("The all-clear lapsed at %s, when its data grew stale", stamp(at))
}

func whyStale(object *v1alpha1.FlareForecast, now time.Time, early, ended, lapsed bool) string {
	status := &object.Status
	due := cmp.Or(status.PendingSlot, status.NextRunAt)
	ago := func(t *metav1.Time) string { return solar.FormatDuration(now.Sub(t.Time)) + " ago" }
	switch {
	case status.IssuedAt == nil && v1alpha1.Condition(object, v1alpha1.ConditionDataFresh).Status == metav1.ConditionFalse:
		return "there is no forecast from fresh data"
	case status.IssuedAt == nil:
		return ""
	case !object.HasForecast():
		return "the last forecast was for an earlier spec"
	case early:
		return "this forecast is dated after this machine's clock; one of the clocks is wrong"
	case ended:
		return "this forecast ended " + ago(status.ValidUntil) + ", and says nothing of today"
	case object.Spec.Suspend:
		return "forecasts are suspended, and this one was issued " + ago(status.IssuedAt)
	case lapsed:
		return "the data behind this forecast has grown too old"
	case status.WatchedUntil != nil && !now.Before(status.WatchedUntil.Time):
		return "the watch for new flares ended " + ago(status.WatchedUntil)
	case due != nil && now.Sub(due.Time) > Lateness:
		return "the next forecast was due " + ago(due) + "; is the operator running?"
	}
	return ""
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
