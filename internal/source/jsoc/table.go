package jsoc

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

// The columns that come before solar.Keywords.
const (
	harpColumn = iota
	timeColumn
	qualityColumn
	regionColumn
	regionsColumn
	latColumn
	lonColumn
	firstFeature
)

var (
	columnNames = func() []string {
		names := []string{"HARPNUM", "T_REC", "QUALITY", "NOAA_AR", "NOAA_ARS", "LAT_FWT", "LON_FWT"}
		for _, keyword := range solar.Keywords {
			names = append(names, string(keyword))
		}
		return names
	}()
	recordKeys = strings.Join(columnNames, ",")
)

const (
	// noData is the QUALITY of a record that says only that a region was there.
	noData solar.Quality = 0x80000000
	// samePatch is how near, in degrees, a row must be to its neighbour to pass for the same HARP.
	samePatch = 2
)

// table is the rows of a span, with no HARP and time repeated.
type table struct {
	Records []solar.Record
	Dropped solar.Tally
	// Sent counts the rows of the reply, and Damaged those with a cell that could not be read.
	Sent, Damaged int
}

// row is a record in which an unreadable HARP or time is zero.
type row struct {
	solar.Record
	damaged bool
}

func (r *row) identified() bool { return r.HARP != 0 && r.Time != 0 }

// parseTable reads a reply to a request for the span.
func (s span) parseTable(body []byte) (*table, error) {
	r, err := parseReply(body)
	if err != nil {
		return nil, err
	}
	result := &table{Sent: *r.Count}
	if result.Sent == 0 {
		return result, nil
	}
	columns := make([][]string, len(columnNames))
	for i, name := range columnNames {
		// The paper's keywords come first. A series may lack any of the others.
		if columns[i], err = r.cells(r.Keywords, name); err != nil && i < firstFeature+len(solar.PaperKeywords) {
			return nil, err
		}
	}
	rows := make([]row, result.Sent)
	for i := range rows {
		if rows[i] = parseRow(columns, i); rows[i].damaged {
			result.Damaged++
		}
	}
	if err := upstream.CheckShape(result.Damaged, result.Sent); err != nil {
		return nil, err
	}
	result.keep(rows, s)
	if len(result.Records) == 0 {
		return nil, errors.New("none of its rows is from the time asked for")
	}
	return result, nil
}

// keep takes the rows within the span. A row that cannot be identified is dropped if other rows show its
// region; otherwise it stays as a record without data, so that the region is not taken to be absent.
func (t *table) keep(rows []row, wanted span) {
	type identity struct {
		harp solar.HARP
		time solar.Instant
	}
	place := make(map[identity]int, len(rows))
	put := func(record solar.Record) {
		id := identity{record.HARP, record.Time}
		if at, repeated := place[id]; repeated {
			t.Records[at] = record
			t.Dropped.Add(solar.Duplicate, 1)
			return
		}
		place[id] = len(t.Records)
		t.Records = append(t.Records, record)
	}
	for i, r := range rows {
		switch {
		case r.Time != 0 && !wanted.contains(r.Time.TAI()):
			t.Dropped.Add(solar.OutsidePeriod, 1)
		case r.identified():
			put(r.Record)
		case wanted == anyTime || slices.ContainsFunc(rows[max(0, i-1):min(len(rows), i+2)], r.shownBy):
			t.Dropped.Add(solar.Malformed, 1)
		default:
			if r.Time == 0 {
				r.Time = wanted.last.UTC()
			}
			r.Quality = noData
			put(r.Record)
		}
	}
}

// shownBy reports whether a neighbour in the reply, which is in order of HARP, is a sound row of r's patch.
func (r *row) shownBy(neighbour row) bool {
	switch {
	case !neighbour.identified():
		return false
	case r.HARP != 0:
		return r.HARP == neighbour.HARP
	}
	return r.Position.Known && neighbour.Position.Known && r.Position.Distance(neighbour.Position) < samePatch
}

func parseRow(columns [][]string, i int) row {
	var r row
	number := func(column int) float64 {
		if columns[column] == nil {
			return math.NaN()
		}
		value, ok := parseNumber(columns[column][i])
		r.damaged = r.damaged || !ok
		return value
	}
	if harp, err := strconv.ParseInt(columns[harpColumn][i], 10, 32); err == nil && harp > 0 {
		r.HARP = solar.HARP(harp)
	}
	if reading, err := parseTime(columns[timeColumn][i]); err == nil {
		r.Time = reading.UTC()
	}
	r.damaged = !r.identified()

	r.Quality = noData
	if quality, err := strconv.ParseUint(columns[qualityColumn][i], 0, 32); err == nil {
		r.Quality = solar.Quality(quality)
	} else if columns[qualityColumn][i] != "MISSING" {
		r.damaged = true
	}
	r.addRegions(columns[regionColumn][i])
	r.addRegions(columns[regionsColumn][i])
	r.Position = solar.At(number(latColumn), number(lonColumn))
	r.Values = make([]float64, len(solar.Keywords))
	for k := range r.Values {
		r.Values[k] = number(firstFeature + k)
	}
	return r
}

func (r *row) addRegions(cell string) {
	const most = 32
	for text := range strings.SplitSeq(cell, ",") {
		if text = strings.TrimSpace(text); text == "" || text == "MISSING" {
			continue
		}
		number, err := strconv.ParseUint(text, 10, 16)
		if region := solar.FullNOAA(int(number)); err != nil || len(r.Regions) == most {
			r.damaged = true
		} else if region != 0 && !slices.Contains(r.Regions, region) {
			r.Regions = append(r.Regions, region)
		}
	}
}
