package verify

import (
	"context"
	"encoding/gob"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

// History is what verification has stored of a period. Its cases stay compressed until they are asked for.
type History struct {
	// Flares are the target flares that peaked in the period or within a horizon after it. They are known to be
	// all only within Coverage.
	Flares   solar.Flares
	Coverage solar.Coverage
	// Damaged has the keys of the records of outcomes that could not be read so far.
	Damaged []string

	period solar.Period
	// decoded are the next cases, and unread the pages that hold the rest.
	decoded []Case
	unread  []packedPage
}

type packedPage struct {
	key    string
	pieces *gob.Decoder
}

// Read returns the stored outcomes of the slots in a period, which must have both ends. It asks no source.
func Read(ctx context.Context, book ledger.Ledger, target solar.Target, period solar.Period) (*History, error) {
	history, reach := &History{period: period}, solar.Period{Start: period.Start, End: period.End.Add(target.Horizon)}
	var all evidence
	for _, m := range monthsOf(book, target, reach) {
		if err := m.loadEvidence(ctx); err != nil {
			return nil, err
		}
		if all.join(m.evidence); m.evidenceDamaged {
			history.Damaged = append(history.Damaged, m.evidenceKey())
		}
	}
	for _, m := range monthsOf(book, target, period) {
		switch packed, err := m.pages().Read(ctx, m.pageKey()); {
		case err == nil:
			history.unread = append(history.unread, packedPage{m.pageKey(), piecesOf(packed)})
		case errors.Is(err, store.ErrDamaged):
			history.Damaged = append(history.Damaged, m.pageKey())
		case !errors.Is(err, store.ErrMissing):
			return nil, err
		}
	}
	all = all.during(reach)
	history.Flares = slices.DeleteFunc(all.Flares, func(flare solar.Flare) bool { return !target.Includes(flare) })
	history.Coverage = all.Coverage
	return history, nil
}

// CasesThrough returns, oldest first, the cases up to and including a slot that no earlier call has returned.
func (h *History) CasesThrough(slot time.Time) (cases []Case) {
	for h.decodeMore() && !h.decoded[0].Slot.After(slot) {
		if h.period.Contains(h.decoded[0].Slot) {
			cases = append(cases, h.decoded[0])
		}
		h.decoded = h.decoded[1:]
	}
	return cases
}

// decodeMore reports whether any case is left.
func (h *History) decodeMore() bool {
	for len(h.decoded) == 0 && len(h.unread) > 0 {
		var piece page
		switch err := h.unread[0].pieces.Decode(&piece); {
		case err == nil:
			h.decoded = piece.Cases
		case errors.Is(err, io.EOF):
			h.unread = h.unread[1:]
		default:
			h.Damaged, h.unread = append(h.Damaged, h.unread[0].key), h.unread[1:]
		}
	}
	return len(h.decoded) > 0
}
