package swpc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

// longestFlare is the age at which an entry without an end is taken to be incomplete, not in progress.
const longestFlare = 12 * time.Hour

// Flares returns all that the feeds hold, whatever the period: the edited events, the flares of the 7-day list
// that are not among them yet, and those that only the X-ray flux shows. Any of the three may be the only one
// to know of a flare, so the loss of one is an error. The list is complete no further than the flux was measured.
func (s *Source) Flares(ctx context.Context, _ solar.Period) (solar.FlareList, error) {
	return upstream.Share(ctx, s.client, s.shareKey(), func(ctx context.Context) (none solar.FlareList, _ error) {
		x, err := s.xRays(ctx) // first, so that working lists are at least as new
		if err != nil {
			return none, err
		}
		events, err := upstream.Get(ctx, s.client, s.request(eventsFeed), ParseEvents)
		if err != nil {
			return none, err
		}
		week, err := upstream.Get(ctx, s.client, s.request(weekFeed), parseWeek)
		if err != nil {
			return none, err
		}
		recent := func(flare solar.Flare) bool {
			return x.newest().At.Sub(flare.Peak) < 6*day && flare.Class.AtLeast(solar.ClassC)
		}
		if len(week.Flares) == 0 && slices.ContainsFunc(events.Flares, recent) {
			return none, errors.New("SWPC's 7-day flare list is empty, although its edited events have flares in that time")
		}
		return combine([]*catalog.Reading{events, week}, x, s.client.Now()), nil
	})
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
func gather(entries []entry) (*catalog.Reading, error) {
	f := &catalog.Reading{}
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
				doubtBetween(f, previous, at, untimed, entries[len(entries)-1].time())
			}
			previous, untimed = at, 0
			if !e.other {
				flares = append(flares, e)
			}
		}
	}
	if untimed > 0 {
		doubtBetween(f, time.Time{}, previous, untimed, entries[0].time())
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
func doubtBetween(f *catalog.Reading, neighbour, at time.Time, n int, farEnd time.Time) {
	if neighbour.IsZero() && !at.Before(farEnd) {
		neighbour = at.AddDate(100, 0, 0)
	}
	f.Doubts = append(f.Doubts, solar.Period{Start: solar.Earlier(neighbour, at), End: solar.Later(neighbour, at)})
	f.Dropped.Add(solar.Malformed, n)
}

// combine joins the lists, the preferred one first. Each vouches for the time between its own flares, so one can
// make up for a gap in the other. The X-ray feeds vouch for the time since: a list's Last-Modified means nothing.
func combine(feeds []*catalog.Reading, x xRays, now time.Time) solar.FlareList {
	measured, replay := x.newest().At, x.isReplay(now)
	// Our clock may be slow, so a live feed's flares are kept although they seem still to come.
	present, last := solar.Later(now, measured), solar.Later(now, measured).Add(day)
	if replay {
		present, last, measured = now, now, now
	}
	var all catalog.Reading
	var covered []solar.Period
	for _, f := range feeds {
		covered = append(covered, f.List(solar.Period{End: measured}).Coverage...)
		all.Append(*f)
	}
	all.Flares = slices.DeleteFunc(all.Flares, func(f solar.Flare) bool { return f.Peak.After(last) })
	recent := slices.DeleteFunc(slices.Clone(all.Flares), func(f solar.Flare) bool { return present.Sub(f.Peak) > longestFlare })
	for i := range all.Flares {
		flare := &all.Flares[i]
		flare.Ongoing = present.Sub(flare.Peak) <= longestFlare && inProgress(*flare, recent, present)
		if flare.Ongoing {
			flare.End = time.Time{}
		}
	}
	list := all.Merged()
	list.Coverage = solar.Cover(covered...)
	if replay {
		return list
	}
	flares, quiet := list.Flares, x.measured()
	if n := len(flares); n > 0 && flares[n-1].Peak.Before(measured) && x.bearsOut(flares) {
		quiet = append(quiet, solar.Period{Start: flares[n-1].Peak, End: measured})
	}
	list.Coverage = solar.Cover(append(covered, catalog.WithoutDoubts(solar.Cover(quiet...), all.Doubts, flares)...)...)
	return x.complete(list)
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
	Type      string          `json:"type"`
	Frequency string          `json:"frequency"`
	Begin     string          `json:"begin_datetime"`
	Max       string          `json:"max_datetime"`
	End       string          `json:"end_datetime"`
	Class     string          `json:"particulars1"`
	Location  string          `json:"location"`
	Region    json.RawMessage `json:"region"`
	Status    int             `json:"status_code"`
}

var eventsStart = regexp.MustCompile(`^\s*\[\s*\{[^}]*"particulars1"`)

// IsEvents reports whether a text starts like the feed of edited events.
func IsEvents(start []byte) bool { return eventsStart.Match(start) }

// ParseEvents reads the feed of edited events, or a saved copy of it.
func ParseEvents(body []byte) (*catalog.Reading, error) {
	rows, err := parseRows[editedEvent](body)
	if err != nil {
		return nil, err
	}
	entries := make([]entry, len(rows))
	for i, row := range rows {
		e := entry{Flare: timed(row.Begin, row.Max, row.End), rank: row.Status}
		e.Class, _ = solar.ParseClass(row.Class)
		// Only X-ray flares have a class such as M1.0, however the type is spelt.
		classed := e.Class > 0 && strings.Contains(row.Class, ".")
		e.other = row.Type != "XRA" && row.Type != "" && row.Frequency != "1-8A" && !classed
		e.Position, _ = solar.ParsePosition(row.Location)
		// A copy that has been through pandas has 1158.0, or "1158".
		if number, err := strconv.ParseFloat(strings.Trim(string(row.Region), `"`), 64); err == nil && number > 0 && number <= math.MaxUint16 {
			e.Region = solar.FullNOAA(int(number))
		}
		entries[i] = e
	}
	return gather(entries)
}

type weekFlare struct {
	Begin      string `json:"begin_time"`
	Max        string `json:"max_time"`
	End        string `json:"end_time"`
	BeginClass string `json:"begin_class"`
	MaxClass   string `json:"max_class"`
}

// flare gives one that is still rising the class that it began with. Only the newest can be rising.
func (row weekFlare) flare(newest bool) solar.Flare {
	flare := timed(row.Begin, row.Max, row.End)
	var err error
	if flare.Class, err = solar.ParseClass(row.MaxClass); err != nil && newest && flare.End.IsZero() {
		flare.Class, _ = solar.ParseClass(row.BeginClass)
	}
	return flare
}

// parseWeek accepts an empty list, as a very quiet Sun has weeks without a flare.
func parseWeek(body []byte) (*catalog.Reading, error) {
	var rows upstream.Rows[weekFlare]
	if err := json.Unmarshal(body, &rows); err != nil || len(rows) == 0 {
		return &catalog.Reading{}, err
	}
	entries := make([]entry, len(rows))
	for i, row := range rows {
		entries[i].Flare = row.flare(i == len(rows)-1)
	}
	return gather(entries)
}

func timed(begin, peak, end string) solar.Flare {
	return solar.Flare{
		Start: upstream.ParseTime(begin), Peak: upstream.ParseTime(peak), End: upstream.ParseTime(end),
		Scale: solar.ScaleAsReported,
	}.AcrossMidnight()
}
