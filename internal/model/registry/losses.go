package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/flare-operator/flare-operator/internal/store"
)

// keptMarks is two for each of the latest hundred losers.
const keptMarks = 200

// losses are the revisions that lost to one which has their recipe. An edit that gives one of them again, such as
// spelling out a default, has not changed the fit, and so is no way around the challenge.
type losses struct {
	To    store.Digest `json:"to"`
	Marks []string     `json:"marks"`
}

// marks tell a revision by its file, and as one classifier on the same rows, whatever the order of its features.
func marks(c *Card) []string {
	m, calibration := c.Model, cmp.Or(c.Calibration, &Calibration{})
	params, _ := json.Marshal(m.Params) // it came from JSON, which a new parameter leaves as it is
	fit := fmt.Appendln(nil, c.Origin.Digest, calibration.Origin.Digest, m.TrainRows, m.Algorithm, string(params), slices.Sorted(slices.Values(m.Features)))
	return []string{c.Digest.Short(), store.DigestOf(fit).Short()}
}

func (l losses) include(card *Card) bool {
	return slices.ContainsFunc(marks(card), func(mark string) bool { return slices.Contains(l.Marks, mark) })
}

func (h Promotions) lossRecords() (_ store.Records[losses], key string) {
	return store.Records[losses]{Space: h.Space, Format: 1}, "losses/" + h.Name + ".json"
}

func (h Promotions) lossesTo(ctx context.Context, serving store.Digest) (losses, error) {
	records, key := h.lossRecords()
	lost, err := records.Read(ctx, key)
	if store.Lost(err) || err == nil && lost.To != serving {
		return losses{To: serving}, nil
	}
	return lost, err
}

// RecordLoss notes that a revision lost to the serving one, whose recipe it has.
func (h Promotions) RecordLoss(ctx context.Context, loser Files) error {
	serving, err := h.Latest(ctx, 1)
	if err != nil || len(serving) == 0 {
		return err
	}
	card, cardErr := store.Load(ctx, h.Space, store.Reports, loser.Report.Digest, DecodeCard)
	lost, err := h.lossesTo(ctx, serving[0].Model.Digest)
	if err := cmp.Or(err, cardErr); err != nil {
		return err
	}
	latest := marks(card)
	lost.Marks = append(slices.DeleteFunc(lost.Marks, func(mark string) bool { return slices.Contains(latest, mark) }), latest...)
	lost.Marks = lost.Marks[max(0, len(lost.Marks)-keptMarks):]
	records, key := h.lossRecords()
	return records.Replace(ctx, key, lost)
}
