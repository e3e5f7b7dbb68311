package model

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const (
	// minTrainingRegions is the fewest flaring regions that a default split leaves to train on.
	minTrainingRegions = 5
	// maxYears bounds the cost of walking forward.
	maxYears = 40
)

// region counts one group's rows.
type region struct {
	group          solar.HARP
	quiet, flaring int
}

// regions lists the groups of the given rows, in order of appearance.
func (t *trainer) regions(rows []int) []region {
	var regions []region
	index := map[solar.HARP]int{}
	for _, row := range rows {
		group := t.data.Groups[row]
		at, seen := index[group]
		if !seen {
			at, index[group] = len(regions), len(regions)
			regions = append(regions, region{group: group})
		}
		if t.data.Labels[row] {
			regions[at].flaring++
		} else {
			regions[at].quiet++
		}
	}
	return regions
}

func flaringOnly(regions []region) []region {
	return slices.DeleteFunc(slices.Clone(regions), func(r region) bool { return r.flaring == 0 })
}

// firstSeen gives the time of each group's first row.
func firstSeen(data *dataset.Dataset) map[solar.HARP]solar.Instant {
	firsts := map[solar.HARP]solar.Instant{}
	for row, group := range data.Groups {
		if first, seen := firsts[group]; !seen || data.Times[row] < first {
			firsts[group] = data.Times[row]
		}
	}
	return firsts
}

// splitByTime makes one part for each test period. A region belongs to the period in which it was first seen.
func (t *trainer) splitByTime() error {
	firstSeen := firstSeen(t.data)
	starts := []solar.Instant{solar.InstantOf(t.spec.TestFrom)}
	if t.spec.TestFrom.IsZero() {
		starts = t.defaultStarts(firstSeen)
	}
	if err := t.checkSearchCost(t.spec.Algorithm.expand(), len(starts)); err != nil {
		return err
	}
	for i, start := range starts {
		p := part{from: start.Time()}
		for _, row := range t.rows {
			first := firstSeen[t.data.Groups[row]]
			if first >= start && (i+1 == len(starts) || first < starts[i+1]) {
				p.test = append(p.test, row)
			} else if first < start && t.data.Times[row].Add(t.data.Target.Horizon) < start {
				p.train = append(p.train, row)
			}
		}
		if err := t.checkSides(p); err != nil {
			return err
		}
		t.parts = append(t.parts, p)
	}
	if len(starts) > 1 {
		t.notes = append(t.notes, fmt.Sprintf("The target is rare, so each of %d years from %d was tested on a model "+
			"of the years before it, and the results were pooled.", len(starts), starts[0].Time().Year()))
	} else if unused := len(t.rows) - len(t.parts[0].train) - len(t.parts[0].test); unused > 0 {
		t.notes = append(t.notes, fmt.Sprintf("%d rows of training regions reach into the test period, and neither side uses them.", unused))
	}
	return nil
}

func (t *trainer) checkSides(p part) error {
	where := fmt.Sprintf("%s (the rows cover %s)", p.from.Format(time.RFC3339), t.span(t.rows).Dates())
	switch flaring := len(flaringOnly(t.regions(p.train))); {
	case len(p.train) == 0:
		return invalid.Errorf("there are no rows to train on before %s: use a later testFrom or a longer dataset", where)
	case len(p.test) == 0:
		return invalid.Errorf("there are no rows to test, as no region is first seen from %s: use an earlier testFrom", where)
	case flaring < 2:
		return invalid.Errorf("tuning needs at least 2 flaring regions and has %d before %s: "+
			"use a later testFrom, a longer dataset or a lower target class", flaring, where)
	}
	return nil
}

// defaultStarts tests the latest fifth of the flaring regions, and at least ten. Where a fifth is
// fewer than ten, it tests year after year if that gives enough evidence.
func (t *trainer) defaultStarts(firstSeen map[solar.HARP]solar.Instant) []solar.Instant {
	var all, flaring []solar.Instant
	for _, r := range t.regions(t.rows) {
		all = append(all, firstSeen[r.group])
		if r.flaring > 0 {
			flaring = append(flaring, firstSeen[r.group])
		}
	}
	slices.Sort(all)
	slices.Sort(flaring)
	tested := (len(flaring) + 4) / 5
	if tested < MinFlaringRegions {
		if years := testYears(all, flaring); len(years) > 1 && len(years) <= maxYears {
			return years
		}
		tested = MinFlaringRegions
	}
	if len(flaring)-tested < minTrainingRegions {
		tested = max(len(flaring)/2, 1)
	}
	return []solar.Instant{flaring[len(flaring)-tested]}
}

// testYears returns the start of each year in which a region appears and which enough flaring regions
// precede, or nothing if those years hold too few flaring regions to pass the gate.
func testYears(all, flaring []solar.Instant) []solar.Instant {
	var years []solar.Instant
	for _, first := range all {
		year := solar.InstantOf(time.Date(first.Time().Year(), time.January, 1, 0, 0, 0, 0, time.UTC))
		before, _ := slices.BinarySearch(flaring, year)
		if before >= minTrainingRegions && (len(years) > 0 || len(flaring)-before >= MinFlaringRegions) {
			years = append(years, year)
		}
	}
	return slices.Compact(years)
}

// sample is the training rows that one algorithm uses, and their folds.
type sample struct {
	rows    []int
	folds   learn.Folds
	weights classWeights
	// leastFit is the fewest rows that any fold trains on.
	leastFit int
}

// sample thins the training rows to a budget, of which flaring rows get up to a third. A region has
// the same fold whatever the budget.
func (t *trainer) sample(train []int, budget int) (sample, error) {
	quiet, flaring := t.byClass(train)
	offset := t.random(streamSample).Float64()
	keptFlaring := thin(flaring, max(budget/3, budget-len(quiet)), offset)
	keptQuiet := thin(quiet, budget-len(keptFlaring), offset)
	s := sample{rows: slices.Concat(keptQuiet, keptFlaring), weights: classWeights{
		quiet: float64(len(quiet)) / float64(len(keptQuiet)), flaring: float64(len(flaring)) / float64(len(keptFlaring)),
	}}
	slices.Sort(s.rows)

	foldOf, count := t.groupFolds(train)
	s.folds = learn.Folds{Of: make([]int, len(s.rows)), Count: count}
	for i, row := range s.rows {
		s.folds.Of[i] = foldOf[t.data.Groups[row]]
	}
	s.leastFit = len(s.rows)
	for _, held := range byFold(make([]float64, len(s.rows)), t.labels(s.rows), s.folds, 0) {
		if held.Positives() == len(keptFlaring) || held.Negatives() == len(keptQuiet) {
			return s, invalid.Errorf("%d flaring and %d quiet training rows lie in too few regions to hold any out: "+
				"use a later testFrom or a longer dataset", len(flaring), len(quiet))
		}
		s.leastFit = min(s.leastFit, len(s.rows)-held.Rows())
	}
	return s, nil
}

// thin keeps evenly spaced rows. Rows are in order of region and time, so this covers more than a random draw.
func thin(rows []int, keep int, offset float64) []int {
	if len(rows) <= keep {
		return rows
	}
	kept := make([]int, keep)
	for i := range kept {
		kept[i] = rows[(i*len(rows)+int(offset*float64(len(rows))))/keep]
	}
	return kept
}

// groupFolds gives each whole region, the most flaring first, to the fold that has least of its kind.
// There are no more folds than flaring regions.
func (t *trainer) groupFolds(train []int) (foldOf map[solar.HARP]int, count int) {
	regions := t.regions(train)
	shuffle(t.random(streamFolds), regions)
	slices.SortStableFunc(regions, func(a, b region) int { return cmp.Compare(b.flaring, a.flaring) })
	count = min(t.spec.Folds, len(flaringOnly(regions)))
	foldOf = map[solar.HARP]int{}
	flaring, quiet := make([]int, count), make([]int, count)
	for _, r := range regions {
		load := quiet
		if r.flaring > 0 {
			load = flaring
		}
		fold := slices.Index(load, slices.Min(load))
		foldOf[r.group] = fold
		flaring[fold] += r.flaring
		quiet[fold] += r.quiet
	}
	return foldOf, count
}
