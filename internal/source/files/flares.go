package files

import (
	"cmp"
	"context"
	"fmt"
	"io"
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
	return flareFiles{r, slices.Clone(patterns), options}
}

type flareFiles struct {
	reader   *Reader
	patterns []string
	options  FlareOptions
}

func (f flareFiles) Flares(ctx context.Context, _ solar.Period) (solar.FlareList, error) {
	return load(ctx, f.reader, fmt.Sprint("flares ", f.options), f.patterns, func(ctx context.Context) (solar.FlareList, int, error) {
		open := f.reader.opener(maxFlareRows)
		parts, err := eachFile(ctx, f.reader.dir, f.patterns, "reading flare lists", func(name string, file tabular.File) (flarePart, error) {
			return readFlareFile(ctx, open, name, file, f.options.Scale)
		})
		if err != nil {
			return solar.FlareList{}, 0, err
		}
		list, err := joinFlares(parts, f.options.Coverage)
		return list, flareBytes * cap(list.Flares), err
	})
}

// ParseFlares reads one flare list in any of the accepted layouts. The name is used in messages.
// A list with no events is an error unless its coverage is declared.
func ParseFlares(ctx context.Context, name string, file tabular.File, options FlareOptions) (solar.FlareList, error) {
	part, err := readFlareFile(ctx, &opener{quota: tabular.NewQuota(maxFlareRows)}, name, file, options.Scale)
	if err != nil {
		return solar.FlareList{}, err
	}
	return joinFlares([]flarePart{part}, options.Coverage)
}

// flarePart is the entries of one file, the preferred copy of each flare first.
type flarePart struct {
	catalog.Reading
	name string
	// days are those that the file says it covers, if it does.
	days []solar.Period
}

// flareReports are NOAA's own formats.
var flareReports = []report[flarePart]{
	{"NCEI's yearly report", noaatext.IsYearlyReport, func(text io.Reader) (part flarePart, err error) {
		part.Reading, err = noaatext.YearlyReport(text)
		return part, err
	}},
	{"SWPC's daily event report", noaatext.IsEvents, func(text io.Reader) (part flarePart, err error) {
		part.Reading, part.days, err = noaatext.Events(text)
		return part, err
	}},
	{"SWPC's edited events in JSON", swpc.IsEvents, func(text io.Reader) (part flarePart, err error) {
		part.Reading, err = swpc.SavedEvents(text)
		return part, err
	}},
}

func readFlareFile(ctx context.Context, open *opener, name string, file tabular.File, scale solar.Scale) (flarePart, error) {
	part, found, err := readReport(ctx, open, name, file, flareReports)
	if part.name = name; found {
		for i := range part.Flares {
			part.Flares[i].Scale = cmp.Or(scale, part.Flares[i].Scale)
		}
		return part, cmp.Or(err, open.quota.Take(ctx, len(part.Flares), 2*flareBytes*len(part.Flares)))
	}
	table, err := open.table(ctx, name, file, flareTable)
	if err != nil {
		return part, err
	}
	part, err = readFlareTable(table, scale)
	part.name = name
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
