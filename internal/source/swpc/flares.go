package swpc

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

const (
	// clockSkew is how far NOAA's clock may be ahead of ours.
	clockSkew = 5 * time.Minute
	// longestFlare is the age at which an entry without an end is taken to be incomplete, not in progress.
	longestFlare = 12 * time.Hour
	// ordinarySilence is a time without flares that needs no explaining, however active the Sun.
	ordinarySilence = 12 * time.Hour
)

// Flares returns all that the feeds hold, whatever the period: the edited events, and from the optional
// 7-day list the flares that are not among them yet.
func (s *Source) Flares(ctx context.Context, _ solar.Period) (solar.FlareList, error) {
	return upstream.Share(ctx, s.client, s.folder.String(), func(ctx context.Context) (solar.FlareList, error) {
		// The feeds are not shared one by one: a stale copy must not be judged by a later clock.
		events, err := upstream.Get(ctx, s.client, s.request(eventsFeed), parseEvents)
		if err != nil {
			return solar.FlareList{}, err
		}
		feeds := []*feed{events}
		if week, err := upstream.Get(ctx, s.client, s.request(weekFeed), parseWeek); err == nil {
			feeds = append(feeds, week)
		}
		return combine(feeds, s.client.Now()), nil
	})
}

// feed is the flares of one feed.
type feed struct {
	catalog.Reading
	// signs are the times of its entries of any kind. With modified, they show when the feed was alive.
	signs    []time.Time
	modified time.Time
}

// entry is one row of a feed, in which whatever could not be read is zero.
type entry struct {
	solar.Flare
	// other marks an event that is not an X-ray flare.
	other bool
	// rank is higher for the better copy of a flare.
	rank int
}

func (e entry) time() time.Time { return cmp.Or(e.Peak, e.Start) }

// gather reads entries that are in order of time, rising or falling.
func gather(entries []entry, modified time.Time) (*feed, error) {
	f := &feed{modified: modified}
	var flares []entry
	var previous time.Time
	var bad, untimed int
	for _, e := range entries {
		at := e.time()
		switch {
		case at.IsZero() && !e.other:
			untimed++
			bad++
		case !at.IsZero():
			if untimed > 0 {
				f.doubtBetween(previous, at, untimed, entries[len(entries)-1].time())
			}
			previous, untimed = at, 0
			f.signs = append(f.signs, at, e.End)
			if !e.other {
				flares = append(flares, e)
			}
		}
	}
	if untimed > 0 {
		f.doubtBetween(time.Time{}, previous, untimed, entries[0].time())
	}
	total := len(flares) + bad
	slices.SortStableFunc(flares, func(a, b entry) int { return cmp.Compare(b.rank, a.rank) })
	for _, e := range flares {
		if !f.Add(e.Flare, solar.Period{}) {
			bad++
		}
	}
	if err := upstream.CheckShape(bad, total); err != nil {
		return nil, err
	}
	if len(f.Flares) == 0 {
		return nil, errors.New("it lists no X-ray flare at all, which cannot be told from an outage")
	}
	return f, nil
}

// doubtBetween accounts for n entries without a time, which lie between two that have one. With a zero
// neighbour they are at an end of the feed, and so reach away from its far end without limit.
func (f *feed) doubtBetween(neighbour, at time.Time, n int, farEnd time.Time) {
	if neighbour.IsZero() && !at.Before(farEnd) {
		neighbour = at.AddDate(100, 0, 0)
	}
	if neighbour.After(at) {
		neighbour, at = at, neighbour
	}
	f.Doubts = append(f.Doubts, solar.Period{Start: neighbour, End: at})
	f.Dropped.Add(solar.Malformed, n)
}

// quietSpell is the time since the newest flare in which the feed is known to have been working. A feed can
// be rewritten while nothing new goes in, so a silence far longer than any other in it is not believed.
func (f *feed) quietSpell(flares []solar.Flare, now time.Time) solar.Period {
	var peaks []time.Time
	for _, flare := range flares {
		peaks = append(peaks, flare.Peak)
	}
	if len(peaks) == 0 {
		return solar.Period{}
	}
	slices.SortFunc(peaks, time.Time.Compare)
	believable := ordinarySilence
	for i := 1; i < len(peaks); i++ {
		believable = max(believable, 2*peaks[i].Sub(peaks[i-1]))
	}
	newest := peaks[len(peaks)-1]
	spell := solar.Period{Start: newest, End: newest}
	written := f.modified
	if written.After(now) {
		written = now // the clock is set in the past
	}
	for _, sign := range append(slices.Clip(f.signs), written) {
		if sign.After(spell.End) && !sign.After(now.Add(clockSkew)) && sign.Sub(newest) <= min(believable, catalog.MaxSilence) {
			spell.End = sign
		}
	}
	return spell
}

// combine joins the feeds, the preferred one first, as they stood at the given time. Each vouches
// for its own coverage, so one can make up for a gap in the other.
func combine(feeds []*feed, now time.Time) solar.FlareList {
	var all catalog.Reading
	var covered []solar.Period
	for _, f := range feeds {
		own := f.Reading
		own.Flares = slices.DeleteFunc(slices.Clone(f.Flares), func(f solar.Flare) bool { return f.Peak.After(now.Add(clockSkew)) })
		covered = append(covered, own.List(solar.Period{End: now}, f.quietSpell(own.Flares, now)).Coverage...)
		all.Append(own)
	}
	recent := slices.DeleteFunc(slices.Clone(all.Flares), func(f solar.Flare) bool { return now.Sub(f.Peak) > longestFlare })
	for i := range all.Flares {
		flare := &all.Flares[i]
		flare.Ongoing = now.Sub(flare.Peak) <= longestFlare && inProgress(*flare, recent, now)
		if flare.Ongoing {
			flare.End = time.Time{}
		}
	}
	flares, repeats := catalog.Merge(all.Flares)
	all.Dropped.Add(solar.Duplicate, repeats)
	return solar.FlareList{Flares: flares, Coverage: solar.Cover(covered...), Dropped: all.Dropped}
}

// inProgress allows for entries that never get an end, because the next flare began first.
func inProgress(flare solar.Flare, recent []solar.Flare, now time.Time) bool {
	if !flare.End.IsZero() {
		return flare.End.After(now)
	}
	return !slices.ContainsFunc(recent, func(other solar.Flare) bool {
		return other.End.After(flare.Peak) && !other.End.After(now)
	})
}

type editedEvent struct {
	Type      string `json:"type"`
	Frequency string `json:"frequency"`
	Begin     string `json:"begin_datetime"`
	Max       string `json:"max_datetime"`
	End       string `json:"end_datetime"`
	Class     string `json:"particulars1"`
	Location  string `json:"location"`
	Region    uint16 `json:"region"`
	Status    int    `json:"status_code"`
}

func parseEvents(reply upstream.Reply) (*feed, error) {
	rows, err := parseRows[editedEvent](reply.Body)
	if err != nil {
		return nil, err
	}
	entries := make([]entry, len(rows))
	for i, row := range rows {
		e := entry{Flare: timed(row.Begin, row.Max, row.End), rank: row.Status}
		e.other = row.Type != "XRA" && row.Type != "" && row.Frequency != "1-8A"
		e.Class, _ = solar.ParseClass(row.Class)
		e.Position, _ = solar.ParsePosition(row.Location)
		e.Region = solar.FullNOAA(int(row.Region))
		entries[i] = e
	}
	return gather(entries, reply.Modified)
}

type weekFlare struct {
	Begin      string `json:"begin_time"`
	Max        string `json:"max_time"`
	End        string `json:"end_time"`
	BeginClass string `json:"begin_class"`
	MaxClass   string `json:"max_class"`
}

func parseWeek(reply upstream.Reply) (*feed, error) {
	rows, err := parseRows[weekFlare](reply.Body)
	if err != nil {
		return nil, err
	}
	entries := make([]entry, len(rows))
	var rising time.Time
	for i, row := range rows {
		e := entry{Flare: timed(row.Begin, row.Max, row.End)}
		if e.Class, err = solar.ParseClass(row.MaxClass); err != nil && i == len(rows)-1 && e.End.IsZero() {
			e.Class, _ = solar.ParseClass(row.BeginClass)
			rising = e.Start
		}
		entries[i] = e
	}
	week, err := gather(entries, reply.Modified)
	if err != nil {
		return nil, err
	}
	// Nobody knows yet how large a rising flare will be, so this list is complete only up to its start.
	if !rising.IsZero() {
		week.signs, week.modified = nil, time.Time{}
	}
	return week, nil
}

func timed(begin, peak, end string) solar.Flare {
	return solar.Flare{
		Start: upstream.ParseTime(begin), Peak: upstream.ParseTime(peak), End: upstream.ParseTime(end),
		Scale: solar.ScaleAsReported,
	}
}
