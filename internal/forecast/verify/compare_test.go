package verify

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// entrant forecasts so many days of one invented Sun, which the seed picks. Each region lasts a week and has its own
// chance of flaring. The entrant knows that chance, but for an error of up to the given size.
func entrant(name string, sun uint64, days int, blur float64) Entrant {
	e := Entrant{Name: name, Target: solar.Target{Class: solar.ClassM, Horizon: day, Scale: solar.ScaleCurrent}}
	truth, mistakes := rand.New(rand.NewPCG(sun, 0)), rand.New(rand.NewPCG(sun, uint64(name[0])))
	var chance, said float64
	for i := range days {
		if i%7 == 0 {
			chance = 0.3 + 0.4*truth.Float64()
			said = chance + blur*(2*mistakes.Float64()-1)
		}
		at, outcome := time.Date(2020, time.January, 1+i, 0, 0, 0, 0, time.UTC), outcomeOf(truth.Float64() < chance)
		e.Cases = append(e.Cases, Case{Slot: at, IssuedAt: at, Outcome: outcome, Disk: &forecast.Disk{Probability: said}, Clear: said < 0.35, Regions: []RegionCase{{
			Region: forecast.Region{HARP: solar.HARP(1 + i/7), ObservedAt: at}, Calibrated: true, Probability: said, Alarm: said > 0.5, Outcome: outcome,
		}}})
	}
	return e
}

func ExampleCompare() {
	compared, _ := Compare([]Entrant{entrant("rough", 1, 3000, 0.2), entrant("sharp", 1, 3000, 0), entrant("wild", 1, 3000, 0.3)})
	for i, result := range compared.Scores[0].Results[1:] {
		fmt.Println(compared.Entrants[i+1], result.Finding)
	}
	// Output:
	// sharp Better
	// wild Worse
}

func compareOrFail(t *testing.T, entrants ...Entrant) Comparison {
	t.Helper()
	compared, err := Compare(entrants)
	if err != nil {
		t.Fatal(err)
	}
	return compared
}

func TestEqualForecastersSeldomDiffer(t *testing.T) {
	const suns = 100
	differing := 0
	for sun := range uint64(suns) {
		if compareOrFail(t, entrant("a", sun, 700, 0.2), entrant("b", sun, 700, 0.2)).Scores[0].Results[1].Finding != CouldBeChance {
			differing++
		}
	}
	if differing == 0 || differing > 12 {
		t.Errorf("%d of %d differences between equals were called real, where a 95%% interval gives about 5", differing, suns)
	}
}

func TestASmallGainIsFoundWithinOverlappingIntervals(t *testing.T) {
	for _, score := range compareOrFail(t, entrant("a", 1, 30000, 0.05), entrant("b", 1, 30000, 0)).Scores[:2] {
		a, b := score.Results[0], score.Results[1]
		if b.Finding != Better || b.Score.Low > a.Score.High || b.Gain.Value != b.Score.Value-a.Score.Value {
			t.Errorf("%s: %+v against %+v", score.Scope, b, a)
		}
	}
}

func TestOnlySharedCasesAreCompared(t *testing.T) {
	a, b := entrant("a", 1, 300, 0), entrant("b", 1, 300, 0)
	b.Cases = b.Cases[10:]
	a.Cases[20].Outcome, b.Cases[30].Disk, b.Cases[31].Regions = Waiting, nil, nil
	b.Cases[32].Regions[0].Outcome = Uncertain
	// One knows this region by its sunspots only.
	a.Cases[60].Regions[0].NOAA, b.Cases[50].Regions[0].NOAA, b.Cases[50].Regions[0].HARP = []solar.NOAA{12001}, []solar.NOAA{12001}, 0
	compared := compareOrFail(t, a, b)
	if got := fmt.Sprint(compared.Forecasts, compared.Scores[0].Cases, compared.Scores[1].Cases, len(compared.Notes)); got != "289 288 287 2" {
		t.Errorf("forecasts, whole-disk cases, region cases and notes are %s", got)
	}
	for _, score := range compared.Scores {
		if result := score.Results[1]; result.Gain.Low != 0 || result.Gain.High != 0 || result.Finding != CouldBeChance {
			t.Errorf("equal forecasts differ in %s %s: %+v", score.Scope, score.Metric, result)
		}
	}
	b.Cases[0].Regions[0].Calibrated = false
	if scores := compareOrFail(t, a, b).Scores; len(scores) != 2 || scores[1].Metric != ByTSS {
		t.Errorf("regions without probabilities were scored as %+v", scores)
	}
}

func TestWhatCannotBeCompared(t *testing.T) {
	for _, score := range compareOrFail(t, entrant("a", 1, 40, 0.3), entrant("b", 1, 40, 0)).Scores {
		if got := score.Results[1].Finding; got != TooFewCases {
			t.Errorf("40 days gave the finding %s", got)
		}
	}
	other, later := entrant("b", 1, 40, 0), entrant("b", 1, 80, 0)
	other.Target.Horizon, later.Cases = 2*day, later.Cases[40:]
	for want, b := range map[string]Entrant{"M1.0+/48h": other, "no slot": later} {
		if _, err := Compare([]Entrant{entrant("a", 1, 40, 0), b}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a word of %s", err, want)
		}
	}
}
