// Package registry trains a model from a stored dataset, keeps what comes of it, and records promotions.
package registry

import (
	"encoding/json"
	"fmt"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/study"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/store"
)

const cardFormat = 1

// Card is all that is known of one revision, and all that a report needs.
type Card struct {
	Format int          `json:"format"`
	Digest store.Digest `json:"digest"`
	// Model describes the revision. Once decoded from a card, it cannot predict.
	Model *model.Model `json:"model"`
	// AlarmAbove is the probability above which a calibrated model raises the alarm.
	AlarmAbove float64       `json:"alarmAbove,omitempty"`
	Gate       model.Gate    `json:"gate"`
	Verdict    model.Verdict `json:"verdict"`
	Origin     Origin        `json:"origin"`
	// Dataset is zero for a pretrained model.
	Dataset dataset.Summary `json:"dataset,omitzero"`
	// Calibration is the operational dataset on which a paper-protocol model was calibrated, or nil.
	Calibration *Calibration `json:"calibration,omitempty"`
	// Study is nil unless it was asked for.
	Study *study.Study `json:"study,omitempty"`
	// Request is zero in a card from 0.1.0.
	Request Request `json:"request,omitzero"`
}

// Request is what it takes, with the specs of the datasets, to make a revision again.
type Request struct {
	// Version is the release that made the revision.
	Version string `json:"version"`
	Seed    uint64 `json:"seed"`
	// Spec is the FlareModel's.
	Spec json.RawMessage `json:"spec"`
}

// Calibration describes a second dataset.
type Calibration struct {
	Origin  Origin          `json:"origin"`
	Dataset dataset.Summary `json:"dataset"`
	// Candidates and TrainRows are those of the model before it was calibrated. A card from 0.1.0 lacks them.
	Candidates []model.Candidate `json:"candidates,omitempty"`
	TrainRows  int               `json:"trainRows,omitempty"`
}

// Origin says where a revision's rows came from.
type Origin struct {
	// Name and Digest are the FlareDataset's, and empty for a pretrained model.
	Name   string       `json:"name,omitempty"`
	Digest store.Digest `json:"digest,omitempty"`
	// Spec is the FlareDataset's, if it is known to be the one that built the rows.
	Spec json.RawMessage `json:"spec,omitempty"`
	// Sources has one line for each file pattern or service.
	Sources []string `json:"sources"`
	// CrossCheck is nil unless the flare list was matched against a second one.
	CrossCheck *catalog.Counts `json:"crossCheck,omitempty"`
}

// DecodeCard reads a stored card.
func DecodeCard(data []byte) (*Card, error) {
	card := &Card{}
	err := json.Unmarshal(data, card)
	switch {
	case card.Format > cardFormat:
		return nil, fmt.Errorf("the report has format %d, which only a later release can read; upgrade", card.Format)
	case err != nil:
		return nil, fmt.Errorf("reading the report: %w", err)
	case card.Model == nil:
		return nil, fmt.Errorf("reading the report: it describes no model")
	}
	return card, nil
}
