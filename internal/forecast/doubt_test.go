package forecast

import (
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

func TestRegionThatOnlyTheFlareListKnows(t *testing.T) {
	for name, test := range map[string]struct {
		flare solar.Flare
		want  Answer
	}{
		"in plain sight": {solar.Flare{Region: 12002, Position: solar.At(0, 40)}, Unknown},
		"somewhere":      {solar.Flare{Region: 12002}, Unknown},
		"at the limb":    {solar.Flare{Region: 12002, Position: solar.At(0, 75)}, Clear},
		"already scored": {solar.Flare{Region: 12001}, Clear},
		"no number":      {solar.Flare{}, Clear},
	} {
		s := newScene()
		test.flare.Peak, test.flare.Class = ago(10), solar.ClassB
		s.flare(test.flare)
		if f := must(s.issue(t))(t); f.Clearance.Answer != test.want {
			t.Errorf("%s: got %+v, want %s", name, f.Clearance, test.want)
		}
	}
}

func TestAHigherLimitNeverTakesAnAllClearAway(t *testing.T) {
	m, feeds := must(trained())(t), feedsOf(simulated())
	turned := 0
	for hours := 0; hours < 365*24; hours += 31 {
		at, wasClear := year(2013).Add(time.Duration(hours)*time.Hour), false
		for _, feeds.AllClearBelow = range []float64{0.01, 0.05, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5} {
			f, _ := Issue(t.Context(), m, feeds, at)
			isClear := f.Clearance.Answer == Clear
			if wasClear && !isClear {
				t.Fatalf("at %s a limit of %g gives %+v, and a lower one an all-clear", at, feeds.AllClearBelow, f.Clearance)
			}
			if isClear && !wasClear {
				turned++
			}
			wasClear = isClear
		}
	}
	if turned == 0 {
		t.Error("no limit gave an all-clear")
	}
}

func TestRareClassesHaveAStricterDefault(t *testing.T) {
	for class, want := range map[solar.Class]float64{solar.ClassC: 0.05, solar.ClassM: 0.05, 5 * solar.ClassM: 0.02, solar.ClassX: 0.01} {
		m, feeds := *must(trained())(t), newScene().feeds()
		m.Target.Class, feeds.AllClearBelow = class, 0
		if got := must(Issue(t.Context(), &m, feeds, now))(t).Clearance.Below; got != want {
			t.Errorf("%s has a limit of %g, want %g", class, got, want)
		}
	}
}
