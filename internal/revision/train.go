package revision

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/study"
)

// Order says what to train.
type Order struct {
	// Key is the same for orders that must give the same result.
	Key    string
	Origin Origin
	Spec   model.Spec
	Study  bool
}

// Files are a revision's artifacts.
type Files struct {
	Model  store.Artifact `json:"model"`
	Report store.Artifact `json:"report"`
	// Study is zero unless it was asked for.
	Study store.Artifact `json:"study,omitzero"`
}

// Check makes sure that every file is still whole.
func (f Files) Check(ctx context.Context, space store.Space) error {
	err := errors.Join(space.Check(ctx, store.Models, f.Model.Digest), space.Check(ctx, store.Reports, f.Report.Digest))
	if err == nil && f.Study.Digest != "" {
		err = space.Check(ctx, store.Studies, f.Study.Digest)
	}
	return err
}

// Revision is a trained and stored model, which may or may not have passed its gate.
type Revision struct {
	Files
	Card *Card
}

// Train carries out an order, unless the store still holds its result.
func Train(ctx context.Context, space store.Space, order Order) (Revision, error) {
	results, key := store.Records[Files]{Space: space, Format: 1}, "trainings/"+order.Key+".json"
	files, err := results.Read(ctx, key)
	if err == nil {
		err = files.Check(ctx, space)
	}
	if store.Lost(err) {
		if files, err = train(ctx, space, order); err == nil {
			err = results.Replace(ctx, key, files)
		}
	}
	if err != nil {
		return Revision{}, err
	}
	card, err := store.Load(ctx, space, store.Reports, files.Report.Digest, DecodeCard)
	return Revision{Files: files, Card: card}, err
}

func train(ctx context.Context, space store.Space, order Order) (files Files, err error) {
	rows, err := store.Load(ctx, space, store.Datasets, order.Origin.Digest, dataset.Decode)
	if err != nil {
		return files, err
	}
	trained, err := model.Train(ctx, rows, order.Spec)
	if err != nil {
		return files, err
	}
	if files.Model, err = space.Save(ctx, store.Models, trained.Encode); err != nil {
		return files, err
	}
	card := Card{
		Format: cardFormat, Digest: files.Model.Digest, Model: trained, AlarmAbove: trained.AlarmProbability(),
		Gate: order.Spec.Gate, Verdict: order.Spec.Gate.Check(trained), Origin: order.Origin, Dataset: rows.Summary,
	}
	if order.Study {
		if card.Study, err = study.Run(ctx, rows, order.Spec, trained); err != nil {
			return files, err
		}
		if files.Study, err = space.Save(ctx, store.Studies, card.Study.Encode); err != nil {
			return files, err
		}
	}
	files.Report, err = space.Save(ctx, store.Reports, func() ([]byte, error) { return json.Marshal(card) })
	return files, err
}

