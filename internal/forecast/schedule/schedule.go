// Package schedule turns a cron line and a time zone into slots.
//
// The cron library only matches wall-clock readings here. Left to handle zones itself, it skips a day
// when daylight saving starts and fires twice when it ends.
package schedule

import (
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // zones must work in an image that has none

	"github.com/robfig/cron/v3"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Schedule is an endless series of slots.
type Schedule struct {
	wallClock *cron.SpecSchedule
	zone      *time.Location
}

// Parse reads a five-field cron line, or a descriptor such as @daily. An empty zone is UTC.
func Parse(line, zoneName string) (*Schedule, error) {
	zone, err := time.LoadLocation(zoneName)
	if err != nil || zoneName == "Local" {
		return nil, invalid.Errorf("%q is not an IANA time zone such as UTC or Europe/Berlin", zoneName)
	}
	if strings.Contains(line, "TZ=") {
		return nil, invalid.Errorf("the schedule %q names a time zone; use the timeZone field instead", line)
	}
	fields := strings.Fields(line)
	if len(fields) == 5 {
		fields[4] = sundayAsZero(fields[4])
	}
	parsed, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return nil, invalid.Errorf("the schedule %q is not a five-field cron line such as \"0 * * * *\": %w", line, err)
	}
	wallClock, ok := parsed.(*cron.SpecSchedule)
	if !ok {
		return nil, invalid.Errorf("the schedule %q has no fixed slots; use a cron line such as \"*/30 * * * *\"", line)
	}
	wallClock.Location = time.UTC
	if wallClock.Next(time.Unix(0, 0)).IsZero() {
		return nil, invalid.Errorf("the schedule %q never fires, as no such date exists", line)
	}
	return &Schedule{wallClock: wallClock, zone: zone}, nil
}

// sundayAsZero rewrites weekday 7, which most crons accept and the library does not.
func sundayAsZero(weekdays string) string {
	parts := strings.Split(weekdays, ",")
	for i, part := range parts {
		days, stepText, stepped := strings.Cut(part, "/")
		if days == "7" || days == "7-7" {
			parts[i] = "0"
			continue
		}
		firstText, toSunday := strings.CutSuffix(days, "-7")
		first, err := strconv.Atoi(firstText)
		if !toSunday || err != nil {
			continue
		}
		if !stepped {
			stepText = "1"
		}
		parts[i] = firstText + "-6/" + stepText
		if step, err := strconv.Atoi(stepText); err == nil && step > 0 && (7-first)%step == 0 {
			parts[i] += ",0"
		}
	}
	return strings.Join(parts, ",")
}

// Next returns the first slot after the given time, in UTC.
//
// A time of day that the clocks skip falls on the moment they jump, and one that they repeat counts the
// first time. A schedule for every hour simply keeps its rhythm.
func (s *Schedule) Next(after time.Time) time.Time {
	const allHours = 1<<24 - 1
	everyHour := s.wallClock.Hour&allHours == allHours
	for from := after.Truncate(time.Second).Add(time.Second); ; {
		offset := s.offset(from)
		began, ends := from.In(s.zone).ZoneBounds()
		if !everyHour && !began.IsZero() {
			jump := offset - s.offset(began.Add(-time.Second))
			if jump > 0 && from.Equal(began) && s.firstFrom(began.Add(-jump), offset).Before(began) {
				return began.UTC()
			}
			if repeatEnds := began.Add(-jump); from.Before(repeatEnds) {
				from = repeatEnds
			}
		}
		if slot := s.firstFrom(from, offset); ends.IsZero() || slot.Before(ends) {
			return slot
		}
		from = solar.Later(ends, from.Add(time.Second))
	}
}

// firstFrom is the first match at or after from, on a clock that keeps the given offset.
func (s *Schedule) firstFrom(from time.Time, offset time.Duration) time.Time {
	// Slots are whole minutes, and the library would try each second up to the next one.
	minute := from.UTC().Add(offset + time.Minute - time.Second).Truncate(time.Minute)
	return s.wallClock.Next(minute.Add(-time.Second)).Add(-offset)
}

func (s *Schedule) offset(at time.Time) time.Duration {
	_, seconds := at.In(s.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// maxCounted bounds the work after a clock has jumped by years.
const maxCounted = 100_000

// Due returns the newest slot in (after, now], and how many there are, counting no further than 100,000.
func (s *Schedule) Due(after, now time.Time) (newest time.Time, count int) {
	for slot := s.Next(after); !slot.After(now); slot = s.Next(slot) {
		newest, count = slot, count+1
		if count == maxCounted {
			return s.newestBy(now), count
		}
	}
	return newest, count
}

func (s *Schedule) newestBy(now time.Time) time.Time {
	for span := time.Hour; ; span *= 2 {
		if newest, count := s.Due(now.Add(-span), now); count > 0 {
			return newest
		}
	}
}
