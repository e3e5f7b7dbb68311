package forecast

import (
	"cmp"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/solar"
)

func TestRegionThatOnlyTheFlareListKnows(t *testing.T) {
	newer := solar.SpotGroup{Region: 12003, Position: solar.At(0, -40), Spots: pore}
	for name, test := range map[string]struct {
		flare solar.Flare
		alter func(*scene)
		want  Answer
	}{
		"in plain sight":        {solar.Flare{Region: 12002, Position: solar.At(0, 40)}, nil, Unknown},
		"somewhere":             {solar.Flare{Region: 12002}, nil, Unknown},
		"just now":              {solar.Flare{Region: 12002, Peak: ago(2)}, nil, Unknown},
		"beside a new patch":    {solar.Flare{Region: 12002}, func(s *scene) { s.patch(0, 40, small, 1) }, Unknown},
		"at the limb":           {solar.Flare{Region: 12002, Position: solar.At(0, 75)}, nil, Unknown},
		"at the limb, reported": {solar.Flare{Region: 12002, Position: solar.At(0, 75)}, func(s *scene) { s.listed(1) }, Clear},
		"newer than the report": {solar.Flare{Region: 12002}, func(s *scene) { s.listed(20) }, Clear},
		"newer, and active":     {solar.Flare{Region: 12002, Class: solar.ClassC}, func(s *scene) { s.listed(20) }, Unknown},
		"lost by the report":    {solar.Flare{Region: 12002}, func(s *scene) { s.listed(20, newer) }, Unknown},
		"set since a report":    {solar.Flare{Region: 12002}, func(s *scene) { s.listed(44, group(80, pore)); s.listed(20, newer) }, Clear},
		"already scored":        {solar.Flare{Region: 12001}, nil, Clear},
		"no number":             {solar.Flare{}, nil, Clear},
		"an impossible number":  {solar.Flare{Region: 13995}, nil, Clear},
	} {
		s := newScene()
		test.flare.Peak, test.flare.Class = cmp.Or(test.flare.Peak, ago(10)), cmp.Or(test.flare.Class, solar.ClassB)
		if s.flare(test.flare); test.alter != nil {
			test.alter(s)
		}
		if f := must(Issue(t.Context(), builtIn(t, pretrained.Main), s.feeds(), now))(t); f.Clearance.Answer != test.want {
			t.Errorf("%s: got %+v, want %s", name, f.Clearance, test.want)
		}
	}
}

func TestASilentListIsNotBelieved(t *testing.T) {
	// A large group crossed the disk, and set a week ago.
	crossed := func(s *scene) {
		for days := 18.0; days > 7; days-- {
			s.listed(24*days, group(180-13*days, &solar.Spots{Area: 500, Count: 20, Extent: 12, McIntosh: "Ekc", Magnetic: solar.BetaGamma}))
		}
		s.listed(1)
	}
	for name, c := range map[string]struct {
		alter  func(*scene)
		silent bool
	}{
		"only faint flares from a large group": {crossed, true},
		"C flares from it":                     {func(s *scene) { crossed(s); s.flare(solar.Flare{Peak: ago(300), Class: solar.ClassC}) }, false},
		"a list that begins after it":          {func(s *scene) { crossed(s); s.List.Coverage[0].Start = ago(150) }, false},
		"empty":                                {func(s *scene) { s.List.Flares = nil }, true},
		"empty on a spotless Sun":              {func(s *scene) { s.List.Flares, s.Archive.Tracks = nil, nil; s.listed(1) }, false},
		"empty beside the X-rays":              {func(s *scene) { s.List.Flares, s.List.Flux = nil, &solar.XRayFlux{Class: solar.ClassB, At: now} }, false},
		"ten days, small region":               {func(s *scene) { s.List.Flares[0].Peak = ago(240) }, false},
		"ten days, large region":               {func(s *scene) { s.List.Flares[0].Peak = ago(240); s.patch(0, 30, large, 1) }, true},
	} {
		for _, serving := range []*model.Model{builtIn(t, pretrained.Main), format1(t)} {
			s := newScene()
			c.alter(s)
			feeds := s.feeds()
			feeds.AllClearBelow = 0.999
			if f := must(Issue(t.Context(), serving, feeds, now))(t); (f.Clearance.Reason == FlaresIncomplete) != c.silent || f.Disk.Unheard != c.silent {
				t.Errorf("%s: got %+v", name, f.Clearance)
			}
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

func TestAFreshRecordOfNoPatchRulesOutAnAllClear(t *testing.T) {
	for hours, want := range map[float64]Answer{1: Unknown, 100: Clear, -1: Clear} {
		s := newScene()
		s.Archive.Nameless = []solar.Instant{solar.InstantOf(ago(hours))}
		if f := must(Issue(t.Context(), builtIn(t, pretrained.Main), s.feeds(), now))(t); f.Clearance.Answer != want {
			t.Errorf("%g hours ago: got %+v, want %s", hours, f.Clearance, want)
		}
	}
}
