package files_test

import (
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/files"
)

const clean = "peak,class,noaa_ar\n2011-02-15T01:56:00Z,X2.2,11158\n2011-02-16T00:05:00Z,M1.0,11161\n"

func parse(t *testing.T, text string) (solar.FlareList, error) {
	return files.ParseFlares(t.Context(), "f.csv", strings.NewReader(text), files.FlareOptions{})
}

// The two layouts in which Hinode XRT's catalogue is read elsewhere, with made-up rows.
func TestHinodeLayouts(t *testing.T) {
	want := solar.Flare{Peak: utc(15, 1, 56, 0), Class: class("X2.2"), Scale: solar.ScaleAsReported, Region: 11158}
	got, err := parse(t, "peak,class,region\n2011-02-15T01:56:00,X2.2,11158\n")
	check(t, err)
	wantEqual(t, got.Flares, solar.Flares{want})

	want.Start, want.End, want.Position = utc(15, 1, 44, 0), utc(15, 2, 6, 0), solar.At(-20, 10)
	got, err = parse(t, "Event number,start,peak,end,goes_class,noaa_active_region,loc1,X,Y\n"+
		"1,2011-02-15T01:44:00,2011-02-15T01:56:00,2011-02-15T02:06:00,X2.2,11158,S20W10,159,-222\n")
	check(t, err)
	wantEqual(t, got.Flares, solar.Flares{want})
}

// An old M1.0 is today's M1.43, which is written M1.4.
func TestAFluxAddsDigitsToItsClass(t *testing.T) {
	oldM := solar.Target{Class: solar.ClassM, Scale: solar.ScaleAsReported}
	for flux, want := range map[string]bool{"1.43e-5": true, "1.41e-5": false, "2.5e-5": false, "": false} {
		text := "time,flare_class,xrsb_irrad,active_region\n2011-02-15 01:56:00,M1.4," + flux + ",1158\n"
		got, err := files.ParseFlares(t.Context(), "f.csv", strings.NewReader(text), files.FlareOptions{Scale: solar.ScaleCurrent})
		if check(t, err); oldM.Includes(got.Flares[0]) != want {
			t.Errorf("with the flux %q, the class is %g", flux, float64(got.Flares[0].Class))
		}
	}
}

func TestHEKExport(t *testing.T) {
	got, err := parse(t, `event_starttime,event_peaktime,fl_goescls,ar_noaanum,hgs_x,hgs_y
2011-02-15T01:44:00,2011-02-15T01:56:00,X2.2,11158,10,-20
2011-02-15T01:44:00,2011-02-15T01:57:00,X2.2,0,0,0
2011-02-15T03:00:00,2011-02-15T03:10:00,,0,12,-20
2011-02-16T00:00:00,2011-02-16T00:05:00,M1.0,0,0,0
`)
	check(t, err)
	wantEqual(t, got.Flares, solar.Flares{
		{Start: utc(15, 1, 44, 0), Peak: utc(15, 1, 56, 0), Class: class("X2.2"), Scale: solar.ScaleAsReported, Region: 11158, Position: solar.At(-20, 10)},
		{Start: utc(16, 0, 0, 0), Peak: utc(16, 0, 5, 0), Class: solar.ClassM, Scale: solar.ScaleAsReported},
	})
	wantEqual(t, got.Dropped, solar.Tally{solar.Duplicate: 1, files.NoClass: 1})
}

func TestCutOffFiles(t *testing.T) {
	for text, want := range map[string]string{
		clean[:len(clean)-8]:                       "line 3 has 2 fields",
		clean + "\"2011":                           "line 4 opens a quote",
		zipped(clean)[:40]:                         "gzip data is cut off",
		fixture(t, "flares.default.parquet")[:900]: "Parquet data is cut off",
	} {
		_, err := parse(t, text)
		wantRefusal(t, err, want)
	}
}

func TestShortLastValueWithNoLineBreakIsWhole(t *testing.T) {
	got, err := parse(t, clean+"2011-02-17T00:05:00Z,C1.0,0")
	check(t, err)
	wantEqual(t, len(got.Flares), 3)
}

func TestQuotes(t *testing.T) {
	const header, row = "peak,class,ar,remark\n", "2011-02-15T01:56:00Z,X2.2,11158,"
	for _, remark := range []string{`at 159" west`, `"a, b"  `, ` "a ""b"""`, "\"a\n# b\n\nc\"", "x\n# a comment, \"open"} {
		got, err := parse(t, header+row+remark+"\n2011-02-16T00:05:00Z,M1.0,11161,\"z\"\n")
		if err != nil || len(got.Flares) != 2 {
			t.Errorf("%q: got %v, %v, want two flares", remark, got.Flares, err)
		}
	}
	// Read leniently, this quote would swallow the next row.
	_, err := parse(t, header+row+"\"a\" b\n"+row+"\"z\"\n")
	wantRefusal(t, err, "line 2 opens a quote")
}

func TestDateNotAdvancedAtMidnight(t *testing.T) {
	got, err := parse(t, "start,peak,class,noaa_ar\n2023-12-30 23:56,2023-12-30 00:06,M1,0\n")
	if err != nil || got.Flares[0].Peak.Day() != 31 {
		t.Errorf("got %v, %v, want a peak on the 31st", got, err)
	}
}
