package registry

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

// Promotion records that a revision began to serve. The newest one in the store decides which revision serves.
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

// Is reports whether a digest, which may be cut short, is the revision's.
func (p Promotion) Is(digest store.Digest) bool { return Abbreviates(digest, p.Model.Digest) }

// Abbreviates reports whether short is a digest, or its first digits.
func Abbreviates(short, digest store.Digest) bool {
	return short != "" && strings.HasPrefix(string(digest), "sha256:"+strings.TrimPrefix(string(short), "sha256:"))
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

// Find returns the promotion of a revision, whose digest may be cut short. The error wraps store.ErrMissing if
// there never was one.
func (h Promotions) Find(ctx context.Context, digest store.Digest) (Promotion, error) {
	keys, err := h.Space.List(ctx, h.folder())
	if err != nil {
		return Promotion{}, err
	}
	for _, key := range slices.Backward(keys) {
		promotion, err := h.records().Read(ctx, key)
		if err != nil && !store.Lost(err) || promotion.Is(digest) {
			return promotion, err
		}
	}
	return Promotion{}, fmt.Errorf("a promotion of revision %s is %w", digest.Short(), store.ErrMissing)
}

// Conclude makes a revision the one that serves, if it has earned that. If it lost with the serving revision's recipe,
// the loss is recorded, and so is a new spelling of that recipe, so that later revisions must challenge too.
func (h Promotions) Conclude(ctx context.Context, revision Revision, now time.Time) error {
	if revision.Promotable() {
		described := revision.Card.Model
		return h.record(ctx, Promotion{
			Files: revision.Files, Recipe: revision.Recipe, At: now.UTC().Truncate(time.Second), Target: described.Target, Algorithm: described.Algorithm,
			Protocol: described.Protocol, Scores: described.Validation.Scores, Simulated: described.Simulated,
		})
	}
	if revision.Contest == nil || revision.newRecipe {
		return nil
	}
	if err := h.RecordLoss(ctx, revision.Files); err != nil || !revision.respelt {
		return err
	}
	serving, err := h.Latest(ctx, 1)
	if err != nil || len(serving) == 0 {
		return err
	}
	serving[0].Recipe = revision.Recipe
	return h.record(ctx, serving[0])
}

// record adds a promotion, unless the newest says the same.
func (h Promotions) record(ctx context.Context, promotion Promotion) error {
	keys, err := h.Space.List(ctx, h.folder())
	if err != nil {
		return err
	}
	var number int
	if len(keys) > 0 {
		newest := keys[len(keys)-1]
		serving, err := h.records().Read(ctx, newest)
		if err != nil && !store.Lost(err) || serving.Model == promotion.Model && serving.Recipe == promotion.Recipe {
			return err
		}
		if _, err := fmt.Sscanf(path.Base(newest), "%d.json", &number); err != nil {
			return fmt.Errorf("%s does not belong in the store: %w", newest, err)
		}
	}
	return h.records().Create(ctx, fmt.Sprintf("%s%08d.json", h.folder(), number+1), promotion)
}
