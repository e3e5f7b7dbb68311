package cli

import (
	"errors"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
)

func TestGate(t *testing.T) {
	issued := time.Date(2015, 3, 1, 0, 0, 0, 0, time.UTC)
	type forecast = v1alpha1.FlareForecast
	for name, test := range map[string]struct {
		after, work time.Duration
		change      func(*forecast)
		want        string // the start of the error, or empty for all clear
		status      int
	}{
		"clear":                  {after: time.Hour, work: 23 * time.Hour},
		"work outlasts forecast": {after: time.Hour, work: 23*time.Hour + time.Second, want: "UNKNOWN: f: The work would end"},
		"operator died":          {after: 3 * time.Hour, want: "UNKNOWN: f: The all-clear lapsed"},
		"clock far behind":       {after: -2 * time.Minute, want: "UNKNOWN: f: The forecast was issued"},
		"simulated":              {change: func(f *forecast) { f.Status.Simulated = true }, want: "UNKNOWN: f: The forecast is SIMULATED"},
		"spec not yet handled":   {change: func(f *forecast) { f.Generation++ }, want: "UNKNOWN: f: The operator has not"},
		"no status":              {change: func(f *forecast) { f.Status = v1alpha1.FlareForecastStatus{} }, want: "UNKNOWN"},
		"no expiry":              {change: func(f *forecast) { f.Status.AllClearUntil = nil }, want: "UNKNOWN"},
		"unknown":                {change: func(f *forecast) { f.Status.Conditions[0].Status = metav1.ConditionUnknown }, want: "UNKNOWN"},
		"not clear":              {change: func(f *forecast) { f.Status.Conditions[0].Status = metav1.ConditionFalse }, want: "NOT CLEAR", status: 2},
	} {
		t.Run(name, func(t *testing.T) {
			object := &forecast{ObjectMeta: metav1.ObjectMeta{Name: "f"}}
			object.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionAllClear, Status: metav1.ConditionTrue}}
			object.Status.Forecast = v1alpha1.Forecast{
				IssuedAt: convert.Time(issued), AllClearUntil: convert.Time(issued.Add(3 * time.Hour)), ValidUntil: convert.Time(issued.AddDate(0, 0, 1)),
			}
			if test.change != nil {
				test.change(object)
			}
			_, err := (&gate{work: duration(test.work)}).judge(object, issued.Add(test.after))
			exit, _ := errors.AsType[exitError](err)
			if (err == nil) != (test.want == "") || err != nil && !strings.HasPrefix(err.Error(), test.want) || exit.status != test.status {
				t.Errorf("got %v with status %d, want %q with %d", err, exit.status, test.want, test.status)
			}
		})
	}
}
