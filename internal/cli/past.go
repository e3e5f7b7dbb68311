package cli

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
)

// asOfNow gives, in a replay, a forecast as it stood then. It makes a copy, since a mirror's objects are shared.
func (c *cluster) asOfNow(ctx context.Context, object v1alpha1.Object) v1alpha1.Object {
	forecast, ok := object.(*v1alpha1.FlareForecast)
	if !ok || !c.replay {
		return object
	}
	forecast = forecast.DeepCopy()
	c.rewind(ctx, forecast)
	return forecast
}

// rewind takes out of a status what came later, and puts in the forecast that was in force.
func (c *cluster) rewind(ctx context.Context, object *v1alpha1.FlareForecast) {
	status, now := &object.Status, c.now().UTC()
	later := func(t *metav1.Time) bool { return convert.When(t).After(now.Add(allclear.ClockSkew)) }
	if status.Verification != nil && later(&status.Verification.CheckedAt) {
		status.Verification = nil
		meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionSkillful)
	}
	if !later(status.IssuedAt) {
		return
	}
	book, err := export.Collect(c.parts(ctx, object, inForceQuery(now)))
	status.ScheduleStatus, status.Limit, object.Spec.Suspend = v1alpha1.ScheduleStatus{}, nil, false
	if status.LedgerURL != "" {
		status.LedgerURL += "&issuedBy=" + now.Format(time.RFC3339)
	}
	message := "No forecast had been issued by " + now.Format(time.RFC3339)
	if err != nil {
		message = "The forecast in the status was issued later, and the ledger cannot be read: " + err.Error()
	} else if len(book.Entries) == 1 {
		convert.Show(object, book.Entries[0])
		return
	}
	status.Forecast = v1alpha1.Forecast{Simulated: status.Simulated}
	for _, condition := range []string{v1alpha1.ConditionDataFresh, v1alpha1.ConditionAllClear} {
		reconcile.Mark(object, condition, metav1.ConditionUnknown, v1alpha1.ReasonNoData, message)
	}
}

func inForceQuery(at time.Time) url.Values { return url.Values{"at": {at.UTC().Format(time.RFC3339)}} }

// forecasts finds objects that must be FlareForecasts.
func (c *cluster) forecasts(ctx context.Context, names []string) (forecasts []*v1alpha1.FlareForecast, _ error) {
	objects, err := c.find(ctx, v1alpha1.KindForecast, names)
	for _, object := range objects {
		forecast, ok := object.(*v1alpha1.FlareForecast)
		if !ok {
			return nil, fmt.Errorf("%s is not a forecast", shortName(object))
		}
		forecasts = append(forecasts, forecast)
	}
	return forecasts, err
}
