package allclear

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Risk is the outlook's probability for the class and window of a Question.
type Risk struct {
	Class       solar.Class
	Window      solar.Period
	Probability float64
}

// Narrow reads the parts of a question as people write them. Each may be empty. The start is a delay or a time.
func (q Question) Narrow(class, start, below string) (_ Question, err error) {
	if class != "" {
		if q.Class, err = solar.ParseTargetClass(class); err != nil {
			return q, invalid.Errorf("class: %w", err)
		}
	}
	if start != "" {
		delay, notADelay := v1alpha1.Duration(start).Parse()
		if q.Start = q.Now.Add(delay); notADelay != nil {
			if q.Start, err = v1alpha1.Timestamp(start).Parse(); err != nil || q.Start.IsZero() {
				return q, invalid.Errorf("start: %.40q is neither a delay such as 10h nor a time such as 2027-01-01T22:00:00Z", start)
			}
		}
	}
	if below != "" {
		number, inPercent := strings.CutSuffix(below, "%")
		if q.Below, err = strconv.ParseFloat(number, 64); inPercent {
			q.Below /= 100
		}
		if err != nil || !(q.Below > 0 && q.Below < 1) {
			return q, invalid.Errorf("below: %.40q is not a probability between 0 and 1; write 1%% as 0.01", below)
		}
	}
	return q, nil
}

var errNoOutlook = errors.New("the forecast has no outlook, so it answers only for its own target; train its model again")

// risk puts a question to the outlook of a status that has a forecast.
func risk(status *v1alpha1.FlareForecastStatus, q Question) (*Risk, forecast.Clearance, error) {
	read := convert.ReadOutlook(status.Outlook)
	if read == nil {
		return nil, forecast.Clearance{}, errNoOutlook
	}
	start, issued := cmp.Or(q.Start, q.Now).Truncate(time.Second), status.IssuedAt.UTC()
	if start.Before(q.Now.Add(-ClockSkew)) {
		return nil, forecast.Clearance{}, invalid.Errorf("the work would have started at %s, which is past", stamp(start))
	}
	from := max(start.Sub(issued), 0) // the operator's clock may be a little ahead
	cell := outlook.Cell{Class: q.Class, Window: outlook.Window{From: from, To: from + q.Work}}
	probability, answer, err := read.Ask(cell, q.Below)
	if err != nil {
		return nil, answer, err
	}
	return &Risk{cell.Class, cell.After(issued), probability}, answer, nil
}

// forWindow gives what the condition AllClear would say if the question were the forecast's own.
func forWindow(status *v1alpha1.FlareForecastStatus, own metav1.Condition, q Question, current bool) (_ metav1.Condition, asked *Risk, err error) {
	target, _ := solar.ParseTarget(status.Target) // zero without a forecast
	q.Class = cmp.Or(q.Class, target.Class)
	var answer forecast.Clearance
	if current && status.Probability != nil {
		asked, answer, err = risk(status, q)
	}
	// Time, a suspension or a flare may have overtaken the forecast since it was issued.
	switch overtaken := asked == nil || own.Reason != status.Reason; {
	case err != nil:
		return metav1.Condition{Status: metav1.ConditionUnknown, Reason: v1alpha1.ReasonInvalidInput, Message: err.Error()}, nil, err
	case overtaken && own.Reason == v1alpha1.ReasonFlareInProgress && target.Class.AtLeast(q.Class):
		return own, asked, nil
	case overtaken:
		return metav1.Condition{Status: metav1.ConditionUnknown, Reason: own.Reason, Message: own.Message}, asked, nil
	}
	return metav1.Condition{
		Status: convert.AnswerStatus[answer.Answer], Reason: string(answer.Reason),
		Message: convert.Labelled(status.Simulated,
			fmt.Sprintf("%s+ from %s to %s. %s", asked.Class, stamp(asked.Window.Start), stamp(asked.Window.End), answer.Message)),
	}, asked, nil
}
