package swpc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

const (
	// ReadEvery is how long one reading of the flare feeds serves. SWPC rewrites them about once a minute.
	ReadEvery = 30 * time.Second
	// feedPatience keeps one silent X-ray feed from holding up the others, which can stand in for it.
	feedPatience = 4 * time.Second
	// darkFlux is the instrument's floor, which it reports while the Earth hides the Sun.
	darkFlux solar.Class = 1e-9
	// longestGap is the longest time between two measurements in which no large flare can hide.
	longestGap = 10 * time.Minute
)

// xRayFeeds are all read each time. A satellite's flux sinks for minutes before an eclipse shows as one.
var xRayFeeds = []struct {
	path  string
	parse func([]byte) (xRays, error)
}{
	{"goes/primary/xray-flares-latest.json", parseLatest},
	{"goes/primary/xrays-6-hour.json", parseSeries},
	{"goes/secondary/xray-flares-latest.json", parseLatest},
	{"goes/secondary/xrays-6-hour.json", parseSeries},
}

// xRays is what the one-minute feeds say.
type xRays struct {
	// series has the good measurements in order of time: the highest, where there are several for one minute.
	series []solar.XRayFlux
	latest []latestFlare
}

// latestFlare is a satellite's word on which flare came last. Its Peak is zero if it names none.
type latestFlare struct {
	solar.Flare
	asOf time.Time
}

func (x xRays) newest() solar.XRayFlux { return x.series[len(x.series)-1] }

// measured is when the flux was seen without a gap.
func (x xRays) measured() (periods []solar.Period) {
	for i := 1; i < len(x.series); i++ {
		if from, to := x.series[i-1].At, x.series[i].At; to.Sub(from) <= longestGap {
			periods = append(periods, solar.Period{Start: from, End: to})
		}
	}
	return periods
}

// shareKey lets all callers within one turn of ReadEvery share a reading, so that none sees an older one than the watcher.
func (s *Source) shareKey() string {
	return fmt.Sprint(s.folder, " ", s.client.Now().Truncate(ReadEvery).Unix())
}

// xRays fails only if no feed has a good measurement.
func (s *Source) xRays(ctx context.Context) (xRays, error) {
	return upstream.Share(upstream.Live(ctx), s.client, s.shareKey(), func(ctx context.Context) (all xRays, _ error) {
		var failure error
		for _, feed := range xRayFeeds {
			one, err := s.readXRays(ctx, feed.path, feed.parse)
			all.series, all.latest = append(all.series, one.series...), append(all.latest, one.latest...)
			failure = cmp.Or(failure, err)
		}
		if all.series = highestEachMinute(redateStrays(all.series, s.client.Now())); len(all.series) > 0 {
			return all, nil
		}
		return all, fmt.Errorf("no X-ray feed has a good measurement: %w", cmp.Or(failure, errors.New("both satellites are dark")))
	})
}

func (s *Source) readXRays(ctx context.Context, path string, parse func([]byte) (xRays, error)) (xRays, error) {
	ctx, cancel := context.WithTimeout(ctx, feedPatience)
	defer cancel()
	request := s.request(path)
	request.Optional = true
	return upstream.Get(ctx, s.client, request, parse)
}

// redateStrays moves back the measurements that are ahead of our clock and far from any other. A slow clock would
// put the others ahead too, so their time is wrong, and must not pass for a heartbeat. Their flux may be right.
func redateStrays(series []solar.XRayFlux, now time.Time) []solar.XRayFlux {
	slices.SortFunc(series, func(a, b solar.XRayFlux) int { return a.At.Compare(b.At) })
	last := len(series) - 1
	for last > 0 && series[last].At.After(now.Add(time.Minute)) && series[last].At.Sub(series[last-1].At) > longestGap {
		last--
	}
	for i := last + 1; i < len(series); i++ {
		series[i].At = series[last].At
	}
	return series
}

func highestEachMinute(series []solar.XRayFlux) []solar.XRayFlux {
	slices.SortFunc(series, func(a, b solar.XRayFlux) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(b.Class, a.Class)) })
	return slices.CompactFunc(series, func(a, b solar.XRayFlux) bool { return a.At.Equal(b.At) })
}

type latestRow struct {
	weekFlare
	Time  string `json:"time_tag"`
	Class string `json:"current_class"`
}

func parseLatest(body []byte) (x xRays, err error) {
	rows, err := parseRows[latestRow](body)
	if err != nil {
		return x, err
	}
	row := rows[len(rows)-1]
	at := upstream.ParseTime(row.Time)
	if at.IsZero() {
		return x, errors.New("it has no time_tag, so the format may have changed")
	}
	// Under A1.0, only the series can tell a very quiet Sun from an eclipse.
	if class, err := solar.ParseClass(row.Class); err == nil && class.AtLeast(solar.ClassA) {
		x.series = []solar.XRayFlux{{Class: class, At: at}}
	}
	flare := row.flare(true)
	flare.Peak = cmp.Or(flare.Peak, flare.Start)
	// A flare of unknown class can neither be added to the lists nor found in them.
	if flare.Class > 0 || flare.Peak.IsZero() {
		x.latest = []latestFlare{{Flare: flare, asOf: at}}
	}
	return x, nil
}

type fluxRow struct {
	Time   string      `json:"time_tag"`
	Flux   solar.Class `json:"flux"`
	Energy string      `json:"energy"`
}

func parseSeries(body []byte) (x xRays, err error) {
	rows, err := parseRows[fluxRow](body)
	if err != nil {
		return x, err
	}
	var levels []solar.Class
	var timed bool
	for _, row := range rows {
		if at := upstream.ParseTime(row.Time); row.Energy == "0.1-0.8nm" && !at.IsZero() {
			if timed = true; row.Flux > darkFlux {
				x.series, levels = append(x.series, solar.XRayFlux{Class: row.Flux, At: at}), append(levels, row.Flux)
			}
		}
	}
	if !timed {
		return x, errors.New("it has no row for the band 0.1-0.8nm, so the format may have changed")
	}
	// An eclipse takes up to a fifth of the feed, so the median is the Sun's.
	slices.Sort(levels)
	x.series = slices.DeleteFunc(x.series, func(flux solar.XRayFlux) bool {
		return flux.Class < min(solar.ClassA, levels[len(levels)/2]/10)
	})
	return x, nil
}

// checkXRays reads one feed, and says what it holds.
func (s *Source) checkXRays(ctx context.Context, path string, parse func([]byte) (xRays, error)) (string, error) {
	x, err := s.readXRays(ctx, path, parse)
	if x.series = highestEachMinute(x.series); len(x.series) == 0 {
		return "no good measurement, as in an eclipse", err
	}
	return fmt.Sprintf("%s at %s", x.newest().Class, x.newest().At.Format(time.RFC3339)), nil
}
