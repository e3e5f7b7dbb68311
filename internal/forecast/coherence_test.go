package forecast

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// anyScene has patches, groups and flares of any size, whether or not they fit together.
func anyScene(random *rand.Rand) *scene {
	s, anywhere := newScene(), func() float64 { return 190*random.Float64() - 95 }
	var groups []solar.SpotGroup
	for range random.IntN(5) {
		values, size := make([]float64, len(small)), 1.2*random.Float64()
		for i := range values {
			values[i] = small[i] * math.Pow(large[i]/small[i], size)
		}
		s.patch(solar.NOAA(random.IntN(2)*(12002+random.IntN(5))), anywhere(), values, 30*math.Pow(random.Float64(), 4))
	}
	for i := range random.IntN(5) {
		groups = append(groups, solar.SpotGroup{Region: solar.NOAA(12002 + i), Position: solar.At(0, anywhere()), Spots: []*solar.Spots{pore, giant}[random.IntN(2)]})
	}
	if random.IntN(3) > 0 {
		s.listed(20, groups...)
	}
	for range random.IntN(4) * random.IntN(6) {
		s.flare(solar.Flare{Peak: ago(1 + 100*random.Float64()), Class: solar.ClassB * solar.Class(math.Pow(1e4, random.Float64())), Region: solar.NOAA(12000 + random.IntN(7))})
	}
	return s
}

func TestAnswersAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	main, viewOfX := builtIn(t, pretrained.Main), builtIn(t, "X-24h")
	for range 1000 {
		s := anyScene(random)
		feeds := s.feeds()
		feeds.Target = solar.Target{Class: solar.ClassC * solar.Class(math.Pow(1000, random.Float64())), Horizon: time.Duration(1+random.IntN(96)) * time.Hour}
		f, view := must(Issue(t.Context(), main, feeds, now))(t), must(Issue(t.Context(), viewOfX, s.feeds(), now))(t)
		probability, answer, err := view.Outlook.Ask(outlook.CellOf(feeds.Target), feeds.AllClearBelow)
		if *f.Outlook != *view.Outlook || err != nil || probability != f.Disk.Probability || answer.Reason != f.Clearance.Reason {
			t.Fatalf("one view has %+v and %+v, and another %+v and %+v", f.Outlook, f.Clearance, view.Outlook, answer)
		}
		numbers, curve := map[solar.NOAA]solar.HARP{}, f.Outlook.Curve
		for _, p := range f.Predictions {
			c := p.Chances
			if *p.Probability > f.Disk.Probability || c.X > c.M || c.M > c.C || c.C > curve.Answer(dayOfC) || c.M > curve.Answer(dayOfM) || c.X > curve.Answer(dayOfX) {
				t.Fatalf("%+v, with %+v, is more likely than the Sun's %+v", p, c, curve)
			}
			for _, number := range p.NOAA {
				// Two patches can hold one number, but sunspots and flares make no second region.
				if harp, listed := numbers[number]; listed && (harp == 0 || p.HARP == 0) {
					t.Fatalf("%d is listed twice in %+v", number, f.Predictions)
				}
				numbers[number] = p.HARP
			}
		}
	}
}

func TestATargetOutOfRange(t *testing.T) {
	for want, target := range map[string]solar.Target{
		"from C1.0 to X10.0": {Class: solar.ClassB}, "reaches 96h": {Horizon: 97 * time.Hour}, "has no outlook": {Class: solar.ClassX},
	} {
		serving, feeds := builtIn(t, pretrained.Main), newScene().feeds()
		if feeds.Target = target; want == "has no outlook" {
			serving = format1(t)
		}
		if f, err := Issue(t.Context(), serving, feeds, now); !invalid.Is(err) || !strings.Contains(err.Error(), want) || f.Clearance.Answer != Unknown {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARegionIsOneThingWithThreeViews(t *testing.T) {
	s := newScene()
	s.patch(0, 40, large, 1)
	s.listed(12, solar.SpotGroup{Region: 12002, Position: solar.At(2, 35), Spots: giant}, solar.SpotGroup{Region: 12003, Position: solar.At(0, -85), Spots: pore})
	for _, flare := range []solar.Flare{{Region: 12002, Peak: ago(9)}, {Position: solar.At(0, 37), Peak: ago(5)}, {Region: 12002, Peak: ago(2)}} {
		flare.Class = 2 * solar.ClassC
		s.flare(flare)
	}
	got := map[string]string{}
	for _, p := range must(Issue(t.Context(), builtIn(t, pretrained.Main), s.feeds(), now))(t).Predictions {
		got[p.Name()] = p.Basis.String() + ": " + p.Why()
	}
	// The newest flare would have no region yet, were the forecast live.
	if !strings.HasPrefix(got["12002"], "Flares+Sunspots+Magnetograms") || !strings.HasSuffix(got["12002"], "; 2 flares in a day") ||
		got["12003"] != "Flares+Sunspots: at the limb, judged by its spots" || got["12001"] != "Flares+Magnetograms: weak or simple field" || len(got) != 3 {
		t.Errorf("got %q", got)
	}
}

func TestAModestRegionIsNotCalledStrong(t *testing.T) {
	for chance, want := range map[float64]string{0.006: "modest field", 0.3: "strong twisted field"} {
		if got := (Prediction{Drivers: []Driver{{Feature: "TOTUSJH", Effect: 1}}, Chances: &Chances{M: chance}}).Why(); got != want {
			t.Errorf("at %g, got %q, want %q", chance, got, want)
		}
	}
}

func TestAnAllClearHoldsForAShorterWindowAndAHigherLimit(t *testing.T) {
	serving, feeds := builtIn(t, pretrained.Main), fileFeeds(t, pretrained.SharpFile, pretrained.FlaresFile)
	given := 0
	for at := year(2015); at.Before(year(2016)); at = at.AddDate(0, 0, 1) {
		isClear := func(horizon time.Duration, limit float64) bool {
			feeds.Target, feeds.AllClearBelow = solar.Target{Class: solar.ClassX, Horizon: horizon}, limit
			return must(Issue(t.Context(), serving, feeds, at))(t).Clearance.Answer == Clear
		}
		if isClear(24*time.Hour, 0.05) {
			given++
		} else if longer, stricter := isClear(48*time.Hour, 0.05), isClear(24*time.Hour, 0.025); longer || stricter {
			t.Errorf("at %s, X-24h is not clear under 0.05; X-48h is: %t; X-24h under 0.025 is: %t", at, longer, stricter)
		}
	}
	if given == 0 || given == 365 {
		t.Errorf("%d days are clear, so nothing was compared", given)
	}
}

func TestAdviceNamesTheLatestGoodStartOnlyIfTheRiskRises(t *testing.T) {
	for want, risks := range map[string][]float64{
		"The risk then rises. The latest that is about as good: 11%, starting at 02h.": {0.11, 0.1, 0.11, 0.2},
		"The earliest that is about as good: 11%, starting at 01h.":                    {0.2, 0.11, 0.1},
	} {
		var plan Plan
		for hour, risk := range risks {
			plan.Starts = append(plan.Starts, Start{year(2025).Add(time.Duration(hour) * time.Hour), risk})
		}
		plan.Compare()
		if advice := plan.Advice("15h"); advice[len(advice)-1] != want {
			t.Errorf("for %v, got %q, want it to end with %q", risks, advice, want)
		}
	}
}

func TestSpotsAloneAreDangerousButMakeNoXFlareLikely(t *testing.T) {
	s := newScene()
	s.listed(12, solar.SpotGroup{Region: 12002, Position: solar.At(10, -84), Spots: giant})
	if got := *must(Issue(t.Context(), builtIn(t, pretrained.Main), s.feeds(), now))(t).Predictions[0].Chances; got.M < 0.3 || got.X > 0.25 {
		t.Errorf("a giant group at the limb that has not flared gets %+v", got)
	}
}
