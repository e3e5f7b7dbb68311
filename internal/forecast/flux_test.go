package forecast

import (
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

func TestALiveFeedsFluxAndClockCount(t *testing.T) {
	const third = 1.0 / 3
	for name, c := range map[string]struct {
		flux   solar.XRayFlux
		flares solar.Flares
		reason string
	}{
		"quiet":                    {solar.XRayFlux{Class: solar.ClassB, At: ago(0.05)}, nil, "UnderLimit"},
		"just under the class":     {solar.XRayFlux{Class: 9.9 * solar.ClassC, At: now}, nil, "UnderLimit"},
		"at the class, not listed": {solar.XRayFlux{Class: solar.ClassM, At: now}, nil, "FlareInProgress"},
		"stopped":                  {solar.XRayFlux{Class: solar.ClassB, At: ago(0.25)}, nil, "FlaresUnavailable"},
		"slow clock, quiet":        {solar.XRayFlux{Class: solar.ClassB, At: ago(-third)}, nil, "UnderLimit"},
		"slow clock, in progress": {
			solar.XRayFlux{Class: solar.ClassB, At: ago(-third)},
			solar.Flares{{Start: ago(-0.1), Peak: ago(-0.2), Ongoing: true, Class: 9 * solar.ClassX}}, "FlareInProgress",
		},
		"clock days behind": {solar.XRayFlux{Class: solar.ClassB, At: ago(-48)}, nil, "FlaresUnavailable"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene()
			s.List.Flux, s.List.Coverage[0].End = &c.flux, c.flux.At
			for _, flare := range c.flares {
				s.flare(flare)
			}
			f := must(s.issue(t))(t)
			if string(f.Clearance.Reason) != c.reason || f.Flux == nil || *f.Flux != c.flux {
				t.Errorf("got %+v with flux %v, want %s", f.Clearance, f.Flux, c.reason)
			}
			if len(c.flares) > 0 && s.List.Flares[1].Peak.Sub(now) < time.Minute {
				t.Error("the source's list, which others share, was changed")
			}
		})
	}
}

func TestALiveListMustKeepUpWithTheFlux(t *testing.T) {
	for name, c := range map[string]struct {
		measured float64
		covered  solar.Period
		want     Reason
	}{
		"a few minutes behind":     {0, solar.Period{Start: ago(720), End: ago(0.1)}, UnderLimit},
		"an hour behind":           {0, solar.Period{Start: ago(720), End: ago(1)}, FlaresUnavailable},
		"behind, on a slow clock":  {-2, solar.Period{Start: ago(720), End: ago(-1)}, FlaresUnavailable},
		"known from the flux only": {0, solar.Period{Start: ago(6), End: now}, FlaresIncomplete},
	} {
		s := newScene()
		s.List.Flux, s.List.Coverage = &solar.XRayFlux{Class: solar.ClassB, At: ago(c.measured)}, solar.Coverage{c.covered}
		if f := must(s.issue(t))(t); f.Clearance.Reason != c.want || f.Lost.Has(outlook.Flares) != (c.want != UnderLimit) {
			t.Errorf("%s: got %+v with %s lost, want %s", name, f.Clearance, f.Lost, c.want)
		}
	}
}

func TestAFrozenFluxAgesOnASlowClock(t *testing.T) {
	for firstRead, want := range map[float64]Reason{0.1: UnderLimit, 0.25: FlaresUnavailable} {
		s := newScene()
		s.List.Flux, s.List.Coverage[0].End = &solar.XRayFlux{Class: solar.ClassB, At: ago(-2)}, ago(-2)
		feeds := s.feeds()
		feeds.Heartbeat = Heartbeat{ByFeed: ago(-2), ByUs: ago(firstRead)}
		f := must(Issue(t.Context(), must(trained())(t), feeds, now))(t)
		if f.Clearance.Reason != want || !f.Flux.At.Equal(ago(firstRead)) {
			t.Errorf("first read %gh ago: got %+v with flux %v, want %s", firstRead, f.Clearance, f.Flux, want)
		}
	}
}
