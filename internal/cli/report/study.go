package report

import (
	"fmt"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
)

// studyFigures has the paper's numbers. Each draws an empty figure if it has nothing to show.
var studyFigures = []struct {
	number int
	title  string
	draw   func(subject) figure
}{
	{1, "Catalogue matches", subject.matches},
	{2, "F-score of each feature", subject.fScores},
	{3, "The method", subject.method},
	{5, "The classifiers compared", subject.classifiers},
	{6, "Each feature alone", subject.alone},
	{7, "Features ranked by points", subject.points},
	{8, "Features for severe and for clear space weather", subject.leanings},
	{9, "Removing features one at a time", subject.removal},
	{10, "Correlated features", subject.correlations},
	{11, "Distributions by class", subject.distributions},
}

func (s subject) study() section {
	sec := section{Title: "The study"}
	if s.Study == nil {
		sec.Text = []string{"The feature analyses were not asked for. Turn on “study” in the FlareModel to run them."}
		if s.pretrained() {
			sec.Text = []string{"A pretrained model comes without its rows, so it has no feature analyses."}
		}
		if s.Origin.CrossCheck != nil {
			matches := s.matches()
			matches.Title = studyFigures[0].title
			sec.Figures = []figure{matches}
		}
		return sec
	}
	sec.Text = append(s.studyCaution(), "Figures are numbered as in Sinha et al. (2022), whose figure 4 has no counterpart here. "+s.Study.Basis)
	for _, entry := range studyFigures {
		fig := entry.draw(s)
		fig.Title = fmt.Sprintf("Figure %d. %s", entry.number, entry.title)
		for _, missing := range s.Study.Unavailable {
			if missing.Figure == entry.number {
				fig = fig.lacking(sentence(missing.Reason))
			}
		}
		if len(fig.Panels) == 0 && len(fig.Unavailable) == 0 {
			fig = fig.lacking("The study holds no result for this analysis.")
		}
		sec.Figures = append(sec.Figures, fig)
	}
	return sec
}

// studyError is the uncertainty of the feature analyses.
func (s subject) studyError() uncertainty {
	if s.operational() {
		return deviationOver("the held-out training folds")
	}
	return s.testError()
}

func (u uncertainty) note() string { return " Error bars show " + u.meaning + "." }

func (s subject) matches() figure {
	c := s.Origin.CrossCheck
	if c == nil {
		return figure{}.lacking("This dataset was not built from two flare catalogues, so there is nothing to match.")
	}
	names := []string{"Peaks within 2 min", "Peaks within 15 min", "Region in one list only", "No match", "Not checked"}
	values := []int{c.Strict, c.Lenient, c.Unnumbered, c.Unmatched, c.Unchecked}
	numbers := table{Head: []string{"Outcome", "Flares"}}
	for i, name := range names {
		numbers.add(name, plain(values[i]))
	}
	return figure{
		Panels: []panel{s.counts("Flares matched in a second catalogue", "Flares", names, values)}, Tables: []table{numbers},
		Caption: "A match has the same class and NOAA region in both catalogues. Each flare is counted once, in the first row " +
			"that fits it. Those not checked lie outside one catalogue's coverage. Many without a match put the labels in doubt.",
	}
}

func (s subject) classifiers() figure {
	candidates, u := s.Study.Classifiers, s.testError()
	if len(candidates) == 0 {
		return figure{}
	}
	names := each(candidates, func(c model.Candidate) string { return algorithmName(c.Algorithm) })
	estimates := each(paperScores, func(sc score) []skill.Estimate {
		return each(candidates, func(c model.Candidate) skill.Estimate { return sc.of(c.Validation.Scores) })
	})
	var panels []panel
	for i, sc := range paperScores {
		panels = append(panels, s.dots(sc.title, s.scoreAxis(sc.name, u, slices.Concat(estimates...)), u, names, estimates[i]))
	}
	scores := table{Caption: "Test scores", Head: u.head("Algorithm")}
	matrices := table{Caption: "Confusion matrices", Head: confusionHead("Algorithm")}
	for i, c := range candidates {
		// Each classifier's typical split is another one, so only the sums cover the same rows.
		var sum skill.Confusion
		for _, split := range c.Validation.Splits {
			sum = sum.Plus(split.Confusion)
		}
		panels = append(panels, s.confusion(names[i], sum))
		scores.add(u.cells(c.Validation.Scores, names[i])...)
		matrices.add(confusionCells(sum, names[i])...)
	}
	covers := "all tested rows"
	if splits := len(candidates[0].Validation.Splits); !s.operational() && splits > 1 {
		covers = fmt.Sprintf("the test rows of all %d splits together", splits)
	}
	return figure{
		Panels: panels, Tables: []table{scores, s.tuningTable(candidates), matrices},
		Caption: "The classifiers on the same test rows. Further right is better, and one whose SSW is below its CSW leans to " +
			"“no flare”." + u.note() + " " + confusionCaption(covers),
	}
}
