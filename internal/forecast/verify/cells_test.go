package verify_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// everyThirdDay has an M flare at 23:00 on days 0, 3, 6 and so on.
func everyThirdDay(days int) solar.FlareList {
	list := solar.FlareList{Coverage: solar.Coverage{{Start: on(-1), End: on(float64(days + 5))}}}
	for d := 0; d < days+5; d += 3 {
		list.Flares = append(list.Flares, solar.Flare{Peak: on(float64(d)).Add(23 * time.Hour), Class: solar.ClassM, Scale: solar.ScaleAsReported})
	}
	return list
}

func TestCellsAreScoredBesideSWPCsDays(t *testing.T) {
	const days = 30
	curve := outlook.Curve{Fast: 1, Slow: 0.3, Steady: 0.2, CPerM: 8, MPerX: 10, Clustering: 0.5}
	var cases []verify.Case
	var noaa []verify.NOAAForecast
	var ours, theirs []skill.Trial
	for d := range days {
		evening, dayTwoFlares := on(float64(d)).Add(-2*time.Hour), (d+1)%3 == 0
		// The second forecast is issued after SWPC's, and would be an unfair match.
		cases = append(cases, verify.Case{Slot: evening, IssuedAt: evening, Outlook: &curve},
			verify.Case{Slot: on(float64(d)), IssuedAt: on(float64(d)), Outlook: &outlook.Curve{Steady: 9, CPerM: 8, MPerX: 10, Clustering: 1}})
		noaa = append(noaa, verify.NOAAForecast{Day: on(float64(d)), Number: 2, Class: solar.ClassM, Probability: float64(d%2) / 2})
		ours = append(ours, skill.Trial{Probability: curve.Probability(outlook.Cell{Class: solar.ClassM, Window: outlook.Hours(26, 50)}), Flared: dayTwoFlares})
		theirs = append(theirs, skill.Trial{Probability: float64(d%2) / 2, Flared: dayTwoFlares})
	}
	cells := verify.Summarize(cases, mClass, everyThirdDay(days), noaa).Outlook
	if len(cells) != 6 {
		t.Fatalf("got %+v, want C and M on three days, and no X", cells)
	}
	got := cells[4]
	if got.Class != solar.ClassM || got.Day != 2 || got.Forecasts != 2*days || got.Flaring != 2*days/3 || cells[3].SWPC != nil {
		t.Fatalf("got %+v", got)
	}
	if got.SWPC.Cases != days || math.Abs(got.SWPC.Ours.Value-skill.BSS(ours)) > 1e-9 || math.Abs(got.SWPC.Theirs.Value-skill.BSS(theirs)) > 1e-9 {
		t.Errorf("got %+v, want %g beside %g", got.SWPC, skill.BSS(ours), skill.BSS(theirs))
	}
}

func TestSkillIsLostWithTheWholeDisk(t *testing.T) {
	const days = 120
	for want, probability := range map[string]func(flares bool) float64{
		"":                    func(flares bool) float64 { return map[bool]float64{true: 0.6, false: 0.02}[flares] },
		"separate all-clears": func(bool) float64 { return 0.02 },
		"worse than always":   func(flares bool) float64 { return map[bool]float64{true: 0.1, false: 0.9}[flares] },
	} {
		cases := make([]verify.Case, days)
		for d := range cases {
			p := probability(d%3 == 0)
			cases[d] = verify.Case{IssuedAt: on(float64(d)), Disk: &forecast.Disk{Probability: p}, Clear: p < 0.05, Below: 0.05}
		}
		verify.Label(cases, mClass, everyThirdDay(days), on(days+5))
		summary := verify.Summarize(cases, mClass, solar.FlareList{}, nil)
		summary.Regions = &model.Validation{FlaringTestRegions: model.MinFlaringRegions} // they pass the gate
		summary.Regions.Confusion.TN = 1
		got := summary.Judge(model.Gate{})
		if (got.Standing == verify.Holds) != (want == "") || (got.Standing == verify.Lost) != (want != "") || !strings.Contains(got.Message, want) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

func TestASilentListVerifiesNoAllClear(t *testing.T) {
	cases := []verify.Case{{IssuedAt: on(1), Disk: &forecast.Disk{Unheard: true}}, {IssuedAt: on(1.5), Disk: &forecast.Disk{}}}
	if verify.Label(cases, mClass, everyThirdDay(5), on(9)); cases[0].Outcome != verify.Unverifiable || cases[1].Outcome != verify.Quiet {
		t.Errorf("got %+v", cases)
	}
}
