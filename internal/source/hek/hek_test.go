package hek

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

var (
	origin = time.Date(2014, time.March, 1, 0, 0, 0, 0, time.UTC)
	years  = solar.Period{Start: firstDay, End: firstDay.AddDate(10, 0, 0)}
)

func every(gap time.Duration, from, to int) solar.Flares {
	var flares solar.Flares
	for peak := origin.AddDate(0, 0, from); peak.Before(origin.AddDate(0, 0, to)); peak = peak.Add(gap) {
		flares = append(flares, solar.Flare{
			Start: peak.Add(-5 * time.Minute), Peak: peak, End: peak.Add(5 * time.Minute),
			Class: solar.ClassM, Scale: solar.ScaleAsReported, Region: 12000, Position: solar.At(-10, 20),
		})
	}
	return flares
}

func fetch(t *testing.T, server *fakesun.Server, cache upstream.Cache, period solar.Period) solar.FlareList {
	t.Helper()
	options := server.Options()
	options.Cache = cache
	s, err := New(upstream.New(options), server.URL)
	if err != nil {
		t.Fatal(err)
	}
	list, err := s.Flares(t.Context(), period)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func TestPagesAndWindowsGiveEachFlareOnce(t *testing.T) {
	flares := every(30*time.Minute, 0, 20)
	server := fakesun.Start(t, fakesun.Data{Flares: solar.FlareList{Flares: flares}})
	list := fetch(t, server, nil, solar.Period{Start: origin, End: origin.AddDate(0, 0, 20)})
	if diff := cmp.Diff(flares, list.Flares); diff != "" {
		t.Error(diff)
	}
	if !strings.Contains(strings.Join(server.Requests(upstream.HEK), " "), "page=2") {
		t.Error("no second page was needed")
	}
}

func TestAGapIsUncoveredAndFilledLater(t *testing.T) {
	whole, gap := solar.Period{Start: origin, End: origin.AddDate(0, 0, 90)}, origin.AddDate(0, 0, 45)
	server := fakesun.Start(t, fakesun.Data{Flares: solar.FlareList{Flares: append(every(day, -30, 30), every(day, 65, 120)...)}})
	server.SetTime(origin.AddDate(0, 6, 0))
	cache := new(fakesun.MemoryCache)
	if list := fetch(t, server, cache, whole); len(list.Coverage) != 2 || list.Coverage.Covers(solar.Period{Start: gap, End: gap}) {
		t.Errorf("coverage %v", list.Coverage)
	}
	first := len(server.Requests(upstream.HEK))
	server.SetData(fakesun.Data{Flares: solar.FlareList{Flares: every(day, -30, 120)}})
	if list := fetch(t, server, cache, whole); !list.Coverage.Covers(whole) {
		t.Errorf("after the gap was filled, coverage %v", list.Coverage)
	}
	if again := len(server.Requests(upstream.HEK)) - first; again > 3 {
		t.Errorf("%d of %d windows were read again", again, first)
	}
}

func flaresOf(body []byte) (solar.Flares, error) {
	found, err := parsePage(body, years)
	reading := found.reconcile()
	return reading.List(years).Flares, err
}

const disagreeing = `{"overmax":false,"result":[
{"frm_name":"SSW Latest Events","fl_goescls":"M1.1","ar_noaanum":2001,"hgs_x":5,"hgs_y":6,"event_starttime":"2014-03-01T01:00:00","event_peaktime":"2014-03-01T01:20:00"},
{"frm_name":"SWPC","fl_goescls":"M1.0","ar_noaanum":12000,"hgs_x":0,"hgs_y":0,"event_starttime":"2014-03-01T01:00:00","event_peaktime":"2014-03-01T01:10:00"},
{"frm_name":"SSW Latest Events","fl_goescls":"C2.0","ar_noaanum":2002,"hgs_x":"?","event_peaktime":"2014-03-01T05:00:00"}]}`

func TestSWPCsReportIsPreferred(t *testing.T) {
	got, err := flaresOf([]byte(disagreeing))
	if err != nil || len(got) != 2 {
		t.Fatalf("%v, %v", got, err)
	}
	if got[0].Class != solar.ClassM || got[0].Region != 12000 || got[0].Position != solar.At(6, 5) || got[1].Region != 12002 || got[1].Position.Known {
		t.Errorf("%+v", got)
	}
}

func TestRecordedReplies(t *testing.T) {
	for file, want := range map[string]string{
		"empty.json":                    "",
		"flares.2011-08-09.json":        "07:23 C1.4 11263 N15W69,08:05 X6.9 11263 N17W69,",
		"flares.2014-10-24.latin1.json": "21:41 X3.1 12192 S16W21,",
		"goes-above-M1.2013-10-28.json": "02:03 X1.0 11875 N04W66,04:41 M5.1 11875 N08W71,11:53 M1.4 11877 S16W44,14:05 M2.8 11875 ," +
			"15:01 M2.7 11882 ,15:15 M4.4 11882 ,20:57 M1.5 11875 ,",
	} {
		body, err := os.ReadFile(realdata.Path(t, "services", "recorded", "hek", file))
		if err != nil {
			t.Fatal(err)
		}
		flares, err := flaresOf(body)
		var got string
		for _, f := range flares {
			got += fmt.Sprintf("%s %s %d %s,", f.Peak.Format("15:04"), f.Class, f.Region, f.Position)
		}
		if got != want || err != nil {
			t.Errorf("%s: %s %v", file, got, err)
		}
	}
}

func FuzzPage(f *testing.F) {
	f.Add([]byte(disagreeing))
	f.Fuzz(func(t *testing.T, body []byte) {
		flares, _ := flaresOf(body)
		for i, flare := range flares {
			if flare.Class <= 0 || !years.Contains(flare.Peak) || (i > 0 && flare.Peak.Before(flares[i-1].Peak)) {
				t.Fatalf("flare %d is %+v", i, flare)
			}
		}
	})
}

// The fake dates the peak and the end by the day of the start. One of these midnights is between two windows.
func TestAPeakAfterMidnightKeepsItsDay(t *testing.T) {
	flares := every(3*day, 1, 20) // so that a peak a day early is not taken for another flare's
	for i := range flares {
		flares[i].Peak = flares[i].Peak.Add(3 * time.Minute)
	}
	server := fakesun.Start(t, fakesun.Data{Flares: solar.FlareList{Flares: flares}})
	if diff := cmp.Diff(flares, fetch(t, server, nil, solar.Period{Start: origin, End: origin.AddDate(0, 0, 20)}).Flares); diff != "" {
		t.Error(diff)
	}
}
