package swpc

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

func regionsBody(area string) []byte {
	return fmt.Appendf(nil, `[{"observed_date":"2025-02-28","region":4000,"latitude":5,"longitude":30,"area":%s,"number_spots":null}]`, area)
}

func describeGroups(report *solar.SpotReport) string {
	var groups []string
	for _, group := range report.Groups {
		type fields solar.Spots // without its String method
		groups = append(groups, fmt.Sprint(group.Region, group.Position, (*fields)(group.Spots)))
	}
	return strings.Join(groups, ", ")
}

func TestSpotlessOrStopped(t *testing.T) {
	for name, test := range map[string]struct {
		area string
		by   float64
		want string
	}{
		"spots":                      {"300", 5, "0 listed: 14000 N05E30 &{300 0 0  }"},
		"only plage":                 {"null", 5, "0 listed: "},
		"an unreadable area":         {`"?"`, 5, "0 listed: 14000 N05E30 <nil>"},
		"an area in another unit":    {"0.03", 5, "0 listed: 14000 N05E30 <nil>"},
		"a day late":                 {"300", 30, "0 listed: 14000 N05E30 &{300 0 0  }"},
		"faded":                      {"10", 100, "96 presumed: "},
		"faded, but the file froze":  {"10", 40 * 24, "error"},
		"a large group cannot fade":  {"300", 100, "error"},
		"before the report is out":   {"300", 0.25, "error"},
		"asked for before the feeds": {"10", -5, "error"},
	} {
		// The file's time moves whether or not it is frozen.
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Last-Modified", hours(test.by).Format(http.TimeFormat))
			_, _ = w.Write(regionsBody(test.area))
		}))
		defer server.Close()
		client := upstream.New(upstream.Options{AllowedHosts: []string{server.Listener.Addr().String()}, Now: func() time.Time { return hours(test.by) }})
		feed, err := New(client, server.URL)
		if err != nil {
			t.Fatal(err)
		}
		got := "error"
		if reports, err := feed.Spots(t.Context(), solar.Period{}); err == nil {
			report := reports.Newest(hours(test.by))
			got = fmt.Sprintf("%g %s: %s", report.Day.Sub(origin).Hours(), map[bool]string{false: "listed", true: "presumed"}[report.Presumed], describeGroups(report))
		}
		if got != test.want {
			t.Errorf("%s: %q, want %q", name, got, test.want)
		}
	}
}

func TestAGroupCountsOnceAndAtItsLargest(t *testing.T) {
	row := func(date, area string) string {
		return fmt.Sprintf(`{"observed_date":"2025-%s","region":4000,"latitude":5,"longitude":80,"area":%s,"number_spots":null}`, date, area)
	}
	for name, test := range map[string]struct {
		rows []string
		area int
	}{
		"repeated":                   {[]string{row("02-28", "30"), row("02-28", "30")}, 30},
		"repeated with other values": {[]string{row("02-28", "30"), row("02-28", "900"), row("02-28", "null")}, 900},
		"far larger today":           {[]string{row("03-01", "2700"), row("02-28", "30")}, 2700},
		"a little larger today":      {[]string{row("03-01", "90"), row("02-28", "30")}, 30},
		"smaller today":              {[]string{row("03-01", "10"), row("02-28", "300")}, 300},
		"a replay sees no growth":    {[]string{row("03-02", "2700"), row("03-01", "2700"), row("02-28", "30")}, 30},
	} {
		list, err := parseRegions([]byte("[" + strings.Join(test.rows, ",") + "]"))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := describeGroups(list.reports(hours(12)).Newest(hours(12))), fmt.Sprintf("14000 N05E80 &{%d 0 0  }", test.area); got != want {
			t.Errorf("%s: %q, want %q", name, got, want)
		}
	}
}

func TestRecordedRegions(t *testing.T) {
	now := time.Date(2026, time.July, 3, 3, 0, 0, 0, time.UTC)
	reports := recorded(t, "solar_regions.2026-07-03.json", parseRegions).reports(now)
	const want = "14478 S05W33 &{1400 35 17 Fki Beta-Gamma-Delta}, 14479 N17W52 &{720 21 13 Eki Beta-Gamma-Delta}, " +
		"14480 S16W56 &{150 15 12 Esi Beta-Gamma}"
	if got := describeGroups(reports.Newest(now)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if early := reports.Newest(now.Add(-2*time.Hour - 31*time.Minute)); early.Day.Day() != 2 {
		t.Errorf("at 00:29 the newest report is of %s", early.Day)
	}

	// Region 4268 was first seen at 08:08.
	now = time.Date(2025, time.October, 24, 12, 0, 0, 0, time.UTC)
	reports = recorded(t, "solar_regions.2025-10-24.json", parseRegions).reports(now)
	for hoursAgo, want := range map[time.Duration]bool{4: false, 3: true} {
		if groups := describeGroups(reports.Newest(now.Add(-hoursAgo * time.Hour))); strings.Contains(groups, "14268 S10E15") != want {
			t.Errorf("%d hours before noon: %s", hoursAgo, groups)
		}
	}
	if days := now.Sub(reports[0].Day); days < SpotsKept {
		t.Errorf("the list reaches back only %s", days)
	}
}
