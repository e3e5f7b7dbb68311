package registry

import (
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

// Promotion records that a revision began to serve. The store, not a status, is what says which one serves.
type Promotion struct {
	Files
	Recipe    string          `json:"recipe"`
	At        time.Time       `json:"at"`
	Target    solar.Target    `json:"target"`
	Algorithm model.Algorithm `json:"algorithm"`
	Protocol  model.Protocol  `json:"protocol"`
	Scores    skill.Scores    `json:"scores"`
	Simulated bool            `json:"simulated,omitempty"`
}

// Promotions is one FlareModel's promotions.
type Promotions struct {
	Space store.Space
	Name  string
}

func (h Promotions) records() store.Records[Promotion] {
	return store.Records[Promotion]{Space: h.Space, Format: 1}
}

func (h Promotions) folder() string { return "promotions/" + h.Name + "/" }

// Latest returns up to limit promotions, newest first. If the newest is damaged, nobody can say what
// should serve, and that is an error; older damaged ones are left out.
func (h Promotions) Latest(ctx context.Context, limit int) ([]Promotion, error) {
	keys, err := h.Space.List(ctx, h.folder())
	if err != nil {
		return nil, err
	}
	var promotions []Promotion
	for _, key := range slices.Backward(keys[max(0, len(keys)-limit):]) {
		promotion, err := h.records().Read(ctx, key)
		if store.Lost(err) && len(promotions) > 0 {
			continue
		}
		if err != nil {
			return nil, err
		}
		promotions = append(promotions, promotion)
	}
	return promotions, nil
}

// Find returns the promotion of a revision. The error wraps store.ErrMissing if there never was one.
func (h Promotions) Find(ctx context.Context, digest store.Digest) (Promotion, error) {
	keys, err := h.Space.List(ctx, h.folder())
	if err != nil {
		return Promotion{}, err
	}
	for _, key := range slices.Backward(keys) {
		promotion, err := h.records().Read(ctx, key)
		if err != nil && !store.Lost(err) || promotion.Model.Digest == digest {
			return promotion, err
		}
	}
	return Promotion{}, fmt.Errorf("a promotion of revision %s is %w", digest.Short(), store.ErrMissing)
}

// Promote makes a revision the one that serves, unless it is already. It refuses one that may not.
func (h Promotions) Promote(ctx context.Context, revision Revision, now time.Time) error {
	if !revision.Promotable() {
		return fmt.Errorf("revision %s has not earned promotion", revision.Model.Digest)
	}
	keys, err := h.Space.List(ctx, h.folder())
	if err != nil {
		return err
	}
	var number int
	if len(keys) > 0 {
		newest := keys[len(keys)-1]
		serving, err := h.records().Read(ctx, newest)
		if err != nil && !store.Lost(err) || serving.Model.Digest == revision.Model.Digest && serving.Recipe == revision.Recipe {
			return err
		}
		if _, err := fmt.Sscanf(path.Base(newest), "%d.json", &number); err != nil {
			return fmt.Errorf("%s does not belong in the store: %w", newest, err)
		}
	}
	described := revision.Card.Model
	return h.records().Create(ctx, fmt.Sprintf("%s%08d.json", h.folder(), number+1), Promotion{
		Files: revision.Files, Recipe: revision.Recipe, At: now.UTC().Truncate(time.Second), Target: described.Target, Algorithm: described.Algorithm,
		Protocol: described.Protocol, Scores: described.Validation.Scores, Simulated: described.Simulated,
	})
}
