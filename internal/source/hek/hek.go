// Package hek reads GOES flares from the Heliophysics Event Knowledgebase.
package hek

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// DefaultURL is the public service.
const DefaultURL = "https://www.lmsal.com/hek/her"

const (
	day          = 24 * time.Hour
	windowLength = 14 * day
	pageSize     = 1000
	maxPages     = 50
	// settles is how long reports go on being added and corrected.
	settles = 30 * day
	// lookBack starts each search early, since a flare that runs past midnight may have its end dated a day early.
	lookBack   = day
	timeLayout = "2006-01-02T15:04:05"
)

// firstDay is a little before the first SHARP record.
var firstDay = time.Date(2010, time.January, 1, 0, 0, 0, 0, time.UTC)

// Source is a source.Flares.
type Source struct {
	client   *upstream.Client
	endpoint *url.URL
}

// New returns the service at the given URL, or at DefaultURL if that is empty.
func New(client *upstream.Client, address string) (*Source, error) {
	endpoint, err := client.Endpoint(address, DefaultURL)
	if err != nil {
		return nil, err
	}
	return &Source{client: client, endpoint: endpoint}, nil
}

// Flares returns the period's flares. HEK does not say when it was last fed, so the coverage ends at the
// newest flare and leaves out silences longer than catalog.MaxSilence.
func (s *Source) Flares(ctx context.Context, period solar.Period) (solar.FlareList, error) {
	const stage = "fetching flares"
	now := s.client.Now()
	period = catalog.Bound(period, firstDay, now)
	// The flares just outside the period are the evidence that its ends are covered.
	wider := catalog.Bound(solar.Period{Start: period.Start.Add(-catalog.MaxSilence), End: period.End.Add(catalog.MaxSilence)}, firstDay, now)
	var windows []solar.Period
	for start := wider.Start.UTC().Truncate(windowLength); !start.After(wider.End); start = start.Add(windowLength) {
		windows = append(windows, solar.Period{Start: start, End: start.Add(windowLength)})
	}

	var all reports
	for i, window := range windows {
		progress.Report(ctx, stage, i, len(windows))
		part, err := s.window(ctx, window, now)
		if err != nil {
			return solar.FlareList{}, err
		}
		all.SWPC.Append(part.SWPC)
		all.Others.Append(part.Others)
	}
	progress.Report(ctx, stage, len(windows), len(windows))
	reading := all.reconcile()
	reading.Flares = slices.DeleteFunc(reading.Flares, func(f solar.Flare) bool { return f.Peak.After(now) })
	if len(reading.Flares) == 0 {
		return solar.FlareList{}, fmt.Errorf("HEK lists no flare of any class from %s, which cannot be told from an outage", wider.Dates())
	}
	return reading.List(period), nil
}

func (s *Source) window(ctx context.Context, window solar.Period, now time.Time) (*reports, error) {
	key := fmt.Sprintf("hek/v2/window %s %s/%s", s.endpoint, window.Start.Format(time.DateOnly), window.End.Format(time.DateOnly))
	if now.Sub(window.End) < settles {
		return upstream.Share(ctx, s.client, key, func(ctx context.Context) (*reports, error) { return s.search(ctx, window) })
	}
	return upstream.Cached(ctx, s.client, upstream.HEK, key, func(ctx context.Context) (*reports, bool, error) {
		found, err := s.search(ctx, window)
		return found, err == nil && found.final(window, now), err
	})
}

func (s *Source) search(ctx context.Context, window solar.Period) (*reports, error) {
	var found reports
	for number := 1; number <= maxPages; number++ {
		next, err := upstream.Get(ctx, s.client, s.request(window, number), func(body []byte) (page, error) {
			return parsePage(body, window)
		})
		if err != nil {
			return nil, err
		}
		found.SWPC.Append(next.SWPC)
		found.Others.Append(next.Others)
		if !next.more {
			return &found, nil
		}
	}
	return nil, fmt.Errorf("HEK still has more after %d pages for the days from %s; its paging may be broken", maxPages, window.Start.Format(time.DateOnly))
}

func (s *Source) request(window solar.Period, number int) upstream.Request {
	address := *s.endpoint
	address.RawQuery = url.Values{
		"cosec": {"2"}, "cmd": {"search"}, "type": {"column"}, "event_type": {"FL"},
		"event_coordsys": {"helioprojective"}, "x1": {"-5000"}, "x2": {"5000"}, "y1": {"-5000"}, "y2": {"5000"},
		"event_starttime": {window.Start.Add(-lookBack).Format(timeLayout)}, "event_endtime": {window.End.Format(timeLayout)},
		"return": {eventFields}, "result_limit": {strconv.Itoa(pageSize)}, "page": {strconv.Itoa(number)},
	}.Encode()
	return upstream.Request{Service: upstream.HEK, URL: &address}
}

// Check asks for the hour of a well-known flare, and says what came back.
func (s *Source) Check(ctx context.Context) (string, error) {
	start := time.Date(2014, time.October, 24, 21, 0, 0, 0, time.UTC)
	hour := solar.Period{Start: start, End: start.Add(time.Hour)}
	found, err := s.search(ctx, hour)
	if err != nil {
		return "", err
	}
	reading := found.reconcile()
	flares, _ := catalog.Merge(reading.Flares)
	if len(flares) == 0 {
		return "", errors.New("HEK answered, but without the X3.1 flare of 2014-10-24")
	}
	return "2014-10-24 21:00 to 22:00, which should hold an X3.1 in region 12192: " + catalog.Describe(flares), nil
}
