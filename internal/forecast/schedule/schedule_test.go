package schedule_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flare-operator/flare-operator/internal/forecast/schedule"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const layout = "2006-01-02 15:04"

func at(t *testing.T, text string) time.Time {
	t.Helper()
	parsed, err := time.Parse(layout, text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func parse(t *testing.T, line, zone string) *schedule.Schedule {
	t.Helper()
	parsed, err := schedule.Parse(line, zone)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestNext(t *testing.T) {
	for _, test := range []struct {
		name, line, zone, after string
		want                    []string // UTC
	}{
		{"hourly", "0 * * * *", "", "2015-03-11 00:00", []string{"2015-03-11 01:00", "2015-03-11 02:00"}},
		{"descriptor", "@daily", "Asia/Kolkata", "2027-01-01 00:00", []string{"2027-01-01 18:30", "2027-01-02 18:30"}},
		{"skipped time runs at the jump", "30 2 * * *", "America/New_York", "2027-03-13 00:00",
			[]string{"2027-03-13 07:30", "2027-03-14 07:00", "2027-03-15 06:30"}},
		{"several skipped times run once", "0,30 2,3 * * *", "America/New_York", "2027-03-14 00:00",
			[]string{"2027-03-14 07:00", "2027-03-14 07:30", "2027-03-15 06:00"}},
		{"skipped midnight", "0 0 * * *", "America/Santiago", "2027-09-04 00:00",
			[]string{"2027-09-04 04:00", "2027-09-05 04:00", "2027-09-06 03:00"}},
		{"repeated time runs once", "30 1 * * *", "America/New_York", "2027-11-06 00:00",
			[]string{"2027-11-06 05:30", "2027-11-07 05:30", "2027-11-08 06:30"}},
		{"restart inside the repeated hour", "30 1 * * *", "America/New_York", "2027-11-07 06:10", []string{"2027-11-08 06:30"}},
		{"hourly through the repeat", "30 * * * *", "America/New_York", "2027-11-07 05:00",
			[]string{"2027-11-07 05:30", "2027-11-07 06:30", "2027-11-07 07:30"}},
		{"hourly through the gap", "30 * * * *", "America/New_York", "2027-03-14 06:00", []string{"2027-03-14 06:30", "2027-03-14 07:30"}},
		{"seven is Sunday", "0 0 * * 7", "", "2027-01-01 00:00", []string{"2027-01-03 00:00", "2027-01-10 00:00"}},
		{"range to seven", "0 0 * * 6-7", "", "2027-01-01 00:00", []string{"2027-01-02 00:00", "2027-01-03 00:00", "2027-01-09 00:00"}},
		{"step that misses seven", "0 0 * * 4-7/2", "", "2027-01-01 00:00", []string{"2027-01-02 00:00", "2027-01-07 00:00"}},
		{"leap day", "0 0 29 2 *", "Europe/Berlin", "2027-01-01 00:00", []string{"2028-02-28 23:00", "2032-02-28 23:00"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			parsed, slot := parse(t, test.line, test.zone), at(t, test.after)
			var got []string
			for range test.want {
				slot = parsed.Next(slot)
				got = append(got, slot.Format(layout))
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestDailyScheduleHasOneSlotEachDay(t *testing.T) {
	start := at(t, "2027-01-01 00:07")
	for _, zone := range []string{"America/New_York", "America/Santiago", "Europe/London", "Australia/Lord_Howe", "Africa/Casablanca"} {
		for _, line := range []string{"0 0 * * *", "30 1 * * *", "15 2 * * *", "45 23 * * *"} {
			if _, count := parse(t, line, zone).Due(start, start.AddDate(2, 0, 0)); count != 365+366 {
				t.Errorf("%q in %s has %d slots in 731 days", line, zone, count)
			}
		}
	}
}

func TestDueAfterYearsFindsTheNewestSlot(t *testing.T) {
	now := at(t, "2027-01-02 10:00")
	newest, count := parse(t, "* * * * *", "").Due(at(t, "2015-01-01 00:00"), now.Add(time.Second))
	if !newest.Equal(now) || count != 100_000 {
		t.Errorf("got %v and %d", newest, count)
	}
}

func TestParseRefuses(t *testing.T) {
	for _, test := range []struct{ line, zone, want string }{
		{"0 0 30 2 *", "", "never fires"},
		{"TZ=UTC", "", "timeZone field"},
		{"CRON_TZ=UTC 0 0 * * *", "", "timeZone field"},
		{"@every 0s", "", "no fixed slots"},
		{"0 0 0 * * *", "", "five-field"},
		{"61 * * * *", "", "five-field"},
		{"0 0 * * 1-7/0", "", "five-field"},
		{", * * * *", "", "never fires"},
		{"", "", "five-field"},
		{"0 * * * *", "Mars/Olympus", "IANA"},
		{"0 * * * *", "Local", "IANA"},
	} {
		_, err := schedule.Parse(test.line, test.zone)
		if !invalid.Is(err) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q in %q: got %v, want an invalid error with %q", test.line, test.zone, err, test.want)
		}
	}
}
