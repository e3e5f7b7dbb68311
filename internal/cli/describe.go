package cli

import (
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
)

func heading(object v1alpha1.Object, simulated bool, text string) string {
	if simulated && !strings.Contains(text, "SIMULATED") { // a condition's message has said so
		text = "SIMULATED. " + text
	}
	return "\n" + printable(object.GetName()+": "+text) + "\n"
}

func stamp(t *metav1.Time) string { return t.UTC().Format(time.RFC3339) }

func notes(lines []string) (text string) {
	for _, line := range lines {
		text += "Note: " + printable(line) + "\n"
	}
	return text
}

// describeModel shows a comparison of classifiers and a study, if the model has them.
func describeModel(object *v1alpha1.FlareModel) (text string) {
	status := object.Status
	if len(status.Candidates) > 1 {
		rows := [][]string{{"ALGORITHM", "TSS", "SSW", "CSW", "MAC"}}
		for _, candidate := range status.Candidates {
			skill := candidate.Skill
			with := func(value, spread float64) string { return fmt.Sprintf("%.3f ± %.3f", value, spread) }
			rows = append(rows, []string{string(candidate.Algorithm), with(skill.TSS, skill.Spread.TSS),
				with(skill.SSW, skill.Spread.SSW), with(skill.CSW, skill.Spread.CSW), with(skill.MAC, skill.Spread.MAC)})
		}
		text += heading(object, status.Simulated, "classifiers under the "+status.Candidates[0].Skill.Protocol+" protocol") + formatRows(rows) + notes(status.Notes)
	}
	if study := status.Study; study != nil {
		text += heading(object, status.Simulated, "study") + formatRows([][]string{
			{"Features, best first", strings.Join(convert.Texts[string](study.Ranking), " ")},
			{"Reduced set", strings.Join(convert.Texts[string](study.ReducedFeatures), " ")},
		})
	}
	return text
}
