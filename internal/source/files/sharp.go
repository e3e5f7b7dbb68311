package files

import (
	"context"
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

// sharpPart is the records of one file.
type sharpPart struct {
	name    string
	records solar.ArchiveBuilder
	// byRegion says that NOAA's numbers stand in for HARP numbers.
	simulated, byRegion bool
	dropped             solar.Tally
	nameless            []solar.Instant
}

// sharpWanted says what to read beside the keywords, and what to leave unread.
type sharpWanted struct {
	own  []solar.Feature
	thin thinning
}

// sharpColumns reads the records of one file.
type sharpColumns struct {
	table             *tabular.Table
	patch             patchColumns
	observed, quality int
	date              dateColumns
	// lat and lon have one column each, or the two edges of the patch.
	lat, lon []int
	// atomic says that a time with no zone is TAI.
	atomic bool
	values []int
	// unsigned has the places in values of the paper's keywords, none of which can be negative.
	unsigned []int
	// valued counts the records whose values were read, and scaled those with a small negative one among these.
	valued, scaled int
}

func readSharpFile(ctx context.Context, in *input, wanted sharpWanted) (*sharpPart, error) {
	kind, named := sharpTable, patchNamed(in.name)
	if named != (patchName{}) {
		kind.Required = [][]tabular.Role{slices.Concat(kind.Required[0], featureRoles), kind.Required[1]}
	}
	table, err := in.openTable(ctx, kind)
	if err != nil {
		return nil, err
	}
	c, err := findSharpColumns(table, named)
	if err != nil {
		return nil, err
	}
	part := &sharpPart{name: in.name, simulated: table.Column(simulatedColumn) >= 0, byRegion: c.patch.byRegion()}
	take := func(feature solar.Feature, column int) {
		if column >= 0 {
			c.values, part.records.Features = append(c.values, column), append(part.records.Features, feature)
		}
	}
	for i, role := range featureRoles {
		take(knownFeatures[i], table.Find(role))
	}
	c.unsigned = solar.Indexes(solar.PaperKeywords, part.records.Features)
	for _, feature := range wanted.own {
		take(feature, table.Column(string(feature)))
	}
	part.records.HasPositions, part.records.HasQuality = c.lat != nil, c.quality >= 0

	var records []solar.Record
	for rows := table.NextBatch(); rows > 0; rows = table.NextBatch() {
		records = slices.Grow(records[:0], rows)[:rows]
		for row := range records {
			table.Seek(row)
			c.readAllButValues(&records[row])
		}
		c.readValues(records, &part.records, wanted.thin)
		for row := range records {
			part.add(&records[row])
		}
		table.Kept(part.records.Bytes() + 8*len(part.nameless))
	}
	// Negative values count as missing, so of standardised ones only the large would be left.
	const fewestToJudge = 3
	if table.Err() == nil && c.scaled >= fewestToJudge && 4*c.scaled > c.valued {
		return nil, invalid.Errorf("%s: %d records have a negative value of a keyword that cannot be negative, so the values seem standardised; "+
			"give them in JSOC's units or, if the rows have labels, as spec.table", in.name, c.scaled)
	}
	return part, table.Err()
}

func (p *sharpPart) add(record *solar.Record) {
	if record.HARP != noPatch {
		p.records.Add(record)
		return
	}
	if p.dropped.Add(NoPatch, 1); record.Time != 0 {
		p.nameless = append(p.nameless, record.Time)
	}
}

func findSharpColumns(table *tabular.Table, named patchName) (c *sharpColumns, err error) {
	c = &sharpColumns{table: table, date: findDate(table), observed: table.Find(recordTimeRole), quality: table.Find(qualityRole)}
	title := table.Names()[c.observed]
	c.atomic = slices.Contains([]string{"trec", "tobs"}, tabular.Key(title)) && !strings.Contains(strings.ToUpper(title), "UT")
	switch lat, lon := table.Find(patchLatRole), table.Find(patchLonRole); {
	case (lat < 0) != (lon < 0):
		return nil, table.Ask("there is only one of LAT_FWT and LON_FWT; give both, or neither", patchLatRole, patchLonRole)
	case lat >= 0:
		c.lat, c.lon = []int{lat}, []int{lon}
	default:
		var box []int
		for _, edge := range boxRoles {
			box = append(box, table.Find(edge))
		}
		if slices.Min(box) >= 0 {
			c.lat, c.lon = box[:2], box[2:]
		}
	}
	c.patch, err = findPatch(table, named, c)
	return c, err
}

func (c *sharpColumns) readAllButValues(record *solar.Record) {
	record.Values, record.Time = record.Values[:0], 0
	record.HARP, record.Regions = c.patch.read(c.table, c)
	if record.HARP == noPatch && !slices.ContainsFunc(c.values, func(column int) bool { return c.table.Text(column) != "" }) {
		return // an outer join leaves such rows
	}
	record.Time = c.readTime(c.table)
	if c.lat != nil {
		record.Position = solar.At(c.middle(c.lat), c.middle(c.lon))
	}
	if c.quality >= 0 {
		record.Quality = readQuality(c.table, c.quality)
	}
}

func (c *sharpColumns) middle(columns []int) (mean float64) {
	for _, column := range columns {
		mean += c.table.Number(column) / float64(len(columns))
	}
	return mean
}

func (c *sharpColumns) readTime(table *tabular.Table) solar.Instant {
	var at stamp
	if c.date.present() && c.date.date != c.observed {
		at = c.date.readStamp(table, c.observed)
	} else {
		at = stampOf(table.Time(c.observed))
	}
	if at.undated {
		at = dateStamp(table, c.observed, at, c.date)
	} else if at.clock == tabular.DateOnly && c.date.hour >= 0 {
		at = c.date.readHour(table).on(at)
	}
	if at.clock == tabular.NoTime {
		table.Reject(c.observed, "is not a time; write it like 2011.02.15_02:00:00_TAI")
	}
	if at.clock == tabular.TAI || c.atomic && at.clock != tabular.UTC {
		return solar.TAI(at.seconds).UTC()
	}
	return solar.Instant(at.seconds)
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
		if at, found := usable[record.HARP]; record.HARP == noPatch || found && thin.displaces(at, record.Time) {
			continue
		}
		c.table.Seek(row)
		for _, column := range c.values {
			record.Values = append(record.Values, c.table.Number(column))
		}
		c.valued++
		if slices.ContainsFunc(c.unsigned, func(i int) bool { return i >= 0 && seemsScaled(record.Values[i]) }) {
			c.scaled++
		}
		if thin.step > 0 && builder.Usable(record, thin.maxAngle) {
			usable[record.HARP] = record.Time
		}
	}
}

// seemsScaled tells a value below the mean from a fill value, such as -1 or -9999.9.
func seemsScaled(value float64) bool { return value < 0 && value > -9 && value != -1 }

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
