package model

import (
	"fmt"
	"strings"

	"github.com/flare-operator/flare-operator/internal/model/skill"
)

// MinFlaringRegions is the least evidence on which an operational model can pass the gate.
const MinFlaringRegions = 10

// Gate is the least skill that a model must show to be served. MinBSS applies to operational models only.
type Gate struct {
	MinTSS, MinSSW, MinCSW, MinBSS float64
}

// Verdict is the gate's decision.
type Verdict struct {
	Passed bool `json:"passed"`
	// TooLittleEvidence says that too few flaring regions were tested, whatever the scores.
	TooLittleEvidence bool `json:"tooLittleEvidence,omitempty"`
	// Message gives the scores that passed, or each shortfall and its size.
	Message string `json:"message"`
}

// Check compares a model's validated scores, unrounded, with the minimums.
func (g Gate) Check(m *Model) Verdict {
	var verdict Verdict
	var met, missed []string
	if regions := m.Validation.FlaringTestRegions; m.Protocol == ProtocolOperational && regions < MinFlaringRegions {
		verdict.TooLittleEvidence = true
		missed = append(missed, fmt.Sprintf("too little evidence: flaring test regions number %d, which is %d short of %d "+
			"(use a longer dataset or an earlier testFrom)", regions, MinFlaringRegions-regions, MinFlaringRegions))
	}
	compare := func(name string, score, minimum float64) {
		if score >= minimum {
			met = append(met, fmt.Sprintf("%s %.3f", name, score))
			return
		}
		missed = append(missed, fmt.Sprintf("%s %.3f is %.2g below min%s %g", name, score, minimum-score, name, minimum))
	}
	minimums := map[skill.Metric]float64{skill.TSS: g.MinTSS, skill.SSW: g.MinSSW, skill.CSW: g.MinCSW}
	for _, metric := range skill.Metrics {
		compare(string(metric), m.Validation.Of(metric).Value, minimums[metric])
	}
	if bss := m.Validation.BSS; bss != nil {
		compare("BSS", bss.Value, g.MinBSS)
	}
	protocol := strings.ToLower(string(m.Protocol))
	if verdict.Passed = len(missed) == 0; verdict.Passed {
		verdict.Message = fmt.Sprintf("passed the gate under the %s protocol: %s", protocol, strings.Join(met, ", "))
	} else {
		verdict.Message = fmt.Sprintf("failed the gate under the %s protocol: %s", protocol, strings.Join(missed, "; "))
	}
	return verdict
}

// allows returns the test that a threshold tuned for one metric must pass: the minimums of the other two.
func (g Gate) allows(tuned skill.Metric) func(skill.Confusion) bool {
	return func(c skill.Confusion) bool {
		return (tuned == skill.TSS || c.TSS() >= g.MinTSS) &&
			(tuned == skill.SSW || c.SSW() >= g.MinSSW) &&
			(tuned == skill.CSW || c.CSW() >= g.MinCSW)
	}
}
