package model

import (
	"context"
	"errors"

	"github.com/flare-operator/flare-operator/internal/dataset"
)

// Contest is the result of a challenge.
type Contest struct {
	Won     bool   `json:"won"`
	Message string `json:"message"`
}

// Challenge says whether the challenger may replace the serving model.
func Challenge(_ context.Context, _, _ *Model, _ *dataset.Dataset) (Contest, error) {
	return Contest{}, errors.New("challenges are not implemented")
}
