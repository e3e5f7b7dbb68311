// Package study runs the feature analyses of Sinha et al. (2022) on any dataset.
package study

import (
	"encoding/json"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const formatVersion = 1

// Study holds every number of the paper's figures 2 and 5 to 11. An analysis that is wholly or partly
// missing is listed in Unavailable.
type Study struct {
	Format    int            `json:"format"`
	Protocol  model.Protocol `json:"protocol"`
	Simulated bool           `json:"simulated,omitempty"`
	// Basis says in a sentence which rows the feature analyses were scored on.
	Basis string `json:"basis"`
	// Features are those studied: the spec's, before any selection.
	Features []solar.Feature `json:"features"`

	// FScores is figure 2, best first. It covers all of the dataset's features.
	FScores []FScore `json:"fScores"`
	// Classifiers is figure 5.
	Classifiers []model.Candidate `json:"classifiers"`
	// Alone is figure 6: one ranking by TSS for each classifier.
	Alone []SoloRanking `json:"alone"`
	// Points is figure 7, best first, and Ranking is its features.
	Points  []Points        `json:"points"`
	Ranking []solar.Feature `json:"ranking"`
	// Leanings is figure 8: logistic regression tuned for SSW, and for CSW.
	Leanings []SoloRanking `json:"leanings"`
	// Removal is figure 9.
	Removal *Removal `json:"removal,omitempty"`
	// Correlogram and Reduction are figure 10. ReducedFeatures has the best of each correlated group, best first.
	Correlogram     Correlogram     `json:"correlogram"`
	ReducedFeatures []solar.Feature `json:"reducedFeatures"`
	Reduction       *Reduction      `json:"reduction,omitempty"`
	// Distributions, in the order of Ranking, and Pairs are figure 11.
	Distributions []Distribution `json:"distributions"`
	Pairs         *Pairs         `json:"pairs,omitempty"`

	Unavailable []Unavailable `json:"unavailable,omitempty"`
}

// Unavailable says why a figure, or a part of one, is missing.
type Unavailable struct {
	// Figure is the paper's number.
	Figure int    `json:"figure"`
	Reason string `json:"reason"`
}

// FScore is one feature's ANOVA F statistic.
type FScore struct {
	Feature solar.Feature `json:"feature"`
	Score   float64       `json:"score"`
	// Normalized is the score over the highest.
	Normalized float64 `json:"normalized"`
	// Studied says that the feature is among Study.Features.
	Studied bool `json:"studied"`
}

// SoloRanking orders the features, best first, by a classifier's metric on each one alone.
type SoloRanking struct {
	Algorithm model.Algorithm `json:"algorithm"`
	Params    learn.Params    `json:"params"`
	Metric    skill.Metric    `json:"metric"`
	Features  []Solo          `json:"features"`
}

// Solo is the skill of one feature alone.
type Solo struct {
	Feature solar.Feature `json:"feature"`
	Scores  skill.Scores  `json:"scores"`
}

// Points is what a feature earned. Of n features, each ranking gives n to its first and 1 to its last.
type Points struct {
	Feature     solar.Feature           `json:"feature"`
	Total       int                     `json:"total"`
	ByFScore    int                     `json:"byFScore"`
	ByAlgorithm map[model.Algorithm]int `json:"byAlgorithm"`
}

// Removal follows logistic regression's skill as features are taken away, from either end of the ranking.
type Removal struct {
	WorstFirst []Step `json:"worstFirst"`
	BestFirst  []Step `json:"bestFirst"`
}

// Step is the skill once a feature, and those before it, are gone. The first step removes none.
type Step struct {
	Removed   solar.Feature `json:"removed,omitempty"`
	Remaining int           `json:"remaining"`
	Scores    skill.Scores  `json:"scores"`
}

// Correlogram holds Pearson's coefficients, in the order of Study.Features.
type Correlogram struct {
	Matrix [][]float64 `json:"matrix"`
	// Groups lists each leader, followed by the features whose absolute correlation with it is above Limit.
	Groups [][]solar.Feature `json:"groups"`
	Limit  float64           `json:"limit"`
}

// Reduction compares logistic regression on all features and on the reduced set.
type Reduction struct {
	All     skill.Scores `json:"all"`
	Reduced skill.Scores `json:"reduced"`
}

// Distribution is one feature's histogram for each class.
type Distribution struct {
	Feature solar.Feature `json:"feature"`
	// Edges are in the feature's own unit, and evenly spaced after Knee.Compress. There is one more than there are bins.
	Edges   []float64  `json:"edges"`
	Knee    model.Knee `json:"knee,omitempty"`
	Quiet   []int      `json:"quiet"`
	Flaring []int      `json:"flaring"`
}

// Pairs is a seeded sample of each class. A point has one value for each of the top features, in its own unit.
type Pairs struct {
	Features []solar.Feature `json:"features"`
	Quiet    [][]float64     `json:"quiet"`
	Flaring  [][]float64     `json:"flaring"`
}

// Encode gives JSON. Equal studies give equal bytes.
func (s *Study) Encode() ([]byte, error) { return json.Marshal(s) }
