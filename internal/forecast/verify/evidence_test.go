package verify

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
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
		got, matches := noaaForecastFor(c.target, swpc.DailyForecast{Date: date, C: [3]float64{0.9}, M: [3]float64{0.4, 0.3}, X: [3]float64{0.1}})
		if matches != (c.want > 0) || matches && got != (NOAAForecast{date.Add(day), c.want}) {
			t.Errorf("%v %s in %d: got %+v, %v", c.target, c.target.Scale, date.Year(), got, matches)
		}
	}
}

func TestOutlooksAreKeptOnceFinalAndNeverRevised(t *testing.T) {
	target := solar.Target{Class: solar.ClassM, Horizon: day, Scale: solar.ScaleAsReported}
	var kept evidence
	for i, probability := range []float64{0.1, 0.2} {
		published := []swpc.DailyForecast{{Date: midnight.Add(-day), M: [3]float64{probability}}, {Date: midnight, M: [3]float64{probability}}}
		kept.addNOAAForecasts(published, target, solar.Period{Start: midnight, End: midnight.Add(time.Duration(i) * day)})
	}
	if diff := cmp.Diff([]NOAAForecast{{midnight, 0.1}, {midnight.Add(day), 0.2}}, kept.NOAAForecasts); diff != "" {
		t.Error(diff)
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
