package ledger_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/store"
)

func TestInForceIsTheLastIssuedByThen(t *testing.T) {
	dir := t.TempDir()
	kept, err := store.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	defer kept.Close()
	book := ledger.Ledger{Space: kept.Namespace("ops"), Name: "daily"}
	record := func(name string, trigger ledger.Trigger, slot time.Time, late time.Duration, answer forecast.Answer) {
		issued := forecast.Forecast{IssuedAt: slot.Add(late), Clearance: forecast.Clearance{Answer: answer}}
		if _, err := book.Record(t.Context(), ledger.Entry{Trigger: trigger, Slot: slot, Inputs: name, Forecast: issued}); err != nil {
			t.Fatal(err)
		}
	}
	record("first", ledger.OnSchedule, day(0), 0, forecast.Clear)
	record("late", ledger.OnSchedule, day(2), time.Hour, forecast.Clear)
	record("replaced", ledger.OnSchedule, day(3), 0, forecast.NotClear)
	record("replacement", ledger.OnChange, day(3), 0, forecast.Clear)
	for i, answer := range []forecast.Answer{forecast.Clear, forecast.NotClear, forecast.Clear} {
		record(fmt.Sprint("tie", i), ledger.OnChange, day(4), 0, answer)
	}
	for at, want := range map[time.Time]string{
		day(0).Add(-time.Millisecond): "", day(0): "first", day(1): "first", day(2).Add(59 * time.Minute): "first", day(2).Add(time.Hour): "late",
		day(3): "replacement", day(4): "tie1", day(4000): "tie1",
	} {
		if entry, found, err := book.InForce(t.Context(), at); err != nil || found != (want != "") || entry.Inputs != want {
			t.Errorf("at %s: got %q, %v, want %q", at, entry.Inputs, err, want)
		}
	}

	if err := os.WriteFile(filepath.Join(dir, "namespaces/ops/ledger/daily/2015-01/31T000000Z.json"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if entry, _, err := book.InForce(t.Context(), day(1)); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("got %q, %v in place of a damaged forecast", entry.Inputs, err)
	}
}
