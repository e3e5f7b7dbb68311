package files

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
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

// sharpColumns reads the records of one file.
type sharpColumns struct {
	table                             *tabular.Table
	harp, observed, lat, lon, quality int
	// atomic says that a time with no zone is TAI.
	atomic  bool
	regions regionCells
	values  []int
}

func readSharp(name string, table *tabular.Table, thin thinning) (*sharpPart, error) {
	part := &sharpPart{name: name, simulated: table.Column(simulatedColumn) >= 0}
	c := sharpColumns{
		table: table, harp: table.Column(harpNames...), observed: table.Column(recordTimeNames...),
		lat: table.Column("LAT_FWT"), lon: table.Column("LON_FWT"), quality: table.Column("QUALITY"),
		regions: regionCells{columns: [2]int{table.Column("NOAA_ARS", "NOAA"), table.Column("NOAA_AR")}},
	}
	c.atomic = table.Column("T_REC") >= 0 && !strings.Contains(strings.ToUpper(table.Names()[c.observed]), "UT")
	if (c.lat < 0) != (c.lon < 0) {
		return nil, invalid.Errorf("%s has only one of LAT_FWT and LON_FWT; give both, or neither", name)
	}
	for _, feature := range knownFeatures {
		if column := table.Column(string(feature)); column >= 0 {
			c.values = append(c.values, column)
			part.records.Features = append(part.records.Features, feature)
		}
	}
	part.records.HasPositions, part.records.HasQuality = c.lat >= 0, c.quality >= 0

	var records []solar.Record
	for rows := table.NextBatch(); rows > 0; rows = table.NextBatch() {
		records = slices.Grow(records[:0], rows)[:rows]
		for row := range records {
			table.Seek(row)
			c.readAllButValues(&records[row])
		}
		c.readValues(records, &part.records, thin)
		for row := range records {
			part.records.Add(&records[row])
		}
		table.Kept(part.records.Bytes())
	}
	return part, table.Err()
}

func (c *sharpColumns) readAllButValues(record *solar.Record) {
	record.HARP, record.Time = readHARP(c.table, c.harp), readRecordTime(c.table, c.observed, c.atomic)
	record.Regions, record.Values = c.regions.read(c.table), record.Values[:0]
	if c.lat >= 0 {
		record.Position = solar.At(c.table.Number(c.lat), c.table.Number(c.lon))
	}
	if c.quality >= 0 {
		record.Quality = readQuality(c.table, c.quality)
	}
}

// thinning says that only the newest usable record of each step is wanted. The zero value wants all.
type thinning struct {
	step     solar.TAI
	maxAngle float64
	// No record from end on takes the place of one before it.
	end solar.Instant
}

func thinningFor(query source.Query) thinning {
	if query.Step < time.Second || query.MaxAngle == 0 {
		return thinning{}
	}
	return thinning{solar.TAI(query.Step / time.Second), query.MaxAngle, solar.InstantOf(query.Period.End.Add(-time.Nanosecond)) + 1}
}

// displaces reports whether a usable record at one time makes that at another needless.
func (t thinning) displaces(usable, other solar.Instant) bool {
	return other < usable && (usable.TAI()-1)/t.step == (other.TAI()-1)/t.step && usable < t.end == (other < t.end)
}

// readValues goes backwards, so that in a file in order of time it meets the newest record of a step first.
func (c *sharpColumns) readValues(records []solar.Record, builder *solar.ArchiveBuilder, thin thinning) {
	usable := map[solar.HARP]solar.Instant{}
	for row := len(records) - 1; row >= 0; row-- {
		record := &records[row]
		if at, found := usable[record.HARP]; found && thin.displaces(at, record.Time) {
			continue
		}
		c.table.Seek(row)
		for _, column := range c.values {
			record.Values = append(record.Values, c.table.Number(column))
		}
		if thin.step > 0 && builder.Usable(record, thin.maxAngle) {
			usable[record.HARP] = record.Time
		}
	}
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
	if cell := table.Cell(column); len(cell) > 2 && cell[0] == '0' && cell[1]|0x20 == 'x' {
		if mask, err := strconv.ParseUint(cell[2:], 16, 32); err == nil {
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
func mayBeHexadecimal(cell string) bool {
	mask, err := strconv.ParseUint(cell, 16, 32)
	return err == nil && mask != 0 && (cell[0] == '0' || strings.ContainsAny(cell, "eE"))
}

// regionCells reads NOAA_ARS and NOAA_AR, which seldom change from one row to the next.
type regionCells struct {
	columns [2]int
	last    [2]string
	regions []solar.NOAA
	parsed  memo[[]int]
}

func (r *regionCells) read(table *tabular.Table) []solar.NOAA {
	if cells := [2]string{table.Cell(r.columns[0]), table.Cell(r.columns[1])}; cells != r.last {
		r.last, r.regions = cells, nil
		for _, column := range r.columns {
			for _, number := range r.parsed.get(table, column, regionNumbers) {
				r.regions = append(r.regions, solar.FullNOAA(number))
			}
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
