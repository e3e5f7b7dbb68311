package files_test

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/flare-operator/flare-operator/internal/invalid"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/files"
)

const clean = "peak,class,noaa_ar\n2011-02-15T01:56:00Z,X2.2,11158\n2011-02-16T00:05:00Z,M1.0,11161\n"

func parse(t *testing.T, text string) (solar.FlareList, error) {
	return files.ParseFlares(t.Context(), "f.csv", strings.NewReader(text), files.FlareOptions{})
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	w.Close()
	return out.String()
}

func TestSpellings(t *testing.T) {
	type row struct {
		Peak, Class string
		Region      float64
	}
	var columnar bytes.Buffer
	if err := parquet.Write(&columnar, []row{{"2011-02-15 01:56", "X2.2", 11158}, {"2011-02-16 00:05", "M1", 11161}}); err != nil {
		t.Fatal(err)
	}
	want, err := parse(t, clean)
	if err != nil || len(want.Flares) != 2 {
		t.Fatal(want, err)
	}
	for name, text := range map[string]string{
		"gzip":     zipped(clean),
		"Parquet":  columnar.String(),
		"repeated": clean + clean,
		"unended":  strings.TrimSpace(clean),
		"Excel":    "\ufeffMy flares;;\r\nPeak Time;CLASS;Region\r\n;;\r\n16.02.2011 00:05;m1,0;1161\r\n15.02.2011 01:56; x2,2 ;11158,0\r\n",
		"Hinode":   "Event number,peak,goes_class,noaa_active_region\n1,2011/02/15 02:56+01:00,X2.2,1.1158E+04\n2,16-Feb-2011 12:05 AM,M1,11161.0\n",
	} {
		if got, err := parse(t, text); err != nil || !cmp.Equal(got.Flares, want.Flares) {
			t.Errorf("%s: got %v, %v", name, got.Flares, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		clean[:len(clean)-2]:                 "line 3 ends in \"1116\"",
		clean[:len(clean)-8]:                 "line 3 has 2 fields",
		clean + "\"2011":                     "line 4 opens a quote",
		zipped(clean)[:40]:                   "gzip data is cut off",
		clean + "01/02/2011 10:00,M1,1158\n": "day or the month",
		clean + strings.Repeat("x", 2<<20):   "longer than",
	} {
		if _, err := parse(t, text); !invalid.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an invalid error with %q", err, want)
		}
	}
}

func TestDateNotAdvancedAtMidnight(t *testing.T) {
	got, err := parse(t, "start,peak,class,noaa_ar\n2023-12-30 23:56,2023-12-30 00:06,M1,0\n")
	if err != nil || got.Flares[0].Peak.Day() != 31 {
		t.Errorf("got %v, %v, want a peak on the 31st", got, err)
	}
}
