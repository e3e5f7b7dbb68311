// Package export writes issued forecasts, with their outcomes, for other tools.
package export

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// MaxEntries bounds the memory of one Book. It is over two years of hourly forecasts.
const MaxEntries = 20_000

// Book is a period of one ledger. It can be sent as JSON.
type Book struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Entries has every forecast, whatever its trigger or target, oldest first.
	Entries []ledger.Entry `json:"entries"`
	// Outcomes has the scheduled entries that verification has seen, oldest first.
	Outcomes []verify.Case `json:"outcomes,omitempty"`
	// Flares are the target flares that verification has kept. It vouches for them within Coverage, which is that
	// of the newest entry's target.
	Flares   solar.Flares   `json:"flares,omitempty"`
	Coverage solar.Coverage `json:"coverage,omitempty"`
	// Damaged has the keys of the records that could not be read. Whoever shows a Book must say so.
	Damaged []string `json:"damaged,omitempty"`
}

// Read returns the entries whose slots lie in a period, which may be open at either end. The caller sets Namespace.
func Read(ctx context.Context, from ledger.Ledger, period solar.Period) (Book, error) {
	refs, err := from.List(ctx, period)
	if err != nil {
		return Book{}, err
	}
	if len(refs) > MaxEntries {
		return Book{}, invalid.Errorf("the period has %d forecasts, and one export holds %d; export up to %s first, and then from there on",
			len(refs), MaxEntries, refs[MaxEntries].Slot.Format(time.RFC3339))
	}
	book := Book{Name: from.Name}
	if book.Entries, book.Damaged, err = from.Load(ctx, refs); err != nil {
		return Book{}, err
	}
	var targets []solar.Target
	spans := map[solar.Target]solar.Period{}
	for _, entry := range slices.Backward(book.Entries) {
		span, seen := spans[entry.Target]
		if !seen {
			targets, span.End = append(targets, entry.Target), entry.Slot.Add(time.Second)
		}
		spans[entry.Target] = solar.Period{Start: entry.Slot, End: span.End}
	}
	for i, target := range targets {
		history, err := verify.Read(ctx, from, target, spans[target])
		if err != nil {
			return Book{}, err
		}
		if i == 0 {
			book.Coverage = history.Coverage
		}
		book.Outcomes = append(book.Outcomes, history.Cases...)
		book.Flares = append(book.Flares, history.Flares...)
		book.Damaged = append(book.Damaged, history.Damaged...)
	}
	slices.SortFunc(book.Outcomes, func(a, b verify.Case) int { return a.Slot.Compare(b.Slot) })
	slices.SortStableFunc(book.Flares, func(a, b solar.Flare) int { return a.Peak.Compare(b.Peak) })
	book.Flares = slices.CompactFunc(book.Flares, func(a, b solar.Flare) bool { return a.Peak.Equal(b.Peak) && a.Region == b.Region })
	return book, nil
}

// Format is a kind of file.
type Format string

// The formats that a Book can be written in.
const (
	CSV     Format = "csv"
	Parquet Format = "parquet"
	XML     Format = "xml"
)

var writers = map[Format]func(Book, io.Writer) error{CSV: Book.writeCSV, Parquet: Book.writeParquet, XML: Book.writeXML}

// ParseFormat reads a format's name, in either case.
func ParseFormat(name string) (Format, error) {
	if format := Format(strings.ToLower(name)); writers[format] != nil {
		return format, nil
	}
	return "", invalid.Errorf("%.40q is not an export format; choose one of %v", name, slices.Sorted(maps.Keys(writers)))
}

// Write writes the whole book as one file.
func (b Book) Write(w io.Writer, format Format) error {
	format, err := ParseFormat(string(format))
	if err != nil {
		return err
	}
	return writers[format](b, w)
}
