package report

import (
	"slices"
	"testing"
	"time"

	"gonum.org/v1/plot/vg"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
)

func TestAPageDoesNotGrowWithItsHistory(t *testing.T) {
	size := func(cadence time.Duration) int {
		history := PastForecasts{Period: hours(0, 27*24)}
		for at := hour(0); at.Before(history.Period.End); at = at.Add(cadence) {
			history.Book.Entries = append(history.Book.Entries, ledger.Entry{Slot: at, Forecast: forecast.Forecast{
				IssuedAt: at, Target: mClass, Disk: &forecast.Disk{Probability: float64(at.Unix()%97) / 100},
			}})
		}
		return len(renderPage(t, Page{Forecasts: []Forecast{{History: history}}, Made: made, Now: made}))
	}
	if quarterHourly, everyMinute := size(15*time.Minute), size(time.Minute); everyMinute > 2*quarterHourly {
		t.Errorf("the page grew from %d to %d bytes", quarterHourly, everyMinute)
	}
}

func TestThinningKeepsAPeak(t *testing.T) {
	points := make([]vg.Point, 1000)
	for i := range points {
		points[i].X = vg.Length(i) / 100
	}
	points[333].Y = 90
	if kept := thin(points); len(kept) > 44 || !slices.Contains(kept, points[333]) || kept[len(kept)-1] != points[999] {
		t.Errorf("got %v", kept)
	}
}
