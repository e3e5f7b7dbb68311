// Package swpc reads the live feeds of NOAA's Space Weather Prediction Center: about 30 days of flares,
// sunspot regions and forecasts, and the last six hours of X-ray flux.
package swpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

// DefaultURL is the public folder of feeds.
const DefaultURL = "https://services.swpc.noaa.gov/json/"

const (
	eventsFeed        = "edited_events.json"
	weekFeed          = "goes/primary/xray-flares-7-day.json"
	regionsFeed       = "solar_regions.json"
	probabilitiesFeed = "solar_probabilities.json"

	day = 24 * time.Hour
)

// Source is a source.Flares and a source.Spots. Its results are shared between callers, so they are read-only.
type Source struct {
	client *upstream.Client
	folder *url.URL
}

// New returns the feeds in the folder at the given URL, or at DefaultURL if that is empty.
func New(client *upstream.Client, address string) (*Source, error) {
	folder, err := client.Endpoint(address, DefaultURL)
	if err != nil {
		return nil, err
	}
	return &Source{client: client, folder: folder}, nil
}

func (s *Source) request(feed string) upstream.Request {
	return upstream.Request{Service: upstream.SWPC, URL: s.folder.JoinPath(feed), MaxBytes: 8 << 20}
}

// Check reads each feed once, as they cannot be asked for less, and says what they hold.
// The summary describes the feeds that worked even when there is an error.
func (s *Source) Check(ctx context.Context) (string, error) {
	var summary []string
	var failures []error
	note := func(feed string, err error, describe func() string) {
		if err == nil {
			summary = append(summary, feed+": "+describe())
		}
		failures = append(failures, err)
	}
	list, err := s.Flares(ctx, solar.Period{})
	note("flares", err, func() string {
		if len(list.Coverage) == 0 {
			return catalog.Describe(list.Flares) + ", not known to be complete at any time"
		}
		return catalog.Describe(list.Flares) + ", complete up to " + list.Coverage[len(list.Coverage)-1].End.Format(time.RFC3339)
	})
	for _, feed := range xRayFeeds {
		newest, err := s.checkXRays(ctx, feed.path, feed.parse)
		note(feed.path, err, func() string { return newest })
	}
	regions, err := s.checkSpots(ctx)
	note("regions", err, func() string { return regions })
	days, err := s.Probabilities(ctx)
	note("probabilities", err, func() string {
		newest := days[len(days)-1]
		return fmt.Sprintf("%.2f for class M on %s", newest.M[0], newest.Date.Format(time.DateOnly))
	})
	return strings.Join(summary, "; "), errors.Join(failures...)
}

// parseRows reads a feed, which is a JSON array that is never empty while it works.
func parseRows[T any](body []byte) ([]T, error) {
	var rows upstream.Rows[T]
	if err := json.Unmarshal(body, &rows); err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errors.New("the feed is empty, which cannot be told from an outage")
	}
	return rows, nil
}
