package model

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// SelectionMethod says how features are picked. The empty method keeps them all.
type SelectionMethod string

const (
	// SelectFScore keeps the features with the highest ANOVA F-scores.
	SelectFScore SelectionMethod = "FScore"
	// SelectCorrelation keeps the feature with the highest F-score from each correlated group.
	SelectCorrelation SelectionMethod = "Correlation"
)

// Selection picks among the features, by training rows alone.
type Selection struct {
	Method SelectionMethod
	// Count is the most features to keep. The default is 5 for SelectFScore, and no limit for SelectCorrelation.
	Count int
	// MaxCorrelation is the absolute correlation above which features share a group. The default is 0.9.
	MaxCorrelation float64
}

// Grid holds the values to tune over. An empty list means the paper's, and a single value pins it.
type Grid struct {
	C, Gamma         []float64
	Neighbors, Trees []int
}

// Spec says what to train. Zero values, except the gate's, mean the defaults.
type Spec struct {
	// Algorithm is AlgorithmLogistic by default.
	Algorithm Algorithm
	// Features defaults to those of the paper's that the dataset has; for a table, or with a Selection, to all.
	Features  []solar.Feature
	Selection Selection
	// Metric is what tuning maximises, TSS by default.
	Metric skill.Metric
	Grid   Grid
	// TestFrom starts the test period of an operational dataset.
	TestFrom time.Time
	// Refit serves a model of all the rows of an operational dataset, with the scores of the one that was tested.
	Refit bool `json:",omitempty"`
	// Splits is the number of random splits under the paper's protocol, 20 by default.
	Splits int
	// Folds is for tuning: by default 10 under the paper's protocol, and 5 under the operational one.
	Folds int
	Seed  uint64
	// Gate limits the alarm thresholds that an operational model may choose. Train does not check it.
	Gate Gate
}

// DefaultMaxCorrelation is the paper's limit for correlated groups.
const DefaultMaxCorrelation = 0.9

const (
	maxSplits     = 200
	maxFolds      = 50
	maxGridValues = 100
	maxTrees      = 5000
	maxNeighbors  = 1000
	maxFeatures   = 200
	// C and gamma lie between this and its inverse.
	maxGridScale = 1e12
)

// resolve checks the spec and fills in its defaults, but for the features and grids.
func (s Spec) resolve(protocol Protocol) (Spec, error) {
	if err := cmp.Or(s.check(protocol), s.Selection.check(), s.Grid.check()); err != nil {
		return s, err
	}
	s.Algorithm = cmp.Or(s.Algorithm, AlgorithmLogistic)
	s.Metric = cmp.Or(s.Metric, skill.TSS)
	s.Splits = cmp.Or(s.Splits, 20)
	if protocol == ProtocolOperational {
		s.Folds = cmp.Or(s.Folds, 5)
	}
	s.Folds = cmp.Or(s.Folds, 10)
	if s.Selection.Method == SelectFScore {
		s.Selection.Count = cmp.Or(s.Selection.Count, 5)
	}
	s.Selection.MaxCorrelation = cmp.Or(s.Selection.MaxCorrelation, DefaultMaxCorrelation)
	return s, nil
}

func (s Spec) check(protocol Protocol) error {
	switch {
	case s.Algorithm != "" && s.Algorithm != AlgorithmBest && !slices.Contains(Algorithms, s.Algorithm):
		return invalid.Errorf("unknown algorithm %q: use %s or one of %v", s.Algorithm, AlgorithmBest, Algorithms)
	case s.Metric != "" && !slices.Contains(skill.Metrics, s.Metric):
		return invalid.Errorf("unknown metric %q: use one of %v", s.Metric, skill.Metrics)
	case s.Splits < 0 || s.Splits > maxSplits:
		return invalid.Errorf("%d splits are out of range: use 1 to %d", s.Splits, maxSplits)
	case s.Folds < 0 || s.Folds == 1 || s.Folds > maxFolds:
		return invalid.Errorf("%d folds are out of range: use 2 to %d", s.Folds, maxFolds)
	case protocol == ProtocolPaper && !s.TestFrom.IsZero():
		return invalid.Errorf("testFrom needs a dataset with Operational sampling, and this one is split at random: remove testFrom")
	}
	return nil
}

func (s Selection) check() error {
	switch {
	case s.Method != "" && s.Method != SelectFScore && s.Method != SelectCorrelation:
		return invalid.Errorf("unknown selection method %q: use %s or %s", s.Method, SelectFScore, SelectCorrelation)
	case s.Count < 0:
		return invalid.Errorf("cannot select %d features: use a count of 1 or more", s.Count)
	case math.IsNaN(s.MaxCorrelation) || s.MaxCorrelation < 0 || s.MaxCorrelation > 1:
		return invalid.Errorf("maxCorrelation %g is out of range: use a value between 0 and 1", s.MaxCorrelation)
	}
	return nil
}

func (g Grid) check() error {
	return cmp.Or(
		checkValues("C", g.C, 1/maxGridScale, maxGridScale),
		checkValues("gamma", g.Gamma, 1/maxGridScale, maxGridScale),
		checkValues("neighbors", g.Neighbors, 1, maxNeighbors),
		checkValues("trees", g.Trees, 1, maxTrees),
	)
}

// CheckGridIsUsed refuses a list of values that the spec's algorithm would ignore.
func (s Spec) CheckGridIsUsed() error {
	algorithm, g := cmp.Or(s.Algorithm, AlgorithmLogistic), s.Grid
	if err := g.check(); err != nil || algorithm == AlgorithmBest {
		return err
	}
	lengths := map[string]int{"c": len(g.C), "gamma": len(g.Gamma), "neighbors": len(g.Neighbors), "trees": len(g.Trees)}
	for _, other := range algorithmTable {
		for _, list := range other.tunes {
			if lengths[list] > 0 && !slices.Contains(families[algorithm].tunes, list) {
				return invalid.Errorf("tuning.%s is for %s, and the algorithm is %s: remove it, or set algorithm: %s", list, other.name, algorithm, other.name)
			}
		}
	}
	return nil
}

func checkValues[T int | float64](name string, values []T, least, most T) error {
	if len(values) > maxGridValues {
		return invalid.Errorf("the grid has %d values of %s: use at most %d", len(values), name, maxGridValues)
	}
	for _, value := range values {
		if inRange := value >= least && value <= most; !inRange {
			return invalid.Errorf("the grid's %s of %v is out of range: use %v to %v", name, value, least, most)
		}
	}
	return nil
}
