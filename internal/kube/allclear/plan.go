package allclear

import (
	"errors"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
)

// Plan tries a start of the question's work now, and at each whole hour that lets it be over by a deadline.
func Plan(object *v1alpha1.FlareForecast, q Question, deadline time.Time) (*forecast.Plan, error) {
	q.Below, q.AllowSimulated, q.Start = 1, true, q.Now
	first := Judge(object, q)
	if first.Risk == nil {
		return nil, errors.New(first.Why)
	}
	plan := &forecast.Plan{Class: first.Risk.Class.String(), Hours: q.Work.Hours(), IssuedAt: object.Status.IssuedAt.UTC(), Simulated: object.Status.Simulated}
	if first.Answer != forecast.Clear {
		plan.Notes = append(plan.Notes, "No start would get an all-clear at present. "+first.Why)
	}
	for risk := first.Risk; ; risk = Judge(object, q).Risk {
		if risk == nil {
			plan.Notes = append(plan.Notes, "Later starts are left out, as the work would outlast the outlook.")
			break
		}
		plan.Starts = append(plan.Starts, forecast.Start{At: risk.Window.Start, Probability: risk.Probability})
		if q.Start = q.Start.Truncate(time.Hour).Add(time.Hour); q.Start.Add(q.Work).After(deadline) {
			break
		}
	}
	plan.Compare()
	return plan, nil
}
