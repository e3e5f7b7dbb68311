package model

import (
	"context"
	"errors"

	"github.com/flare-operator/flare-operator/internal/dataset"
)

// Calibrate makes a paper-protocol model operational, with its classifier unchanged.
func Calibrate(_ context.Context, _ *Model, _ *dataset.Dataset, _ Spec) (*Model, error) {
	return nil, errors.New("calibration is not implemented")
}
