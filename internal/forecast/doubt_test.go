package forecast

import (
	"testing"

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

func TestAlarmOverrulesALimitAboveTheEverydayChance(t *testing.T) {
	for limit, want := range map[float64]string{0.02: "UnderLimit", 0.05: "RegionInAlarm"} {
		f := Forecast{
			IssuedAt: now, ObservedAt: now, Predictions: []Prediction{{Alarm: true}},
			Disk: &Disk{Probability: 0.01, Rate: 0.03}, Clearance: Clearance{Below: limit},
		}
		if f.clear(nil, flareView{}, nil, 0); f.Clearance.Reason != want {
			t.Errorf("under a limit of %g, got %+v, want %s", limit, f.Clearance, want)
		}
	}
}
