package files

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/source/noaatext"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

// FlareOptions declare what a flare list does not say itself.
type FlareOptions struct {
	// Scale is that of the classes. Empty means AsReported, but Current for NCEI's science reports.
	Scale solar.Scale
	// Coverage is when the list is complete; an open end stands for the first or last event.
	// Without it, each file covers its first event to its last, but for plain holes.
	Coverage []solar.Period
}

// Why entries of a flare list are left out.
const (
	// NoClass counts entries with no GOES class, such as the HEK's from other instruments.
	NoClass solar.Reason = "NoClass"
	// OtherEvent counts radio bursts and the like.
	OtherEvent solar.Reason = "OtherEvent"
)

const (
	maxFlareRows = 1_000_000
	flareBytes   = 128
)

// Flares returns a source that gives all the flares in the matching files, whatever the period.
func (r *Reader) Flares(patterns []string, options FlareOptions) source.Flares {
	return matching{reader: r, patterns: slices.Clone(patterns), options: options}
}

func (m matching) Flares(ctx context.Context, _ solar.Period) (solar.FlareList, error) {
	return flareLoader(m.options).load(ctx, m.reader, fmt.Sprint(m.options), m.patterns)
}

func flareLoader(options FlareOptions) loader[flarePart, solar.FlareList] {
	return loader[flarePart, solar.FlareList]{
		step: "reading flare lists", maxRows: maxFlareRows,
		read:  func(ctx context.Context, in *input) (flarePart, error) { return readFlareFile(ctx, in, options.Scale) },
		join:  func(parts []flarePart) (solar.FlareList, error) { return joinFlares(parts, options.Coverage) },
		bytes: func(list solar.FlareList) int { return flareBytes * cap(list.Flares) },
	}
}

// ParseFlares reads one flare list in any of the accepted layouts. The name is used in messages.
// A list with no events is an error unless its coverage is declared.
func ParseFlares(ctx context.Context, name string, file tabular.File, options FlareOptions) (solar.FlareList, error) {
	return flareLoader(options).loadOne(ctx, &input{name: name, file: file})
}

// flarePart is the entries of one file, the preferred copy of each flare first.
type flarePart struct {
	catalog.Reading
	name      string
	simulated bool
}

// flareReports are NOAA's own formats.
var flareReports = []report[*catalog.Reading]{
	{"NCEI's yearly report", noaatext.IsYearlyReport, noaatext.YearlyReport},
	{"SWPC's daily event report", noaatext.IsEvents, noaatext.Events},
	{"SWPC's edited events in JSON", swpc.IsEvents, swpc.ParseEvents},
}

func readFlareFile(ctx context.Context, in *input, scale solar.Scale) (flarePart, error) {
	switch reading, found, err := readReport(ctx, in, flareReports); {
	case err != nil:
		return flarePart{}, err
	case found:
		for i := range reading.Flares {
			reading.Flares[i].Scale = cmp.Or(scale, reading.Flares[i].Scale)
		}
		return flarePart{Reading: *reading, name: in.name}, in.quota.Take(ctx, len(reading.Flares), 2*flareBytes*len(reading.Flares))
	}
	table, err := in.openTable(ctx, flareTable)
	if err != nil {
		return flarePart{}, err
	}
	part, err := readFlareTable(table, scale)
	part.name, part.simulated = in.name, table.Column(simulatedColumn) >= 0
	slices.SortFunc(part.Flares, largerFirst)
	return part, err
}

// largerFirst lets the larger of two copies win, so that the order of rows decides no label.
func largerFirst(a, b solar.Flare) int {
	if a.Class != b.Class {
		return cmp.Compare(b.Class, a.Class)
	}
	if order := a.Peak.Compare(b.Peak); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(b.Region, a.Region), a.Start.Compare(b.Start), a.End.Compare(b.End),
		cmp.Compare(a.Position.Lat, b.Position.Lat), cmp.Compare(a.Position.Lon, b.Position.Lon))
}
