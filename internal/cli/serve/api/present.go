package api

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// answerLife is how long a client may act on a reply. A flare can withdraw an all-clear at the next reading of the X-rays.
const answerLife = time.Minute

// answer is what every reply about the present starts with.
type answer struct {
	Namespace string          `json:"namespace"`
	Name      string          `json:"name"`
	AllClear  forecast.Answer `json:"allClear"`
	Reason    string          `json:"reason"`
	Message   string          `json:"message"`
	// Current says that the reply has the forecast's numbers. Those of one that has lapsed are left out.
	Current   bool      `json:"current"`
	Stale     string    `json:"stale,omitempty"`
	Simulated bool      `json:"simulated"`
	AsOf      time.Time `json:"asOf"`
	ExpiresAt time.Time `json:"expiresAt"`
}

func answerOf(object *v1alpha1.FlareForecast, verdict allclear.Verdict, now time.Time) answer {
	expiry := now.Add(answerLife)
	return answer{
		Namespace: object.Namespace, Name: object.Name, AllClear: verdict.Answer, Reason: verdict.Reason, Message: verdict.Why,
		Current: verdict.Current && (verdict.Stale == "" || verdict.Answer != forecast.Unknown), Stale: verdict.Stale, Simulated: object.Status.Simulated,
		AsOf: now.UTC().Truncate(time.Second), ExpiresAt: solar.Earlier(cmp.Or(verdict.Until, expiry), expiry).UTC().Truncate(time.Second),
	}
}

// allowSimulated is the parameter that accepts an all-clear for a simulated Sun, as the gate's flag does.
const allowSimulated = "allowSimulated"

func (a *API) question(query url.Values) (allclear.Question, error) {
	allowed, err := strconv.ParseBool(cmp.Or(query.Get(allowSimulated), "false"))
	if err != nil {
		return allclear.Question{}, invalid.Errorf("%s must be true or false", allowSimulated)
	}
	return allclear.Question{Now: a.now(), AllowSimulated: allowed}, nil
}

func (a *API) present(w http.ResponseWriter, r *http.Request) error {
	query, queryErr := parameters(r, allowSimulated)
	object, objectErr := a.forecastInPath(r)
	question, err := a.question(query)
	if err := cmp.Or(queryErr, err, objectErr); err != nil {
		return err
	}
	// Lying one level deeper, a field of the status gives way in JSON to the answer's of the same name.
	type numbers struct{ *v1alpha1.Forecast }
	body := struct {
		answer
		numbers
	}{answer: answerOf(object, allclear.Judge(object, question), question.Now)}
	if body.Current {
		body.Forecast = new(object.Status.Forecast)
		if body.AllClear != forecast.Clear {
			body.AllClearUntil = nil
		}
	}
	return sendJSON(w, http.StatusOK, body)
}

func (a *API) list(w http.ResponseWriter, r *http.Request) error {
	query, queryErr := parameters(r, allowSimulated)
	objects, listErr := a.cluster.List(r.Context(), v1alpha1.KindForecast)
	question, err := a.question(query)
	if err := cmp.Or(queryErr, err, listErr); err != nil {
		return err
	}
	type summary struct {
		answer
		Target      string   `json:"target,omitempty"`
		Probability *float64 `json:"probability,omitempty"`
	}
	summaries := make([]summary, len(objects))
	for i, listed := range objects {
		object := listed.(*v1alpha1.FlareForecast)
		if summaries[i].answer = answerOf(object, allclear.Judge(object, question), question.Now); summaries[i].Current {
			summaries[i].Target, summaries[i].Probability = object.Status.Target, object.Status.Probability
		}
	}
	return sendJSON(w, http.StatusOK, map[string][]summary{"forecasts": summaries})
}
