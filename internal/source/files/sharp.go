package files

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

var (
	harpNames       = []string{"HARPNUM", "HARP", "HARP_NUMBER"}
	recordTimeNames = []string{"T_REC", "time", "timestamp", "datetime"}
	sharpRequired   = [][]string{harpNames, recordTimeNames}
	knownFeatures   = slices.Concat(solar.Keywords, solar.MapFeatures)
)

const simulatedColumn = "SIMULATED"

// sharpPart is the records of one file.
type sharpPart struct {
	name      string
	records   solar.ArchiveBuilder
	simulated bool
}

func readSharp(name string, table *tabular.Table) (*sharpPart, error) {
	part := &sharpPart{name: name, simulated: table.Column(simulatedColumn) >= 0}
	harp, observed := table.Column(harpNames...), table.Column(recordTimeNames...)
	// T_REC is on the atomic clock, unless its title is like "T_REC (UTC)".
	isTRec := table.Column("T_REC") >= 0 && !strings.Contains(strings.ToUpper(table.Names()[observed]), "UT")
	lat, lon, quality := table.Column("LAT_FWT"), table.Column("LON_FWT"), table.Column("QUALITY")
	if (lat < 0) != (lon < 0) {
		return nil, invalid.Errorf("%s has only one of LAT_FWT and LON_FWT; give both, or neither", name)
	}
	regions := regionCells{columns: [2]int{table.Column("NOAA_ARS", "NOAA"), table.Column("NOAA_AR")}}
	var values []int
	for _, feature := range knownFeatures {
		if column := table.Column(string(feature)); column >= 0 {
			values = append(values, column)
			part.records.Features = append(part.records.Features, feature)
		}
	}
	part.records.HasPositions, part.records.HasQuality = lat >= 0, quality >= 0

	record := solar.Record{Values: make([]float64, len(values))}
	for table.Next() {
		record.HARP = readHARP(table, harp)
		record.Time = readRecordTime(table, observed, isTRec)
		record.Regions = regions.read(table)
		if lat >= 0 {
			record.Position = solar.At(table.Number(lat), table.Number(lon))
		}
		if quality >= 0 {
			record.Quality = readQuality(table, quality)
		}
		table.Numbers(record.Values, values)
		part.records.Add(&record)
	}
	return part, table.Err()
}

func readHARP(table *tabular.Table, column int) solar.HARP {
	number, _ := table.TryNumber(column)
	if number != math.Trunc(number) || number < 0 || number > math.MaxInt32 {
		table.Reject(column, "is not a HARP number; write it like 377")
	}
	return solar.HARP(number)
}

func readRecordTime(table *tabular.Table, column int, isTRec bool) solar.Instant {
	seconds, clock := table.Time(column)
	if clock == tabular.NoTime {
		table.Reject(column, "is not a time; write it like 2011.02.15_02:00:00_TAI")
	}
	if clock == tabular.TAI || isTRec && clock != tabular.UTC {
		return solar.TAI(seconds).UTC()
	}
	return solar.Instant(seconds)
}

func readQuality(table *tabular.Table, column int) solar.Quality {
	const noData = 0x80000000
	if cell := table.Bytes(column); len(cell) > 2 && cell[0] == '0' && cell[1]|0x20 == 'x' {
		if mask, err := strconv.ParseUint(string(cell[2:]), 16, 32); err == nil {
			return solar.Quality(mask)
		}
	} else if len(cell) == 8 && mayBeHexadecimal(cell) {
		table.Reject(column, "could be hexadecimal or decimal; start it with 0x, or drop the leading zeros")
	}
	mask, ok := table.TryNumber(column)
	switch {
	case ok && math.IsNaN(mask):
		return noData
	case mask != math.Trunc(mask) || mask < math.MinInt32 || mask > math.MaxUint32:
		table.Reject(column, "is not a 32-bit mask; write it like 0x00000400 or 1024")
	}
	return solar.Quality(int64(mask)) // some tools save the mask as a signed number
}

// mayBeHexadecimal reports a mask that has lost its 0x, such as 00010000 or 4E000000.
func mayBeHexadecimal(cell []byte) bool {
	mask, err := strconv.ParseUint(string(cell), 16, 32)
	return err == nil && mask != 0 && (cell[0] == '0' || bytes.ContainsAny(cell, "eE"))
}

// regionCells reads NOAA_ARS and NOAA_AR, which seldom change from one row to the next.
type regionCells struct {
	columns [2]int
	last    [2][]byte
	regions []solar.NOAA
	parsed  memo[[]int]
}

func (r *regionCells) read(table *tabular.Table) []solar.NOAA {
	if bytes.Equal(table.Bytes(r.columns[0]), r.last[0]) && bytes.Equal(table.Bytes(r.columns[1]), r.last[1]) {
		return r.regions
	}
	r.regions = r.regions[:0]
	for i, column := range r.columns {
		r.last[i] = append(r.last[i][:0], table.Bytes(column)...)
		for _, number := range r.parsed.get(table, column, regionNumbers) {
			r.regions = append(r.regions, solar.FullNOAA(number))
		}
	}
	return r.regions
}

func joinSharp(parts []*sharpPart) (*solar.Archive, error) {
	first := parts[0]
	for _, part := range parts[1:] {
		if err := sameColumns(first.name, first.records.Features, part.name, part.records.Features); err != nil {
			return nil, err
		}
		first.records.Absorb(&part.records)
		first.simulated = first.simulated || part.simulated
	}
	name := describeFiles(first.name, len(parts))
	archive, err := first.records.Archive()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(archive.Tracks) == 0 {
		return nil, invalid.Errorf("%s: there are no rows under the header; export the records again", name)
	}
	archive.Simulated = first.simulated
	return archive, nil
}

func sameColumns[T ~string](nameA string, a []T, nameB string, b []T) error {
	var odd []string
	for _, column := range slices.Concat(a, b) {
		if !slices.Contains(a, column) || !slices.Contains(b, column) {
			odd = append(odd, string(column))
		}
	}
	if odd != nil {
		return invalid.Errorf("only one of %s and %s has %.200s; give all files the same columns", nameA, nameB, strings.Join(odd, ", "))
	}
	return nil
}

func describeFiles(first string, count int) string {
	if count > 1 {
		return fmt.Sprintf("%s and %d more", first, count-1)
	}
	return first
}
