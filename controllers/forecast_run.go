package controllers

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/resolve"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/store"
)

// run is one attempt to issue a forecast.
type run struct {
	key     client.ObjectKey
	feeds   resolve.Feeds
	model   store.Digest
	inputs  string
	trigger ledger.Trigger
	slot    time.Time // zero off schedule
	// state is that of the feeds as the run begins. It reads nothing older.
	state feedState
	// shown is what an update must improve on.
	shown display
}

// name changes when a run must begin again. Only an update does so for news, so that flares cannot starve a slot.
func (r run) name(request string) string {
	name := hash(r.inputs, request, r.slot.String(), r.feeds.Fingerprint)
	if r.trigger != ledger.OnUpdate {
		return name
	}
	return hash(r.shown.forecast, name, r.shown.allClear.reason, fmt.Sprint(r.state))
}

// runResult is a forecast, which was not stored if it was an update with nothing new.
type runResult struct {
	ledger.Entry
	stored bool
	state  feedState
}

// errUnsettled has an update tried again, with the runner's backoff.
var errUnsettled = errors.New("a feed is still out")

func (s *forecastSteps) ledger(key client.ObjectKey) ledger.Ledger {
	return ledger.Ledger{Space: s.Store.Namespace(key.Namespace), Name: key.Name}
}

// admit paces runs, since thousands at once would take hundreds of megabytes. One that is slow, because a
// service is, gives up its place and carries on.
func (s *forecastSteps) admit(ctx context.Context) (leave func(), err error) {
	const longestStay = 250 * time.Millisecond
	if err := s.starting.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	release := sync.OnceFunc(func() { s.starting.Release(1) })
	overstay := time.AfterFunc(longestStay, release)
	return func() { overstay.Stop(); release() }, nil
}

// issue makes a forecast and puts it in the ledger.
func (s *forecastSteps) issue(ctx context.Context, next run) (result runResult, err error) {
	leave, err := s.admit(ctx)
	if err != nil {
		return result, err
	}
	defer leave()
	book, now := s.ledger(next.key), s.Now().UTC().Truncate(time.Second)
	entry := ledger.Entry{Trigger: next.trigger, Slot: now, Inputs: next.inputs, ModelDigest: next.model}
	if next.trigger == ledger.OnSchedule {
		if entry.Slot = next.slot; now.Sub(next.slot) < punctual {
			now = next.slot
		}
	}
	serving, err := s.models.Load(ctx, book.Space, next.model)
	if err != nil {
		return result, err
	}
	entry.Forecast, err = forecast.Issue(upstream.Live(ctx), serving, next.feeds.Feeds, now)
	if result = (runResult{Entry: entry, state: next.state}); err != nil {
		return result, err
	}
	if fresh := convert.Forecast(entry); next.trigger == ledger.OnUpdate && !next.shown.outdatedBy(fresh) {
		if unsettled(fresh, now) {
			err = errUnsettled
		}
		return result, err
	}
	result.Entry, err = s.record(ctx, book, entry)
	result.stored = err == nil
	return result, err
}

// record may find that the slot was issued before, by a process that lost its status write or by an earlier `flare run`.
// That entry is shown only if it still agrees with the fresh one. Otherwise the fresh one is stored beside it.
func (s *forecastSteps) record(ctx context.Context, book ledger.Ledger, fresh ledger.Entry) (ledger.Entry, error) {
	first, err := book.Record(ctx, fresh)
	switch {
	case errors.Is(err, store.ErrDamaged):
		fresh.Notes = append(fresh.Notes, fmt.Sprintf("This slot was issued before, but %v. That forecast cannot be rebuilt; this one is new.", err))
	case err != nil || first.Repeats(fresh):
		return first, err
	case first.Inputs == fresh.Inputs && first.IssuedAt.Before(fresh.IssuedAt) && fresh.Flux == nil && first.Clearance.Reason == fresh.Clearance.Reason:
		return first, nil // only time has passed
	}
	fresh.Trigger, fresh.Slot = ledger.OnChange, s.Now().UTC().Truncate(time.Second)
	return book.Record(ctx, fresh)
}
