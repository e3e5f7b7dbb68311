package ledger

import (
	"context"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// InForce finds the last forecast that was issued by a time, however long before. It fails if that may be a
// damaged one, since the one before it would be the wrong answer.
func (l Ledger) InForce(ctx context.Context, at time.Time) (entry Entry, found bool, err error) {
	today := solar.Period{Start: at.Truncate(oneDay), End: at.Truncate(time.Second).Add(time.Second)}
	earlier, err := l.ByMonth(ctx, solar.Period{End: today.Start})
	if err != nil {
		return Entry{}, false, err
	}
	for _, period := range slices.Backward(append(earlier, today)) {
		if entry, found, err = l.lastIssued(ctx, period, at); found || err != nil {
			break
		}
	}
	return entry, found, err
}

func (l Ledger) lastIssued(ctx context.Context, period solar.Period, by time.Time) (last Entry, found bool, err error) {
	refs, err := l.List(ctx, period)
	if err != nil {
		return Entry{}, false, err
	}
	for _, ref := range slices.Backward(refs) {
		if found && ref.Slot.Before(last.Slot) {
			break
		}
		entry, err := l.read(ctx, ref.Key)
		if err != nil {
			return Entry{}, false, err
		}
		if !entry.IssuedAt.After(by) && (!found || entry.replaces(last)) {
			last, found = entry, true
		}
	}
	return last, found, nil
}

// replaces orders two entries of one slot. Within a second, a scheduled one comes first and an amendment last.
// The order of others is not recorded, so an all-clear gives way.
func (e Entry) replaces(other Entry) bool {
	switch {
	case !e.IssuedAt.Equal(other.IssuedAt):
		return e.IssuedAt.After(other.IssuedAt)
	case e.Trigger == OnSchedule || other.Trigger == OnSchedule:
		return other.Trigger == OnSchedule
	case e.Trigger == other.Trigger && e.Inputs == other.Inputs:
		return e.Amendment > other.Amendment
	}
	return other.Clearance.Answer == forecast.Clear
}
