package jsoc

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/fits/fitstest"
	"github.com/flare-operator/flare-operator/internal/source/magnetogram"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

// origin is the start of a window, for steps of 12 minutes and of an hour.
var origin = solar.TAI(16000 * 86400).UTC().Time()

func days(n int) time.Time { return origin.AddDate(0, 0, n) }

// steady has HARPs 1 to harps at every step in the days from first up to end.
func steady(t *testing.T, harps solar.HARP, first, end int, step time.Duration) *solar.Archive {
	t.Helper()
	builder := solar.ArchiveBuilder{Features: []solar.Feature{"USFLUX"}}
	for harp := range harps {
		for at := days(first); at.Before(days(end)); at = at.Add(step) {
			builder.Add(&solar.Record{HARP: harp + 1, Time: solar.InstantOf(at), Values: []float64{1}})
		}
	}
	archive, err := builder.Archive()
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func open(t *testing.T, server *fakesun.Server, cache upstream.Cache) *Source {
	t.Helper()
	options := server.Options()
	options.Cache = cache
	s, err := New(upstream.New(options), server.URL, "")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func countRecords(t *testing.T, s *Source, query source.Query) (n int) {
	t.Helper()
	archive, err := s.Records(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	for _, track := range archive.Tracks {
		n += len(track.Times)
	}
	return n
}

func TestSeriesNamesAreChecked(t *testing.T) {
	for _, series := range []string{"hmi", "hmi.sharp[1]", "hmi.a,hmi.b", "hmi.a&op=x", "hmi.a\n"} {
		if _, err := New(upstream.New(upstream.Options{}), "", series); !invalid.Is(err) {
			t.Errorf("%q gave %v", series, err)
		}
	}
}

func TestNoRecordFromTheFuture(t *testing.T) {
	server := fakesun.Start(t, fakesun.Data{Definitive: steady(t, 1, 0, 1, solar.RecordCadence)})
	for _, fault := range []fakesun.Fault{fakesun.Healthy, fakesun.StrayRecords} {
		server.SetFault(upstream.JSOC, fault)
		// JSOC would round 67 minutes up to the slot at 72.
		if got := countRecords(t, open(t, server, nil), source.Query{Period: solar.Period{Start: origin, End: origin.Add(67 * time.Minute)}}); got != 6 {
			t.Errorf("fault %q: %d records, want 6", fault, got)
		}
	}
}

func TestStep(t *testing.T) {
	server := fakesun.Start(t, fakesun.Data{Definitive: steady(t, 1, 0, 20, solar.RecordCadence)})
	server.SetTime(days(20))
	for step, want := range map[time.Duration]int{0: 2400, time.Hour: 480, 30 * time.Minute: 2400, 24 * time.Hour: 20} {
		if got := countRecords(t, open(t, server, nil), source.Query{Period: solar.Period{Start: days(-1).Add(time.Minute)}, Step: step}); got != want {
			t.Errorf("step %s: %d records, want %d", step, got, want)
		}
	}
}

func TestASilentlyCutReplyIsSplit(t *testing.T) {
	server := fakesun.Start(t, fakesun.Data{Definitive: steady(t, 10, 0, 2, solar.RecordCadence)})
	server.SetRowCap(700)
	for _, summary := range []fakesun.Fault{fakesun.Healthy, fakesun.ErrorReply} {
		server.SetFaultOn(upstream.JSOC, "rs_summary", summary)
		if got := countRecords(t, open(t, server, nil), source.Query{Period: solar.Period{Start: origin, End: days(2)}}); got != 2400 {
			t.Errorf("summary %q: %d records, want 2400", summary, got)
		}
	}
}

func TestARefreshReadsOnlyWhatMayChange(t *testing.T) {
	server := fakesun.Start(t, fakesun.Data{Definitive: steady(t, 1, 10, 70, time.Hour)})
	server.SetTime(days(105))
	cache := new(fakesun.MemoryCache)
	query := source.Query{Period: solar.Period{Start: origin}, Step: time.Hour}
	if got := countRecords(t, open(t, server, cache), query); got != 60*24 {
		t.Fatalf("%d records", got)
	}

	// The gap at the start is filled, and a second HARP is published.
	server.SetData(fakesun.Data{Definitive: steady(t, 2, 0, 100, time.Hour)})
	before := len(server.Requests(upstream.JSOC))
	// Only the three windows of days 10 to 40 had records and lay 30 days behind the newest.
	if got, want := countRecords(t, open(t, server, cache), query), (30+2*70)*24; got != want {
		t.Errorf("%d records, want %d", got, want)
	}
	again := slices.DeleteFunc(server.Requests(upstream.JSOC)[before:], func(r string) bool { return !strings.Contains(r, "USFLUX") })
	if len(again) != 11-3 {
		t.Errorf("%d of 11 windows were read again", len(again))
	}
}

func TestMaps(t *testing.T) {
	observed := solar.TAI(time.Date(2011, time.February, 15, 2, 0, 0, 0, time.UTC).Unix()).UTC()
	maps := fakesun.Maps{HARP: 377, Time: observed, Files: map[magnetogram.Segment][]byte{},
		Geometry: magnetogram.Geometry{CDELT1: 0.03, RSunRef: 696000000, RSunObs: 971.671936, DSunObs: 147746220503.41}}
	for _, segment := range magnetogram.Segments {
		file, err := os.ReadFile(realdata.Path(t, "data", "sharp-fits", "hmi.sharp_cea_720s.377.20110215_020000_TAI."+string(segment)+".fits"))
		if err != nil {
			t.Fatal(err)
		}
		maps.Files[segment] = file
	}
	archive := &solar.Archive{Tracks: []solar.Track{{HARP: 377, Times: []solar.Instant{observed}}, {HARP: 378, Times: []solar.Instant{observed}}}}
	server := fakesun.Start(t, fakesun.Data{Definitive: archive, Maps: []fakesun.Maps{maps}})
	cache := new(fakesun.MemoryCache)
	features := func(ctx context.Context, harp solar.HARP) (map[solar.Feature]float64, error) {
		return open(t, server, cache).Features(ctx, harp, observed)
	}

	for _, harp := range []solar.HARP{378, 379} {
		if _, err := features(t.Context(), harp); !errors.Is(err, source.ErrNoMaps) {
			t.Errorf("HARP %d, which has no files, gave %v", harp, err)
		}
	}
	for _, fault := range []fakesun.Fault{fakesun.CutOff, fakesun.HTML, fakesun.NotFound} {
		server.SetFaultOn(upstream.JSOC, "Bt.fits", fault)
		if _, err := features(t.Context(), 377); err == nil || invalid.Is(err) || errors.Is(err, source.ErrNoMaps) {
			t.Errorf("%s gave %v", fault, err)
		}
	}
	for _, fault := range []fakesun.Fault{fakesun.Healthy, fakesun.Outage} { // the second is served from the cache
		server.SetFault(upstream.JSOC, fault)
		got, err := features(t.Context(), 377)
		// USFLUX in the record's own FITS header.
		if err != nil || math.Abs(got["USFLUX"]/2.714760e22-1) > 1e-4 || got["TOTBSQ"] <= 0 {
			t.Errorf("fault %q: %v, %v", fault, got, err)
		}
	}
}

func TestTheCheckFetchesOneMap(t *testing.T) {
	archive := steady(t, 3, 0, 1, time.Hour)
	image := fitstest.Image(8, 4, func(x, y float64) float64 { return x + y })
	maps := fakesun.Maps{HARP: 2, Time: archive.Tracks[1].Times[23], Files: map[magnetogram.Segment][]byte{magnetogram.Br: image}}
	server := fakesun.Start(t, fakesun.Data{Definitive: archive, Maps: []fakesun.Maps{maps}})
	if got, err := open(t, server, nil).Check(t.Context()); err != nil || !strings.HasSuffix(got, "fetched a map of 8 by 4 pixels") {
		t.Errorf("got %q, %v", got, err)
	}
	for _, fault := range []fakesun.Fault{fakesun.CutOff, fakesun.HTML, fakesun.NotFound} {
		server.SetFaultOn(upstream.JSOC, "Br.fits", fault)
		if got, err := open(t, server, nil).Check(t.Context()); err == nil || !strings.Contains(got, "3 HARPs") {
			t.Errorf("%s gave %q, %v", fault, got, err)
		}
	}
}
