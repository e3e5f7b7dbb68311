package report

import (
	"fmt"
	"math"

	"github.com/flare-operator/flare-operator/internal/model/study"
)

// findings answers, before any figure, what a study is read for.
func (s subject) findings() section {
	sec := section{Title: "What the study found"}
	if lead, ok := s.Study.Lead(s.Model.Metric); ok {
		sec.Facts = append(sec.Facts, fact{"Best classifier", s.winner(lead)}, fact{"Is its lead real?", s.lead(lead)})
	}
	top := table{Caption: "The top features, by points over all rankings (figure 7)", Head: []string{"Rank", "Feature", "What it measures"}, Words: true}
	for i, feature := range s.Study.Ranking[:min(len(s.Study.Ranking), 5)] {
		top.add(count(i+1), featureName(feature), keywords[feature].meaning)
	}
	if removal := s.Study.Removal; removal != nil {
		all, enough := removal.WorstFirst[0], removal.Enough()
		answer := fmt.Sprintf("The top %d of %d. With those alone, logistic regression has a TSS of %s, against %s with all. Any fewer lose more than %g (figure 9).",
			enough.Remaining, all.Remaining, decimal(enough.Scores.TSS.Value), decimal(all.Scores.TSS.Value), study.NegligibleLoss)
		if enough.Remaining == 1 {
			answer = fmt.Sprintf("The top one of %d. With it alone, logistic regression has a TSS of %s, against %s with all (figure 9).",
				all.Remaining, decimal(enough.Scores.TSS.Value), decimal(all.Scores.TSS.Value))
		}
		sec.Facts = append(sec.Facts, fact{"How few features suffice?", answer})
	}
	sec.Tables = filled(top)
	return sec
}

func (s subject) winner(lead study.Lead) string {
	text := fmt.Sprintf("%s, with a test %s of %s (figure 5).",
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
