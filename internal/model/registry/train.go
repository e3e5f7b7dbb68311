package registry

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/study"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Order says what to train.
type Order struct {
	// Key is the same for orders that must give the same result.
	Key string `json:"key"`
	// Recipe is the same for orders that differ only in how much data there was.
	Recipe string     `json:"recipe"`
	Origin Origin     `json:"origin"`
	Spec   model.Spec `json:"spec"`
	Study  bool       `json:"study,omitempty"`
	// Calibration is the operational dataset for a paper-protocol model, or nil.
	Calibration *Origin `json:"calibration,omitempty"`
	// Request is only copied to the card.
	Request Request `json:"request,omitzero"`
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
	Card   *Card
	Recipe string
	// Contest is nil unless the revision had to challenge the serving one.
	Contest *model.Contest
	// newRecipe says that its recipe is not the serving revision's, and respelt that it only seems not to be.
	newRecipe, respelt bool
}

// Promotable reports whether the revision may serve.
func (r Revision) Promotable() bool {
	return r.Card.Verdict.Passed && (r.Contest == nil || r.Contest.Won)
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
	return Revision{Files: files, Card: card, Recipe: order.Recipe}, err
}

func train(ctx context.Context, space store.Space, order Order) (Files, error) {
	rows, err := store.Load(ctx, space, store.Datasets, order.Origin.Digest, dataset.Decode)
	if err != nil {
		return Files{}, err
	}
	spec := order.Spec
	if !order.Study { // a study tunes every algorithm
		if err := spec.CheckGridIsUsed(); err != nil {
			return Files{}, err
		}
	}
	if order.Calibration != nil {
		spec.TestFrom = time.Time{} // it speaks of the operational rows
	}
	card := Card{Gate: spec.Gate, Origin: order.Origin, Dataset: rows.Summary, Request: order.Request}
	if card.Model, err = model.Train(ctx, rows, spec); err != nil {
		return Files{}, err
	}
	if order.Study {
		if card.Study, err = study.Run(ctx, rows, spec, card.Model); err != nil {
			return Files{}, err
		}
	}
	if order.Calibration != nil {
		if rows, err = store.Load(ctx, space, store.Datasets, order.Calibration.Digest, dataset.Decode); err != nil {
			return Files{}, err
		}
		card.Calibration = &Calibration{Origin: *order.Calibration, Dataset: rows.Summary, Candidates: card.Model.Candidates, TrainRows: card.Model.TrainRows}
		if card.Model, err = model.Calibrate(ctx, card.Model, rows, order.Spec); err != nil {
			return Files{}, fmt.Errorf("calibrating on FlareDataset %s: %w", order.Calibration.Name, err)
		}
	}
	return card.save(ctx, space, card.Model.Encode)
}

// Import stores a finished model byte for byte, so that it keeps its digest, and holds it to the order's gate.
func Import(ctx context.Context, space store.Space, order Order, encoded []byte) (Revision, error) {
	finished, err := model.Decode(encoded)
	if err != nil {
		return Revision{}, invalid.Errorf("spec.pretrained is not a model that flare export wrote: %w", err)
	}
	card := &Card{Model: finished, Gate: order.Spec.Gate, Origin: order.Origin, Request: order.Request}
	files, err := card.save(ctx, space, func() ([]byte, error) { return encoded, nil })
	return Revision{Files: files, Card: card, Recipe: order.Recipe}, err
}

// save stores the model, completes the card with the gate's verdict, and stores that too.
func (c *Card) save(ctx context.Context, space store.Space, encodeModel func() ([]byte, error)) (files Files, err error) {
	if files.Model, err = space.Save(ctx, store.Models, encodeModel); err != nil {
		return files, err
	}
	if c.Study != nil {
		if files.Study, err = space.Save(ctx, store.Studies, c.Study.Encode); err != nil {
			return files, err
		}
	}
	c.Format, c.Digest, c.AlarmAbove, c.Verdict = cardFormat, files.Model.Digest, c.Model.AlarmProbability(), c.Gate.Check(c.Model)
	files.Report, err = space.Save(ctx, store.Reports, func() ([]byte, error) { return json.Marshal(c) })
	return files, err
}
