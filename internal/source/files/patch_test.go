package files_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/files"
)

func readNamed(t *testing.T, name, content string) (*solar.Archive, error) {
	folder := t.TempDir()
	check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	return readSharp(t, readerAt(t, folder))
}

func TestWhoseRecordsAreThese(t *testing.T) {
	const (
		bare     = "Timestamp\tUSFLUX\n2011-02-13 00:00:00\t1\n2011-02-14 00:00:00\t2\n"
		numbered = "T_REC,NOAA_AR,USFLUX\n2011-02-13 00:00,11158,1\n"
	)
	for _, c := range []struct{ name, content, want string }{
		{"377.csv", bare, "377 []"},
		{"M1.0@265:Primary_ar377_s2011-02-13T00:00:00_e2011-02-13T11:48:00.csv", bare, "377 []"},
		{"harp_377.csv.gz", zipped(bare), "377 []"},
		{"AR11158.csv", bare, "11158 [11158]"},
		{"377.csv", numbered, "377 [11158]"},
		{"sharp.csv", numbered + "2011-02-13 00:00,11160,2\n2011-02-13 00:00,0,3\n", "11158 [11158]; 11160 [11160]"},
		{"2011.csv", numbered + "2011-09-06 00:00,11283,2\n", "11158 [11158]; 11283 [11283]"},
		{"1.csv", numbered + "2011-02-13 00:00,11160,2\n", "11158 [11158]; 11160 [11160]"},
		{"short.csv", "T_REC,NOAA_AR,USFLUX\n2001-04-01 00:00,9393,1\n2011-02-13 00:00,1158,1\n", "9393 [9393]; 11158 [11158]"},
		{"named.csv", "harp,T_REC,NOAA_num\n5,2011-02-13 00:00,0\n377,2011-02-13 00:00,11158\n", "5 []; 377 [11158]"},
		{"counted.csv", "harp,T_REC,NOAA_NUM\n5,2011-02-13 00:00,0\n377,2011-02-13 00:00,2\n", "5 []; 377 []"},
		{"377.csv", "TRUE_TIME,TIME,USFLUX\n2011.02.13_00:00:00_TAI,0.0,1\n", "377 []"},
		{"5.csv", "HARPNUM,T_REC\n377,2011-02-13 00:00\n", "377 []"},
	} {
		got, err := readNamed(t, c.name, c.content)
		check(t, err)
		var tracks []string
		for _, track := range got.Tracks {
			tracks = append(tracks, fmt.Sprint(track.HARP, " ", track.Regions(solar.EndOfTime)))
		}
		wantEqual(t, c.name+": "+strings.Join(tracks, "; "), c.name+": "+c.want)
	}

	_, err := readNamed(t, "2011.csv", bare+"2011-09-06 00:00:00\t3\n")
	wantRefusal(t, err, "not those of the one patch")
	_, err = readNamed(t, "sharp.csv", bare)
	wantRefusal(t, err, "`columns: {harp: TITLE}`")
	_, err = readNamed(t, "sharp.csv", numbered+"2011-02-13 00:00,11158,2\n")
	wantRefusal(t, err, "add it if several patches share one")
	_, err = readSharp(t, readerOf(t, numbered, "HARPNUM,T_REC,USFLUX\n377,2011-02-13 00:00,1\n"))
	wantRefusal(t, err, "only one of a.csv and b.csv has HARP numbers")
}

func TestWrongTimeColumnOfOnePatchIsAskedAbout(t *testing.T) {
	_, err := readNamed(t, "377.csv", "when,time,USFLUX\n2011-02-13 00:00,0.5,1\n")
	wantRefusal(t, err, "`columns: {time: TITLE}`")
}

func TestRecordWithoutAPatchIsCounted(t *testing.T) {
	got, err := readSharp(t, readerOf(t, "HARPNUM,T_REC,USFLUX\n377.0,2011-02-13 00:00,1\n,,\n,2011-02-13 00:00,\n,2011-02-15 00:00,5\n"))
	check(t, err)
	wantEqual(t, got.Dropped, solar.Tally{files.NoPatch: 2})
	wantEqual(t, got.Nameless, []solar.Instant{record(15, 0, 0)})
	wantEqual(t, len(got.Tracks), 1)
}

func TestRecordWithADateColumnAndABox(t *testing.T) {
	got, err := readSharp(t, readerOf(t, "HARP,date,time,LAT_MIN,LAT_MAX,LON_MIN,LON_MAX,TOTUSJH (G^2/m)\n377,2011-02-13,02:12,-25,-15,0,20,7\n"))
	check(t, err)
	wantEqual(t, got.Tracks[0], solar.Track{
		HARP: 377, Times: []solar.Instant{solar.InstantOf(utc(13, 2, 12, 0))}, Values: []float64{7}, Positions: []solar.Position{solar.At(-20, 10)},
	})
}

func TestOwnColumnsAreReadOnlyWhenAskedFor(t *testing.T) {
	sharp := readerOf(t, "HARPNUM,T_REC,my score,remark,USFLUX\n377,2011-02-13 00:00,-0.5,big,1\n").Sharp(everyFile)
	got, err := sharp.Records(t.Context(), source.Query{})
	check(t, err)
	wantEqual(t, got.Features, []solar.Feature{"USFLUX"})
	got, err = sharp.Records(t.Context(), source.Query{Features: []solar.Feature{"MY_SCORE", "USFLUX", "ABSENT"}})
	check(t, err)
	wantEqual(t, got.Features, []solar.Feature{"USFLUX", "MY_SCORE"})
	wantEqual(t, got.Tracks[0].Values, []float64{1, -0.5})
	_, err = sharp.Records(t.Context(), source.Query{Features: []solar.Feature{"REMARK"}})
	wantRefusal(t, err, `column "remark": "big" is not a number`)
}
