package solar_test

import (
	"slices"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

func utc(t *testing.T, text string) time.Time {
	at, err := time.Parse(time.DateTime, text)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

// The readings are those of astropy.time.
func TestTAIAroundLeapSeconds(t *testing.T) {
	for civil, want := range map[string]string{
		"2010-05-01 00:00:00": "2010.05.01_00:00:34_TAI",
		"2012-06-30 23:59:59": "2012.07.01_00:00:33_TAI",
		"2012-07-01 00:00:00": "2012.07.01_00:00:35_TAI",
		"2015-06-30 23:59:59": "2015.07.01_00:00:34_TAI",
		"2015-07-01 00:00:00": "2015.07.01_00:00:36_TAI",
		"2016-12-31 23:59:59": "2017.01.01_00:00:35_TAI",
		"2017-01-01 00:00:00": "2017.01.01_00:00:37_TAI",
		"2025-04-24 06:35:23": "2025.04.24_06:36:00_TAI",
	} {
		instant := solar.InstantOf(utc(t, civil))
		if got := instant.TAI().String(); got != want {
			t.Errorf("%s: got %s, want %s", civil, got, want)
		}
		for near := instant - 60; near <= instant+60; near++ {
			if got := near.TAI().UTC(); got != near {
				t.Errorf("%s came back as %s", near.Time(), got.Time())
			}
		}
		// A leap second has no instant of its own. It must not count as observed before it was.
		if got := (instant.TAI() + 1).UTC(); got != instant+1 {
			t.Errorf("the second after %s is %s", civil, got.Time())
		}
	}
}

func hour(n int) time.Time { return time.Date(2014, time.October, 1, n, 0, 0, 0, time.UTC) }

func hours(start, end int) solar.Period { return solar.Period{Start: hour(start), End: hour(end)} }

func TestCoverage(t *testing.T) {
	coverage := solar.Cover(hours(10, 12), hours(2, 3), hours(0, 5), hours(5, 8), hours(11, 14))
	if want := (solar.Coverage{hours(0, 8), hours(10, 14)}); !slices.Equal(coverage, want) {
		t.Errorf("got %v, want %v", coverage, want)
	}
	for period, want := range map[solar.Period]bool{
		hours(0, 8): true, hours(4, 6): true, hours(14, 14): true,
		hours(-1, 1): false, hours(7, 11): false, hours(9, 9): false, hours(13, 15): false,
	} {
		if coverage.Covers(period) != want {
			t.Errorf("%v: want %v", period, want)
		}
	}
	if solar.Cover().Covers(hours(1, 1)) {
		t.Error("no coverage covers something")
	}
}

func TestPeriodHoldsItsStartButNotItsEnd(t *testing.T) {
	for period, want := range map[solar.Period]bool{
		hours(1, 2): true, hours(0, 1): false, hours(2, 3): false, {Start: hour(0)}: true, {End: hour(2)}: true, {}: true,
	} {
		if period.Contains(hour(1)) != want {
			t.Errorf("%v: want %v", period, want)
		}
	}
}

func TestHorizonHoldsItsEndButNotItsStart(t *testing.T) {
	flares := solar.Flares{{Peak: hour(0)}, {Peak: hour(1)}, {Peak: hour(24)}, {Peak: hour(25)}}
	if got := flares.Within(solar.Target{Horizon: 24 * time.Hour}.Window(hour(0))); !slices.Equal(got, flares[1:3]) {
		t.Errorf("got %v", got)
	}
	if got := flares.Within(hours(24, 0)); len(got) != 0 {
		t.Errorf("got %v in a period that ends before it starts", got)
	}
}

func TestFormatDuration(t *testing.T) {
	for minutes, want := range map[float64]string{0: "0m", 12: "12m", 59.6: "1h", 80: "1h20m", 47 * 60: "47h", 45 * 24 * 60: "45d"} {
		if got := solar.FormatDuration(time.Duration(minutes * float64(time.Minute))); got != want {
			t.Errorf("%v minutes: got %s, want %s", minutes, got, want)
		}
	}
}
