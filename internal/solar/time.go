package solar

import (
	"fmt"
	"slices"
	"time"
)

// Instant is a UTC time in seconds since 1970: a third of the size of a time.Time, for long tables.
type Instant int64

// InstantOf drops the fraction of a second.
func InstantOf(t time.Time) Instant { return Instant(t.Unix()) }

// Time returns the instant in UTC.
func (i Instant) Time() time.Time { return time.Unix(int64(i), 0).UTC() }

// Add returns the instant d later.
func (i Instant) Add(d time.Duration) Instant { return i + Instant(d/time.Second) }

// Gap is the number of seconds between two instants.
func (i Instant) Gap(other Instant) Instant { return max(i-other, other-i) }

// TAI is a reading of the atomic clock that stamps SHARP records, counted like an Instant.
// It runs 34 to 37 s ahead of UTC, so the record of 00:00 TAI belongs to the UTC day before.
type TAI int64

// RecordCadence is the interval between SHARP records, on the TAI clock.
const RecordCadence = 12 * time.Minute

// TRecLayout is how JSOC writes a TAI reading, as a layout for package time.
const TRecLayout = "2006.01.02_15:04:05_TAI"

// leadAtLaunch is TAI - UTC when SDO was launched. Each leap second adds one.
const leadAtLaunch = 34

var leapSeconds = [...]Instant{
	InstantOf(time.Date(2012, time.July, 1, 0, 0, 0, 0, time.UTC)),
	InstantOf(time.Date(2015, time.July, 1, 0, 0, 0, 0, time.UTC)),
	InstantOf(time.Date(2017, time.January, 1, 0, 0, 0, 0, time.UTC)),
}

// TAI returns what the atomic clock read at i.
func (i Instant) TAI() TAI {
	reading := TAI(i + leadAtLaunch)
	for _, leap := range leapSeconds {
		if i >= leap {
			reading++
		}
	}
	return reading
}

// UTC returns the instant at which the atomic clock read t.
func (t TAI) UTC() Instant {
	instant := Instant(t - leadAtLaunch)
	for _, leap := range leapSeconds {
		if instant > leap {
			instant--
		}
	}
	return instant
}

// String gives the reading as JSOC's T_REC.
func (t TAI) String() string { return time.Unix(int64(t), 0).UTC().Format(TRecLayout) }

// Period is the time from Start up to End. A zero Start or End leaves that side open.
type Period struct {
	Start time.Time `json:"start,omitzero"`
	End   time.Time `json:"end,omitzero"`
}

// Span is the closed period from the earliest of some times to the latest. There must be one.
func Span(times []Instant) Period {
	return Period{Start: slices.Min(times).Time(), End: slices.Max(times).Time()}
}

// Contains reports whether Start <= t < End.
func (p Period) Contains(t time.Time) bool {
	return !t.Before(p.Start) && (p.End.IsZero() || t.Before(p.End))
}

// Dates words a closed period by its days: 2015-01-01 to 2015-03-11.
func (p Period) Dates() string {
	return p.Start.Format(time.DateOnly) + " to " + p.End.Format(time.DateOnly)
}

// Earlier returns the earlier time, in UTC.
func Earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a.UTC()
	}
	return b.UTC()
}

// Later returns the later time, in UTC.
func Later(a, b time.Time) time.Time {
	if a.After(b) {
		return a.UTC()
	}
	return b.UTC()
}

// Coverage is a set of closed periods in time order, none touching another.
type Coverage []Period

// Cover merges closed periods, given in any order.
func Cover(periods ...Period) Coverage {
	sorted := slices.SortedFunc(slices.Values(periods), func(a, b Period) int { return a.Start.Compare(b.Start) })
	var merged Coverage
	for _, period := range sorted {
		last := len(merged) - 1
		if last < 0 || period.Start.After(merged[last].End) {
			merged = append(merged, period)
		} else if period.End.After(merged[last].End) {
			merged[last].End = period.End
		}
	}
	return merged
}

// Covers reports whether all of the closed period lies within c.
func (c Coverage) Covers(period Period) bool {
	return slices.ContainsFunc(c, func(known Period) bool {
		return !period.Start.Before(known.Start) && !period.End.After(known.End)
	})
}

// FormatDuration rounds to minutes and leaves out what is zero: 3h, 1h20m, 12m, or from two days on, 45d.
func FormatDuration(d time.Duration) string {
	minutes := int(d.Round(time.Minute) / time.Minute)
	switch {
	case minutes >= 48*60:
		return fmt.Sprintf("%dd", minutes/(24*60))
	case minutes < 60:
		return fmt.Sprintf("%dm", minutes)
	case minutes%60 == 0:
		return fmt.Sprintf("%dh", minutes/60)
	}
	return fmt.Sprintf("%dh%dm", minutes/60, minutes%60)
}

// Clip returns the part that lies in a period, which must have an end.
func (c Coverage) Clip(to Period) Coverage {
	var clipped Coverage
	for _, period := range c {
		if period = (Period{Start: Later(period.Start, to.Start), End: Earlier(period.End, to.End)}); period.Start.Before(period.End) {
			clipped = append(clipped, period)
		}
	}
	return clipped
}
