package api

import (
	"cmp"
	"net/http"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// windowRisk is the outlook's answer for one class and window.
type windowRisk struct {
	Class       string    `json:"class"`
	From        time.Time `json:"from"`
	To          time.Time `json:"to"`
	Probability float64   `json:"probability"`
	Below       float64   `json:"below,omitempty"`
	IssuedAt    time.Time `json:"issuedAt"`
}

func (a *API) risk(w http.ResponseWriter, r *http.Request) error {
	query, queryErr := parameters(r, "class", "for", "start", "below", allowSimulated)
	object, objectErr := a.forecastInPath(r)
	question, err := a.question(query)
	question, narrowErr := question.Narrow(query.Get("class"), query.Get("start"), query.Get("below"))
	if err := cmp.Or(queryErr, err, narrowErr, objectErr); err != nil {
		return err
	}
	if question.Work, err = v1alpha1.Duration(query.Get("for")).Parse(); err != nil || question.Work == 0 {
		return invalid.Errorf("for must be the window's length, such as 6h")
	}
	limit := question.Below
	question.Below = cmp.Or(limit, 1) // no probability is over it
	verdict := allclear.Judge(object, question)
	if invalid.Is(verdict.Err) {
		return verdict.Err
	}
	body := struct {
		answer
		*windowRisk
	}{answer: answerOf(object, verdict, question.Now)}
	if limit == 0 && body.AllClear == forecast.Clear {
		body.AllClear, body.Reason, body.Message = forecast.Unknown, "NoLimit", "Give a limit, as below=0.01, to have the window judged"
	}
	if body.Current = body.Current && verdict.Risk != nil; body.Current {
		asked := verdict.Risk
		body.windowRisk = &windowRisk{
			Class: asked.Class.String(), From: asked.Window.Start, To: asked.Window.End,
			Probability: solar.RoundProbability(asked.Probability), Below: limit, IssuedAt: object.Status.IssuedAt.UTC(),
		}
	}
	return sendJSON(w, http.StatusOK, body)
}
