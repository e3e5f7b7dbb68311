package registry

import (
	"context"
	"errors"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/store"
)

// Challenge compares a revision with the serving one, if the two differ only in their data. Otherwise it
// returns nil: a new recipe is somebody's decision, and needs only the gate.
func (h Promotions) Challenge(ctx context.Context, challenger Revision) (*model.Contest, error) {
	serving, err := h.rival(ctx, challenger)
	if store.Lost(err) {
		return nil, nil // a lost revision has nothing to defend
	}
	if err != nil || serving == nil {
		return nil, err
	}
	origin := challenger.Card.Origin
	if challenger.Card.Calibration != nil {
		origin = challenger.Card.Calibration.Origin
	}
	rows, rowsErr := store.Load(ctx, h.Space, store.Datasets, origin.Digest, dataset.Decode)
	trained, modelErr := store.Load(ctx, h.Space, store.Models, challenger.Model.Digest, model.Decode)
	if err := errors.Join(rowsErr, modelErr); err != nil {
		return nil, err
	}
	contest, err := model.Challenge(ctx, serving, trained, rows)
	return &contest, err
}

func (h Promotions) rival(ctx context.Context, challenger Revision) (*model.Model, error) {
	newest, err := h.Latest(ctx, 1)
	if err != nil || len(newest) == 0 || !challenger.Card.Verdict.Passed ||
		newest[0].Recipe != challenger.Recipe || newest[0].Model.Digest == challenger.Model.Digest {
		return nil, err
	}
	return store.Load(ctx, h.Space, store.Models, newest[0].Model.Digest, model.Decode)
}
