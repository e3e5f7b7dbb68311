// Package ncei reads the yearly flare reports of NOAA's National Centers for Environmental Information.
package ncei

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// Report is one of NCEI's two flare lists.
type Report string

const (
	// Science is reprocessed and kept up to date. Its classes are on solar.ScaleCurrent.
	Science Report = "Science"
	// Legacy is the operational list, which ends in 2017. Its classes are on solar.ScaleAsReported.
	Legacy Report = "Legacy"
)

// The public folders of yearly files.
const (
	DefaultScienceURL = "https://data.ngdc.noaa.gov/platforms/solar-space-observing-satellites/goes/multi/l2/data/xrsf-l2-flrpt_science/csv/"
	DefaultLegacyURL  = "https://www.ngdc.noaa.gov/stp/space-weather/solar-data/solar-features/solar-flares/x-rays/goes/xrs/"
)

const (
	// firstYear is that of the first SHARP record.
	firstYear = 2010
	checkYear = 2014
)

type layout struct {
	folder string
	// file names a year's file in a folder.
	file func(ctx context.Context, s *Source, year int) string
	// lastYear is 0 for a list that goes on.
	lastYear int
	parse    func(ctx context.Context, body []byte, year solar.Period) (*catalog.Reading, error)
}

var layouts = map[Report]layout{
	Science: {folder: DefaultScienceURL, file: scienceFile, parse: parseScience},
	Legacy:  {folder: DefaultLegacyURL, file: legacyFile, lastYear: 2017, parse: parseLegacy},
}

// Source is a source.Flares.
type Source struct {
	client *upstream.Client
	folder *url.URL
	layout layout
}

// New returns a report in the folder at the given URL. An empty URL is the report's public folder, and an
// empty report is Science.
func New(client *upstream.Client, address string, report Report) (*Source, error) {
	layout, known := layouts[cmp.Or(report, Science)]
	if !known {
		return nil, invalid.Errorf("NCEI has no report %s; use %s or %s", upstream.Snippet(report), Science, Legacy)
	}
	folder, err := client.Endpoint(address, layout.folder)
	if err != nil {
		return nil, err
	}
	return &Source{client: client, folder: folder, layout: layout}, nil
}

// Flares returns the period's flares. The coverage ends at the newest flare, and leaves out silences longer
// than catalog.MaxSilence.
func (s *Source) Flares(ctx context.Context, period solar.Period) (solar.FlareList, error) {
	const stage = "fetching flares"
	now := s.client.Now()
	period = catalog.Bound(period, yearOf(firstYear).Start, now)
	newest := now.Year()
	if s.layout.lastYear != 0 {
		if period.Start.UTC().Year() > s.layout.lastYear {
			return solar.FlareList{}, invalid.Errorf("NCEI's legacy reports end in %d; use the science report for later years", s.layout.lastYear)
		}
		newest = min(newest, s.layout.lastYear)
	}
	// The flares just outside the period are the evidence that its ends are covered.
	first := period.Start.UTC().Add(-catalog.MaxSilence).Year()
	last := min(newest, period.End.UTC().Add(catalog.MaxSilence).Year())

	var all catalog.Reading
	var missing error
	for year := first; year <= last; year++ {
		progress.Report(ctx, stage, year-first, last-first+1)
		reading, err := s.year(ctx, year, now)
		needed := year >= period.Start.UTC().Year() && yearOf(year).Start.Before(period.End) && year != newest
		switch {
		case err == nil:
			all.Append(*reading)
		case errors.Is(err, upstream.ErrNotFound) && !needed:
			missing = err // the newest year may not be published yet; it stays outside the coverage
		default:
			return solar.FlareList{}, err
		}
	}
	progress.Report(ctx, stage, last-first+1, last-first+1)
	if len(all.Flares) == 0 && missing != nil {
		return solar.FlareList{}, missing
	}
	return all.List(period), nil
}

func (s *Source) year(ctx context.Context, year int, now time.Time) (*catalog.Reading, error) {
	request := upstream.Request{Service: upstream.NCEI, URL: s.folder.JoinPath(s.layout.file(ctx, s, year))}
	whole := yearOf(year)
	return upstream.Cached(ctx, s.client, upstream.NCEI, "ncei/v1/year "+request.URL.String(), func(ctx context.Context) (*catalog.Reading, bool, error) {
		reading, err := upstream.Get(ctx, s.client, request, func(body []byte) (*catalog.Reading, error) {
			return s.layout.parse(ctx, body, whole)
		})
		if err != nil {
			return nil, false, err
		}
		// Text has no closing mark, so a file that stops before the year does may have been cut.
		complete := whole.End.Sub(reading.Flares[len(reading.Flares)-1].Peak) < 48*time.Hour
		return reading, complete && len(reading.Doubts) == 0 && now.After(whole.End.AddDate(0, 6, 0)), nil
	})
}

// Check reads one year's file, the least that can be asked for, and says what it holds.
func (s *Source) Check(ctx context.Context) (string, error) {
	name := s.layout.file(ctx, s, checkYear)
	reading, err := upstream.Fetch(ctx, s.client, upstream.Request{Service: upstream.NCEI, URL: s.folder.JoinPath(name)},
		func(body []byte) (*catalog.Reading, error) {
			return s.layout.parse(ctx, body, yearOf(checkYear))
		})
	if err != nil {
		return "", err
	}
	flares, _ := catalog.Merge(reading.Flares)
	return name + ": " + catalog.Describe(flares), nil
}

func yearOf(year int) solar.Period {
	start := time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC)
	return solar.Period{Start: start, End: start.AddDate(1, 0, 0)}
}
