package report

import (
	"fmt"
	"math"

	"github.com/flare-operator/flare-operator/internal/model/study"
)

// findings answers, before any figure, what a study is read for.
func (s subject) findings() section {
	sec := section{Title: "What the study found", Text: s.studyCaution()}
	if lead, ok := s.Study.Lead(s.Model.Metric); ok {
		sec.Facts = append(sec.Facts, fact{"Best classifier", s.winner(lead)}, fact{"Is its lead real?", s.lead(lead)})
	}
	top := table{Caption: "The top features, by points over all rankings (figure 7)", Head: []string{"Rank", "Feature", "What it measures"}, Words: true}
	for i, feature := range s.Study.Ranking[:min(len(s.Study.Ranking), 5)] {
		top.add(count(i+1), featureName(feature), meaningOf(feature))
	}
	if removal := s.Study.Removal; removal != nil {
		sec.Facts = append(sec.Facts, fact{"How few features suffice?", s.fewest(removal)})
	}
	sec.Tables = filled(top)
	return sec
}

// studyCaution is for a calibrated model, whose page otherwise gives operational scores.
func (s subject) studyCaution() []string {
	if s.Model.PaperValidation == nil {
		return nil
	}
	return []string{"The study was run before calibration, under the paper's protocol, so its scores overstate operational skill."}
}

func (s subject) fewest(removal *study.Removal) string {
	all, enough, rows := removal.WorstFirst[0], removal.Enough(), "On the test splits"
	if s.operational() {
		rows = "On held-out training rows"
	}
	answer := fmt.Sprintf("The top %d of %d. %s, logistic regression then has a TSS of %s, against %s with all (figure 9).",
		enough.Remaining, all.Remaining, rows, decimal(enough.Scores.TSS.Value), decimal(all.Scores.TSS.Value))
	if enough.Remaining > 1 {
		answer += fmt.Sprintf(" Any fewer lose more than %g.", study.NegligibleLoss)
	}
	return answer
}

func (s subject) winner(lead study.Lead) string {
	text := fmt.Sprintf("%s, with a test %s of %s in figure 5.",
		algorithmName(lead.Best.Algorithm), s.Model.Metric, s.testError().format(lead.Best.Validation.Of(s.Model.Metric)))
	if lead.Best.Algorithm != s.Model.Algorithm {
		text += " The model itself uses " + algorithmName(s.Model.Algorithm) + "."
	}
	return text
}

func (s subject) lead(lead study.Lead) string {
	margin := fmt.Sprintf("%s is %s behind", algorithmName(lead.Next.Algorithm), decimal(lead.Margin))
	if math.IsInf(lead.Noise, 1) {
		return "Unknown. " + margin + ", but there were too few test splits or regions to measure chance."
	}
	answer, method := "It could be chance", "a corrected resampled t-test on the same splits"
	if lead.Real() {
		answer = "Yes"
	}
	if s.operational() {
		method = "resampling whole regions"
	}
	return fmt.Sprintf("%s. %s, and chance alone gives gaps of up to %s (95%%, by %s).", answer, margin, decimal(lead.Noise), method)
}
