package study

import (
	"fmt"
	"math"
	"testing"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
)

// catching is a classifier that raises no false alarm, and catches so many of each split's 100 flares.
func catching(algorithm model.Algorithm, hits ...int) model.Candidate {
	candidate := model.Candidate{Algorithm: algorithm}
	var matrices []skill.Confusion
	for _, n := range hits {
		matrices = append(matrices, skill.Confusion{TP: n, FN: 100 - n, TN: 100})
		candidate.Validation.Splits = append(candidate.Validation.Splits, model.Split{Confusion: matrices[len(matrices)-1]})
	}
	candidate.Validation.Scores = skill.OverSplits(matrices)
	return candidate
}

func ExampleStudy_Lead() {
	// Both vary a lot between splits, but the SVM is ahead by about as much on each.
	s := Study{Protocol: model.ProtocolPaper, Classifiers: []model.Candidate{
		catching(model.AlgorithmKNN, 60, 70, 80, 90), catching(model.AlgorithmSVM, 65, 76, 85, 96),
	}}
	lead, _ := s.Lead(skill.TSS)
	fmt.Printf("%s leads by %.3f ± %.3f: %t\n", lead.Best.Algorithm, lead.Margin, lead.Noise, lead.Real())
	// Output: SVM leads by 0.055 ± 0.013: true
}

func TestALeadWithinNoiseIsNotReal(t *testing.T) {
	for name, c := range map[string]struct {
		protocol model.Protocol
		knn, svm []int
		noise    float64
	}{
		// The differences are 0.15, -0.05, 0.15 and -0.05, and t is 3.182 for three degrees of freedom.
		"uneven":      {model.ProtocolPaper, []int{70, 70, 70, 70}, []int{85, 65, 85, 65}, 3.182 * math.Sqrt(0.5*0.04/3)},
		"one split":   {model.ProtocolPaper, []int{10}, []int{90}, math.Inf(1)},
		"operational": {model.ProtocolOperational, []int{67, 73}, []int{71, 79}, 1.96 * 0.05},
	} {
		s := Study{Protocol: c.protocol, Classifiers: []model.Candidate{catching(model.AlgorithmKNN, c.knn...), catching(model.AlgorithmSVM, c.svm...)}}
		if lead, _ := s.Lead(skill.TSS); lead.Real() || lead.Best.Algorithm != model.AlgorithmSVM || math.Abs(lead.Noise-c.noise) > 1e-3 {
			t.Errorf("%s: %s leads by %g ± %g, want ± %g", name, lead.Best.Algorithm, lead.Margin, lead.Noise, c.noise)
		}
	}
}

func TestEnoughFeatures(t *testing.T) {
	var removal Removal
	for i, tss := range []float64{0.9, 0.88, 0.895, 0.85, 0.5} {
		removal.WorstFirst = append(removal.WorstFirst, Step{Remaining: 5 - i, Scores: skill.Scores{TSS: skill.Estimate{Value: tss}}})
	}
	expect(t, "enough", 3, removal.Enough().Remaining)
}

func TestNoLeadIsRealOnTooFewRegions(t *testing.T) {
	s := Study{Protocol: model.ProtocolOperational, Classifiers: []model.Candidate{catching(model.AlgorithmKNN, 10), catching(model.AlgorithmSVM, 90)}}
	s.Classifiers[1].Validation.TSS.TooFew = true
	lead, _ := s.Lead(skill.TSS)
	expect(t, "a real lead", false, lead.Real())
}
