package files

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

// maxDoubts is the most entries of blank class that a file may have.
const maxDoubts = 2000

type flareColumns struct {
	table        *tabular.Table
	times        flareTimes
	class        classColumns
	kind, region int
	places       []int
	latLon       [][2]int
	regions      memo[[]int]
	locations    memo[location]
}

// namesPeak matches the key of a column that may be the peak's under a name of its own.
var namesPeak = regexp.MustCompile(`peak|max`)

func findFlareColumns(table *tabular.Table) (*flareColumns, error) {
	c := &flareColumns{
		table: table, class: findClass(table), kind: table.Find(typeRole), region: table.Find(regionRole), places: table.FindAll(positionRole),
		times: flareTimes{table.Find(startRole), table.Find(peakRole), table.Find(endRole), table.Find(peakDateRole), findDate(table)},
	}
	for i := range flareLatRole.Titles {
		lat, lon := flareLatRole, flareLonRole
		lat.Titles, lon.Titles = lat.Titles[i:i+1], lon.Titles[i:i+1]
		if pair := [2]int{table.Find(lat), table.Find(lon)}; min(pair[0], pair[1]) >= 0 {
			c.latLon = append(c.latLon, pair)
		}
	}
	if c.region < 0 && c.places == nil && c.latLon == nil {
		return nil, table.Ask("no column is named noaa_ar or position, so no flare could be tied to a region", originRole)
	}
	if c.times.peak < 0 && c.times.start < 0 {
		c.times.peak = c.times.date.hour
	}
	// The start stands in for the peak only in a list that plainly has none.
	for column, title := range table.Names() {
		if c.times.peak < 0 && table.RoleOf(column) == "" && namesPeak.MatchString(tabular.Key(title)) {
			return nil, table.Ask("no column is named peak", peakRole)
		}
	}
	return c, nil
}

func readFlareTable(table *tabular.Table, scale solar.Scale) (part flarePart, err error) {
	c, err := findFlareColumns(table)
	if err != nil {
		return part, err
	}
	if table.Column("xrsb_irrad") >= 0 { // NCEI's science reports
		scale = cmp.Or(scale, solar.ScaleCurrent)
	}
	// The HEK leaves the class blank for other instruments' reports. Elsewhere, a blank could be any flare.
	class := c.class.classes[0]
	if class < 0 {
		class = c.class.flux
	}
	blanksAreHarmless := table.Column("fl_goescls") == class
	for table.Next() {
		if c.class.written().Class == 0 && slices.Contains(otherEvents, strings.ToUpper(table.Cell(c.kind))) {
			part.Dropped.Add(OtherEvent, 1)
			continue
		}
		flare := solar.Flare{Class: c.class.read(len(part.Flares)), Scale: cmp.Or(scale, solar.ScaleAsReported)}
		if flare.Class == 0 {
			part.Dropped.Add(NoClass, 1)
			if table.Text(class) == "" && !blanksAreHarmless {
				if len(part.Doubts) == maxDoubts {
					table.Reject(class, fmt.Sprintf("is blank, and %d classes before it are too; fill them in, or remove the rows that are not GOES flares", maxDoubts))
				}
				c.readTimes(&flare)
				part.Doubts = append(part.Doubts, solar.Period{Start: flare.Peak, End: flare.Peak})
			}
			continue
		}
		c.readTimes(&flare)
		c.readOrigin(&flare)
		part.Flares = append(part.Flares, flare)
		table.Kept(2 * flareBytes * len(part.Flares)) // merging makes a further copy
	}
	if table.Err() != nil {
		return part, table.Err()
	}
	return part, c.class.finish(part.Flares)
}

func (s stamp) time() time.Time {
	switch s.clock {
	case tabular.NoTime:
		return time.Time{}
	case tabular.TAI:
		return solar.TAI(s.seconds).UTC().Time()
	}
	return solar.Instant(s.seconds).Time()
}

func (c *flareColumns) readTimes(flare *solar.Flare) {
	stamps := c.times.read(c.table)
	// A flare placed some minutes early does less harm than one left out.
	timed := solar.Flare{Start: stamps[0].time(), Peak: cmp.Or(stamps[1].time(), stamps[0].time()), End: stamps[2].time()}.AcrossMidnight()
	if flare.Peak = timed.Peak; flare.Peak.IsZero() {
		c.table.Reject(max(c.times.peak, c.times.start), "is not a time; give the flare's peak, like 2011-02-15T01:56:00Z")
	}
	if !timed.Start.After(flare.Peak) {
		flare.Start = timed.Start
	}
	if !timed.End.Before(flare.Peak) {
		flare.End = timed.End
	}
}

// readOrigin takes the first region and the first position that are known. Lists write an unknown one as (0, 0).
func (c *flareColumns) readOrigin(flare *solar.Flare) {
	var number int
	if numbers := c.regions.get(c.table, c.region, regionNumbers); len(numbers) > 1 {
		c.table.Reject(c.region, "names several regions; give one for each flare")
	} else if len(numbers) == 1 {
		number = numbers[0]
	}
	take := func(position solar.Position) {
		if !flare.Position.Known && (position.Lat != 0 || position.Lon != 0) {
			flare.Position = position
		}
	}
	for _, column := range c.places {
		place := c.locations.get(c.table, column, parseLocation)
		number = cmp.Or(number, place.region)
		take(place.Position)
	}
	for _, pair := range c.latLon {
		if !flare.Position.Known {
			take(heliographic(c.table, pair, c.table.Number(pair[0]), c.table.Number(pair[1])))
		}
	}
	if number != 0 {
		flare.Region = solar.NOAAOn(number, flare.Peak)
	}
}

// heliographic refuses coordinates that show the column to be of another kind, since its other rows would pass for
// places on the disk. A fill value such as -9999 is an unknown position.
func heliographic(table *tabular.Table, columns [2]int, lat, lon float64) solar.Position {
	position := solar.At(lat, lon)
	filled := func(value float64) bool {
		return slices.Contains([]float64{99, 999}, math.Abs(value)) || math.Abs(value) > 2000
	}
	if !position.Known && !math.IsNaN(lat+lon) && !filled(lat) && !filled(lon) {
		column := columns[1]
		if math.Abs(lat) > 90 {
			column = columns[0]
		}
		table.Reject(column, fmt.Sprintf("is in arcseconds, or a Carrington longitude; give degrees north and west of the disk's centre, "+
			"or leave the column out beside files: `columns: {%s: \"\"}`", table.RoleOf(column)))
	}
	return position
}

// location is a position and, as SolarSoft writes it in S20W04 ( 1158 ), perhaps a region.
type location struct {
	solar.Position
	region int
}

var (
	lonLatPattern = regexp.MustCompile(`^(?:POINT ?)?[(\[] *(-?\d+(?:\.\d*)?) *[,; ] *(-?\d+(?:\.\d*)?) *[)\]]$`)
	regionSuffix  = regexp.MustCompile(` *\( *(\d{0,5}) *\)$`)
)

func parseLocation(table *tabular.Table, column int) (place location) {
	text := table.Text(column)
	if parts := regionSuffix.FindStringSubmatch(text); parts != nil {
		place.region, _ = strconv.Atoi(parts[1]) // 0 if there is none
		text = strings.TrimSuffix(text, parts[0])
	}
	// These are NOAA's marks for an overflow and for no value, and the band that SWPC writes in an X-ray flare's place.
	if text == "" || strings.ContainsAny(text, "*/") || text == "1-8A" {
		return place
	}
	if parts := lonLatPattern.FindStringSubmatch(text); parts != nil {
		lon, _ := strconv.ParseFloat(parts[1], 64) // the pattern admits only numbers
		lat, _ := strconv.ParseFloat(parts[2], 64)
		place.Position = heliographic(table, [2]int{column, column}, lat, lon)
		return place
	}
	var err error
	if place.Position, err = solar.ParsePosition(strings.ReplaceAll(text, "°", "")); err != nil {
		table.Reject(column, "is not a position; write it like S16E22 or (-22, -16), or leave it empty")
	}
	return place
}
