package ncei

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/source/noaatext"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// DefaultSummariesURL is the public folder of Solar Region Summaries.
const DefaultSummariesURL = "https://www.ngdc.noaa.gov/stp/space-weather/swpc-products/daily_reports/solar_region_summaries/"

// correctable is how long NOAA may still replace a day's file with a corrected one.
const correctable = 7 * day

// Summaries is a source.Spots that reads NOAA's Solar Region Summaries, one small file for each day.
type Summaries struct {
	client *upstream.Client
	folder *url.URL
}

// NewSummaries returns the reports in the folder at the given URL, or at DefaultSummariesURL if that is empty.
func NewSummaries(client *upstream.Client, address string) (*Summaries, error) {
	folder, err := client.Endpoint(address, DefaultSummariesURL)
	if err != nil {
		return nil, err
	}
	return &Summaries{client: client, folder: folder}, nil
}

// Spots returns the reports of the period's days, from 2010 if it has no start. A day whose file is missing or
// damaged has none. It is an error if no day has a file, or if most files are damaged.
func (s *Summaries) Spots(ctx context.Context, period solar.Period) (solar.SpotReports, error) {
	period = catalog.Bound(period, yearOf(firstYear).Start, s.client.Now())
	first := period.Start.UTC().Truncate(day)
	days := int(period.End.Sub(first)/day) + 1
	var reports solar.SpotReports
	var read, damaged int
	for i := range days {
		progress.Report(ctx, "fetching sunspot reports", i, days)
		found, err := s.day(ctx, first.AddDate(0, 0, i))
		switch {
		case errors.Is(err, upstream.ErrNotFound):
			continue
		case err != nil:
			return nil, err
		case len(found) == 0:
			damaged++
		}
		reports, read = append(reports, found...), read+1
	}
	if read == 0 {
		return nil, fmt.Errorf("NCEI at %s has no Solar Region Summary from %s: %w", s.folder.Host, period.Dates(), upstream.ErrNotFound)
	}
	if err := upstream.CheckShape(damaged, read); err != nil {
		return nil, fmt.Errorf("NCEI's Solar Region Summaries: %w", err)
	}
	reports.Sort()
	return reports, nil
}

// day returns nothing for a damaged file. One such file must not stop every dataset whose period holds it.
func (s *Summaries) day(ctx context.Context, date time.Time) (solar.SpotReports, error) {
	request := upstream.Request{Service: upstream.NCEI, URL: s.folder.JoinPath(date.Format("2006/01/20060102") + "SRS.txt"), MaxBytes: 64 << 10}
	return upstream.Cached(ctx, s.client, upstream.NCEI, "ncei/v1/summary "+request.URL.String(), func(ctx context.Context) (solar.SpotReports, bool, error) {
		reports, err := upstream.Get(ctx, s.client, request, func(body []byte) (solar.SpotReports, error) {
			if text := bytes.TrimSpace(body); bytes.HasPrefix(text, []byte("<")) || bytes.HasPrefix(text, []byte("{")) {
				return nil, errors.New("it is not a Solar Region Summary")
			}
			reports, _ := noaatext.Summaries(body) // none if damaged
			return slices.DeleteFunc(reports, func(r solar.SpotReport) bool { return !r.Day.Equal(date) }), nil
		})
		return reports, len(reports) > 0 && s.client.Now().Sub(date) > correctable, err
	})
}

// Check reads the last few days, which shows also how far the archive lags, and says what the newest holds.
func (s *Summaries) Check(ctx context.Context) (string, error) {
	reports, err := s.Spots(ctx, solar.Period{Start: s.client.Now().Add(-correctable)})
	if err != nil {
		return "", err
	}
	return catalog.DescribeSpots(reports[len(reports)-1]), nil
}
