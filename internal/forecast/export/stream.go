package export

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// partSize is the most entries in a part.
const partSize = 64

var errStopped = errors.New("no more parts are wanted")

// Stream reads the entries whose slots lie in a period, which may be open at either end. However long that is, it
// holds one part, and one month's keys and compressed outcomes.
func Stream(ctx context.Context, namespace string, from ledger.Ledger, period solar.Period) Parts {
	return func(yield func(Book, error) bool) {
		s := streamer{namespace: namespace, from: from, yield: yield, reported: map[string]bool{}}
		months, err := from.ByMonth(ctx, period)
		for i := 0; i < len(months) && err == nil; i++ {
			err = s.sendMonth(ctx, months[i])
		}
		if err != nil && !errors.Is(err, errStopped) {
			yield(Book{}, err)
		}
	}
}

// InForce gives one part, with the last forecast that was issued by a time and what followed it. It gives none if
// there is no such forecast.
func InForce(ctx context.Context, namespace string, from ledger.Ledger, at time.Time) Parts {
	return func(yield func(Book, error) bool) {
		entry, found, err := from.InForce(ctx, at)
		var history *verify.History
		if found {
			history, err = verify.Read(ctx, from, entry.Target, solar.Period{Start: entry.Slot, End: entry.IssuedAt.Add(time.Second)})
		}
		if err != nil {
			yield(Book{}, err)
		} else if found {
			part := Book{Namespace: namespace, Name: from.Name, Flares: history.Flares, Coverage: history.Coverage}
			part.add(entry, history)
			part.Damaged = history.Damaged
			yield(part, nil)
		}
	}
}

type streamer struct {
	namespace string
	from      ledger.Ledger
	yield     func(Book, error) bool
	// reported has the damaged keys that a part has named.
	reported map[string]bool
}

func (s streamer) sendMonth(ctx context.Context, month solar.Period) error {
	refs, err := s.from.List(ctx, month)
	if err != nil {
		return err
	}
	histories := map[solar.Target]*verify.History{}
	for some := range slices.Chunk(refs, partSize) {
		entries, damaged, err := s.from.Load(ctx, some)
		if err == nil && len(damaged) > 0 {
			err = s.send(Book{}, damaged)
		}
		if err != nil {
			return err
		}
		for len(entries) > 0 {
			target := entries[0].Target
			var part Book
			if histories[target] == nil {
				if histories[target], err = verify.Read(ctx, s.from, target, month); err != nil {
					return err
				}
				part.Flares, part.Coverage = histories[target].Flares, histories[target].Coverage
			}
			for ; len(entries) > 0 && entries[0].Target == target; entries = entries[1:] {
				part.add(entries[0], histories[target])
			}
			if err := s.send(part, histories[target].Damaged); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Book) add(entry ledger.Entry, history *verify.History) {
	b.Entries = append(b.Entries, entry)
	if entry.Trigger == ledger.OnSchedule {
		b.Outcomes = append(b.Outcomes, history.CasesThrough(entry.Slot)...)
	}
}

func (s streamer) send(part Book, damaged []string) error {
	part.Namespace, part.Name = s.namespace, s.from.Name
	for _, key := range damaged {
		if !s.reported[key] {
			s.reported[key], part.Damaged = true, append(part.Damaged, key)
		}
	}
	if !s.yield(part, nil) {
		return errStopped
	}
	return nil
}
