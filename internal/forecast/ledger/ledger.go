// Package ledger keeps every issued forecast, unchanged, for longer than its FlareForecast lives.
package ledger

import (
	"context"
	"errors"
	"fmt"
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

func (l Ledger) records() store.Records[Entry] {
	return store.Records[Entry]{Space: l.Space, Format: 1}
}

// The layouts of a key, which has a folder for each month.
const (
	monthLayout = "2006-01/"
	dayLayout   = monthLayout + "02"
	slotLayout  = dayLayout + "T150405Z"
)

const ledgersFolder = "ledger/"

func (l Ledger) folder() string { return ledgersFolder + l.Name + "/" }

// key makes the slot the lock: only one entry can be created under it. Keys sort by time.
func (l Ledger) key(entry Entry) string {
	key := l.folder() + entry.Slot.UTC().Format(slotLayout)
	if entry.Trigger != OnSchedule {
		key += "-" + string(entry.Trigger) + "-" + entry.Inputs
	}
	return key + ".json"
}

// Find returns what was issued for a slot. The error wraps store.ErrMissing if nothing was.
func (l Ledger) Find(ctx context.Context, slot time.Time) (Entry, error) {
	return l.read(ctx, l.key(Entry{Trigger: OnSchedule, Slot: slot}))
}

// read also notices a sound entry that was copied to another slot's key, which its digest cannot show.
func (l Ledger) read(ctx context.Context, key string) (Entry, error) {
	entry, err := l.records().Read(ctx, key)
	if err == nil && l.key(entry) != key {
		return Entry{}, fmt.Errorf("%s is %w: it holds another slot's forecast", key, store.ErrDamaged)
	}
	return entry, err
}

// Record adds an entry and returns it. If another writer was first, it returns that one's instead.
func (l Ledger) Record(ctx context.Context, entry Entry) (Entry, error) {
	err := l.records().Create(ctx, l.key(entry), entry)
	if errors.Is(err, store.ErrExists) {
		return l.read(ctx, l.key(entry))
	}
	return entry, err
}
