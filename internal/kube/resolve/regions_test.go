package resolve

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

const (
	day       = 24 * time.Hour
	fromFiles = "sharp: {files: [sharp.csv]}, flares: {files: [flares.csv]}"
)

var (
	now = time.Date(2024, time.May, 10, 12, 0, 0, 0, time.UTC)
	sun = simulate.New(1, solar.Period{Start: now.Add(-90 * day), End: now.Add(10 * day)})
)

// must is for calls that only a broken test could make fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type bench struct {
	*Resolver
	services *fakesun.Server
	dataDir  string
}

func newBench(t *testing.T) bench {
	b := bench{dataDir: t.TempDir(), services: fakesun.Start(t, fakesun.Data{Definitive: sun.Archive, Flares: sun.List, Spots: sun.Reports})}
	if err := sun.WriteFiles(b.dataDir); err != nil {
		t.Fatal(err)
	}
	b.services.SetTime(now)
	url := b.services.URL
	b.Resolver = New(must(datadir.Open(b.dataDir)), upstream.New(b.services.Options()), URLs{JSOC: url, HEK: url, SWPC: url, NCEI: url, NCEILegacy: url})
	return b
}

func forecastSpec(text string) (spec v1alpha1.FlareForecastSpec) {
	must(0, yaml.UnmarshalStrict([]byte("{maxDataAge: 3h, "+text+"}"), &spec))
	return spec
}

func datasetSpec(text string) (spec v1alpha1.FlareDatasetSpec) {
	must(0, yaml.UnmarshalStrict([]byte("{cadence: 1d, maxAngle: 70, target: {class: M, horizon: 24h}, "+text+"}"), &spec))
	return spec
}

func TestEverySourceOfRegionsGivesTheSameReports(t *testing.T) {
	for name, test := range map[string]struct {
		spec       string
		from, to   time.Duration // before now
		swpc, ncei int
	}{
		"live":             {"", 20 * day, 0, 1, 0},
		"past the feed":    {"", 40 * day, 0, 1, 13},
		"long ago":         {"", 60 * day, 50 * day, 0, 11},
		"flares as files":  {"flares: {files: [flares.csv]}", 20 * day, 0, 1, 0},
		"NCEI":             {"regions: {service: NCEI}", 20 * day, 0, 0, 21},
		"files":            {"regions: {files: [regions.csv]}", 20 * day, 0, 0, 0},
		"asked with files": {fromFiles + ", regions: {}", 20 * day, 0, 1, 0},
	} {
		b, period := newBench(t), solar.Period{Start: now.Add(-test.from), End: now.Add(-test.to)}
		got, err := must(b.Forecast(forecastSpec(test.spec))).Spots.Spots(t.Context(), period)
		if err != nil || !slices.EqualFunc(got.Within(period), sun.Reports.Within(period), sameReport) {
			t.Errorf("%s: %v\n got %v\nwant %v", name, err, got.Within(period), sun.Reports.Within(period))
		}
		if swpc, ncei := len(b.services.Requests(upstream.SWPC)), len(b.services.Requests(upstream.NCEI)); swpc != test.swpc || ncei != test.ncei {
			t.Errorf("%s: %d requests to SWPC and %d to NCEI", name, swpc, ncei)
		}
	}
}

func sameReport(a, b solar.SpotReport) bool {
	return a.Day.Equal(b.Day) && a.Issued.Equal(b.Issued) && slices.EqualFunc(a.Groups, b.Groups, func(a, b solar.SpotGroup) bool {
		return a.Region == b.Region && a.Position.Distance(b.Position) < 0.1 && reflect.DeepEqual(a.Spots, b.Spots)
	})
}

func TestAClockInThePastTakesRegionsFromTheArchive(t *testing.T) {
	b, then := newBench(t), now.Add(-60*day)
	options := b.services.Options()
	options.Now = func() time.Time { return then }
	b.client = upstream.New(options)
	got, err := must(b.Forecast(forecastSpec(""))).Spots.Spots(t.Context(), solar.Period{Start: then.Add(-3 * day), End: then})
	if err != nil || !sameReport(*got.Newest(then), *sun.Reports.Newest(then)) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestOnlySpecsThatUseServicesGetRegionsByDefault(t *testing.T) {
	b := newBench(t)
	for _, spec := range []string{fromFiles, "regions: {service: None}"} {
		if feeds := must(b.Forecast(forecastSpec(spec))); feeds.Spots != nil {
			t.Errorf("a forecast with %s has regions", spec)
		}
	}
	for spec, want := range map[string]struct {
		line   string
		remote bool
	}{
		"":                                       {"Sunspot reports: NCEI", true},
		"sampling: Sinha2022":                    {"", true},
		"regions: {service: None}":               {"", true},
		fromFiles:                                {"", false},
		fromFiles + ", regions: {service: SWPC}": {"Sunspot reports: SWPC", true},
		fromFiles + ", regions: {files: [regions.csv]}": {"Sunspot reports: regions.csv", false},
	} {
		line, remote := strings.Join(Describe(datasetSpec(spec))[2:], ""), must(b.Dataset(datasetSpec(spec))).Remote
		if line != want.line || remote != want.remote {
			t.Errorf("a dataset with %q has %q, remote %t", spec, line, remote)
		}
	}
	if _, err := b.Forecast(forecastSpec("regions: {url: 'http://127.0.0.1:1/'}")); err == nil || !strings.HasPrefix(err.Error(), "spec.regions: host") {
		t.Errorf("a host that is not allowed gave %v", err)
	}
}

func TestChangedRegionFilesAreNoticed(t *testing.T) {
	b := newBench(t)
	fingerprints := func(spec string) [2]string {
		return [2]string{must(b.Dataset(datasetSpec(spec))).Fingerprint, must(b.Forecast(forecastSpec(spec))).Fingerprint}
	}
	const withRegions = fromFiles + ", regions: {files: [regions.csv]}"
	with, without := fingerprints(withRegions), fingerprints(fromFiles)
	must(0, os.WriteFile(filepath.Join(b.dataDir, "regions.csv"), []byte("corrected"), 0o600))
	b.dir = must(datadir.Open(b.dataDir))
	if after := fingerprints(withRegions); after[0] == with[0] || after[1] == with[1] || fingerprints(fromFiles) != without {
		t.Errorf("the fingerprints went from %v to %v", with, after)
	}
}

func TestADefaultArchiveMayBeAbsentButNotDown(t *testing.T) {
	for fault, fails := range map[fakesun.Fault]bool{fakesun.NotFound: false, fakesun.Outage: true, fakesun.HTML: true} {
		b := newBench(t)
		b.services.SetFault(upstream.NCEI, fault)
		reports, err := defaultSpots{must(b.summaries(""))}.Spots(t.Context(), solar.Period{Start: now.Add(-3 * day)})
		if len(reports) > 0 || (err != nil) != fails {
			t.Errorf("%s: %v, %v", fault, reports, err)
		}
	}
}
