package model

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// withFlares logs a flare an hour after each flaring row, and moves the rows to midnight.
func withFlares(d *dataset.Dataset) *dataset.Dataset {
	d.Cadence, d.Log.Period = 24*time.Hour, solar.Period{Start: year(2011), End: year(2015)}
	d.Log.Coverage = solar.Coverage{{Start: year(2010), End: year(2016)}}
	for row, flared := range d.Labels {
		if d.Times[row] -= d.Times[row] % (24 * 60 * 60); flared {
			d.Log.Flares = append(d.Log.Flares, largeAndSmall(d.Times[row].Add(time.Hour).Time())...)
		}
	}
	slices.SortFunc(d.Log.Flares, func(a, b solar.Flare) int { return a.Peak.Compare(b.Peak) })
	return d
}

// largeAndSmall is an M flare, with the C flare that a complete list has besides.
func largeAndSmall(peak time.Time) solar.Flares {
	return solar.Flares{{Peak: peak, Class: solar.ClassM, Scale: solar.ScaleCurrent}, {Peak: peak.Add(time.Hour), Class: 2 * solar.ClassC, Scale: solar.ScaleCurrent}}
}

func notesOf(m *Model) string { return strings.Join(m.Notes, " ") }

func TestEveryAlgorithmGetsAnOutlookAndDrivers(t *testing.T) {
	d := withFlares(invented(1, 300, -3))
	for _, algorithm := range Algorithms {
		m := must(Train(t.Context(), d, Spec{Algorithm: algorithm, Grid: smallGrid, TestFrom: year(2014)}))(t)
		if m.Disk == nil || m.Disk.BSS.Value < 0.1 || m.Disk.Forecasts < 365 || m.Disk.AllClears[3].Wrong*5 > m.Disk.AllClears[3].Given {
			t.Errorf("%s: got %+v, %q", algorithm, m.Disk, m.Notes)
		}
		// The features are TOTUSJH, USFLUX, R_VALUE and SHRGT45, and only the first is unusual.
		if effects := m.Effects([]float64{2000, 1e21, 0, 0.5}); BestFirst(effects)[0] != 0 || effects[0] <= 0 {
			t.Errorf("%s: the effects are %v", algorithm, effects)
		}
	}
}

func TestAnOutlookIsWithheldRatherThanBad(t *testing.T) {
	// Flares on every tenth day have nothing to do with the regions.
	unrelated := func(from, to time.Time) func(*dataset.Dataset) {
		return func(d *dataset.Dataset) {
			d.Log.Flares = slices.DeleteFunc(d.Log.Flares, func(f solar.Flare) bool { return solar.Period{Start: from, End: to}.Contains(f.Peak) })
			for at := from.Add(time.Hour); at.Before(to); at = at.AddDate(0, 0, 10) {
				d.Log.Flares = append(d.Log.Flares, largeAndSmall(at)...)
			}
			slices.SortFunc(d.Log.Flares, func(a, b solar.Flare) int { return a.Peak.Compare(b.Peak) })
		}
	}
	for want, alter := range map[string]func(*dataset.Dataset){
		"the training period has under": func(d *dataset.Dataset) { d.Log.Coverage[0].Start = year(2014).AddDate(0, 0, -20) },
		"the test period has under":     func(d *dataset.Dataset) { d.Log.Coverage[0].End = year(2014).AddDate(0, 0, 8) },
		"no skill on the test period":   unrelated(year(2014), year(2015)),
		"every C flare": func(d *dataset.Dataset) {
			d.Log.Flares = slices.DeleteFunc(d.Log.Flares, func(f solar.Flare) bool { return f.Class < solar.ClassM })
		},
	} {
		d := withFlares(common())
		alter(d)
		if m := must(Train(t.Context(), d, Spec{TestFrom: year(2014)}))(t); m.Disk != nil || m.HasOutlook() || len(m.Outlook().Disk) > 0 || !strings.Contains(notesOf(m), want) {
			t.Errorf("got %+v and %q, want no outlook and %q", m.Disk, m.Notes, want)
		}
	}
}

func TestABasisWithoutTrainingDataIsWithheldAlone(t *testing.T) {
	d := withFlares(common())
	d.Gaps = []solar.Period{{Start: year(2010), End: year(2014)}}
	m := must(Train(t.Context(), d, Spec{TestFrom: year(2014)}))(t)
	if m.Outlook().Richest(outlook.Flares|outlook.Magnetograms) != outlook.Flares || !strings.Contains(notesOf(m), "no outlook from Flares+Magnetograms") {
		t.Errorf("got %+v and %q", m.Bases, m.Notes)
	}
}

func TestAThinnedForestIsScoredOnUnseenRegions(t *testing.T) {
	tr := must(newTrainer(invented(1, 1000, -3), Spec{Grid: Grid{Trees: []int{20}}}))(t)
	c := must(tr.compete(t.Context(), []Algorithm{AlgorithmForest}, tr.parts[0].train))(t)
	entry := c.entries[0]
	tss := func(scores []float64) float64 {
		return skill.BestCut(scores, tr.labels(entry.sample.rows), skill.TSS, Gate{}.allows(skill.TSS)).Confusion.TSS()
	}
	got := tss(must(tr.heldOutScores(t.Context(), c, entry.sample.rows))(t))
	if want := tss(entry.heldOut); len(entry.sample.rows) == len(c.train) || math.Abs(got-want) > 0.05 {
		t.Errorf("TSS is %.2f, and %.2f in tuning", got, want)
	}
}

func TestTheTestPeriodChangesNoOutlook(t *testing.T) {
	altered, spec := withFlares(common()), Spec{TestFrom: year(2014)}
	for i, flare := range altered.Log.Flares {
		if !flare.Peak.Before(spec.TestFrom) {
			altered.Log.Flares[i].Class *= 2
		}
	}
	set(altered, "USFLUX", func(row int, old float64) float64 {
		if altered.Times[row].Time().Before(spec.TestFrom) {
			return old
		}
		return 1.1 * old
	})
	a, b := must(Train(t.Context(), withFlares(common()), spec))(t), must(Train(t.Context(), altered, spec))(t)
	if diff := cmp.Diff(a.Outlook(), b.Outlook()); diff != "" || a.Disk.BSS == b.Disk.BSS {
		t.Errorf("both have a BSS of %v, or the outlooks differ: %s", a.Disk.BSS, diff)
	}
}

func TestEstimate(t *testing.T) {
	m, missing := must(Train(t.Context(), common(), Spec{}))(t), math.NaN()
	values := []float64{500, missing, 1, 0.5}
	// The rows were invented with USFLUX near 1e19 times TOTUSJH.
	if estimated, ok := m.Estimate(values); !ok || !slices.Equal(estimated, []solar.Feature{"USFLUX"}) || math.Abs(values[1]/5e21-1) > 0.1 {
		t.Errorf("estimated %v as %v", estimated, values)
	}
	for name, values := range map[string][]float64{"noise": {500, 5e21, 1, missing}, "half": {missing, 5e21, missing, 0.5}} {
		if _, ok := m.Estimate(values); ok || !m.Predict(values).Unknown {
			t.Errorf("%s was estimated: %v", name, values)
		}
	}
}

func TestCalibrate(t *testing.T) {
	d := withFlares(invented(2, 400, -4))
	for _, algorithm := range Algorithms {
		paper := must(Train(t.Context(), table(), Spec{Algorithm: algorithm, Grid: smallGrid, Splits: 2, Folds: 2}))(t)
		m := must(Decode(must(must(Calibrate(t.Context(), paper, d, Spec{TestFrom: year(2014)}))(t).Encode())(t)))(t)
		if m.Protocol != ProtocolOperational || m.PaperValidation.TSS != paper.Validation.TSS || m.Disk == nil || m.Algorithm != algorithm ||
			!(Gate{MinTSS: 0.4, MinBSS: 0.1}).Check(m).Passed || paper.Calibrated() {
			t.Errorf("%s: got %+v", algorithm, m)
		}
		if before, after := paper.predictRow(d, 7), m.predictRow(d, 7); before.Score != after.Score {
			t.Errorf("%s: the score went from %g to %g", algorithm, before.Score, after.Score)
		}
	}
	paper := must(Train(t.Context(), table(), Spec{Splits: 2}))(t)
	for want, alter := range map[string]func(*dataset.Dataset){
		"lacks [SHRGT45]": func(d *dataset.Dataset) { d.Features[0] = "MEANGAM" },
		"one target":      func(d *dataset.Dataset) { d.Target.Class = solar.ClassX },
		"Table sampling":  func(d *dataset.Dataset) { d.Sampling = dataset.Table },
	} {
		d := common()
		alter(d)
		if _, err := Calibrate(t.Context(), paper, d, Spec{}); !invalid.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an invalid error with %q", err, want)
		}
	}
}

func TestChallenge(t *testing.T) {
	d := withFlares(invented(1, 400, -3))
	train := func(d *dataset.Dataset, testFrom int, features ...solar.Feature) *Model {
		return must(Train(t.Context(), d, Spec{TestFrom: year(testFrom), Features: features}))(t)
	}
	good, poor := train(d, 2014), train(d, 2013, "R_VALUE")
	refit, poorRefit := must(Train(t.Context(), rare(), Spec{}))(t), must(Train(t.Context(), rare(), Spec{Features: []solar.Feature{"R_VALUE"}}))(t)
	stageless, otherTarget := *good, *good
	stageless.Disk, otherTarget.Target.Class = nil, solar.ClassX
	otherColumn := *poor
	otherColumn.Features = []solar.Feature{"GONE"}
	worseDisk := *good
	worseDisk.Disk = new(*good.Disk)
	worseDisk.Disk.BSS.Value -= 1.1 * good.Disk.BSS.Spread
	paper := must(Train(t.Context(), table(), Spec{Splits: 3}))(t)
	poorPaper := must(Train(t.Context(), table(), Spec{Splits: 3, Features: []solar.Feature{"SHRGT45"}}))(t)
	for name, c := range map[string]struct {
		serving, challenger *Model
		won                 bool
		message             string
	}{
		"better":       {poor, good, true, fmt.Sprintf("on %d rows", good.Validation.TestRows)},
		"worse":        {good, poor, false, "is worse"},
		"equal":        {good, good, true, "no worse"},
		"refit":        {poorRefit, refit, true, "own test years"},
		"worse refit":  {refit, poorRefit, false, "allowance of 0.000"},
		"after refit":  {refit, good, false, "too little evidence"},
		"no stage":     {good, &stageless, false, "does not forecast the whole Sun"},
		"worse disk":   {good, &worseDisk, false, "worse for the whole Sun"},
		"other column": {&otherColumn, good, true, "lacks the serving model's GONE"},
		"other target": {&otherTarget, poor, true, "another target"},
		"uncalibrated": {poor, paper, false, "gives probabilities"},
		"calibrated":   {paper, poor, true, "gives probabilities"},
		"better paper": {poorPaper, paper, true, "own splits"},
		"worse paper":  {paper, poorPaper, false, "own splits"},
	} {
		if got := must(Challenge(t.Context(), c.serving, c.challenger, d))(t); got.Won != c.won || !strings.Contains(got.Message, c.message) {
			t.Errorf("%s: got %+v, want %t and %q", name, got, c.won, c.message)
		}
	}
}
