package export_test

import (
	"fmt"
	"os"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/solar"
)

func ExampleWrite() {
	noon := time.Date(2015, time.March, 11, 12, 0, 0, 0, time.UTC)
	book := export.Book{Namespace: "ops", Name: "daily", Entries: []ledger.Entry{{
		Trigger: ledger.OnSchedule, Slot: noon, Forecast: forecast.Forecast{
			IssuedAt: noon, Target: solar.Target{Class: solar.ClassM, Horizon: 24 * time.Hour, Scale: solar.ScaleCurrent},
			Simulated: true, Disk: &forecast.Disk{Probability: 0.8},
		},
	}}}
	// export.Stream gives the parts of a stored ledger.
	parts := func(yield func(export.Book, error) bool) { yield(book, nil) }
	if err := export.Write(os.Stdout, export.JSON, parts); err != nil {
		fmt.Println(err)
	}
	// Output:
	// [
	// {"namespace":"ops","name":"daily","slot":"2015-03-11T12:00:00Z","issuedAt":"2015-03-11T12:00:00Z","validUntil":"2015-03-12T12:00:00Z","trigger":"Schedule","target":"M1.0+/24h","scale":"Current","simulated":true,"modelDigest":"","scope":"WholeDisk","probability":0.8}
	// ]
}
