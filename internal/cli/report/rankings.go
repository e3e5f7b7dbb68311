package report

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/model/study"
)

func (s subject) fScores() figure {
	scores := s.Study.FScores
	if len(scores) == 0 {
		return figure{}
	}
	numbers := table{Head: []string{"Feature", "F-score", "Normalised", "Studied"}}
	chart := rowChart{title: "ANOVA F-score", x: linearAxis("F-score over the highest", 0, 1, 5, 0)}
	for _, score := range scores {
		studied := "yes"
		if !score.Studied {
			studied, chart.keys = "no", []key{swatchKey("Studied", blue), swatchKey("Not studied further", white)}
		}
		chart.names = append(chart.names, s.labels[score.Feature])
		numbers.add(featureName(score.Feature), quantity(score.Score), decimal(score.Normalized), studied)
	}
	chart.paint = func(f frame, row int, y vg.Length) {
		bar := f.bar(0, scores[row].Normalized, y)
		if scores[row].Studied {
			fill(f.Canvas, bar, blue)
		} else {
			fill(f.Canvas, bar, white)
			outline(f.Canvas, bar, grey)
		}
		f.writeValue(y, decimal(scores[row].Normalized))
	}
	return figure{
		Panels: []panel{s.rowChart(chart)}, Tables: []table{numbers},
		Caption: "The F-score is the variance between flaring and quiet rows over the variance within them. " +
			"A longer bar is a feature that separates them better, with no classifier involved." + cutNote(len(scores)),
	}
}

func (s subject) alone() figure {
	return s.soloFigure(s.Study.Alone, "Each classifier is trained on one feature at a time. The best is at the top, and a TSS "+
		"of 0 is chance. Where error bars overlap widely, the order means little.")
}

func (s subject) leanings() figure {
	rankings := s.Study.Leanings
	fig := s.soloFigure(rankings, "Logistic regression on one feature at a time, tuned to catch flares (SSW) and to avoid false "+
		"alarms (CSW). A feature that is high in one ranking and low in the other serves only one of those aims.")
	if len(rankings) != 2 {
		return fig
	}
	ranks := table{Caption: "Ranks compared", Head: []string{"Feature", "By " + string(rankings[0].Metric), "By " + string(rankings[1].Metric)}}
	for i, solo := range rankings[0].Features {
		other := slices.IndexFunc(rankings[1].Features, func(o study.Solo) bool { return o.Feature == solo.Feature })
		ranks.add(featureName(solo.Feature), plain(i+1), plain(other+1))
	}
	fig.Tables = slices.Insert(fig.Tables, 0, ranks)
	return fig
}

func (s subject) soloFigure(rankings []study.SoloRanking, caption string) figure {
	u := s.studyError()
	fig := figure{Caption: caption + u.note() + cutNote(len(s.Study.Features))}
	estimates := each(rankings, func(r study.SoloRanking) []skill.Estimate {
		return each(drawn(r.Features), func(solo study.Solo) skill.Estimate { return solo.Scores.Of(r.Metric) })
	})
	for i, ranking := range rankings {
		title := fmt.Sprintf("%s, tuned for %s", algorithmName(ranking.Algorithm), ranking.Metric)
		numbers := table{Caption: fmt.Sprintf("%s: %s", title, hyperparameters(ranking.Params)), Head: u.head("Feature")}
		var names []string
		for _, solo := range ranking.Features {
			names = append(names, s.labels[solo.Feature])
			numbers.add(u.cells(solo.Scores, featureName(solo.Feature))...)
		}
		x := s.scoreAxis(string(ranking.Metric)+" alone", u, slices.Concat(estimates...))
		fig.Panels, fig.Tables = append(fig.Panels, s.dots(title, x, u, names, estimates[i])), append(fig.Tables, numbers)
	}
	return fig
}

// segmentColours alternate between dark and light, so that neighbours differ in grey too.
var segmentColours = []color.NRGBA{grey, sky, blue, yellow, vermilion}

func (s subject) points() figure {
	points := s.Study.Points
	if len(points) == 0 {
		return figure{}
	}
	algorithms := slices.DeleteFunc(slices.Clone(model.Algorithms), func(a model.Algorithm) bool { return points[0].ByAlgorithm[a] == 0 })
	rankings := append([]string{"F-score"}, each(algorithms, algorithmName)...)
	earned := func(p study.Points) []int {
		return append([]int{p.ByFScore}, each(algorithms, func(a model.Algorithm) int { return p.ByAlgorithm[a] })...)
	}
	numbers := table{Head: append([]string{"Feature", "Total"}, rankings...)}
	chart := rowChart{title: "Points over all rankings", x: linearAxis("Points", 0, float64(points[0].Total), 7, 1)}
	for _, p := range points {
		chart.names = append(chart.names, s.labels[p.Feature])
		numbers.add(append([]string{featureName(p.Feature), plain(p.Total)}, each(earned(p), plain)...)...)
	}
	for i, name := range rankings {
		chart.keys = append(chart.keys, swatchKey(strings.TrimSuffix(name, " regression"), segmentColours[i]))
	}
	chart.paint = func(f frame, row int, y vg.Length) {
		sum := 0
		for i, n := range earned(points[row]) {
			segment, label := f.bar(float64(sum), float64(sum+n), y), count(n)
			if centred(smallSize-1).Width(label)+2 > segment.Size().X {
				label = ""
			}
			cell(f.Canvas, segment, segmentColours[i], smallSize-1, label)
			sum += n
		}
		f.writeValue(y, count(sum))
	}
	return figure{
		Panels: []panel{s.rowChart(chart)}, Tables: []table{numbers},
		Caption: fmt.Sprintf("Each ranking of figures 2 and 6 gives %d to its best feature and 1 to its worst. A bar adds them up, "+
			"left to right in the order of the legend. The features at the top do well whatever the method.", len(points)) + cutNote(len(points)),
	}
}
