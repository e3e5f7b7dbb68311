package report

import (
	"fmt"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
)

// uncertainty is a way to show how far an estimate varies.
type uncertainty struct {
	// meaning completes "Error bars show ...".
	meaning string
	bounds  func(skill.Estimate) (low, high float64)
	format  func(skill.Estimate) string
	// columns end the names of the columns that follow a score's own, and parts gives their numbers.
	columns []string
	parts   func(skill.Estimate) []float64
}

var overRegions = uncertainty{
	meaning: "95% intervals from resampling whole regions",
	bounds:  func(e skill.Estimate) (float64, float64) { return e.Low, e.High },
	format:  func(e skill.Estimate) string { return unsignedZeros(e.String()) },
	columns: []string{"low", "high"},
	parts:   func(e skill.Estimate) []float64 { return []float64{e.Low, e.High} },
}

func deviationOver(draws string) uncertainty {
	return uncertainty{
		meaning: "one standard deviation over " + draws,
		bounds:  func(e skill.Estimate) (float64, float64) { return e.Value - e.Spread, e.Value + e.Spread },
		format:  func(e skill.Estimate) string { return decimal(e.Value) + " ± " + decimal(e.Spread) },
		columns: []string{"SD"},
		parts:   func(e skill.Estimate) []float64 { return []float64{e.Spread} },
	}
}

// testError is the uncertainty of scores on test rows.
func (s subject) testError() uncertainty {
	if s.operational() {
		return overRegions
	}
	splits := len(s.Model.Validation.Splits)
	u := deviationOver(fmt.Sprintf("the %d splits", splits))
	if splits < 2 {
		u.meaning = "nothing, as one split gives no measure of spread"
		u.format = func(e skill.Estimate) string { return decimal(e.Value) }
	}
	return u
}

// score is one of the four that the paper compares.
type score struct {
	name, title, meaning string
	of                   func(skill.Scores) skill.Estimate
}

func (s score) term() fact { return fact{s.name, s.title + ": " + s.meaning} }

var paperScores = []score{
	{"TSS", "True skill statistic", "hit rate less false alarm rate; 0 is chance, 1 is perfect", func(s skill.Scores) skill.Estimate { return s.TSS }},
	{"MAC", "Macro accuracy", "the mean accuracy of the two classes; 0.5 is chance", func(s skill.Scores) skill.Estimate { return s.MAC }},
	{"SSW", "Severe space weather", "hits less misses, over the cases that flared", func(s skill.Scores) skill.Estimate { return s.SSW }},
	{"CSW", "Clear space weather", "correct silences less false alarms, over the quiet cases", func(s skill.Scores) skill.Estimate { return s.CSW }},
}

// head and cells give the four scores with one number in each column.
func (u uncertainty) head(first ...string) []string {
	for _, sc := range paperScores {
		first = slices.Concat(first, []string{sc.name}, each(u.columns, func(end string) string { return sc.name + " " + end }))
	}
	return first
}

func (u uncertainty) cells(scores skill.Scores, first ...string) []string {
	for _, sc := range paperScores {
		parts := each(u.parts(sc.of(scores)), decimal)
		if sc.of(scores).TooFew {
			clear(parts)
		}
		first = slices.Concat(first, []string{decimal(sc.of(scores).Value)}, parts)
	}
	return first
}

func (s subject) skill() section {
	v := s.Model.Validation
	tested := fmt.Sprintf("Each split tested %s rows, of which %s flared.", count(v.TestRows), count(v.TestPositives))
	if s.operational() {
		tested = fmt.Sprintf("Tested from %s on %s rows, of which %s flared. They belong to %s regions, of which %s flared.",
			period(v.Tested), count(v.TestRows), count(v.TestPositives), count(v.TestRegions), count(v.FlaringTestRegions))
	}
	glossary := append(each(paperScores, score.term), fact{"Bias", "SSW less CSW; above 0, the model leans to alarms"}, fact{"Precision", "The share of alarms that a flare followed"})
	figures, text := []figure{s.confusionFigure()}, []string{tested}
	if v.BSS != nil {
		glossary = append(glossary,
			fact{"BSS", "Brier skill score of the probabilities; 0 is no better than always giving the test rows' flare rate"},
			fact{"AUC", "The chance that a flaring case outranks a quiet one; 0.5 is chance"},
			fact{"Log loss", "The mean surprise at an outcome, in nats; lower is better"})
		figures, text = append(figures, s.reliability("Region", "Rows", v.Reliability)), append(text, calibration(v.Reliability))
	}
	tables := []table{s.scoreTable(true)}
	if v.Baselines != nil && v.BSS != nil && v.AUC != nil {
		compared, terms := besideBaselines(*v.BSS, *v.AUC, v.Baselines, "Each is scored on the same rows.")
		tables, glossary = append(tables, compared), append(glossary, terms...)
	}
	if s.Model.PaperValidation != nil {
		paper := s.asTrained().scoreTable(false)
		paper.Caption = "Before calibration, for comparison with the literature only: these overstate operational skill. " + paper.Caption
		tables = append(tables, paper)
	}
	return section{Title: "Skill", Text: text, Tables: tables, Terms: glossary, Figures: figures}
}

// besideBaselines also explains the baselines. A model of format 1 has none, so its scores stand alone.
func besideBaselines(bss, auc skill.Estimate, b *model.Baselines, note string) (table, []fact) {
	scores := table{Caption: "0 is no skill, and 1 is perfect. " + note, Head: []string{"Score", "Ours"}, Stacked: true}
	if b == nil {
		scores.add("BSS", overRegions.format(bss))
		scores.add("AUC", overRegions.format(auc))
		return scores, nil
	}
	scores.Head = append(scores.Head, "Baseline", "Theirs")
	scores.add("BSS", overRegions.format(bss), "Climatology", overRegions.format(b.ClimatologyBSS))
	scores.add("TSS", overRegions.format(b.OurTSS), "Persistence", overRegions.format(b.PersistenceTSS))
	scores.add("AUC", overRegions.format(auc), "Guessing", decimal(0.5))
	return scores, baselineMeanings[:2]
}

func (s subject) scoreTable(gated bool) table {
	v, u := s.Model.Validation, s.testError()
	t := table{
		Caption: fmt.Sprintf("%s protocol. Ranges show %s.", s.Model.Protocol, u.meaning),
		Head:    []string{"Score", "Value"},
	}
	if gated {
		t.Head = append(t.Head, "Gate's minimum")
	}
	minimums := map[string]string{"TSS": quantity(s.Gate.MinTSS), "SSW": quantity(s.Gate.MinSSW), "CSW": quantity(s.Gate.MinCSW), "BSS": quantity(s.Gate.MinBSS)}
	add := func(name string, e *skill.Estimate) {
		if e != nil {
			t.add([]string{name, u.format(*e), minimums[name]}[:len(t.Head)]...)
		}
	}
	for _, sc := range paperScores {
		add(sc.name, new(sc.of(v.Scores)))
	}
	add("Bias", &v.Bias)
	add("Precision", &v.Precision)
	add("BSS", v.BSS)
	add("AUC", v.AUC)
	add("Log loss", v.LogLoss)
	return t
}

func confusionHead(first ...string) []string {
	return append(first, "Hits", "Misses", "False alarms", "Correct silences", "TSS")
}

func confusionCells(c skill.Confusion, first ...string) []string {
	return append(first, plain(c.TP), plain(c.FN), plain(c.FP), plain(c.TN), decimal(c.TSS()))
}

func confusionCaption(covers string) string {
	return "A confusion matrix counts " + covers + ": its rows are what happened, its columns what the model said, " +
		"and each percentage is of its row. Misses are the dangerous error."
}

func (s subject) confusionFigure() figure {
	v, covers := s.Model.Validation, "the split whose TSS is nearest the mean"
	if s.operational() {
		covers = "all tested rows"
	}
	splits := table{Head: confusionHead("Test part", "Its own best hyperparameters")}
	if len(v.Splits) != 1 {
		splits.add(confusionCells(v.Confusion, "As drawn", "")...)
	}
	for i, split := range v.Splits {
		name := fmt.Sprintf("Split %d", i+1)
		if s.operational() {
			name = period(split.Tested)
		}
		splits.add(confusionCells(split.Confusion, name, hyperparameters(split.Params))...)
	}
	return figure{
		Title: "Confusion matrix", Caption: confusionCaption(covers), Tables: []table{splits},
		Panels: []panel{s.confusion(algorithmName(s.Model.Algorithm), v.Confusion)},
	}
}

func (s subject) candidates() section {
	s = s.asTrained()
	tried, u := s.Model.Candidates, s.testError()
	text := fmt.Sprintf("The candidate with the best mean test %s is kept.", s.Model.Metric)
	switch {
	case s.Model.PaperValidation != nil && (s.Calibration == nil || s.Calibration.Candidates == nil):
		return section{Title: "Candidates", Text: []string{"The classifier was chosen before calibration, and this report does not record among which."}}
	case s.pretrained():
		text = "The algorithm was chosen when this model was trained, elsewhere."
	case len(tried) < 2:
		text = "One algorithm was asked for. With “algorithm: Best”, all four are compared."
	case s.operational():
		text = "The winner was chosen on held-out training folds alone, so another may score higher on the test rows."
	}
	if s.Calibration != nil {
		text += fmt.Sprintf(" That was under the paper's protocol, on the %s rows of %s, before any calibration.", count(s.Dataset.Rows), s.Origin.Name)
	}
	scores := table{
		Caption: "Test scores. Ranges show " + u.meaning + ".",
		Head:    append([]string{"Algorithm"}, each(paperScores, func(sc score) string { return sc.name })...),
	}
	for _, c := range tried {
		scores.add(append([]string{s.candidateName(c)}, each(paperScores, func(sc score) string { return u.format(sc.of(c.Validation.Scores)) })...)...)
	}
	return section{Title: "Candidates", Text: []string{text}, Tables: []table{scores, s.tuningTable(tried)}}
}

func (s subject) candidateName(c model.Candidate) string {
	if c.Algorithm == s.Model.Algorithm {
		return algorithmName(c.Algorithm) + " (kept)"
	}
	return algorithmName(c.Algorithm)
}

func (s subject) tuningTable(candidates []model.Candidate) table {
	tuning := table{Caption: "Tuning", Head: []string{"Algorithm", "Hyperparameters", fmt.Sprintf("%s on held-out folds", s.Model.Metric)}}
	for _, c := range candidates {
		tuning.add(s.candidateName(c), hyperparameters(c.Params), decimal(c.HeldOut))
		if c.Algorithm == s.Model.Algorithm && s.Model.Refit && c.Params != s.Model.Params {
			tuning.Caption += ". After the test, the model was tuned again on all rows, to " + hyperparameters(s.Model.Params) + "."
		}
	}
	return tuning
}
