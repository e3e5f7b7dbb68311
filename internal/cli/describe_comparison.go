package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model/skill"
)

func describeComparison(c verify.Comparison) string {
	text := fmt.Sprintf("%s, on the %d slots from %s to %s that all were scored on\n\n",
		c.Target, c.Forecasts, c.Period.Start.UTC().Format(time.DateOnly), c.Period.End.UTC().Format(time.DateOnly))
	rows := [][]string{{"SCOPE", "SCORE", "CASES", "NAME", "VALUE (95%)", "DIFFERENCE (95%)", "FINDING"}}
	for _, score := range c.Scores {
		for i, result := range score.Results {
			var gain string
			if i > 0 {
				gain = describeGain(result.Gain, result.Finding)
			}
			rows = append(rows, []string{
				string(score.Scope), string(score.Metric), fmt.Sprintf("%d, %d flaring", score.Cases, score.Flaring),
				c.Entrants[i], result.Score.String(), gain, string(result.Finding),
			})
		}
	}
	if len(c.Scores) > 0 {
		text += formatRows(rows) + "\n"
	}
	for i, answers := range c.AllClears {
		text += fmt.Sprintf("%s gave %d all-clears, and a flare followed %d of them.\n", c.Entrants[i], answers.TN+answers.FN, answers.FN)
	}
	text += notes(c.Notes) + "\n"
	for i := 1; i < len(c.Entrants); i++ {
		text += conclusion(c, i) + "\n"
	}
	return printable(convert.Labelled(c.Simulated, text))
}

func describeGain(gain skill.Estimate, finding verify.Finding) string {
	if finding == verify.TooFewCases {
		return fmt.Sprintf("%+.3f", gain.Value)
	}
	return fmt.Sprintf("%+.3f (%+.3f to %+.3f)", gain.Value, gain.Low, gain.High)
}

// conclusion says in a sentence how an entrant stands against the first.
func conclusion(c verify.Comparison, entrant int) string {
	found := map[verify.Finding][]string{}
	for _, score := range c.Scores {
		finding := score.Results[entrant].Finding
		found[finding] = append(found[finding], fmt.Sprint(score.Scope, " ", score.Metric))
	}
	name, first := c.Entrants[entrant], c.Entrants[0]
	better, worse := strings.Join(found[verify.Better], ", "), strings.Join(found[verify.Worse], ", ")
	switch {
	case better != "" && worse != "":
		return fmt.Sprintf("MIXED: %s beats %s in %s, and loses in %s.", name, first, better, worse)
	case better != "":
		return fmt.Sprintf("BETTER: %s beats %s by more than chance in %s, and clearly loses in no score.", name, first, better)
	case worse != "":
		return fmt.Sprintf("WORSE: %s loses to %s by more than chance in %s, and clearly wins in no score.", name, first, worse)
	case found[verify.CouldBeChance] != nil:
		return fmt.Sprintf("NO CLEAR DIFFERENCE: what sets %s apart from %s could be chance.", name, first)
	}
	return fmt.Sprintf("TOO FEW CASES to tell %s from %s; compare a longer period.", name, first)
}
