// Package allclear judges a FlareForecast's status by the reader's own clock, since a status outlives its operator.
package allclear

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
)

// ClockSkew is how far ahead of this machine's clock the operator's may be.
const ClockSkew = time.Minute

// Question asks about work that starts now.
type Question struct {
	Now  time.Time
	Work time.Duration
	// AllowSimulated accepts a forecast of a simulated Sun.
	AllowSimulated bool
}

// Judge gives the answer and a sentence that explains it.
func Judge(object *v1alpha1.FlareForecast, q Question) (forecast.Answer, string) {
	status, allClear := object.Status, v1alpha1.Condition(object, v1alpha1.ConditionAllClear)
	switch ends := q.Now.Add(q.Work); {
	case allClear.Status == metav1.ConditionFalse:
		return forecast.NotClear, allClear.Message
	case allClear.Status != metav1.ConditionTrue:
		return forecast.Unknown, allClear.Message
	case status.AllClearUntil == nil || status.IssuedAt == nil || status.ValidUntil == nil:
		return forecast.Unknown, "The status does not say how long its all-clear lasts"
	case status.Simulated && !q.AllowSimulated:
		return forecast.Unknown, "The forecast is SIMULATED, and says nothing of the real Sun"
	case status.IssuedAt.After(q.Now.Add(ClockSkew)):
		return forecast.Unknown, fmt.Sprintf("The forecast was issued at %s, which is still to come by this machine's clock", stamp(status.IssuedAt.Time))
	case !q.Now.Before(status.AllClearUntil.Time):
		return forecast.Unknown, fmt.Sprintf("The all-clear lapsed at %s and nothing has replaced it; is the operator running?", stamp(status.AllClearUntil.Time))
	case ends.After(status.ValidUntil.Time):
		return forecast.Unknown, fmt.Sprintf("The work would end at %s, and the forecast reaches only to %s; use one with a longer horizon",
			stamp(ends), stamp(status.ValidUntil.Time))
	}
	return forecast.Clear, allClear.Message
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
