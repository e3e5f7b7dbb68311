package api

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

func TestTheRiskInAWindow(t *testing.T) {
	tonight := outlook.Cell{Class: solar.ClassX, Window: outlook.Hours(11, 17)}
	for query, want := range map[string]struct {
		cell   outlook.Cell
		answer forecast.Answer
	}{
		"class=X1&for=6h&start=10h&below=0.01":               {tonight, forecast.Clear},
		"class=R3&for=6h&start=2025-03-01T11:00Z&below=1e-4": {tonight, forecast.NotClear},
		"class=X1&for=6h&start=10h":                          {tonight, forecast.Unknown},
		"for=3d&below=0.05":                                  {outlook.Cell{Class: solar.ClassM, Window: outlook.Hours(1, 73)}, forecast.NotClear},
	} {
		s := newSite(t)
		s.now = issued.Add(time.Hour)
		body := s.ask(hourly+"/risk?"+query, "Risk", http.StatusOK)
		got, window := decode[windowRisk](t, body), want.cell.After(issued)
		if decode[answer](t, body).AllClear != want.answer || got.Probability != solar.RoundProbability(curve.Probability(want.cell)) ||
			got.Class != want.cell.Class.String() || !got.From.Equal(window.Start) || !got.To.Equal(window.End) {
			t.Errorf("%s: %s", query, body)
		}
	}
}

func TestARiskThatDoesNotStandHasNoNumber(t *testing.T) {
	for name, change := range map[string]func(*site){
		"lapsed":     func(s *site) { s.now = issued.Add(3 * time.Hour) },
		"no outlook": func(s *site) { s.object.Status.Outlook = nil },
		"new spec":   func(s *site) { s.object.Generation++ },
		"new object": func(s *site) { s.object.Status = v1alpha1.FlareForecastStatus{} },
	} {
		for _, limit := range []string{"", "&below=0.01"} {
			s := newSite(t)
			change(s)
			body := s.ask(hourly+"/risk?class=X&for=1h"+limit, "Risk", http.StatusOK)
			if got := decode[answer](t, body); got.AllClear != forecast.Unknown || got.Current || strings.Contains(body, `"probability"`) {
				t.Errorf("%s%s: %s", name, limit, body)
			}
		}
	}
}
