// Package ledger keeps every issued forecast, unchanged, for longer than its FlareForecast lives.
package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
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
	// OnUpdate follows a flare between slots, a corrected file, or a feed that was lost or came back.
	OnUpdate Trigger = "Update"
)

// Entry is one issued forecast.
type Entry struct {
	Trigger Trigger `json:"trigger"`
	// Slot is the scheduled time or, off schedule, the time of issue.
	Slot time.Time `json:"slot"`
	// Inputs is a hash of the model and the sources.
	Inputs      string       `json:"inputs"`
	ModelDigest store.Digest `json:"modelDigest"`
	// Amendment tells apart the entries off schedule that differ only in what they forecast.
	Amendment int `json:"amendment,omitempty"`
	forecast.Forecast
}

// Repeats reports whether two entries hold the same forecast from the same inputs.
func (e Entry) Repeats(other Entry) bool {
	if reflect.DeepEqual(e, other) {
		return true // as after each first write, and far quicker
	}
	ours, err := json.Marshal(e.Forecast)
	theirs, _ := json.Marshal(other.Forecast) // after an error it is empty, and so differs
	return err == nil && e.Inputs == other.Inputs && bytes.Equal(ours, theirs)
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
	if entry.Amendment > 0 {
		key += fmt.Sprint("-", entry.Amendment)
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

// Record adds an entry and returns it. If another writer was first to a scheduled slot, it returns that one's
// instead. Off schedule, an entry that says something new is added beside the earlier ones.
func (l Ledger) Record(ctx context.Context, entry Entry) (Entry, error) {
	for ; ; entry.Amendment++ {
		if err := l.records().Create(ctx, l.key(entry), entry); !errors.Is(err, store.ErrExists) {
			return entry, err
		}
		if earlier, err := l.read(ctx, l.key(entry)); err != nil || entry.Trigger == OnSchedule || earlier.Repeats(entry) {
			return earlier, err
		}
	}
}
