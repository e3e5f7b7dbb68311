package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/source/files"
)

const unknown = "–"

// compareFits prints each line of the table as soon as it is measured.
func compareFits(ctx context.Context, o options, reader *files.Reader) error {
	printHeader("Data", "Classifier", "Ours (s)", "scikit-learn (s)", "intelex (s)", "Faster peer ÷ ours", "TSS", "AUC", "Agreement")
	var notes []string
	for _, size := range o.sizes {
		splits, err := size.load(ctx, reader)
		if err != nil {
			return err
		}
		for _, c := range o.classifiers {
			ours, err := c.fitAndPredict(ctx, splits, o.timing)
			if err != nil {
				return fmt.Errorf("%s on %s: %w", c.name, size.name, err)
			}
			results := []result{ours}
			for _, p := range []peer{sklearn, intelex} {
				r, err := p.run(o, job{Classifier: c.name, Params: c.params}, splits)
				if err != nil {
					return err
				}
				if r.Version != "" && !slices.Contains(notes, r.Version+".") {
					notes = append(notes, r.Version+".")
				}
				results = append(results, r)
			}
			printLine(size.title, c.title, seconds(ours), seconds(results[1]), seconds(results[2]), speedup(ours, results[1:]...),
				means(results, splits, tss), means(results, splits, auc), agreement(ours, results[1]))
		}
		notes = append(notes, fmt.Sprintf("%s: %d training and %d test rows of %d features; splits: %d.",
			size.title, len(splits[0].train.Y), len(splits[0].flared), splits[0].test.Cols, len(splits)))
	}
	fmt.Printf("\nTimes are fit plus predict on the first split. %s\n", o.timing)
	fmt.Println("TSS and AUC are means over the splits, in the order ours / scikit-learn / intelex. " +
		"Agreement is the share of our predictions, over all splits, that equal scikit-learn's.")
	fmt.Println(strings.Join(notes, " "))
	return nil
}

func compareGridSearches(ctx context.Context, o options, reader *files.Reader) error {
	splits, err := paperSplits(ctx, reader)
	if err != nil {
		return err
	}
	train := splits[0].train
	// The rows are shuffled and grouped by class, so dealing them out makes stratified folds.
	folds := learn.Folds{Count: 10}
	for row := range train.Y {
		folds.Of = append(folds.Of, row%folds.Count)
	}
	printHeader("Classifier", "Grid points", "Ours (s)", "scikit-learn (s)", "scikit-learn ÷ ours")
	var allOurs, allTheirs result
	for _, c := range o.classifiers {
		var ours result
		ours.Seconds, err = o.timing.shortest(func() error {
			_, err := c.learner.HeldOut(ctx, train, folds, c.grid)
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		theirs, err := sklearn.run(o, job{Classifier: c.name, Params: c.params, Grid: c.grid, Folds: folds.Of}, splits[:1])
		if err != nil {
			return err
		}
		printLine(c.name, fmt.Sprint(len(c.grid)), seconds(ours), seconds(theirs), speedup(ours, theirs))
		allOurs.Seconds += ours.Seconds
		allTheirs = result{Seconds: allTheirs.Seconds + theirs.Seconds, stopped: allTheirs.stopped || theirs.stopped}
	}
	printLine("together", "", seconds(allOurs), seconds(allTheirs), speedup(allOurs, allTheirs))
	fmt.Printf("\nTimes are for ten folds on one of the paper's twenty splits. %s\n", o.timing)
	return nil
}

func (t timing) String() string {
	return fmt.Sprintf("Each is the best of %d runs, or of those started within %g s, on %d cores. A peer's run is stopped after %g s, shown as >.",
		t.Runs, t.Budget, runtime.GOMAXPROCS(0), t.Limit)
}

func printHeader(titles ...string) {
	printLine(titles...)
	fmt.Println(strings.Repeat("|---", len(titles)) + "|")
}

func printLine(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }

// figure has three significant digits and no exponent.
func figure(value float64, isLowerBound bool) string {
	text := fmt.Sprintf("%.*f", max(0, 2-int(math.Floor(math.Log10(value)))), value)
	if isLowerBound {
		return "> " + text
	}
	return text
}

func seconds(r result) string { return figure(r.Seconds, r.stopped) }

func speedup(ours result, peers ...result) string {
	fastest := slices.MinFunc(peers, func(a, b result) int { return cmp.Compare(a.Seconds, b.Seconds) })
	return figure(fastest.Seconds/ours.Seconds, fastest.stopped)
}

// means gives each contender's mean score over the splits.
func means(results []result, splits []split, score func(p prediction, flared []bool) float64) string {
	cells := make([]string, len(results))
	for i, r := range results {
		var sum float64
		for s, p := range r.Predictions {
			sum += score(p, splits[s].flared)
		}
		if cells[i] = unknown; !r.stopped {
			cells[i] = fmt.Sprintf("%.3f", sum/float64(len(splits)))
		}
	}
	return strings.Join(cells, " / ")
}

func tss(p prediction, flared []bool) float64 {
	var confusion skill.Confusion
	for row, alarm := range p.Alarms {
		confusion.Record(flared[row], alarm)
	}
	return confusion.TSS()
}

func auc(p prediction, flared []bool) float64 {
	scores, classes := slices.Clone(p.Scores), slices.Clone(flared)
	stat.SortWeightedLabeled(scores, classes, nil)
	hits, falseAlarms, _ := stat.ROC(nil, scores, classes, nil)
	return integrate.Trapezoidal(falseAlarms, hits)
}

func agreement(ours, theirs result) string {
	if theirs.stopped {
		return unknown
	}
	var same, all int
	for s, p := range ours.Predictions {
		for row, alarm := range p.Alarms {
			if all++; alarm == theirs.Predictions[s].Alarms[row] {
				same++
			}
		}
	}
	// Rounding down keeps 100% for full agreement.
	return fmt.Sprintf("%.2f%%", float64(10_000*same/all)/100)
}
