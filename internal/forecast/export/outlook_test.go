package export_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

func TestExportsCarryTheOutlook(t *testing.T) {
	curve := outlook.Curve{Steady: 1, CPerM: 3, MPerX: 4, Clustering: 1} // a chance of n/(1+n) for n flares
	bySpots := func(number solar.NOAA) forecast.Prediction {
		return forecast.Prediction{Region: forecast.Region{NOAA: []solar.NOAA{number}}, Basis: outlook.Flares | outlook.Sunspots, Probability: new(0.25),
			Chances: &forecast.Chances{C: 0.5, M: 0.25, X: 0.125}, Spots: &solar.Spots{McIntosh: "Ekc"}}
	}
	book := export.Book{
		Entries: []ledger.Entry{{Trigger: ledger.OnSchedule, Slot: start, Forecast: forecast.Forecast{
			IssuedAt: start, Target: solar.Target{Class: solar.ClassM}, Basis: outlook.Flares | outlook.Sunspots, Outlook: &forecast.Outlook{Curve: curve},
			Predictions: []forecast.Prediction{bySpots(14001), bySpots(14002)},
		}}},
		Outcomes: []verify.Case{{Slot: start, Regions: []verify.RegionCase{{Outcome: verify.Quiet}, {Outcome: verify.Flared}}}},
	}
	lines, err := csv.NewReader(bytes.NewReader(written(t, book, export.CSV))).ReadAll()
	check(t, err)
	for i, want := range []map[string]string{
		{"basis": "Flares+Sunspots", "curve": "fast:0,slow:0,steady:1,cPerM:3,mPerX:4,clustering:1"},
		{"spots": "Ekc", "c": "0.5", "x": "0.125", "harp": "", "score": "", "outlook": "", "outcome": "Quiet"},
		{"noaa": "14002", "outcome": "Flared"},
	} {
		for column, name := range lines[0] {
			if wanted, checked := want[name]; checked && lines[i+1][column] != wanted {
				t.Errorf("row %d has %s=%q, want %q", i, name, lines[i+1][column], wanted)
			}
		}
	}
	if disk := strings.Join(lines[1], " "); !strings.Contains(disk, "M1.0/0-72:0.75,") || !strings.Contains(disk, "X1.0/24-48:0.2,") {
		t.Errorf("the disk's row is %s", disk)
	}

	type row struct {
		M       *float64 `parquet:"m"`
		Outlook []struct {
			Class       string  `parquet:"class"`
			ToHours     float64 `parquet:"toHours"`
			Probability float64 `parquet:"probability"`
		} `parquet:"outlook,list"`
	}
	var fromJSON []row
	check(t, json.Unmarshal(written(t, book, export.JSON), &fromJSON))
	file := written(t, book, export.Parquet)
	fromParquet, err := parquet.Read[row](bytes.NewReader(file), int64(len(file)))
	check(t, err)
	if disk := fromJSON[0]; len(disk.Outlook) != 28 || disk.Outlook[10].Probability != *disk.M || !cmp.Equal(disk, fromParquet[0]) {
		t.Errorf("JSON has %+v, and Parquet %+v", disk, fromParquet[0])
	}
	if message := string(written(t, book, export.XML)); strings.Contains(message, "HARP") {
		t.Errorf("regions without a patch have a HARP in %s", message)
	}
}
