package model

import (
	"cmp"
	"math"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/skill"
)

// predictor is everything that training fits. Validation and serving both predict through it.
type predictor struct {
	Scales      []scale      `json:"scales"`
	Calibration *calibration `json:"calibration,omitempty"`
	// Threshold is on the classifier's score. Zero is the classifier's own rule.
	Threshold float64 `json:"threshold"`
	// Population is nil under the paper's protocol.
	Population *population `json:"population,omitempty"`
	// Envelope describes the rows on logarithmic scales, if Scales are the paper's linear ones.
	Envelope *envelope `json:"envelope,omitempty"`
	// Outlook is nil unless some basis is served. Only format 1 has a Stage.
	Outlook *outlook.Model `json:"outlook,omitempty"`
	Stage   *Stage         `json:"stage,omitempty"`
	// OutlookCalibration is set in a view, whose outlook reads the scores as calibrated for another target.
	OutlookCalibration *calibration `json:"outlookCalibration,omitempty"`

	classifier learn.Classifier
}

func (p predictor) forOutlook() *calibration { return cmp.Or(p.OutlookCalibration, p.Calibration) }

func (p predictor) scaled(values []float64) []float64 {
	row := make([]float64, len(values))
	for i, value := range values {
		row[i] = p.Scales[i].apply(value)
	}
	return row
}

// predict takes rows that are already scaled.
func (p predictor) predict(x learn.Matrix) []Classification {
	scores := make([]float64, x.Rows())
	p.classifier.Score(scores, x)
	predictions := make([]Classification, len(scores))
	for i, score := range scores {
		if math.IsNaN(score) || math.IsInf(score, 0) {
			predictions[i] = Classification{Unknown: true, Alarm: true}
			continue
		}
		predictions[i] = Classification{Score: score, Alarm: skill.Alarm(score, p.Threshold)}
		if p.Calibration != nil {
			predictions[i].Probability = new(p.Calibration.probability(score))
		}
	}
	return predictions
}
