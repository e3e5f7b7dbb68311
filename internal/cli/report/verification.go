package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
)

var (
	scopeNames       = map[string]string{"Regions": "Regions", "WholeDisk": "Whole disk"}
	baselineMeanings = []fact{
		{"Persistence", "What happened in the last horizon happens again"},
		{"Climatology", "Always the flare rate of the training period"},
		{"SWPC", "NOAA's own forecast"},
	}
)

func verificationTerms() []fact {
	return slices.Concat(each(paperScores, score.term), []fact{
		{"BSS", "Brier skill score of the probabilities; 0 is no better than always giving the flare rate, and 1 is perfect"},
		{"AUC", "The chance that a flaring case outranks a quiet one; 0.5 is chance"},
	}, baselineMeanings)
}

// verification shows the skill of the forecasts that were issued.
func (f Forecast) verification(p painter) section {
	var standing string
	if skillful := v1alpha1.Condition(&f, v1alpha1.ConditionSkillful); skillful.Reason != v1alpha1.ReasonProgressing {
		standing = sentence(skillful.Message)
	}
	v := cmp.Or(f.Status.Verification, &v1alpha1.Verification{})
	if v.Forecasts == 0 || v.Period == nil {
		return section{Title: "Verification", Text: []string{standing, "No forecast has been scored yet, so its skill in service is unknown."}, Notes: v.Notes}
	}
	return p.verified("Verification", v, standing, fmt.Sprintf("The scores cover %s of the scheduled %s forecasts, from %s. They were last checked at %s.",
		count(v.Forecasts), v.Target, period(solar.Period{Start: v.Period.Start.Time, End: v.Period.End.Time}), moment(v.CheckedAt.Time)))
}

// verified sets scores beside their baselines, in service or in a backtest.
func (p painter) verified(title string, v *v1alpha1.Verification, text ...string) section {
	sec, measured := section{Title: title, Text: text, Notes: v.Notes}, convert.Scores(v)
	scores := table{Caption: "Skill on all cases", Head: []string{"Score", "Value", "Cases", "Flared"}, Stacked: true}
	for _, s := range measured {
		scores.add(scopeNames[s.Scope]+" "+s.Name, convert.Interval(s.Estimate), count(s.Cases), count(s.Flaring))
	}
	baselines := table{Caption: "Beside the baselines, on the same cases, with 95% intervals. 0 is no skill, and 1 is perfect.", Head: []string{"Score", "Baseline", "Ours", "Theirs", "Cases"}, Stacked: true}
	comparison := figure{Caption: "Further right is better. Error bars show 95% intervals, cut off at -1."}
	for _, scope := range slices.Sorted(maps.Keys(scopeNames)) {
		var names []string
		var estimates []skill.Estimate
		for _, b := range v.Baselines {
			if b.Scope == scope {
				baselines.add(fmt.Sprint(scopeNames[scope], " ", b.Metric), b.Name, convert.Interval(b.Ours), convert.Interval(b.Theirs), count(b.Cases))
				names, estimates = append(names, fmt.Sprint("Our ", b.Metric), fmt.Sprint(b.Name, " ", b.Metric)), append(estimates, convert.ReadEstimate(b.Ours), convert.ReadEstimate(b.Theirs))
			}
		}
		if len(names) > 0 {
			least := slices.Min(each(estimates, func(e skill.Estimate) float64 { return min(e.Low, e.Value) }))
			comparison.Panels = append(comparison.Panels,
				p.dots(scopeNames[scope]+": ours and the baselines", linearAxis("Skill on the same cases", max(min(least, 0), -1), 1, 4, 0), overRegions, names, estimates))
		}
	}
	sec.Tables = filled(baselines, scores, allClearTable(cmp.Or(v.WholeDisk, &v1alpha1.WholeDisk{}).AllClear))
	if len(comparison.Panels) > 0 {
		sec.Figures = []figure{comparison}
	}
	sec.Terms = slices.DeleteFunc(verificationTerms(), func(term fact) bool {
		return !slices.ContainsFunc(measured, func(s convert.Score) bool { return s.Name == term.Name }) &&
			!slices.ContainsFunc(v.Baselines, func(b v1alpha1.Baseline) bool { return b.Name == term.Name || b.Metric == term.Name })
	})
	return sec
}

func allClearTable(records []v1alpha1.AllClearRecord) table {
	t := table{Caption: "All-clears. A wrong one was followed by a target flare.", Head: []string{"Limit", "Given", "Wrong", "Share wrong"}}
	for _, r := range records {
		t.add("Under "+quantity(100*r.Below)+"%", count(r.Given), count(r.Wrong), share(r.Wrong, r.Given))
	}
	return t
}
