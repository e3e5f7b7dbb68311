// Package revision trains a model from a stored dataset, keeps what comes of it, and records promotions.
package revision

import (
	"encoding/json"
	"fmt"

	"github.com/flare-operator/flare-operator/internal/catalog"
	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/study"
)

const cardFormat = 1

// Card is all that is known of one revision, and all that a report needs.
type Card struct {
	Format int          `json:"format"`
	Digest store.Digest `json:"digest"`
	// Model describes the revision. Once decoded from a card, it cannot predict.
	Model *model.Model `json:"model"`
	// AlarmAbove is the probability above which a calibrated model raises the alarm.
	AlarmAbove float64         `json:"alarmAbove,omitempty"`
	Gate       model.Gate      `json:"gate"`
	Verdict    model.Verdict   `json:"verdict"`
	Origin     Origin          `json:"origin"`
	Dataset    dataset.Summary `json:"dataset"`
	// Study is nil unless it was asked for.
	Study *study.Study `json:"study,omitempty"`
}

// Origin says where a revision's rows came from.
type Origin struct {
	// Name is the FlareDataset's.
	Name   string       `json:"name"`
	Digest store.Digest `json:"digest"`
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
