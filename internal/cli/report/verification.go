package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Verification is the skill of the forecasts that were issued.
type Verification struct {
	// Standing says whether that skill still meets the gate, and Lost that it surely does not.
	Standing string
	Lost     bool
	// CheckedAt is zero if nothing was checked yet.
	CheckedAt time.Time
	Target    string
	Period    solar.Period
	Forecasts int
	Scores    []Score
	Baselines []verify.Baseline
	AllClears []model.AllClears
	Notes     []string
}

// Score is one measure of verified skill.
type Score struct {
	Scope verify.Scope
	Name  string
	skill.Estimate
	Cases, Flaring int
}

var (
	scopeNames       = map[verify.Scope]string{verify.PerRegion: "Regions", verify.WholeDisk: "Whole disk"}
	baselineMeanings = []fact{
		{"Persistence", "What happened in the last horizon happens again"},
		{"Climatology", "Always the flare rate of the training period"},
		{"SWPC", "NOAA's own forecast"},
	}
)

func verificationTerms() []fact {
	return slices.Concat(each(paperScores, func(s score) fact { return fact{s.name, s.title + ": " + s.meaning} }), []fact{
		{"BSS", "Brier skill score of the probabilities; 0 is no better than always giving the flare rate, and 1 is perfect"},
		{"AUC", "The chance that a flaring case outranks a quiet one; 0.5 is chance"},
	}, baselineMeanings)
}

func (v Verification) describe(p painter) section {
	sec := section{Title: "Verification", Text: []string{sentence(v.Standing)}, Notes: v.Notes}
	if v.Forecasts == 0 {
		sec.Text = append(sec.Text, "No forecast has been scored yet, so its skill in service is unknown.")
		return sec
	}
	sec.Text = append(sec.Text, fmt.Sprintf("The scores cover %s of the scheduled %s forecasts, from %s. They were last checked at %s.",
		count(v.Forecasts), v.Target, period(v.Period), moment(v.CheckedAt)))
	scores := table{Caption: "Skill on all cases", Head: []string{"Score", "Value", "Cases", "Flared"}, Stacked: true}
	for _, s := range v.Scores {
		scores.add(scopeNames[s.Scope]+" "+s.Name, overRegions.format(s.Estimate), count(s.Cases), count(s.Flaring))
	}
	baselines := table{Caption: "Beside the baselines, on the same cases, with 95% intervals. 0 is no skill, and 1 is perfect.", Head: []string{"Score", "Baseline", "Ours", "Theirs", "Cases"}, Stacked: true}
	comparison := figure{Caption: "Further right is better. Error bars show 95% intervals, cut off at -1."}
	for _, scope := range []verify.Scope{verify.PerRegion, verify.WholeDisk} {
		var names []string
		var estimates []skill.Estimate
		for _, b := range v.Baselines {
			if b.Scope == scope {
				baselines.add(fmt.Sprint(scopeNames[scope], " ", b.Metric), string(b.Name), overRegions.format(b.Ours), overRegions.format(b.Theirs), count(b.Cases))
				names, estimates = append(names, fmt.Sprint("Our ", b.Metric), fmt.Sprint(b.Name, " ", b.Metric)), append(estimates, b.Ours, b.Theirs)
			}
		}
		if len(names) > 0 {
			least := slices.Min(each(estimates, func(e skill.Estimate) float64 { return min(e.Low, e.Value) }))
			comparison.Panels = append(comparison.Panels,
				p.dots(scopeNames[scope]+": ours and the baselines", linearAxis("Skill on the same cases", max(min(least, 0), -1), 1, 4, 0), overRegions, names, estimates))
		}
	}
	sec.Tables = filled(baselines, scores, allClearTable(v.AllClears))
	if len(comparison.Panels) > 0 {
		sec.Figures = []figure{comparison}
	}
	sec.Terms = slices.DeleteFunc(verificationTerms(), func(term fact) bool {
		return !slices.ContainsFunc(v.Scores, func(s Score) bool { return s.Name == term.Name }) &&
			!slices.ContainsFunc(v.Baselines, func(b verify.Baseline) bool { return string(b.Name) == term.Name || string(b.Metric) == term.Name })
	})
	return sec
}

func allClearTable(records []model.AllClears) table {
	t := table{Caption: "All-clears. A wrong one was followed by a target flare.", Head: []string{"Limit", "Given", "Wrong", "Share wrong"}}
	for _, r := range records {
		t.add("Under "+quantity(100*r.Below)+"%", count(r.Given), count(r.Wrong), share(r.Wrong, r.Given))
	}
	return t
}
