package forecast

import (
	"testing"
	"time"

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
			s.List.Flux = &c.flux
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
