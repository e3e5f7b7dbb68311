package jsoc

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

const (
	// JSOC cuts a reply without saying so: at rowCap, or sooner for wide records. A reply of at least
	// suspectRows is therefore checked against a separate count.
	rowCap      = 75000
	suspectRows = 500

	// A definitive HARP is published when it has left the disk, so a slot fills over weeks.
	// A window is final once the series has moved this far past it.
	definitiveSettles   = 30 * day
	nearRealTimeSettles = 2 * day
	// Gaps are sometimes filled months later.
	emptySettles = 180 * day
	// certainlySettled is the age at which a window with records needs no other evidence.
	certainlySettled = 365 * day
)

// window reads one window of the grid, from the cache if it is final.
func (s *Source) window(ctx context.Context, window span, now solar.TAI) (*table, error) {
	if window.last > now {
		window.last = now / window.step * window.step
		return s.read(ctx, window)
	}
	return upstream.Cached(ctx, s.client, upstream.JSOC, s.key("window", window.String()), func(ctx context.Context) (*table, bool, error) {
		rows, err := s.read(ctx, window)
		return rows, err == nil && s.final(ctx, window, rows, now), err
	})
}

func (s *Source) final(ctx context.Context, window span, rows *table, now solar.TAI) bool {
	switch {
	case rows.Damaged > 0:
		return false
	case len(rows.Records) == 0:
		return s.reaches(ctx, window.last+emptySettles) && s.count(ctx, window) == 0
	case now-window.last > certainlySettled:
		return true
	case strings.HasSuffix(s.series, "_nrt"):
		return s.reaches(ctx, window.last+nearRealTimeSettles)
	}
	return s.reaches(ctx, window.last+definitiveSettles)
}

// reaches reports whether the series is known to have a record as late as t.
func (s *Source) reaches(ctx context.Context, t solar.TAI) bool {
	request := s.list(newestSlot, "T_REC")
	request.Optional = true
	newest, err := upstream.Fetch(ctx, s.client, request, parseNewest)
	return err == nil && newest >= t
}

// count asks how many rows a span has, and returns -1 if JSOC does not say.
func (s *Source) count(ctx context.Context, rows span) int {
	request := s.request(url.Values{"op": {"rs_summary"}, "ds": {s.series + rows.String()}})
	request.Optional = true
	summary, err := upstream.Get(ctx, s.client, request, parseReply)
	if err != nil {
		return -1
	}
	return *summary.Count
}

// read fetches a span, in halves if its reply may have been cut.
func (s *Source) read(ctx context.Context, wanted span) (*table, error) {
	rows, err := upstream.Fetch(ctx, s.client, s.list(wanted.String(), recordKeys), wanted.parseTable)
	if err != nil || rows.Sent < suspectRows {
		return rows, err
	}
	if rows.Sent < rowCap && s.count(ctx, wanted) == rows.Sent {
		return rows, nil
	}
	if wanted.first == wanted.last {
		return nil, fmt.Errorf("JSOC sent %d rows for the single slot %s, and they may not be all", rows.Sent, wanted.first)
	}
	var joined table
	for _, half := range wanted.halves() {
		part, err := s.read(ctx, half)
		if err != nil {
			return nil, err
		}
		joined.Records = append(joined.Records, part.Records...)
		joined.Dropped.Merge(part.Dropped)
		joined.Sent += part.Sent
		joined.Damaged += part.Damaged
	}
	return &joined, nil
}
