package swpc_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

var noon = time.Date(2025, time.March, 10, 12, 0, 0, 0, time.UTC)

func ago(minutes int) time.Time { return noon.Add(-time.Duration(minutes) * time.Minute) }

func flareAt(minutesAgo int, class solar.Class) solar.Flare {
	return solar.Flare{Start: ago(minutesAgo + 8), Peak: ago(minutesAgo), End: ago(minutesAgo - 20), Class: class, Scale: solar.ScaleCurrent, Region: 14000}
}

// sunWith has a small flare each day, the last of them 20 hours before noon, and then the given ones.
func sunWith(t *testing.T, goes fakesun.GOES, flares ...solar.Flare) *fakesun.Server {
	var list solar.FlareList
	for days := 9; days >= 0; days-- {
		list.Flares = append(list.Flares, flareAt((days*24+20)*60, solar.ClassC))
	}
	list.Flares = append(list.Flares, flares...)
	midnight, spots := noon.Truncate(24*time.Hour), &solar.Spots{Area: 10, Count: 1, Extent: 1, McIntosh: "Axx", Magnetic: solar.Alpha}
	report := solar.SpotReport{Day: midnight, Issued: midnight, Groups: []solar.SpotGroup{{Region: 14000, Position: solar.At(0, 0), Spots: spots}}}
	server := fakesun.Start(t, fakesun.Data{Flares: list, GOES: goes, Spots: solar.SpotReports{report}})
	server.SetTime(noon)
	return server
}

func open(t *testing.T, server *fakesun.Server, clock time.Time) *swpc.Source {
	t.Helper()
	options := server.Options()
	options.Now, options.Timeout = func() time.Time { return clock }, 3*time.Second
	feeds, err := swpc.New(upstream.New(options), server.URL)
	if err != nil {
		t.Fatal(err)
	}
	return feeds
}

// summary gives the largest flare, and the last stretch of coverage in minutes before noon.
func summary(list solar.FlareList, err error) string {
	if err != nil {
		return "error"
	}
	largest := slices.MaxFunc(list.Flares, func(a, b solar.Flare) int { return int((a.Class - b.Class) / solar.ClassA) })
	last, from := list.Coverage[len(list.Coverage)-1], "long ago"
	if since := noon.Sub(last.Start); since < 72*time.Hour {
		from = fmt.Sprint(since.Minutes())
	}
	return fmt.Sprintf("%s, complete from %s to %g", largest.Class, from, noon.Sub(last.End).Minutes())
}

func TestTheFluxChecksTheLists(t *testing.T) {
	type spells = map[fakesun.Satellite]solar.Period
	lastHour := solar.Period{Start: ago(59)}
	x93 := func(minutesAgo int) []solar.Flare { return []solar.Flare{flareAt(minutesAgo, 9.3*solar.ClassX)} }
	for name, c := range map[string]struct {
		goes   fakesun.GOES
		flares []solar.Flare
		behind int
		want   string
	}{
		"quiet":                          {want: "C1.0, complete from long ago to 0"},
		"a clock 20 minutes slow":        {flares: x93(2), behind: 20, want: "X9.3, complete from long ago to 0"},
		"a clock 9 hours slow":           {flares: x93(2), behind: 540, want: "X9.3, complete from long ago to 0"},
		"lists a little late":            {goes: fakesun.GOES{ListsFrozenAt: ago(15)}, flares: x93(2), want: "X9.3, complete from long ago to 0"},
		"frozen before a recent flare":   {goes: fakesun.GOES{ListsFrozenAt: ago(900)}, flares: x93(120), want: "X9.3, complete from 359 to 0"},
		"frozen before an earlier flare": {goes: fakesun.GOES{ListsFrozenAt: ago(900)}, flares: x93(480), want: "X9.3, complete from 359 to 0"},
		"frozen, and a small flare is the only sign": {
			goes: fakesun.GOES{ListsFrozenAt: ago(900)}, flares: append(x93(600), flareAt(480, 3*solar.ClassB)), want: "C1.0, complete from 359 to 0",
		},
		"frozen, but the flux covers it": {
			goes:   fakesun.GOES{ListsFrozenAt: ago(200)},
			flares: []solar.Flare{flareAt(300, solar.ClassC), x93(120)[0], flareAt(40, solar.ClassC)}, want: "X9.3, complete from long ago to 0",
		},
		"all frozen": {goes: fakesun.GOES{ListsFrozenAt: ago(90), FluxFrozenAt: ago(90)}, flares: x93(2), want: "C1.0, complete from long ago to 90"},
		"an eclipse": {goes: fakesun.GOES{ListsFrozenAt: ago(15), Eclipses: spells{fakesun.Primary: lastHour}}, flares: x93(2), want: "X9.3, complete from long ago to 0"},
		"an eclipse and null flux": {
			goes: fakesun.GOES{Eclipses: spells{fakesun.Primary: lastHour}, Gaps: spells{fakesun.Secondary: lastHour}}, want: "C1.0, complete from long ago to 60",
		},
		"always dark": {goes: fakesun.GOES{Eclipses: spells{fakesun.Primary: {}, fakesun.Secondary: {}}}, want: "error"},
	} {
		feeds := open(t, sunWith(t, c.goes, c.flares...), ago(c.behind))
		if got := summary(feeds.Flares(t.Context(), solar.Period{})); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestNoFeedThatCouldHideAFlareIsOptional(t *testing.T) {
	server := sunWith(t, fakesun.GOES{}, flareAt(2, 9.3*solar.ClassX))
	const whole = "X9.3, complete from long ago to 0"
	if _, err := open(t, server, noon).Check(t.Context()); err != nil {
		t.Fatal("with no fault, the check gave", err)
	}
	for feed, want := range map[string]string{"7-day": "error", "edited": "error", "goes/": "error", "secondary": whole, "6-hour": whole} {
		for _, fault := range fakesun.Failures[1:] { // Silent only takes longer
			server.SetFaultOn(upstream.SWPC, feed, fault)
			feeds := open(t, server, noon)
			if got := summary(feeds.Flares(t.Context(), solar.Period{})); got != want {
				t.Errorf("%s %s: got %q, want %q", feed, fault, got, want)
			}
			if _, err := feeds.Check(t.Context()); err == nil || fault == fakesun.NotFound && !strings.Contains(err.Error(), feed) {
				t.Errorf("%s %s: the check gave %v", feed, fault, err)
			}
		}
	}
}
