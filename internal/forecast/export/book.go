// Package export writes issued forecasts, with their outcomes, for other tools. It holds only a few at a time.
package export

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Book is a period of one ledger.
type Book struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Entries has every forecast, whatever its trigger or target, oldest first.
	Entries []ledger.Entry `json:"entries"`
	// Outcomes has the scheduled entries that verification has seen, oldest first.
	Outcomes []verify.Case `json:"outcomes,omitempty"`
	// Flares are the target flares that verification has kept. It vouches for them within Coverage, which is that
	// of the newest entry's target.
	Flares   solar.Flares   `json:"flares,omitempty"`
	Coverage solar.Coverage `json:"coverage,omitempty"`
	// Damaged has the keys of the records that could not be read. Whoever shows a Book must say so.
	Damaged []string `json:"damaged,omitempty"`
}

// Parts is a Book in small pieces, oldest first, each of one target. An error ends it, and means that it is incomplete.
type Parts = iter.Seq2[Book, error]

// Collect joins parts.
func Collect(parts Parts) (book Book, err error) {
	coverage := map[solar.Target]solar.Coverage{}
	for part, err := range parts {
		if err != nil {
			return Book{}, err
		}
		book.Namespace, book.Name = part.Namespace, part.Name
		book.Entries = append(book.Entries, part.Entries...)
		book.Outcomes = append(book.Outcomes, part.Outcomes...)
		book.Flares = append(book.Flares, part.Flares...)
		book.Damaged = append(book.Damaged, part.Damaged...)
		if len(part.Entries) > 0 {
			target := part.Entries[0].Target
			coverage[target] = solar.Cover(slices.Concat(coverage[target], part.Coverage)...)
			book.Coverage = coverage[target]
		}
	}
	// Each month's flares reach into the next, and targets share some.
	slices.SortStableFunc(book.Flares, func(a, b solar.Flare) int { return cmp.Or(a.Peak.Compare(b.Peak), cmp.Compare(a.Region, b.Region)) })
	book.Flares = slices.CompactFunc(book.Flares, func(a, b solar.Flare) bool { return a.Peak.Equal(b.Peak) && a.Region == b.Region })
	return book, nil
}

// Outline keeps only what a timeline shows, so that its size does not depend on the regions or the features.
func (b Book) Outline() Book {
	b.Entries, b.Outcomes = slices.Clone(b.Entries), slices.Clone(b.Outcomes)
	var lastKept time.Time
	for i, entry := range slices.Backward(b.Entries) {
		kept := forecast.Forecast{IssuedAt: entry.IssuedAt, Target: entry.Target, Simulated: entry.Simulated, Clearance: entry.Clearance}
		// Each has six hours of X-rays, so these still overlap.
		if lastKept.Sub(entry.IssuedAt).Abs() >= 3*time.Hour || entry.IssuedAt.After(lastKept) {
			kept.LastDay, kept.Flux, lastKept = entry.LastDay, entry.Flux, entry.IssuedAt
		}
		kept.Clearance.Message = ""
		if entry.Disk != nil {
			kept.Disk = &forecast.Disk{Probability: entry.Disk.Probability}
		}
		if len(entry.Predictions) > 0 {
			kept.Predictions = []forecast.Prediction{{Probability: entry.Predictions[0].Probability}}
		}
		b.Entries[i] = ledger.Entry{Trigger: entry.Trigger, Slot: entry.Slot, Forecast: kept}
	}
	for i, c := range b.Outcomes {
		b.Outcomes[i] = verify.Case{Slot: c.Slot, IssuedAt: c.IssuedAt, Outcome: c.Outcome}
	}
	return b
}
