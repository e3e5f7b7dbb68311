package registry

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/store"
)

// Terms decide whether a revision that passed its gate must also challenge the serving one. By default it must if
// it has the same recipe, which is a hash of the fields that change the fit. A new recipe and a rollback skip the
// challenge, since somebody chose them.
type Terms struct {
	// Always makes a new recipe challenge too.
	Always bool
	// FormerRecipe gives the recipe as 0.1.0 would have recorded it for a revision with the card's gate and study.
	FormerRecipe func(*Card) string
	// End and CalibrationEnd are where the specs of the datasets end them, or zero.
	End, CalibrationEnd time.Time
}

// Challenge compares a revision with the serving one if the terms ask for that, and sets its Contest.
func (h Promotions) Challenge(ctx context.Context, challenger *Revision, terms Terms) error {
	serving, err := h.rival(ctx, challenger, terms)
	if store.Lost(err) {
		return nil // the serving revision is lost, so the new one takes over
	}
	if err != nil || serving == nil {
		return err
	}
	origin := challenger.Card.Origin
	if challenger.Card.Calibration != nil {
		origin = challenger.Card.Calibration.Origin
	}
	rows, rowsErr := store.Load(ctx, h.Space, store.Datasets, origin.Digest, dataset.Decode)
	trained, modelErr := store.Load(ctx, h.Space, store.Models, challenger.Model.Digest, model.Decode)
	if err := errors.Join(rowsErr, modelErr); err != nil {
		return err
	}
	contest, err := model.Challenge(ctx, serving, trained, rows)
	challenger.Contest = &contest
	return err
}

// rival is the serving model, or nil if the challenger need not face it.
func (h Promotions) rival(ctx context.Context, challenger *Revision, terms Terms) (*model.Model, error) {
	newest, err := h.Latest(ctx, 1)
	if err != nil || len(newest) == 0 || !challenger.Card.Verdict.Passed || newest[0].Model.Digest == challenger.Model.Digest {
		return nil, err
	}
	serving := newest[0]
	if _, err := h.Find(ctx, challenger.Model.Digest); !store.Lost(err) {
		return nil, err // it has served before, so this is a rollback
	}
	card, err := store.Load(ctx, h.Space, store.Reports, serving.Report.Digest, DecodeCard)
	if err != nil && !store.Lost(err) {
		return nil, err
	}
	card = cmp.Or(card, challenger.Card) // a lost report is no reason to skip the challenge
	if serving.Recipe != challenger.Recipe && serving.Recipe != terms.FormerRecipe(card) {
		lost, err := h.lossesTo(ctx, serving.Model.Digest)
		if err != nil {
			return nil, err
		}
		challenger.respelt = lost.include(challenger.Card)
		challenger.newRecipe = !challenger.respelt
	}
	// A suspended dataset keeps its rows, wherever its spec now ends them.
	if rollback := terms.cutShort(card) && !terms.cutShort(challenger.Card); !terms.Always && (rollback || challenger.newRecipe) {
		return nil, nil
	}
	return store.Load(ctx, h.Space, store.Models, serving.Model.Digest, model.Decode)
}

// cutShort reports whether a revision had rows that its datasets now end before. Moving an end back is a rollback.
func (t Terms) cutShort(card *Card) bool {
	beyond := func(rows dataset.Summary, end time.Time) bool { return !end.IsZero() && rows.Period.End.After(end) }
	return beyond(card.Dataset, t.End) || card.Calibration != nil && beyond(card.Calibration.Dataset, t.CalibrationEnd)
}

// Imported returns the bytes of a revision that was once promoted from the given source.
func (h Promotions) Imported(ctx context.Context, digest store.Digest, source string) ([]byte, error) {
	promotion, err := h.Find(ctx, digest)
	if err != nil {
		return nil, err
	}
	card, err := store.Load(ctx, h.Space, store.Reports, promotion.Report.Digest, DecodeCard)
	if err != nil || !slices.Contains(card.Origin.Sources, source) {
		return nil, cmp.Or(err, store.ErrMissing)
	}
	return h.Space.Get(ctx, store.Models, digest)
}
