package verify

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
	"github.com/flare-operator/flare-operator/internal/store"
)

var midnight = time.Date(2014, time.March, 1, 0, 0, 0, 0, time.UTC)

func TestOutlooksMatchOnlySWPCsOwnEvents(t *testing.T) {
	for _, c := range []struct {
		target solar.Target
		years  int
		want   float64
	}{
		{solar.Target{Class: solar.ClassM, Horizon: day, Scale: solar.ScaleAsReported}, 0, 0.4},
		{solar.Target{Class: solar.ClassM, Horizon: day, Scale: solar.ScaleCurrent}, 0, 0}, // then a C7.0
		{solar.Target{Class: solar.ClassM, Horizon: day, Scale: solar.ScaleCurrent}, 10, 0.4},
		{solar.Target{Class: solar.ClassX, Horizon: day, Scale: solar.ScaleCurrent}, 10, 0.1},
		{solar.Target{Class: 5 * solar.ClassM, Horizon: day, Scale: solar.ScaleCurrent}, 10, 0},
		{solar.Target{Class: solar.ClassM, Horizon: 2 * day, Scale: solar.ScaleCurrent}, 10, 0},
	} {
		date := midnight.AddDate(c.years, 0, 0)
		cases := make([]Case, 2)
		var published []NOAAForecast
		for i, outcome := range []Outcome{Flared, Quiet} {
			cases[i] = Case{IssuedAt: date.AddDate(0, 0, i), Outcome: outcome, Disk: &forecast.Disk{}}
			published = append(published, PartsOf(swpc.DailyForecast{Date: cases[i].IssuedAt, C: [3]float64{0.9}, M: [3]float64{0.4, 0.3}, X: [3]float64{0.1}})...)
		}
		baselines := Summarize(cases, c.target, solar.FlareList{}, published).Baselines
		last, bss := baselines[len(baselines)-1], 1-2*((1-c.want)*(1-c.want)+c.want*c.want)
		if matches := last.Name == SWPC; matches != (c.want > 0) || matches && (last.Cases != 2 || math.Abs(last.Theirs.Value-bss) > 1e-9) {
			t.Errorf("%v %s in %d: got %+v, want SWPC's day 1 on its own date", c.target, c.target.Scale, date.Year(), last)
		}
	}
}

func TestOutlooksAreKeptOnceFinalAndNeverRevised(t *testing.T) {
	var kept evidence
	for i, probability := range []float64{0.1, 0.2} {
		published := []swpc.DailyForecast{{Date: midnight, M: [3]float64{probability}}, {Date: midnight.Add(day), M: [3]float64{probability}}}
		kept.addNOAAForecasts(published, solar.Period{Start: midnight, End: midnight.Add(time.Duration(i) * day)})
	}
	got := slices.DeleteFunc(kept.NOAAForecasts, func(n NOAAForecast) bool { return n.Probability == 0 })
	if diff := cmp.Diff([]NOAAForecast{{midnight, 1, solar.ClassM, 0.1}, {midnight.Add(day), 1, solar.ClassM, 0.2}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestFormat1HasSWPCsForecastADayLate(t *testing.T) {
	m := monthsOf(ledger.Ledger{Name: "f"}, solar.Target{Class: solar.ClassM, Horizon: day, Scale: solar.ScaleAsReported}, solar.Period{Start: midnight, End: midnight.Add(day)})[0]
	bucket, err := store.Open(t.Context(), "mem://")
	if err != nil {
		t.Fatal(err)
	}
	m.space = bucket.Namespace("ops")
	stored := json.RawMessage(`{"outlooks":[{"day":"2014-03-02T00:00:00Z","probability":0.4}]}`)
	err = errors.Join(store.Records[json.RawMessage]{Space: m.space, Format: 1}.Replace(t.Context(), m.evidenceKey(), stored), m.loadEvidence(t.Context()))
	if diff := cmp.Diff([]NOAAForecast{{midnight, 1, solar.ClassM, 0.4}}, m.evidence.NOAAForecasts); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestAFlareThatTheFeedIsForgettingKeepsItsRegion(t *testing.T) {
	target := solar.Target{Class: solar.ClassM, Scale: solar.ScaleAsReported}
	month := solar.Period{Start: midnight, End: midnight.Add(30 * day)}
	whole := solar.Flare{Peak: midnight.Add(day), Class: solar.ClassX, Scale: solar.ScaleAsReported, Region: 12001}
	remnant := whole
	remnant.Peak, remnant.Region = whole.Peak.Add(time.Minute), 0
	var kept evidence
	kept.correct(solar.FlareList{Flares: solar.Flares{whole}, Coverage: solar.Coverage{month}}, target, month)
	kept.correct(solar.FlareList{Flares: solar.Flares{remnant}, Coverage: solar.Coverage{{Start: remnant.Peak, End: month.End}}}, target, month)
	if diff := cmp.Diff(solar.Flares{whole}, kept.Flares); diff != "" {
		t.Error(diff)
	}
}
