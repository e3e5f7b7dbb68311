// Package model trains, validates, gates, stores and serves flare classifiers.
package model

import (
	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Protocol says how a model was validated, and so what its scores mean. It follows from the dataset's sampling.
type Protocol string

const (
	// ProtocolOperational tests on later, unseen regions, and gives calibrated probabilities.
	ProtocolOperational Protocol = "Operational"
	// ProtocolPaper tests on stratified random splits, as Sinha et al. (2022) do, and gives no probabilities.
	ProtocolPaper Protocol = "Paper"
)

// Model is a trained classifier with the evidence for it. It is safe for concurrent use.
type Model struct {
	// Target and MaxAngle are the dataset's.
	Target    solar.Target `json:"target"`
	MaxAngle  float64      `json:"maxAngle"`
	Simulated bool         `json:"simulated,omitempty"`
	Protocol  Protocol     `json:"protocol"`
	// Algorithm is never AlgorithmBest: it names the winner.
	Algorithm Algorithm    `json:"algorithm"`
	Params    learn.Params `json:"params"`
	Metric    skill.Metric `json:"metric"`
	// Features are the inputs of Predict, in order.
	Features []solar.Feature `json:"features"`
	// Trained spans all that the served classifier and outlook learnt from, labels included. It is zero for a table.
	Trained solar.Period `json:"trained,omitzero"`
	// TrainRows counts the served model's training rows, before any subsampling.
	TrainRows int `json:"trainRows"`
	// Rate is the share of those rows that flared. It is zero under the paper's protocol, whose rows are no fair sample.
	Rate float64 `json:"rate,omitempty"`
	// Refit says that the served model was fitted again on all rows, after its validation.
	Refit bool `json:"refit,omitempty"`
	// Notes are sentences on what was dropped, subsampled or assumed.
	Notes      []string   `json:"notes,omitempty"`
	Validation Validation `json:"validation"`
	// PaperValidation keeps the paper protocol's scores of a model that Calibrate made operational.
	PaperValidation *Validation `json:"paperValidation,omitempty"`
	// Disk is nil if the model does not forecast the whole Sun. A note then says why.
	Disk *DiskSkill `json:"disk,omitempty"`
	// Bases has the outlook's skill for each combination of evidence that the dataset allowed, the richest first.
	Bases []outlook.Skill `json:"bases,omitempty"`
	// Candidates has each algorithm that was tried, the winner included, in the order of Algorithms.
	Candidates []Candidate `json:"candidates"`

	predictor predictor
}

// Validation is how a classifier did on rows that it had not seen.
type Validation struct {
	skill.Scores
	// TestRows and TestPositives count all tested rows or, under the paper's protocol, those of one split.
	TestRows      int `json:"testRows"`
	TestPositives int `json:"testPositives"`
	// TestRegions, FlaringTestRegions, Tested and Reliability are zero under the paper's protocol.
	// HARPs that share a NOAA region count as one region.
	TestRegions        int          `json:"testRegions,omitempty"`
	FlaringTestRegions int          `json:"flaringTestRegions,omitempty"`
	Tested             solar.Period `json:"tested,omitzero"`
	Reliability        []skill.Bin  `json:"reliability,omitempty"`
	// Splits has each random split, or each tested period.
	Splits []Split `json:"splits"`
	// Baselines is set only for the served model, and only under the operational protocol.
	Baselines *Baselines `json:"baselines,omitempty"`
}

// DiskSkill is how the whole-disk probability of the target did on times that the model had not seen. Its intervals
// come from resampling blocks of days.
type DiskSkill struct {
	Tested solar.Period `json:"tested"`
	// Forecasts counts the tested times, and Flaring those that a target flare followed.
	Forecasts   int            `json:"forecasts"`
	Flaring     int            `json:"flaring"`
	BSS         skill.Estimate `json:"bss"`
	AUC         skill.Estimate `json:"auc"`
	Reliability []skill.Bin    `json:"reliability"`
	// AllClears has one entry for each of the limits 0.01, 0.02, 0.05 and 0.1.
	AllClears []AllClears `json:"allClears"`
	// Baselines is nil for a model of format 1, and in a verification, which has its own.
	Baselines *Baselines `json:"baselines,omitempty"`
}

// AllClears counts the all-clears under a limit, and those of them that a target flare followed.
type AllClears struct {
	Below float64 `json:"below"`
	Given int     `json:"given"`
	Wrong int     `json:"wrong"`
}

// Split is the result on one test part. Its scores are the methods of its Confusion.
type Split struct {
	Tested    solar.Period    `json:"tested,omitzero"`
	Confusion skill.Confusion `json:"confusion"`
	// Params won this split's own grid search.
	Params learn.Params `json:"params"`
}

// Candidate is one tuned algorithm.
type Candidate struct {
	Algorithm Algorithm    `json:"algorithm"`
	Params    learn.Params `json:"params"`
	// Winners has the parameters that tuning for each metric would choose, under the paper's protocol.
	Winners map[skill.Metric]learn.Params `json:"winners,omitempty"`
	// HeldOut is the tuning metric on held-out training folds.
	HeldOut    float64    `json:"heldOut"`
	Validation Validation `json:"validation"`
}

// Classification is a model's word on one region at one time.
type Classification struct {
	// Unknown says that a value was missing, so that there is no score or probability. Alarm is then
	// true, lest a caller take the region for quiet.
	Unknown bool
	// Score is the classifier's own. Higher is more dangerous.
	Score float64
	// Probability is nil unless the model is calibrated.
	Probability *float64
	Alarm       bool
}

// Predict takes raw values in the order of m.Features.
func (m *Model) Predict(values []float64) Classification {
	if len(values) != len(m.Features) || !allUsable(values) {
		return Classification{Unknown: true, Alarm: true}
	}
	return m.predictor.predict(learn.Matrix{Values: m.predictor.scaled(values), Cols: len(values)})[0]
}

// Calibrated reports whether predictions carry a probability.
func (m *Model) Calibrated() bool { return m.predictor.Calibration != nil }

// AlarmProbability is the probability above which a calibrated model raises the alarm. It is 0 for other models.
func (m *Model) AlarmProbability() float64 {
	if !m.Calibrated() {
		return 0
	}
	return m.predictor.Calibration.probability(m.predictor.Threshold)
}
