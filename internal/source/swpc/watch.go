package swpc

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

// listsPatience keeps silent lists from delaying the next reading of the flux.
const listsPatience = 15 * time.Second

// News is the state of the flare feeds. What could not be read stays as it last was.
type News struct {
	// ReadAt is when a reading of all the feeds last ended, well or badly, by our clock.
	ReadAt time.Time
	// Flux is the newest good measurement.
	Flux solar.XRayFlux
	// MeasuredAt is the time of Flux, or when it was first read if our clock is behind.
	MeasuredAt time.Time
	// Until is when the news is too old to vouch for the present, by our clock.
	Until time.Time
	// Version changes when a flare appears, grows or ends, and when the lists gain or lose a gap.
	Version Version

	series       []solar.XRayFlux
	seen, listed solar.Flares
}

// Version identifies the flares that are known. Compare it with ==.
type Version struct{ Seen, Listed string }

// Highest returns the highest flux measured after the given time, or zero.
func (n News) Highest(after time.Time) (class solar.Class) {
	for _, flux := range slices.Backward(n.series) {
		if !flux.At.After(after) {
			break
		}
		class = max(class, flux.Class)
	}
	return class
}

// FlaredAfter reports whether any flare peaked after the given time.
func (n News) FlaredAfter(t time.Time) bool {
	later := func(flare solar.Flare) bool { return flare.Peak.After(t) }
	return slices.ContainsFunc(n.seen, later) || slices.ContainsFunc(n.listed, later)
}

// Address identifies the feeds, so that their watcher can be shared.
func (s *Source) Address() string { return s.folder.String() }

// Watch reads the feeds every ReadEvery, and whenever it is prompted, until the context ends. It tells of the
// flux before it turns to the lists, which are slower.
func (s *Source) Watch(ctx context.Context, prompt <-chan struct{}, tell func(News)) {
	var news News
	for ctx.Err() == nil {
		began := s.client.Now()
		if x, err := s.xRays(ctx); err != nil {
			s.readWeekAlone(ctx, &news)
		} else if !x.isReplay(began) {
			if !x.newest().At.Equal(news.Flux.At) {
				news.MeasuredAt = solar.Earlier(x.newest().At, began)
			}
			news.Flux, news.series, news.seen = x.newest(), x.series, x.missedBy(nil)
			news.Version.Seen = version(news.seen, 0)
			tell(news)
			s.readLists(ctx, &news)
		}
		news.ReadAt = began
		tell(news)
		select {
		case <-ctx.Done():
		case <-prompt:
		case <-time.After(min(ReadEvery, began.Truncate(ReadEvery).Add(ReadEvery).Sub(s.client.Now()))):
		}
	}
}

func (s *Source) readLists(ctx context.Context, news *News) {
	ctx, cancel := context.WithTimeout(upstream.Live(ctx), listsPatience)
	defer cancel()
	if list, err := s.Flares(ctx, solar.Period{}); err == nil && len(list.Coverage) > 0 {
		news.listed, news.Until = list.Flares, solar.Earlier(news.MeasuredAt, list.Coverage[len(list.Coverage)-1].End).Add(solar.FluxLife)
		news.Version.Listed = version(list.Flares, len(list.Coverage))
	}
}

// readWeekAlone looks for flares since the flux was lost, so that an all-clear does not outlast one on its lease.
func (s *Source) readWeekAlone(ctx context.Context, news *News) {
	if news.Flux.At.IsZero() {
		return
	}
	ctx, cancel := context.WithTimeout(upstream.Live(ctx), listsPatience)
	defer cancel()
	if week, err := upstream.Get(ctx, s.client, s.request(weekFeed), parseWeek); err == nil {
		// A list can show a flare some minutes after the flux would have.
		since := week.Merged().Flares.Within(solar.Period{Start: news.Flux.At.Add(-listLag), End: news.Flux.At.Add(day)})
		if len(since) > 0 {
			news.seen, news.Version.Seen = since, version(since, 0)
		}
	}
}

func version(flares solar.Flares, stretches int) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, flares, stretches)))
}
