// Package ledger keeps every issued forecast, unchanged, for longer than its FlareForecast lives.
package ledger

import (
	"context"
	"errors"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/store"
)

// Trigger says why a forecast was issued.
type Trigger string

// Only scheduled forecasts are a fair sample, since people ask for the others when something is happening.
const (
	OnSchedule Trigger = "Schedule"
	OnRequest  Trigger = "Request"
	OnChange   Trigger = "Change"
)

// Entry is one issued forecast.
type Entry struct {
	Trigger Trigger `json:"trigger"`
	// Slot is the scheduled time or, off schedule, the time of issue.
	Slot time.Time `json:"slot"`
	// Inputs is a hash of the model and the sources.
	Inputs      string       `json:"inputs"`
	ModelDigest store.Digest `json:"modelDigest"`
	forecast.Forecast
}

// Ledger is the entries of one FlareForecast.
type Ledger struct {
	Space store.Space
	Name  string
}

func (l Ledger) records() store.Records[Entry] { return store.Records[Entry]{Space: l.Space, Format: 1} }

// key makes the slot the lock: only one entry can be created under it. Keys sort by time.
func (l Ledger) key(entry Entry) string {
	key := "ledger/" + l.Name + "/" + entry.Slot.UTC().Format("2006-01/02T150405Z")
	if entry.Trigger != OnSchedule {
		key += "-" + string(entry.Trigger) + "-" + entry.Inputs
	}
	return key + ".json"
}

// Find returns what was issued for a slot. The error wraps store.ErrMissing if nothing was.
func (l Ledger) Find(ctx context.Context, slot time.Time) (Entry, error) {
	return l.records().Read(ctx, l.key(Entry{Trigger: OnSchedule, Slot: slot}))
}

// Record adds an entry and returns it. If another writer was first, it returns that one's instead.
func (l Ledger) Record(ctx context.Context, entry Entry) (Entry, error) {
	err := l.records().Create(ctx, l.key(entry), entry)
	if errors.Is(err, store.ErrExists) {
		return l.records().Read(ctx, l.key(entry))
	}
	return entry, err
}
