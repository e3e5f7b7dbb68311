package jsoc

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/magnetogram"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

var hour = span{first: 16000 * day, last: 16000*day + 5*slot, step: slot}

// sample is a reply with two rows of HARP 1 and two of HARP 2, then one of HARP 3, after a change to its cells.
func sample(change func(cells map[string][]string)) []byte {
	cells := map[string][]string{}
	for _, name := range columnNames {
		cells[name] = slices.Repeat([]string{"1"}, 5)
	}
	first, second := hour.first.String(), (hour.first + slot).String()
	cells["HARPNUM"] = []string{"1", "1", "2", "2", "3"}
	cells["T_REC"] = []string{first, second, first, second, first}
	cells["LON_FWT"] = []string{"10", "10.1", "-40", "-39.9", "60"}
	change(cells)
	r := reply{Status: new(0), Count: new(5)}
	for name, values := range cells {
		r.Keywords = append(r.Keywords, column{name, values})
	}
	body, _ := json.Marshal(r)
	return body
}

func TestOneBadCell(t *testing.T) {
	for _, test := range []struct {
		key  string
		row  int
		cell string
		want string
	}{
		{"T_REC", 0, strings.Replace(hour.first.String(), "_TAI", ".000_TAI", 1), "1 1 2 2 3 map[]"},
		{"T_REC", 0, "junk", "1 2 2 3 map[Malformed:1]"},
		{"T_REC", 4, "junk", "1 1 2 2 3? map[]"},
		{"T_REC", 1, hour.first.String(), "1 2 2 3 map[Duplicate:1]"},
		{"T_REC", 1, (hour.last + slot).String(), "1 2 2 3 map[OutsidePeriod:1]"},
		{"HARPNUM", 2, "junk", "1 1 2 3 map[Malformed:1]"},
		{"HARPNUM", 4, "junk", "1 1 2 2 0? map[]"},
		{"QUALITY", 0, "junk", "1? 1 2 2 3 map[]"},
		{"QUALITY", 0, "0x80000400", "1? 1 2 2 3 map[]"},
		{"TOTUSJH", 4, "inf", "1 1 2 2 3? map[]"},
		{"TOTUSJH", 4, "1e999", "1 1 2 2 3? map[]"},
		{"TOTUSJH", 4, "MISSING", "1 1 2 2 3? map[]"},
		{"MEANALP", 0, unknownKeyword, "1 1 2 2 3 map[]"},
		{"USFLUX", 0, unknownKeyword, "error"},
		{"LON_FWT", 0, unknownKeyword, "error"},
	} {
		got := "error"
		if rows, err := hour.parseTable(sample(func(cells map[string][]string) { cells[test.key][test.row] = test.cell })); err == nil {
			got = ""
			for _, record := range rows.Records {
				if got += fmt.Sprint(record.HARP); !record.Quality.Usable() || math.IsNaN(record.Values[0]) {
					got += "?"
				}
				got += " "
			}
			got += fmt.Sprint(rows.Dropped)
		}
		if got != test.want {
			t.Errorf("%s = %q in row %d: got %s, want %s", test.key, test.cell, test.row, got, test.want)
		}
	}
}

func TestRepliesThatAreNotEmptyButBroken(t *testing.T) {
	for name, body := range map[string][]byte{
		"null":            []byte(`null`),
		"no count":        []byte(`{"status":0}`),
		"no status":       []byte(`{"count":0}`),
		"failed":          []byte(`{"count":0,"status":1}`),
		"no columns":      []byte(`{"count":999999999999,"status":0}`),
		"short column":    sample(func(cells map[string][]string) { cells["USFLUX"] = cells["USFLUX"][1:] }),
		"new time format": sample(func(cells map[string][]string) { cells["T_REC"] = slices.Repeat([]string{"2013-10-22T00:00Z"}, 5) }),
		"another time": sample(func(cells map[string][]string) {
			cells["T_REC"] = slices.Repeat([]string{(hour.last + day).String()}, 5)
		}),
	} {
		if rows, err := hour.parseTable(body); err == nil {
			t.Errorf("%s: accepted, with %d records", name, len(rows.Records))
		}
	}
}

func locationReply(path string) []byte {
	r := reply{Status: new(0), Count: new(1), Keywords: []column{{"T_REC", []string{hour.first.String()}}}}
	for _, name := range []string{"HARPNUM", "CDELT1", "RSUN_REF", "RSUN_OBS", "DSUN_OBS"} {
		r.Keywords = append(r.Keywords, column{name, []string{"1"}})
	}
	for _, segment := range magnetogram.Segments {
		r.Segments = append(r.Segments, column{string(segment), []string{path}})
	}
	body, _ := json.Marshal(r)
	return body
}

func TestOnlySUMPathsAreFetched(t *testing.T) {
	const good = "/SUM41/D280342572/S00010/Br.fits"
	for _, path := range []string{good, "/cgi-bin/x", "/SUM1/../x", "//other.test/SUM1/x", "/SUM1/x?y", "InvalidSegName"} {
		if _, err := parseLocation(locationReply(path), 1, hour.first); (err == nil) != (path == good) {
			t.Errorf("%s: %v", path, err)
		}
	}
	if _, err := parseLocation(locationReply(good), 1, hour.last); err == nil {
		t.Error("the maps of another time were accepted")
	}
}

func TestRecordedReplies(t *testing.T) {
	folder := realdata.Path(t, "services", "recorded", "jsoc") + "/"
	empty, err := os.ReadFile(folder + "rs_list.empty.json")
	if err != nil {
		t.Fatal(err)
	}
	if rows, err := hour.parseTable(empty); err != nil || len(rows.Records) != 0 {
		t.Errorf("the empty reply gave %v, %v", rows, err)
	}

	file, err := os.Open(folder + "rs_list.harp3604.all-keys.json.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unpacker, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	body, err := io.ReadAll(unpacker)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := anyTime.parseTable(body)
	if err != nil || len(rows.Records) != 1223 || rows.Damaged != 0 {
		t.Fatalf("got %v", err)
	}
	// The first row, as Python's json module reads it.
	first := rows.Records[0]
	if first.HARP != 3604 || first.Time.TAI().String() != "2014.01.08_03:12:00_TAI" || !slices.Equal(first.Regions, []solar.NOAA{11950}) ||
		first.Position.Lat != 11.241169 || first.Quality != 0 || first.Values[slices.Index(solar.Keywords, "USFLUX")] != 3.046883e+20 {
		t.Errorf("the first row is %+v", first)
	}
}

func FuzzReply(f *testing.F) {
	f.Add(sample(func(map[string][]string) {}))
	f.Add(sample(func(cells map[string][]string) { cells["T_REC"][4], cells["NOAA_ARS"][0] = "MISSING", "14062,14066" }))
	f.Add(locationReply("/SUM1/D1/Br.fits"))
	f.Fuzz(func(t *testing.T, body []byte) {
		_, _ = parseNewest(body)
		where, _ := parseLocation(body, 1, hour.first)
		for _, path := range where.paths {
			if !strings.HasPrefix(path, "/SUM") || strings.Contains(path, "/..") {
				t.Fatalf("accepted the path %q", path)
			}
		}
		rows, err := hour.parseTable(body)
		if err != nil {
			return
		}
		accounted := len(rows.Records)
		for _, n := range rows.Dropped {
			accounted += n
		}
		var all assembly
		all.add(rows, hour)
		if _, err := all.archive(); err != nil || accounted != rows.Sent {
			t.Fatalf("accounted for %d of %d rows: %v", accounted, rows.Sent, err)
		}
	})
}
