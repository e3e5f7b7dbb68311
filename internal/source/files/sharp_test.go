package files_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

func TestClockOfARecord(t *testing.T) {
	atomic, civil := record(15, 2, 0), solar.InstantOf(utc(15, 2, 0, 0))
	for text, want := range map[string]solar.Instant{
		"T_REC\n1,2011-02-15 02:00":       atomic,
		"T_REC\n1,2011-02-15T02:00:00Z":   civil,
		"T_REC (UTC)\n1,2011-02-15 02:00": civil,
		"time\n1,2011-02-15 02:00":        civil,
		"time\n1,2011-02-15T11:00+09:00":  civil,
		"time\n1,2011.02.15_02:00:00_TAI": atomic,
	} {
		got, err := readSharp(t, readerOf(t, "HARPNUM,"+text+"\n"))
		if err != nil || got.Tracks[0].Times[0] != want {
			t.Errorf("%q: got %v, %v, want %v", text, got, err, want)
		}
	}
}

func TestSharpFilesWithOtherColumns(t *testing.T) {
	clean := fixture(t, "sharp.csv")
	_, err := readSharp(t, readerOf(t, clean, strings.Replace(clean, "USFLUX", "other", 1)))
	wantRefusal(t, err, "only one of a.csv and b.csv has USFLUX")
}

func TestFilesWithAndWithoutPositionsMix(t *testing.T) {
	const (
		bare = "HARPNUM,T_REC,USFLUX\n1,2011-02-15 00:00,1\n3,2011-02-14 00:00,1\n3,2011-02-15 00:00,1\n3,2011-02-17 00:00,1\n3,2011-06-01 00:00,1\n"
		full = "HARPNUM,T_REC,USFLUX,LAT_FWT,LON_FWT,QUALITY\n2,2011-02-15 00:00,1,5,6,0\n3,2011-02-15 00:00,1,10,20,1024\n3,2011-02-16 00:00,1,,,0\n"
	)
	for _, contents := range [][]string{{bare, full}, {full, bare}} {
		got, err := readSharp(t, readerOf(t, contents...))
		check(t, err)
		wantEqual(t, got.Tracks[0], solar.Track{HARP: 1, Times: []solar.Instant{record(15, 0, 0)}, Values: []float64{1}})
		wantEqual(t, got.Tracks[1].Positions, []solar.Position{solar.At(5, 6)})
		// The Sun turns 13.2° a day. A blank stays unknown, and so does a record of another passage.
		wantEqual(t, got.Tracks[2].Positions, []solar.Position{solar.At(10, 6.8), solar.At(10, 20), {}, solar.At(10, 46.4), {}})
		wantEqual(t, got.Tracks[2].Quality, []solar.Quality{0, 1024, 0, 0, 0})
	}
}

// Text is read in blocks, which end in the middle of rows, of quotes and of line breaks.
func TestRowsAcrossBlocks(t *testing.T) {
	var text strings.Builder
	var want []float64
	text.WriteString("HARPNUM,T_REC,remark,USFLUX\r\n")
	for i := range 20_000 {
		length := i % 50
		if i%7000 == 0 {
			length = 700_000
		}
		want = append(want, float64(i)+0.5)
		fmt.Fprintf(&text, "1,%s,\"%s\r\n,\",%v\r\n", solar.TAI(1.3e9+720*i), strings.Repeat("x", length), want[i])
	}
	for _, content := range []string{text.String(), zipped(text.String()), utf16(text.String())} {
		got, err := readSharp(t, readerOf(t, content))
		check(t, err)
		wantEqual(t, got.Tracks[0].Values, want)
	}
}

func TestRecordsWithAColumnOfHours(t *testing.T) {
	const rows = ",USFLUX\n377,2011-02-13,0,1\n377,2011-02-13,23,2\n"
	_, err := readSharp(t, readerOf(t, "HARPNUM,date,time"+rows))
	wantRefusal(t, err, "`columns: {hour: TITLE}`")
	declared := readerOf(t, "HARPNUM,date,time"+rows).With(tabular.Layout{Columns: map[string]string{"hour": "time"}})
	for _, reader := range []*files.Reader{readerOf(t, "HARPNUM,date,hour"+rows), declared} {
		got, err := readSharp(t, reader)
		check(t, err)
		wantEqual(t, got.Tracks[0].Times, []solar.Instant{solar.InstantOf(utc(13, 0, 0, 0)), solar.InstantOf(utc(13, 23, 0, 0))})
	}
}

func TestStandardisedKeywordsAreRefused(t *testing.T) {
	records := func(values string) *files.Reader {
		return readerOf(t, rowsOf("HARPNUM,T_REC,USFLUX,MEANALP", 8, func(i int) string {
			return fmt.Sprintf("%d,2011-02-13 00:00,%s,-0.5", i, strings.Fields(values)[i%4])
		}))
	}
	_, err := readSharp(t, records("-0.3 2.5 -0.6 0.1"))
	wantRefusal(t, err, "seem standardised")
	_, err = readSharp(t, records("-1 -9999.9 -0.6 1e22"))
	check(t, err)
}
