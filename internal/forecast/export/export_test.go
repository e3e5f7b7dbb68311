package export_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/parquet-go/parquet-go"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

var start = time.Date(2015, time.March, 11, 0, 0, 0, 0, time.UTC)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type oneFlare struct{}

func (oneFlare) Flares(_ context.Context, period solar.Period) (solar.FlareList, error) {
	flare := solar.Flare{Peak: start.Add(16 * time.Hour), Class: solar.ClassX, Scale: solar.ScaleCurrent, Region: 12297}
	return solar.FlareList{Flares: solar.Flares{flare}, Coverage: solar.Coverage{period}}, nil
}

// sample has a verified forecast, an uncalibrated one on request for another target, and a damaged one.
// It has been through JSON, as on its way to the CLI.
func sample(t *testing.T) export.Book {
	dir := t.TempDir()
	bucket, err := store.Open(t.Context(), dir)
	check(t, err)
	t.Cleanup(func() { bucket.Close() })
	from := ledger.Ledger{Space: bucket.Namespace("ops"), Name: "daily"}
	target := solar.Target{Class: solar.ClassM, Horizon: 24 * time.Hour, Scale: solar.ScaleCurrent}
	scheduled := ledger.Entry{Trigger: ledger.OnSchedule, Slot: start, ModelDigest: "sha256:ab", Forecast: forecast.Forecast{
		IssuedAt: start, Target: target, Simulated: true, ObservedAt: start, Features: []solar.Feature{"USFLUX", "R_VALUE"},
		Disk:      &forecast.Disk{Probability: 0.8123456789012345, Inputs: []float64{1, 2}},
		Clearance: forecast.Clearance{Answer: forecast.NotClear, Reason: "Likely", Below: 0.05},
		Predictions: []forecast.Prediction{
			{
				Region: forecast.Region{HARP: 5298, NOAA: []solar.NOAA{12297, 12298}, Position: solar.At(-16, -22), ObservedAt: start},
				Values: []float64{3e22, 5}, Score: 1.5, Probability: new(0.75), Alarm: true, Estimated: []solar.Feature{"R_VALUE"},
				Drivers: []forecast.Driver{{Feature: "USFLUX", Value: 3e22, Effect: 1.25}, {Feature: "R_VALUE", Value: 5, Effect: -0.5}},
			},
			{Region: forecast.Region{HARP: 5300, NOAA: []solar.NOAA{12299}, ObservedAt: start}, Values: []float64{1, 0}, Score: -9, Probability: new(0.0)},
		},
		Unscored: []forecast.Unscored{{Region: forecast.Region{NOAA: []solar.NOAA{12301}, ObservedAt: start}, Reason: forecast.NoRecord}},
	}}
	requested := ledger.Entry{Trigger: ledger.OnRequest, Slot: start, Inputs: "x", ModelDigest: "sha256:cd", Forecast: forecast.Forecast{
		IssuedAt: start, Target: solar.Target{Class: 5 * solar.ClassM, Horizon: time.Hour, Scale: solar.ScaleAsReported},
		Clearance: forecast.Clearance{Answer: forecast.Unknown, Reason: "NotCalibrated"}, Features: []solar.Feature{"USFLUX"},
		Predictions: []forecast.Prediction{{Region: forecast.Region{HARP: 5298, ObservedAt: start}, Values: []float64{7}}},
	}}
	for _, entry := range []ledger.Entry{scheduled, requested} {
		_, err = from.Record(t.Context(), entry)
		check(t, err)
	}
	check(t, os.WriteFile(filepath.Join(dir, "namespaces/ops/ledger/daily/2015-03/12T000000Z.json"), nil, 0o600))
	_, err = verify.Update(t.Context(), verify.Job{Ledger: from, Flares: oneFlare{}, Target: target, Now: start.AddDate(0, 0, 3)})
	check(t, err)

	var sent bytes.Buffer
	check(t, export.Send(&sent, export.Stream(t.Context(), "ops", from, solar.Period{})))
	book, err := export.Collect(export.Receive(&sent))
	check(t, err)
	return book
}

func whole(book export.Book) export.Parts {
	return func(yield func(export.Book, error) bool) { yield(book, nil) }
}

func written(t *testing.T, book export.Book, format export.Format) []byte {
	var file bytes.Buffer
	check(t, export.Write(&file, format, whole(book)))
	return file.Bytes()
}

func TestRead(t *testing.T) {
	book := sample(t)
	if len(book.Entries) != 2 || len(book.Outcomes) != 1 || len(book.Flares) != 1 || !cmp.Equal(book.Damaged, []string{"ledger/daily/2015-03/12T000000Z.json"}) {
		t.Errorf("got %+v", book)
	}
}

func TestCSV(t *testing.T) {
	const requested = "ops,daily,2015-03-11T00:00:00Z,2015-03-11T00:00:00Z,2015-03-11T01:00:00Z,Request,M5.0+/1h,AsReported,0,sha256:cd,"
	const scheduled = "ops,daily,2015-03-11T00:00:00Z,2015-03-11T00:00:00Z,2015-03-12T00:00:00Z,Schedule,M1.0+/24h,Current,1,sha256:ab,"
	const noOutlook = ",,,,,,,"
	want := []string{
		"namespace,name,slot,issuedAt,validUntil,trigger,target,scale,simulated,modelDigest," +
			"scope,harp,noaa,location,observedAt,probability,score,alarm,allClear,reason,outcome,flared,allClearBelow,drivers,basis,spots,c,m,x,outlook,curve",
		requested + "WholeDisk,,,,,,,,Unknown,NotCalibrated,,,," + noOutlook,
		requested + "Region,5298,,,2015-03-11T00:00:00Z,,0,0,,,,,," + noOutlook,
		scheduled + "WholeDisk,,,,2015-03-11T00:00:00Z,0.8123456789012345,,,NotClear,Likely,Flared,1,0.05," + noOutlook,
		scheduled + `Region,5298,"12297,12298",S16E22,2015-03-11T00:00:00Z,0.75,1.5,1,,,Flared,1,,"USFLUX:1.25,R_VALUE:-0.5"` + noOutlook,
		scheduled + "Region,5300,12299,,2015-03-11T00:00:00Z,0,-9,0,,,Quiet,0,," + noOutlook,
		scheduled + "Unscored,,12301,,2015-03-11T00:00:00Z,,,,,NoRecord,,,," + noOutlook,
		"",
	}
	if diff := cmp.Diff(want, strings.Split(string(written(t, sample(t), export.CSV)), "\n")); diff != "" {
		t.Error(diff)
	}
}

func TestTextIsNeverAFormula(t *testing.T) {
	book := sample(t)
	for name, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(1)": "'@SUM(1)", "\t=1": "' =1", "＝1": "'＝1", "a;=1": "a =1", "a\r=1": "a =1", "m-class.2": "m-class.2",
	} {
		book.Name = name
		rows, err := csv.NewReader(bytes.NewReader(written(t, book, export.CSV))).ReadAll()
		if check(t, err); rows[1][1] != want {
			t.Errorf("%q became %q, want %q", name, rows[1][1], want)
		}
	}
}

func TestXML(t *testing.T) {
	book := sample(t)
	book.Name = "<a&b>"
	want, err := os.ReadFile("testdata/sample.xml")
	check(t, err)
	if diff := cmp.Diff(string(want), string(written(t, book, export.XML))); diff != "" {
		t.Error(diff)
	}
}

func TestParquetTellsZeroFromUnknown(t *testing.T) {
	type row struct {
		ModelDigest string    `parquet:"modelDigest"`
		Simulated   bool      `parquet:"simulated"`
		Probability *float64  `parquet:"probability"`
		Flared      *bool     `parquet:"flared"`
		Inputs      []float64 `parquet:"inputs,list"`
	}
	file := written(t, sample(t), export.Parquet)
	got, err := parquet.Read[row](bytes.NewReader(file), int64(len(file)))
	check(t, err)
	want := []row{
		{"sha256:cd", false, nil, nil, nil},
		{"sha256:cd", false, nil, nil, []float64{7}},
		{"sha256:ab", true, new(0.8123456789012345), new(true), []float64{1, 2}},
		{"sha256:ab", true, new(0.75), new(true), []float64{3e22, 5}},
		{"sha256:ab", true, new(0.0), new(false), []float64{1, 0}},
		{"sha256:ab", true, nil, nil, nil},
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, os.ErrClosed }

func TestFailuresShow(t *testing.T) {
	book := sample(t)
	for _, format := range []export.Format{export.CSV, export.JSON, export.Parquet, export.XML} {
		if err := export.Write(fullDisk{}, format, whole(book)); !errors.Is(err, os.ErrClosed) {
			t.Errorf("%s: got %v", format, err)
		}
	}
	if _, err := export.ParseFormat("xlsx"); !invalid.Is(err) || !strings.Contains(err.Error(), "csv json parquet xml") {
		t.Errorf("got %v", err)
	}
}

func TestJSONAndParquetKeepTheDriversAndTheLimit(t *testing.T) {
	type driver struct {
		Feature string  `parquet:"feature"`
		Value   float64 `parquet:"value"`
		Effect  float64 `parquet:"effect"`
	}
	type row struct {
		Probability   *float64 `parquet:"probability"`
		AllClearBelow *float64 `parquet:"allClearBelow"`
		Drivers       []driver `parquet:"drivers,list"`
	}
	want := []row{{}, {}, {new(0.8123456789012345), new(0.05), nil}, {new(0.75), nil, []driver{{"USFLUX", 3e22, 1.25}, {"R_VALUE", 5, -0.5}}}, {Probability: new(0.0)}, {}}
	file := written(t, sample(t), export.Parquet)
	fromParquet, err := parquet.Read[row](bytes.NewReader(file), int64(len(file)))
	var fromJSON []row
	check(t, errors.Join(err, json.Unmarshal(written(t, sample(t), export.JSON), &fromJSON)))
	if diff := cmp.Diff([][]row{want, want}, [][]row{fromParquet, fromJSON}, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestATransferCutAnywhereIsAnError(t *testing.T) {
	var sent bytes.Buffer
	check(t, export.Send(&sent, whole(sample(t).Outline())))
	for length := range sent.Len() - 1 { // the last byte only ends the last line
		if _, err := export.Collect(export.Receive(bytes.NewReader(sent.Bytes()[:length]))); err == nil || strings.Contains(err.Error(), "daily") {
			t.Fatalf("after %d bytes: got %v", length, err)
		}
	}
}

// The entries cross the ends of parts, of the pieces of a page, and of a month, and change their target and back.
func TestEveryOutcomeStaysWithItsForecast(t *testing.T) {
	kept, err := store.Open(t.Context(), "mem://")
	check(t, err)
	from := ledger.Ledger{Space: kept.Namespace("ops"), Name: "hourly"}
	targets := []solar.Target{{Class: solar.ClassM, Horizon: time.Hour, Scale: solar.ScaleCurrent}, {Class: solar.ClassX, Horizon: time.Hour, Scale: solar.ScaleCurrent}}
	const slots = 700
	for i := range slots {
		entry := ledger.Entry{Slot: start.Add(time.Duration(i) * time.Hour), Inputs: "x"}
		entry.IssuedAt, entry.Target = entry.Slot, targets[i/100%4/3]
		for _, entry.Trigger = range []ledger.Trigger{ledger.OnSchedule, ledger.OnRequest}[:1+i%2] {
			_, err := from.Record(t.Context(), entry)
			check(t, err)
		}
	}
	for _, target := range targets {
		_, err = verify.Update(t.Context(), verify.Job{Ledger: from, Flares: oneFlare{}, Target: target, Now: start.AddDate(0, 2, 0)})
		check(t, err)
	}
	var file bytes.Buffer
	check(t, export.Write(&file, export.JSON, export.Stream(t.Context(), "ops", from, solar.Period{})))
	var rows []struct{ Trigger, Outcome string }
	check(t, json.Unmarshal(file.Bytes(), &rows))
	got := map[string]int{}
	for _, r := range rows {
		got[r.Trigger+" "+r.Outcome]++
	}
	if diff := cmp.Diff(map[string]int{"Schedule Flared": 1, "Schedule Quiet": slots - 1, "Request ": slots / 2}, got); diff != "" {
		t.Error(diff)
	}
	book, err := export.Collect(export.Stream(t.Context(), "", from, solar.Period{}))
	if check(t, err); len(book.Flares) != 1 || !book.Coverage.Covers(solar.Period{Start: start, End: start.Add(slots * time.Hour)}) {
		t.Errorf("got the flares %v within %v", book.Flares, book.Coverage)
	}
}

func TestWritingHoldsFewForecasts(t *testing.T) {
	book := sample(t)
	for _, format := range []export.Format{export.CSV, export.JSON, export.Parquet, export.XML} {
		var file bytes.Buffer
		check(t, export.Write(&file, format, func(yield func(export.Book, error) bool) {
			// The writer's buffers, and one group of Parquet rows, fill long before this ends.
			for parts := 0; file.Len() == 0 && yield(book, nil); parts++ {
				if parts == 200_000 {
					t.Fatalf("%s: nothing is written before the end", format)
				}
			}
		}))
	}
}
