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
}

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

// issue puts a forecast in the ledger, or finds that an earlier process did so and lost its status write.
func (s *forecastSteps) issue(ctx context.Context, next run) (ledger.Entry, error) {
	leave, err := s.admit(ctx)
	if err != nil {
		return ledger.Entry{}, err
	}
	defer leave()
	book := s.ledger(next.key)
	now := s.Now().UTC().Truncate(time.Second)
	entry := ledger.Entry{Trigger: next.trigger, Slot: now, Inputs: next.inputs, ModelDigest: next.model}
	var notes []string
	if next.trigger == ledger.OnSchedule {
		switch issued, err := book.Find(ctx, next.slot); {
		case errors.Is(err, store.ErrDamaged):
			entry.Trigger = ledger.OnChange
			notes = append(notes, fmt.Sprintf("This slot was issued before, but %v. That forecast cannot be rebuilt; this one is new.", err))
		case !errors.Is(err, store.ErrMissing):
			return issued, err
		case now.Sub(next.slot) < punctual:
			entry.Slot, now = next.slot, next.slot
		default:
			entry.Slot = next.slot
		}
	}
	serving, err := s.models.Load(ctx, book.Space, next.model)
	if err != nil {
		return entry, err
	}
	if entry.Forecast, err = forecast.Issue(upstream.Live(ctx), serving, next.feeds.Feeds, now); err != nil {
		return entry, err
	}
	entry.Notes = append(entry.Notes, notes...)
	return book.Record(ctx, entry)
}
