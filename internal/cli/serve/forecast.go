package serve

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/report"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

func message(object v1alpha1.Object, conditionType string) string {
	return v1alpha1.Condition(object, conditionType).Message
}

func describeForecast(object *v1alpha1.FlareForecast, history report.PastForecasts, asked url.Values, now time.Time) report.Forecast {
	status := object.Status
	// The page shows a simulated all-clear as nothing more than that.
	verdict := allclear.Judge(object, allclear.Question{Now: now, AllowSimulated: true})
	f := report.Forecast{
		Object: describe(object, status.Simulated), Answer: verdict.Answer, Why: verdict.Why, ClearUntil: verdict.Until, Stale: verdict.Stale,
		Target: status.Target, Sources: sources(status.Forecast), NextAt: convert.When(status.NextRunAt),
		Notes: status.Notes, Model: object.Spec.ModelRef.Name, History: history, Verification: verification(object),
	}
	f.Planner = planner(object, verdict, asked, now)
	for _, u := range status.Unscored {
		f.Unscored = append(f.Unscored, forecast.Unscored{Region: region(u.Region), Reason: solar.Reason(u.Reason)})
	}
	if !object.HasForecast() {
		return f
	}
	f.Horizon = solar.Period{Start: convert.When(status.IssuedAt), End: convert.When(status.ValidUntil)}
	f.Probability, f.Revision = status.Probability, store.Digest(status.ModelDigest).Short()
	if verdict.Current && verdict.Stale == "" && status.Outlook != nil {
		f.Outlook, f.Caveat = outlookRows(status.Outlook), caveat(status.Outlook)
	}
	for _, p := range status.Predictions {
		predicted := forecast.Prediction{
			Region: region(p.Region), Probability: p.Probability, Score: *cmp.Or(p.Score, new(0.0)), Alarm: p.Alarm,
			Estimated: convert.Texts[solar.Feature](p.Estimated),
		}
		for _, d := range p.Drivers {
			predicted.Drivers = append(predicted.Drivers, forecast.Driver{Feature: solar.Feature(d.Feature), Value: d.Value, Effect: d.Effect})
		}
		if p.M > 0 {
			predicted.Chances = &forecast.Chances{C: p.C, M: p.M, X: p.X}
		}
		f.Predictions = append(f.Predictions, report.Prediction{Prediction: predicted, Reason: p.Why, SpotClass: p.Spots})
	}
	return f
}

func sources(status v1alpha1.Forecast) []report.Source {
	source := func(kind v1alpha1.Evidence, at *metav1.Time) report.Source {
		return report.Source{Name: strings.ToLower(string(kind)), At: convert.When(at), Lost: slices.Contains(status.Lost, kind)}
	}
	return []report.Source{
		source(v1alpha1.EvidenceFlares, status.FlaresKnownUntil), source(v1alpha1.EvidenceSunspots, status.SunspotsReportedAt),
		source(v1alpha1.EvidenceMagnetograms, status.DataObservedAt),
	}
}

func outlookRows(status *v1alpha1.Outlook) (rows []report.OutlookRow) {
	for _, row := range status.Grid {
		if class, err := solar.ParseClass(row.Class); err == nil {
			rows = append(rows, report.OutlookRow{Class: class, Chances: [...]float64{row.Next1h, row.Next6h, row.Day1, row.Day2, row.Day3}})
		}
	}
	return rows
}

// caveat keeps a low number in the outlook from passing for an all-clear.
func caveat(status *v1alpha1.Outlook) string {
	switch {
	case status.Doubt != "":
		return "No window is clear, however low its chance. " + status.DoubtMessage
	case status.InProgress != "":
		return "The X-rays were at " + status.InProgress + " at the time of issue, so no window is clear for that class or a smaller one"
	}
	return ""
}

// planner answers the question in a page's address, as far ahead as the outlook reaches.
func planner(object *v1alpha1.FlareForecast, verdict allclear.Verdict, asked url.Values, now time.Time) report.Planner {
	target, _ := solar.ParseTarget(object.Status.Target) // zero without a forecast
	p := report.Planner{
		Class:  cmp.Or(asked.Get(report.ClassParameter), cmp.Or(target.Class, solar.ClassM).String()),
		Length: cmp.Or(asked.Get(report.LengthParameter), "6h"),
	}
	work, lengthErr := v1alpha1.Duration(p.Length).Parse()
	question, classErr := allclear.Question{Now: now, Work: work}.Narrow(p.Class, "", "")
	err := cmp.Or(lengthErr, classErr)
	if err == nil && verdict.Stale != "" {
		err = errors.New(verdict.Stale)
	}
	if err == nil {
		p.Plan, err = allclear.Plan(object, question, convert.When(object.Status.IssuedAt).Add(outlook.Reach))
	}
	if err != nil {
		p.Unavailable = err.Error()
	}
	return p
}

func region(r v1alpha1.Region) forecast.Region {
	seen := forecast.Region{HARP: solar.HARP(r.HARP), ObservedAt: r.ObservedAt.UTC()}
	seen.Position, _ = solar.ParsePosition(r.Location) // one that cannot be read is shown as unknown
	for _, number := range r.NOAA {
		seen.NOAA = append(seen.NOAA, solar.NOAA(number))
	}
	return seen
}
