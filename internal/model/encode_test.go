package model

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

func TestDecodeRefusesDamage(t *testing.T) {
	sound := must(must(Train(t.Context(), withFlares(common()), Spec{}))(t).Encode())(t)
	for want, damage := range map[string]func(*stored){
		"has format 3":      func(s *stored) { s.Format = 3 },
		"no format version": func(s *stored) { s.Format = 0 },
		"unknown algorithm": func(s *stored) { s.Model.Algorithm = AlgorithmBest },
		"unknown protocol":  func(s *stored) { s.Model.Protocol = "" },
		"3 scales for 4":    func(s *stored) { s.Predictor.Scales = s.Predictor.Scales[1:] },
		"negative scale":    func(s *stored) { s.Predictor.Scales[0].Knee = -1 },
		"does not suit":     func(s *stored) { s.Predictor.Calibration = nil },
		"runs backwards":    func(s *stored) { s.Predictor.Calibration.Slope = -1 },
		"impossible target": func(s *stored) { s.Model.Target.Horizon = -1 },
		"its covariance":    func(s *stored) { s.Predictor.Population.Covariance = nil },
		"unsound forecast":  func(s *stored) { s.Predictor.Outlook.Disk[outlook.Flares|outlook.Magnetograms].Weights[0] = nil },
		"the whole disk":    func(s *stored) { s.Predictor.Outlook = nil },
		"too long":          func(s *stored) { s.Model.Candidates = make([]Candidate, 10_000) },
		"damaged":           func(s *stored) { s.Classifier = s.Classifier[:9] },
	} {
		var s stored
		if err := json.Unmarshal(sound, &s); err != nil {
			t.Fatal(err)
		}
		damage(&s)
		if _, err := Decode(must(json.Marshal(s))(t)); !invalid.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an invalid error with %q", err, want)
		}
	}
	if _, err := Decode(sound[:len(sound)/2]); !invalid.Is(err) {
		t.Errorf("a cut-off model gives %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, algorithm := range Algorithms {
		m := must(Train(f.Context(), invented(1, 30, -1), Spec{Algorithm: algorithm, Grid: smallGrid}))(f)
		f.Add(must(m.Encode())(f))
	}
	f.Add(must(must(Train(f.Context(), withFlares(common()), Spec{}))(f).Encode())(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Decode(data)
		if err != nil {
			return
		}
		values := make([]float64, len(m.Features))
		must(json.Marshal(m.Effects(values)))(t)
		m.NewScreen().Remove(slices.Clone(values))
		if m.HasOutlook() {
			scene := new(outlook.NewMoment(feature.NewSun(feature.Evidence{}, solar.Period{}), year(2020), nil)).Scene(outlook.Flares)
			if m.Outlook().Disk[outlook.Flares] != nil {
				curve, _ := m.Outlook().ScoreDisk(scene, nil)
				must(json.Marshal(curve))(t)
			}
		}
		values[0] = math.NaN()
		if _, ok := m.Estimate(values); !ok {
			values[0] = 0
		}
		if p := m.Predict(values); p.Probability != nil && !(*p.Probability > 0 && *p.Probability < 1) {
			t.Errorf("the probability is %g", *p.Probability)
		}
	})
}

func BenchmarkTrainOperational(b *testing.B) {
	d := invented(1, 18_800, -5)
	for b.Loop() {
		must(Train(b.Context(), d, Spec{}))(b)
	}
}
