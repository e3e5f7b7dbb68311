package api

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// ask gets a reply, and holds it to its schema in the OpenAPI file that the site serves.
func (s *site) ask(path, schema string, want int) string {
	s.t.Helper()
	reply := s.get(path)
	if reply.StatusCode != want || reply.err != nil || reply.Header.Get("Content-Type") != "application/json" {
		s.t.Fatalf("%s: HTTP %d, %v, %.300s", path, reply.StatusCode, reply.err, reply.body)
	}
	document, err := yaml.YAMLToJSONStrict([]byte(s.get("/api/v1/openapi.yaml").body))
	must(s.t, err)
	if err := schemaIn(s.t, string(document), "/components/schemas/"+schema, jsonschema.Draft2020).Validate(decode[any](s.t, reply.body)); err != nil {
		s.t.Errorf("%s: %v", path, err)
	}
	return reply.body
}

func TestOnlyACurrentForecastShowsItsNumbers(t *testing.T) {
	type object = v1alpha1.FlareForecast
	showing := func(change func(*ledger.Entry)) func(*object) {
		entry := entryAt(issued)
		change(&entry)
		return func(f *object) { convert.Show(f, entry) }
	}
	simulated := func(f *object) { f.Status.Simulated = true }
	for name, test := range map[string]struct {
		after   time.Duration
		change  func(*object)
		query   string
		answer  forecast.Answer
		current bool
		life    time.Duration
	}{
		"clear":          {answer: forecast.Clear, current: true},
		"about to lapse": {after: 3*time.Hour - 10*time.Second, answer: forecast.Clear, current: true, life: 10 * time.Second},
		"lapsed":         {after: 3 * time.Hour, answer: forecast.Unknown},
		"ended":          {after: 25 * time.Hour, answer: forecast.Unknown},
		"clock behind":   {after: -time.Hour, answer: forecast.Unknown},
		"new spec":       {change: func(f *object) { f.Generation++ }, answer: forecast.Unknown},
		"new object":     {change: func(f *object) { f.Status = v1alpha1.FlareForecastStatus{} }, answer: forecast.Unknown},
		"not clear":      {change: showing(func(e *ledger.Entry) { e.Clearance.Answer = forecast.NotClear }), answer: forecast.NotClear, current: true},
		"simulated":      {change: simulated, answer: forecast.Unknown, current: true},
		"rehearsed":      {change: simulated, query: "?allowSimulated=true", answer: forecast.Clear, current: true},
		"from flares alone": {answer: forecast.Unknown, current: true, change: showing(func(e *ledger.Entry) {
			e.Data, e.Basis, e.Lost, e.Clearance.Answer = forecast.Outage, outlook.Flares, outlook.Magnetograms|outlook.Sunspots, forecast.Unknown
		})},
		"lease ran out": {after: 20 * time.Minute, answer: forecast.Unknown, change: func(f *object) {
			f.Status.WatchedUntil, f.Status.AllClearUntil = convert.Time(issued.Add(15*time.Minute)), convert.Time(issued.Add(15*time.Minute))
		}},
	} {
		s := newSite(t)
		if s.now = issued.Add(test.after); test.change != nil {
			test.change(s.object)
		}
		one, all := s.ask(hourly+test.query, "Forecast", http.StatusOK), s.ask(forecastsPath+test.query, "List", http.StatusOK)
		got := decode[answer](t, one)
		if got.AllClear != test.answer || got.Current != test.current || got.ExpiresAt.Sub(s.now) != cmp.Or(test.life, time.Minute) ||
			strings.Contains(one, `"allClearUntil"`) != (test.answer == forecast.Clear) || strings.Contains(one, `"predictions"`) != test.current {
			t.Errorf("%s: %s", name, one)
		}
		if decode[struct{ Forecasts []answer }](t, all).Forecasts[0] != got || strings.Contains(all, `"probability"`) != test.current {
			t.Errorf("%s: the list has %s", name, all)
		}
	}
}

func TestBadRequestsAreNamed(t *testing.T) {
	s := newSite(t)
	for path, want := range map[string]string{
		forecastsPath + "/ops/other":                      "404 no such forecast",
		forecastsPath + "/other/hourly/history":           "404 no such forecast",
		"/api/v2/forecasts":                               "404 openapi.yaml",
		hourly + "?for=6h":                                `400 "for" is not a parameter`,
		hourly + "?allowSimulated=perhaps":                "400 true or false",
		hourly + "?allowSimulated=0&allowSimulated=1":     "400 more than once",
		hourly + "?a=%zz":                                 "400 cannot be read",
		hourly + "/risk?class=X1":                         "400 for must be",
		hourly + "/risk?for=6h&class=":                    "400 class is empty",
		hourly + "/risk?for=6h&class=B1":                  "400 outside the outlook's classes",
		hourly + "/risk?for=6h&below=NaN":                 "400 not a probability",
		hourly + "/risk?for=6h&start=4d":                  "400 the outlook reaches 96h",
		hourly + "/risk?for=6h&start=2025-02-01":          "400 which is past",
		hourly + "/history?from=yesterday":                "400 is not a date",
		hourly + "/history?from=2025-02-02&to=2025-02-01": "400 to must be after from",
		hourly + "/history?format=xls":                    "400 json or csv",
		hourly + "/history?from=2001-01-01":               "400 at most 20 years",
	} {
		var code int
		_, err := fmt.Sscan(want, &code)
		must(t, err)
		if got := decode[struct{ Error string }](t, s.ask(path, "Error", code)).Error; !strings.Contains(got, want[4:]) {
			t.Errorf("%s: %s, want %s", path, got, want)
		}
	}
}

func TestALostClusterIsUnknown(t *testing.T) {
	s := newSite(t)
	s.down = true
	paths := []string{forecastsPath, hourly, hourly + "/history", hourly + "/risk?for=1h"}
	for _, path := range paths {
		s.ask(path, "Error", http.StatusServiceUnavailable)
	}
	if len(s.logged) != len(paths) {
		t.Errorf("logged %v", s.logged)
	}
}

func TestHistoryHasTheRowsOfAnExport(t *testing.T) {
	s := newSite(t)
	var want strings.Builder
	must(t, export.Write(&want, export.JSON, s.Ledger(t.Context(), s.object, solar.Period{Start: issued.Add(-day), End: issued})))
	if got := s.ask(hourly+"/history?from=2025-02-28&to=2025-03-01", "History", http.StatusOK); got != want.String() {
		t.Errorf("got %.500s", got)
	}
	if got := strings.Count(s.get(hourly+"/history?format=csv").body, "WholeDisk"); got != 27*24 {
		t.Errorf("by default there are %d forecasts", got)
	}
	s.object.Status = v1alpha1.FlareForecastStatus{}
	if got := decode[[]any](t, s.ask(hourly+"/history", "History", http.StatusOK)); len(got) != 0 {
		t.Errorf("a new object has %d rows", len(got))
	}
}

var longPaths = []string{
	hourly + "/history?from=2010-01-01",
	"/hapi/data?dataset=ops_hourly_FULLDISK&start=2010Z&stop=2026Z",
	"/hapi/data?dataset=ops_hourly_REGIONS&start=2010Z&stop=2026Z&format=json",
}

func TestAHistoryThatIsNotWholeSaysSo(t *testing.T) {
	for _, path := range longPaths {
		s := newSite(t)
		s.edit = func(part *export.Book) error { part.Damaged = []string{"key"}; return nil }
		if reply := s.get(path); reply.err != nil || reply.Trailer.Get(damagedTrailer) != "61" {
			t.Errorf("%s with damage: %v, %v", path, reply.Trailer, reply.err)
		}
		s.edit = func(part *export.Book) error {
			if part.Entries[0].Slot.Equal(issued) {
				return errDown
			}
			return nil
		}
		if reply := s.get(path); reply.StatusCode != http.StatusOK || reply.err == nil {
			t.Errorf("%s, failing at its end: HTTP %d, %v", path, reply.StatusCode, reply.err)
		}
		s.edit = func(*export.Book) error { return errDown }
		if reply := s.get(path); reply.StatusCode != http.StatusServiceUnavailable {
			t.Errorf("%s, failing at once: HTTP %d", path, reply.StatusCode)
		}
	}
}

func TestOnlyAFewHistoriesAreReadAtOnce(t *testing.T) {
	s := newSite(t)
	synctest.Test(t, func(t *testing.T) {
		s.edit = func(*export.Book) error { time.Sleep(time.Second); return nil }
		handler, codes := New(s, func() time.Time { return s.now }, nil), make(chan int, maxStreams+2)
		var clients sync.WaitGroup
		for range cap(codes) {
			clients.Go(func() {
				reply := httptest.NewRecorder()
				handler.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, hourly+"/history", nil))
				codes <- reply.Code
			})
		}
		clients.Wait()
		if got, want := fmt.Sprint(<-codes, <-codes, <-codes), "429 429 200"; got != want {
			t.Errorf("the first replies are %s, want %s", got, want)
		}
	})
}

// drain is a client that keeps nothing, and notes the most that the heap holds while it is served.
type drain struct {
	*httptest.ResponseRecorder
	lines, writes int
	peak          uint64
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func (d *drain) Write(data []byte) (int, error) {
	if d.lines, d.writes = d.lines+strings.Count(string(data), "\n"), d.writes+1; d.writes%50 == 1 {
		d.peak = max(d.peak, liveHeap())
	}
	return len(data), nil
}

func TestTenYearsStreamInConstantMemory(t *testing.T) {
	s := newSite(t)
	s.first = issued.AddDate(-10, 0, 0)
	forecasts := int(issued.Sub(s.first).Hours())
	for _, path := range longPaths {
		before, client := liveHeap(), &drain{ResponseRecorder: httptest.NewRecorder()}
		s.Config.Handler.ServeHTTP(client, httptest.NewRequest(http.MethodGet, path, nil))
		if client.lines <= forecasts || client.peak > before+1<<20 {
			t.Errorf("%s: %d lines for %d forecasts, and the heap went from %d to %d bytes", path, client.lines, forecasts, before, client.peak)
		}
	}
}
