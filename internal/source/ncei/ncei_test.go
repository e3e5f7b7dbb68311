package ncei

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

func describe(f solar.Flare) string {
	return fmt.Sprintf("%s %s %s %d %s", f.Peak.Format("01-02 15:04"), f.Class, f.Scale, f.Region, f.Position)
}

func TestRecordedFiles(t *testing.T) {
	for _, test := range []struct {
		report      Report
		file        string
		year, lines int
		has         string
	}{
		{Legacy, "goes-xrs-report_2011.txt", 2011, 2171, "02-15 01:56 X2.2 AsReported 11158 "},
		{Legacy, "goes-xrs-report_2014.txt", 2014, 2258, "01-01 18:52 M9.9 AsReported 11936 S14W47"},
		{Science, "flrpt_y2023.excerpt.csv", 2023, 7, "01-06 00:57 X1.2 Current 13182 S18E68"},
	} {
		body, err := os.ReadFile(realdata.Path(t, "services", "recorded", "ncei", test.file))
		if err != nil {
			t.Fatal(err)
		}
		reading, err := layouts[test.report].parse(t.Context(), body, yearOf(test.year))
		if err != nil {
			t.Fatal(err)
		}
		found := false
		for _, flare := range reading.Flares {
			found = found || describe(flare) == test.has
		}
		if len(reading.Flares) != test.lines || len(reading.Doubts) != 0 || !found {
			t.Errorf("%s: %d flares, doubts %v, found %t", test.file, len(reading.Flares), reading.Doubts, found)
		}
	}
}

var legacySample = strings.Join([]string{
	"31777140301  2350 0020 0005 N10E20                         X 12    G15  1.0E-03 12000",
	"31777140302  0100 0120 ////                                X170    G15  1.0E-03",
	"31777140302  0300 0320 0310                                M 1",
	"31777140302  0500 0520 0510                                C 10    G15  1.0E-03 120",
	"31777130302  0500 0520 0510                                C 10",
}, "\n")

const scienceSample = `time,xrsb_irrad,flare_class,active_region
2014-03-02 00:05:00,1.2e-4,X1.2,2000
2014-03-02 01:00:00,1.7e-3,X17.0,
2014-03-02 03:10:00,,,
2014-03-02 05:10:00,1e-6,C1.0,
2013-03-02 05:10:00,1e-6,C1.0,
`

func TestABadLineLeavesAHole(t *testing.T) {
	for report, body := range map[Report]string{Legacy: legacySample, Science: scienceSample} {
		reading, err := layouts[report].parse(t.Context(), []byte(body), yearOf(2014))
		if err != nil {
			t.Fatal(err)
		}
		list := reading.List(yearOf(2014))
		var got string
		for _, f := range list.Flares {
			got += fmt.Sprintf("%s %s %d, ", f.Peak.Format("02 15:04"), f.Class, f.Region)
		}
		if got != "02 00:05 X1.2 12000, 02 01:00 X17.0 0, 02 05:10 C1.0 0, " || list.Dropped[solar.Malformed] != 1 || list.Dropped[solar.OutsidePeriod] != 1 {
			t.Errorf("%s: %s dropped %v", report, got, list.Dropped)
		}
		if len(list.Coverage) != 1 || list.Coverage[0].End.After(list.Flares[1].Peak) {
			t.Errorf("%s: coverage %v", report, list.Coverage)
		}
	}
}

func TestScalesYearsAndCache(t *testing.T) {
	var flares solar.Flares
	for peak := yearOf(2013).Start.Add(time.Hour); peak.Year() < 2015; peak = peak.Add(day) {
		flares = append(flares, solar.Flare{Peak: peak, Class: 7e-6, Scale: solar.ScaleAsReported})
	}
	server := fakesun.Start(t, fakesun.Data{Flares: solar.FlareList{Flares: flares}})
	server.SetTime(yearOf(2015).Start.Add(day)) // the file for 2015 is not there yet
	options := server.Options()
	options.Cache = new(fakesun.MemoryCache)
	period := solar.Period{Start: yearOf(2013).Start.AddDate(0, 6, 0)}
	for report, class := range map[Report]string{Legacy: "C7.0", Science: "M1.0"} {
		for _, requests := range []int{3, 2} {
			before := len(server.Requests(upstream.NCEI))
			s, err := New(upstream.New(options), server.URL, report)
			if err != nil {
				t.Fatal(err)
			}
			list, err := s.Flares(t.Context(), period)
			if err != nil {
				t.Fatal(err)
			}
			first := list.Flares[0]
			if first.Class.String() != class || first.ClassOn(solar.ScaleCurrent).String() != "M1.0" ||
				len(list.Coverage) != 1 || list.Coverage[0] != (solar.Period{Start: period.Start, End: flares[len(flares)-1].Peak}) {
				t.Errorf("%s: %s, coverage %v", report, describe(first), list.Coverage)
			}
			isIndex := func(request string) bool { return strings.HasSuffix(request, "/") }
			if got := slices.DeleteFunc(server.Requests(upstream.NCEI)[before:], isIndex); len(got) != requests {
				t.Errorf("%s: requests %v", report, got)
			}
		}
	}

	server.SetTime(yearOf(2020).Start)
	legacy, err := New(upstream.New(options), server.URL, Legacy)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := legacy.Flares(t.Context(), yearOf(2019)); !invalid.Is(err) {
		t.Errorf("legacy reports for 2019 gave %v", err)
	}
}

func TestFilesAreFoundUnderTheirRealNames(t *testing.T) {
	var flares solar.Flares
	for peak := yearOf(2014).Start.Add(time.Hour); peak.Year() < 2018; peak = peak.Add(day) {
		flares = append(flares, solar.Flare{Peak: peak, Class: solar.ClassM, Scale: solar.ScaleAsReported})
	}
	server := fakesun.Start(t, fakesun.Data{Flares: solar.FlareList{Flares: flares}})
	for _, report := range []Report{Legacy, Science} {
		s, err := New(upstream.New(server.Options()), server.URL, report)
		if err != nil {
			t.Fatal(err)
		}
		if list, err := s.Flares(t.Context(), solar.Period{Start: yearOf(2014).Start, End: yearOf(2017).End}); err != nil || len(list.Flares) != len(flares) {
			t.Errorf("%s: %d of %d flares, %v", report, len(list.Flares), len(flares), err)
		}
	}
}

func TestTheNewestVersionIsTakenOrElseTheKnownOne(t *testing.T) {
	server := fakesun.Start(t, fakesun.Data{Flares: solar.FlareList{Flares: solar.Flares{{Peak: yearOf(2014).Start, Class: solar.ClassM}}}})
	for fault, want := range map[fakesun.Fault]string{fakesun.Healthy: "v1-0-10.csv", fakesun.NotFound: "v1-0-1.csv", fakesun.HTML: "v1-0-1.csv"} {
		server.SetFault(upstream.NCEI, fault)
		s, err := New(upstream.New(server.Options()), server.URL, Science)
		if err != nil {
			t.Fatal(err)
		}
		if got := scienceFile(t.Context(), s, 2014); !strings.HasSuffix(got, "_y2014_"+want) {
			t.Errorf("with the fault %q: %s", fault, got)
		}
	}
}

func FuzzReport(f *testing.F) {
	f.Add([]byte(legacySample))
	f.Add([]byte(scienceSample))
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, layout := range layouts {
			reading, err := layout.parse(t.Context(), body, yearOf(2014))
			if err != nil {
				continue
			}
			for _, flare := range reading.List(yearOf(2014)).Flares {
				if flare.Class <= 0 || flare.Class > 1 {
					t.Fatalf("accepted %+v", flare)
				}
			}
		}
	})
}
