package ledger

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

const (
	// readers is more than the cores, since a read from a bucket mostly waits.
	readers = 16
	oneDay  = 24 * time.Hour
	// longestByMonth is the period past which one listing of everything is cheaper than one for each month.
	longestByMonth = 3 * 366 * oneDay
)

// Ref is what an entry's key says of it.
type Ref struct {
	Key       string
	Slot      time.Time
	Scheduled bool
}

// Months returns the start of each UTC month that a period with both ends touches.
func Months(period solar.Period) []time.Time {
	var months []time.Time
	year, month, _ := period.Start.UTC().Date()
	for start := time.Date(year, month, 1, 0, 0, 0, 0, time.UTC); start.Before(period.End); start = start.AddDate(0, 1, 0) {
		months = append(months, start)
	}
	return months
}

// Names lists the ledgers of a namespace.
func Names(ctx context.Context, space store.Space) ([]string, error) {
	return space.Folders(ctx, ledgersFolder)
}

// ByMonth splits a period, which may be open at either end, into its parts of the months that have entries.
func (l Ledger) ByMonth(ctx context.Context, period solar.Period) (parts []solar.Period, err error) {
	folders, err := l.Space.Folders(ctx, l.folder())
	for _, folder := range folders {
		start, notAMonth := time.Parse(monthLayout, folder+"/")
		end := start.AddDate(0, 1, 0)
		part := solar.Period{Start: solar.Later(start, period.Start), End: end}
		if !period.End.IsZero() {
			part.End = solar.Earlier(end, period.End)
		}
		if notAMonth == nil && part.Start.Before(part.End) {
			parts = append(parts, part)
		}
	}
	return parts, err
}

// List finds the entries whose slots lie in a period, oldest first, without reading them. Either end may be open.
func (l Ledger) List(ctx context.Context, period solar.Period) ([]Ref, error) {
	prefixes := []string{l.folder()}
	switch {
	case period.End.IsZero():
	case !period.End.After(period.Start.Truncate(oneDay).Add(oneDay)):
		prefixes[0] += period.Start.UTC().Format(dayLayout)
	case period.End.Sub(period.Start) <= longestByMonth:
		prefixes = nil
		for _, month := range Months(period) {
			prefixes = append(prefixes, l.folder()+month.Format(monthLayout))
		}
	}
	var refs []Ref
	for _, prefix := range prefixes {
		keys, err := l.Space.List(ctx, prefix)
		if err != nil {
			return nil, err
		}
		refs = slices.Grow(refs, len(keys))
		for _, key := range keys {
			if ref, ok := l.parse(key); ok && period.Contains(ref.Slot) {
				refs = append(refs, ref)
			}
		}
	}
	return refs, nil
}

// parse refuses a key that no entry can have, such as that of a file which a backup tool left.
func (l Ledger) parse(key string) (Ref, bool) {
	name, isJSON := strings.CutSuffix(strings.TrimPrefix(key, l.folder()), ".json")
	stamp, trigger, _ := strings.Cut(name, "Z")
	slot, err := time.Parse(slotLayout, stamp+"Z")
	return Ref{Key: key, Slot: slot, Scheduled: trigger == ""}, isJSON && err == nil
}

// Load reads entries, in the order given, and returns the keys of those that are damaged. An error means that
// the store could not be reached, or that a later release wrote one of them.
func (l Ledger) Load(ctx context.Context, refs []Ref) (entries []Entry, damaged []string, err error) {
	entries = make([]Entry, len(refs))
	lost := make([]bool, len(refs))
	advance := progress.Counter(ctx, "reading the ledger", len(refs))
	group, reading := errgroup.WithContext(ctx)
	group.SetLimit(readers)
	for i := 0; i < len(refs) && reading.Err() == nil; i++ {
		group.Go(func() (err error) {
			entries[i], err = l.read(reading, refs[i].Key)
			advance(1)
			if lost[i] = store.Lost(err); lost[i] {
				return nil
			}
			return err
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return nil, nil, err
	}
	sound := entries[:0]
	for i, ref := range refs {
		if lost[i] {
			damaged = append(damaged, ref.Key)
		} else {
			sound = append(sound, entries[i])
		}
	}
	return slices.Clip(sound), damaged, nil
}
