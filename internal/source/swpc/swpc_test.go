package swpc

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

var origin = time.Date(2025, time.March, 1, 0, 0, 0, 0, time.UTC)

func hours(n float64) time.Time { return origin.Add(time.Duration(n * float64(time.Hour))) }

// events is a feed with a row for each "hour class", newest first. An hour of "?" is unreadable.
func events(rows ...string) []byte {
	for i, row := range rows {
		var hour float64
		when, class, _ := strings.Cut(row, " ")
		if _, err := fmt.Sscan(when, &hour); err == nil {
			when = hours(hour).Format(time.RFC3339)
		}
		rows[i] = fmt.Sprintf(`{"type":"XRA","begin_datetime":%q,"max_datetime":%[1]q,"end_datetime":%[1]q,"particulars1":%q}`, when, class)
	}
	return []byte("[" + strings.Join(rows, ",") + "]")
}

// heartbeat is X-ray feeds that have one quiet measurement, and name no flare.
func heartbeat(at time.Time) xRays {
	return xRays{series: []solar.XRayFlux{{Class: solar.ClassB, At: at}}, latest: []latestFlare{{asOf: at}}}
}

func TestCoverageFollowsTheEvidence(t *testing.T) {
	for name, test := range map[string]struct {
		body          []byte
		measured, now float64
		want          string
	}{
		"quiet hours, flux fresh":       {events("4 C1", "2 C1", "0 C1"), 14, 14, "0-14 "},
		"flux frozen":                   {events("4 C1", "2 C1", "0 C1"), 5, 14, "0-5 "},
		"too long a silence":            {events("4 C1", "2 C1", "0 C1"), 40, 40, "0-4 "},
		"a quiet Sun has long silences": {events("50 B1", "2 B1", "0 B1"), 120, 120, "0-120 "},
		"an outage within the feed":     {events("402 C1", "400 C1", "2 C1", "0 C1"), 403, 403, "0-2 400-403 "},
		"a row from the future":         {events("12 C1", "2 C1", "0 C1"), 3, 8, "0-3 "},
		"a replay before the feed":      {events("4 C1", "2 C1"), 4, -30, ""},
		"a bad class":                   {events("4 C1", "2 ?", "0 C1"), 5, 5, "0-2 2-5 "},
		"a bad class with a good copy":  {events("4 C1", "2 ?", "2 C1", "0 C1"), 5, 5, "0-5 "},
		"a bad time":                    {events("6 C1", "4 C1", "? X1", "2 C1", "0 C1"), 7, 7, "0-2 4-7 "},
		"a bad time in the newest row":  {events("? X1", "2 C1", "0 C1"), 7, 7, "0-2 "},
		"a bad time in the oldest row":  {events("4 C1", "2 C1", "? X1"), 7, 7, "2-7 "},
		"mostly bad":                    {events("4 ?", "2 ?", "0 C1"), 5, 5, "error"},
		"empty":                         {events(), 5, 5, "error"},
		"no X-ray events":               {[]byte(`[{"type":"RSP","begin_datetime":"2025-03-01T00:00:00"}]`), 5, 5, "error"},
	} {
		got := "error"
		if f, err := ParseEvents(test.body); err == nil {
			got = ""
			for _, period := range combine([]*catalog.Reading{f}, heartbeat(hours(test.measured)), hours(test.now)).Coverage {
				got += fmt.Sprintf("%.0f-%.0f ", period.Start.Sub(origin).Hours(), period.End.Sub(origin).Hours())
			}
		}
		if got != test.want {
			t.Errorf("%s: covers %q, want %q", name, got, test.want)
		}
	}
}

func TestAFlareFromRiseToEnd(t *testing.T) {
	flare := func(hour float64, class solar.Class) solar.Flare {
		return solar.Flare{Start: hours(hour - 0.5), Peak: hours(hour), End: hours(hour + 0.5), Class: class, Scale: solar.ScaleCurrent, Region: 14000}
	}
	server := fakesun.Start(t, fakesun.Data{Flares: solar.FlareList{Flares: solar.Flares{flare(0, solar.ClassC), flare(5, solar.ClassX)}}})
	newest := func(hour float64, options upstream.Options) string {
		server.SetTime(hours(hour))
		s, err := New(upstream.New(options), server.URL)
		if err != nil {
			t.Fatal(err)
		}
		list, err := s.Flares(t.Context(), solar.Period{})
		if err != nil || !list.Coverage.Covers(solar.Period{Start: hours(0), End: hours(hour)}) {
			t.Fatalf("hour %g: coverage %v, %v", hour, list.Coverage, err)
		}
		last := list.Flares[len(list.Flares)-1]
		return fmt.Sprint(len(list.Flares), last.Class, last.Region, last.Ongoing)
	}
	for hour, want := range map[float64]string{4: "1 C1.0 14000 false", 4.75: "3 M3.1 0 true", 5.25: "2 X1.0 0 true", 6: "2 X1.0 14000 false"} {
		if got := newest(hour, server.Options()); got != want {
			t.Errorf("hour %g: %s, want %s", hour, got, want)
		}
	}
}

func recorded[T any](t *testing.T, name string, parse func([]byte) (T, error)) T {
	t.Helper()
	body, err := os.ReadFile(realdata.Path(t, "services", "recorded", "swpc", name))
	if err != nil {
		t.Fatal(err)
	}
	value, err := parse(body)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestRecordedFeeds(t *testing.T) {
	later := time.Date(2026, time.December, 1, 0, 0, 0, 0, time.UTC)
	expect := func(got any, want string) {
		t.Helper()
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
	var edited []string
	for _, f := range combine([]*catalog.Reading{recorded(t, "edited_events.2026-11-07.excerpt.json", ParseEvents)}, heartbeat(later), later).Flares {
		edited = append(edited, fmt.Sprint(f.Class, f.Region))
	}
	expect(edited, "[C4.2 14566 C1.1 14566 C1.3 14566 C4.9 14566 M1.4 14566 M1.9 14566]")

	week := recorded(t, "xray-flares-7-day.2026-07-03.json", parseWeek)
	expect([]any{week.Flares[0].Class, week.Flares[len(week.Flares)-1].Peak.Format(time.RFC3339), week.Doubts}, "[C5.7 2026-07-03T02:48:00Z []]")

	forecasts := recorded(t, "solar_probabilities.2025-10-24.json", parseForecasts)
	expect(forecasts[len(forecasts)-1], "{2025-10-24 00:00:00 +0000 UTC [0.99 0.99 0.99] [0.1 0.1 0.1] [0.01 0.01 0.01]}")
}

func FuzzFeeds(f *testing.F) {
	f.Add(events("4 C1", "? X1", "2 ?", "1 M2", "0 C1"))
	f.Add([]byte(`[{"begin_time":"2025-03-01T01:00:00Z","begin_class":"C1.0","max_time":null,"max_class":null,"end_time":null}]`))
	f.Add(regionsBody("10"))
	f.Add([]byte(`[{"time_tag":"2025-03-01T01:00:00Z","flux":2e-5,"energy":"0.1-0.8nm","current_class":"M2.0"}]`))
	f.Add([]byte(`[{"date":"2025-03-01T00:00:00","c_class_1_day":9,"c_class_2_day":9,"c_class_3_day":9,"m_class_1_day":5,` +
		`"m_class_2_day":5,"m_class_3_day":5,"x_class_1_day":1,"x_class_2_day":1,"x_class_3_day":1}]`))
	f.Fuzz(func(t *testing.T, body []byte) {
		now := hours(5)
		checkFlareFeeds(t, body, now)
		if list, err := parseRegions(body); err == nil {
			for _, report := range list.reports(now) {
				if report.Day.After(now) {
					t.Fatalf("a report from %s", report.Day)
				}
			}
		}
		forecasts, _ := parseForecasts(body)
		for _, forecast := range forecasts {
			if forecast.M[0] < 0 || forecast.M[0] > 1 {
				t.Fatalf("accepted %v", forecast)
			}
		}
	})
}

func checkFlareFeeds(t *testing.T, reply []byte, now time.Time) {
	for _, parse := range []func([]byte) (*catalog.Reading, error){ParseEvents, parseWeek} {
		parsed, err := parse(reply)
		if err != nil {
			continue
		}
		for _, period := range combine([]*catalog.Reading{parsed}, heartbeat(now), now).Coverage {
			if period.End.After(now) || period.Start.IsZero() || period.End.Before(period.Start) {
				t.Fatalf("covers %v", period)
			}
		}
	}
	for _, feed := range xRayFeeds[:2] {
		if x, _ := feed.parse(reply); len(x.series) > 0 {
			x.series = highestEachMinute(x.series)
			if flux := x.complete(solar.FlareList{}).Flux; !(flux.Class > darkFlux) {
				t.Fatalf("took %v for a measurement", flux)
			}
		}
	}
}
