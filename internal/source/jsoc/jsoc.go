// Package jsoc reads SHARP keywords and magnetograms from Stanford's Joint Science Operations Center.
package jsoc

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// DefaultURL is the public service.
const DefaultURL = "http://jsoc.stanford.edu/cgi-bin/ajax/jsoc_info"

// The two SHARP series.
const (
	Definitive   = "hmi.sharp_cea_720s"
	NearRealTime = "hmi.sharp_cea_720s_nrt"
)

var (
	firstRecord   = time.Date(2010, time.May, 1, 0, 0, 0, 0, time.UTC)
	seriesPattern = regexp.MustCompile(`^[A-Za-z]\w{0,62}\.[A-Za-z]\w{0,62}$`)
)

// Source is one SHARP series. It is a source.Sharp and a source.Maps.
type Source struct {
	client   *upstream.Client
	endpoint *url.URL
	series   string
}

// New returns a series at the given URL. An empty URL is DefaultURL, and an empty series is Definitive.
func New(client *upstream.Client, address, series string) (*Source, error) {
	endpoint, err := client.Endpoint(address, DefaultURL)
	if err != nil {
		return nil, err
	}
	series = cmp.Or(series, Definitive)
	if !seriesPattern.MatchString(series) {
		return nil, invalid.Errorf("%s is not the name of a JSOC series; use %s or %s", upstream.Snippet(series), Definitive, NearRealTime)
	}
	return &Source{client: client, endpoint: endpoint, series: series}, nil
}

// Records returns solar.Keywords for the slots in the period, and for the last slot before it.
func (s *Source) Records(ctx context.Context, query source.Query) (*solar.Archive, error) {
	now := s.client.Now()
	period := catalog.Bound(query.Period, firstRecord, now)
	if period.End.Before(period.Start) {
		return &solar.Archive{Features: solar.Keywords}, nil
	}
	wanted := spanOf(period, query.Step)
	if wanted.short() {
		return upstream.Share(ctx, s.client, s.key("archive", wanted.String()), func(ctx context.Context) (*solar.Archive, error) {
			rows, err := s.read(ctx, wanted)
			if err != nil {
				return nil, err
			}
			var all assembly
			all.add(rows, wanted)
			return all.archive()
		})
	}

	const stage = "fetching SHARP keywords"
	windows := wanted.windows()
	var all assembly
	for i, window := range windows {
		progress.Report(ctx, stage, i, len(windows))
		rows, err := s.window(ctx, window, solar.InstantOf(now).TAI())
		if err != nil {
			return nil, err
		}
		all.add(rows, wanted)
	}
	progress.Report(ctx, stage, len(windows), len(windows))
	return all.archive()
}

// key names a result in the cache. The version changes with the stored types and with solar.Keywords.
func (s *Source) key(kind, what string) string {
	return fmt.Sprintf("jsoc/v1/%s %s %s%s", kind, s.endpoint, s.series, what)
}

func (s *Source) request(parameters url.Values) upstream.Request {
	address := *s.endpoint
	address.RawQuery = parameters.Encode()
	return upstream.Request{Service: upstream.JSOC, URL: &address, MaxBytes: 48 << 20}
}

func (s *Source) list(filter, keys string) upstream.Request {
	return s.request(url.Values{"op": {"rs_list"}, "ds": {s.series + filter}, "key": {keys}})
}

// assembly joins tables into one archive.
type assembly struct {
	builder solar.ArchiveBuilder
	dropped solar.Tally
}

func (a *assembly) add(rows *table, wanted span) {
	a.builder.Features, a.builder.HasPositions, a.builder.HasQuality = solar.Keywords, true, true
	a.dropped.Merge(rows.Dropped)
	for i := range rows.Records {
		if record := &rows.Records[i]; wanted.contains(record.Time.TAI()) {
			a.builder.Add(record)
		}
	}
}

func (a *assembly) archive() (*solar.Archive, error) {
	archive, err := a.builder.Archive()
	if err != nil {
		return nil, err
	}
	archive.Dropped.Merge(a.dropped)
	return archive, nil
}
