package fakesun_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/hek"
	"github.com/flare-operator/flare-operator/internal/source/jsoc"
	"github.com/flare-operator/flare-operator/internal/source/ncei"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

const day = 24 * time.Hour

var (
	now      = time.Date(2014, time.November, 20, 12, 0, 0, 0, time.UTC)
	lastWeek = solar.Period{Start: now.Add(-7 * day), End: now.Add(-3 * day)}

	simulated = sync.OnceValue(func() fakesun.Data {
		sun := simulate.New(1, solar.Period{Start: now.Add(-60 * day), End: now.Add(30 * day)})
		return fakesun.Data{Definitive: sun.Archive, NearRealTime: sun.Archive, Flares: sun.List}
	})
)

// must is for calls that only a broken test could make fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T) *fakesun.Server {
	server := fakesun.Start(t, simulated())
	server.SetTime(now)
	return server
}

// A feed's read returns how many things it was told of, and whether it claims that those are all.
type feed struct {
	service upstream.Service
	read    func(ctx context.Context, client *upstream.Client, url string) (count int, complete bool, err error)
}

func flareFeed(service upstream.Service, open func(*upstream.Client, string) source.Flares) feed {
	return feed{service, func(ctx context.Context, client *upstream.Client, url string) (int, bool, error) {
		list, err := open(client, url).Flares(ctx, lastWeek)
		return len(list.Flares.Within(lastWeek)), list.Coverage.Covers(lastWeek), err
	}}
}

var feeds = map[string]feed{
	"keywords": {upstream.JSOC, func(ctx context.Context, client *upstream.Client, url string) (int, bool, error) {
		archive, err := must(jsoc.New(client, url, jsoc.NearRealTime)).Records(ctx, source.Query{Period: solar.Period{Start: now.Add(-6 * time.Hour), End: now}})
		if err != nil {
			return 0, false, err
		}
		return len(archive.Tracks), true, nil
	}},
	"regions": {upstream.SWPC, func(ctx context.Context, client *upstream.Client, url string) (int, bool, error) {
		reports, err := must(swpc.New(client, url)).Spots(ctx, solar.Period{End: now})
		if err != nil {
			return 0, false, err
		}
		return len(reports.Newest(now).Groups), true, nil
	}},
	"probabilities": {upstream.SWPC, func(ctx context.Context, client *upstream.Client, url string) (int, bool, error) {
		days, err := must(swpc.New(client, url)).Probabilities(ctx)
		return len(days), true, err
	}},
	"summaries": {upstream.NCEI, func(ctx context.Context, client *upstream.Client, url string) (int, bool, error) {
		reports, err := must(ncei.NewSummaries(client, url)).Spots(ctx, lastWeek)
		var groups int
		for _, report := range reports {
			groups += len(report.Groups)
		}
		return groups, len(reports) == 5, err
	}},
	"events":  flareFeed(upstream.SWPC, func(c *upstream.Client, url string) source.Flares { return must(swpc.New(c, url)) }),
	"hek":     flareFeed(upstream.HEK, func(c *upstream.Client, url string) source.Flares { return must(hek.New(c, url)) }),
	"science": flareFeed(upstream.NCEI, func(c *upstream.Client, url string) source.Flares { return must(ncei.New(c, url, ncei.Science)) }),
	"legacy":  flareFeed(upstream.NCEI, func(c *upstream.Client, url string) source.Flares { return must(ncei.New(c, url, ncei.Legacy)) }),
}

func healthyCount(t *testing.T, f feed) int {
	t.Helper()
	server := start(t)
	count, complete, err := f.read(t.Context(), upstream.New(server.Options()), server.URL)
	if count == 0 || !complete || err != nil {
		t.Fatalf("a healthy service gave %d, complete %t, %v", count, complete, err)
	}
	return count
}

func TestNoFailureReadsAsQuietAndAllHeal(t *testing.T) {
	for name, f := range feeds {
		want := healthyCount(t, f)
		for _, fault := range fakesun.Failures {
			t.Run(name+"/"+string(fault), func(t *testing.T) {
				server := start(t)
				options := server.Options()
				options.Cache = new(fakesun.MemoryCache)
				client := upstream.New(options)
				failing := client
				if fault == fakesun.Silent {
					options.Timeout = 100 * time.Millisecond
					failing = upstream.New(options)
				}
				server.SetFault(f.service, fault)
				count, complete, err := f.read(upstream.Live(t.Context()), failing, server.URL)
				// Text has no closing mark, so there the damage shows in the coverage.
				text := f.service == upstream.NCEI && (fault == fakesun.CutOff || fault == fakesun.TrailingBytes)
				if invalid.Is(err) || (err == nil && (!text || (complete && count != want))) {
					t.Errorf("got %d of %d, complete %t, %v", count, want, complete, err)
				}

				server.SetFault(f.service, fakesun.Healthy)
				server.SetTime(now.Add(2 * time.Minute))
				if count, complete, err := f.read(t.Context(), client, server.URL); count != want || !complete || err != nil {
					t.Errorf("after recovery got %d of %d, complete %t, %v", count, want, complete, err)
				}
			})
		}
	}
}

func TestBadAndStrayRecordsHideNothing(t *testing.T) {
	for name, f := range feeds {
		want := healthyCount(t, f)
		for _, fault := range []fakesun.Fault{fakesun.BadRecord, fakesun.StrayRecords} {
			server := start(t)
			server.SetFault(f.service, fault)
			count, complete, err := f.read(t.Context(), upstream.New(server.Options()), server.URL)
			if err != nil || count < want-1 || count > want || (complete && count != want) {
				t.Errorf("%s, %s: got %d of %d, complete %t, %v", name, fault, count, want, complete, err)
			}
		}
	}
}

func TestAFeedFrozenForWeeksIsUnknown(t *testing.T) {
	for name, f := range feeds {
		if name == "keywords" || name == "probabilities" {
			continue // their rows carry their own times
		}
		server := start(t)
		server.SetDelay(f.service, 21*day)
		if _, complete, err := f.read(t.Context(), upstream.New(server.Options()), server.URL); invalid.Is(err) || (err == nil && complete) {
			t.Errorf("%s: complete %t, %v", name, complete, err)
		}
	}
}

func TestManyForecastsCauseOneSetOfRequests(t *testing.T) {
	server := start(t)
	client := upstream.New(server.Options())
	var group sync.WaitGroup
	for range 200 {
		for _, name := range []string{"keywords", "events", "regions"} {
			group.Go(func() {
				if _, _, err := feeds[name].read(upstream.Live(t.Context()), client, server.URL); err != nil {
					t.Error(err)
				}
			})
		}
	}
	group.Wait()
	for service, want := range map[upstream.Service]int{upstream.JSOC: 1, upstream.SWPC: 7} {
		if got := server.Requests(service); len(got) != want || server.MostInFlight(service) != 1 {
			t.Errorf("%s had %v, %d at once", service, got, server.MostInFlight(service))
		}
	}
}

func TestChecksSayWhatTheyGot(t *testing.T) {
	server := start(t)
	client := upstream.New(server.Options())
	data := simulated()
	x31 := solar.Flare{Peak: time.Date(2014, time.October, 24, 21, 41, 0, 0, time.UTC), Class: 3.1e-4, Scale: solar.ScaleAsReported, Region: 12192}
	data.Flares.Flares = append(solar.Flares{x31}, data.Flares.Flares.Within(solar.Period{Start: x31.Peak.Add(day), End: now})...)
	server.SetData(data)
	for service, test := range map[upstream.Service]struct {
		check func(context.Context) (string, error)
		want  string
	}{
		upstream.JSOC: {must(jsoc.New(client, server.URL, "")).Check, "the newest slot is 2014.11.20_12:00:00_TAI"},
		upstream.HEK:  {must(hek.New(client, server.URL)).Check, "X3.1 at 2014-10-24T21:41:00Z in region 12192"},
		upstream.SWPC: {must(swpc.New(client, server.URL)).Check, "complete up to 2014-11-20T12:00:00Z"},
		upstream.NCEI: {must(ncei.New(client, server.URL, ncei.Legacy)).Check, "goes-xrs-report_2014.txt: "},
	} {
		server.SetTime(now.Add(-time.Hour))
		server.SetFault(service, fakesun.HTML)
		if _, err := test.check(t.Context()); err == nil || !strings.Contains(err.Error(), "web page") {
			t.Errorf("%s sent a page, and the check gave %v", service, err)
		}
		server.SetTime(now)
		server.SetFault(service, fakesun.Healthy)
		if got, err := test.check(t.Context()); err != nil || !strings.Contains(got, test.want) {
			t.Errorf("%s: %q, %v; want %q", service, got, err, test.want)
		}
	}
}
