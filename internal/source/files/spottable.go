package files

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

type spotColumns struct {
	table                                   *tabular.Table
	year, month                             int
	day, region, kind, location, lat, lon   int
	area, mcIntosh, magnetic, count, extent int
	// swpc marks the layout of SWPC's feed, and eastward its longitudes.
	swpc, eastward bool

	days      memo[stamp]
	regions   memo[[]int]
	spotless  memo[bool]
	locations memo[location]
	classes   memo[solar.McIntosh]
	magnetics memo[solar.Magnetic]
}

// readSpotTable returns a report for each run of rows of one date.
func readSpotTable(table *tabular.Table) (reports solar.SpotReports, err error) {
	c := spotColumns{
		table: table, day: table.Find(reportDateRole), region: table.Find(groupRole), kind: table.Find(kindRole),
		location: table.Find(positionRole), lat: table.Find(groupLatRole), lon: table.Find(groupLonRole),
		area: table.Find(areaRole), mcIntosh: table.Find(mcIntoshRole), magnetic: table.Find(magneticRole),
		count: table.Find(countRole), extent: table.Find(extentRole),
	}
	if c.year, c.month = -1, -1; table.Column("day") == c.day {
		c.year, c.month = table.Find(yearRole), table.Find(monthRole)
	}
	if c.swpc = table.Column(observedDate) == c.day; c.swpc && c.lon < 0 {
		c.lon, c.eastward = table.Find(role("longitude", "longitude")), true
	}
	if c.location < 0 && (c.lat < 0 || c.lon < 0) {
		return nil, table.Ask("the groups have no position like S16E22, and a longitude must count westward from the central meridian", groupLatRole, groupLonRole)
	}
	simulated := table.Column(simulatedColumn) >= 0
	const rowBytes = 256
	for rows := 1; table.Next(); rows++ {
		table.Kept(rows * rowBytes)
		at := c.readTime()
		day := at.Truncate(24 * time.Hour)
		if c.swpc {
			day = day.AddDate(0, 0, 1)
		}
		issued := solar.Later(at, day.Add(solar.SpotReportDelay))
		if len(reports) == 0 || !reports[len(reports)-1].Issued.Equal(issued) {
			reports = append(reports, solar.SpotReport{Day: day, Issued: issued, Simulated: simulated})
		}
		if group, spotted := c.readGroup(day); spotted {
			report := &reports[len(reports)-1]
			report.Groups = append(report.Groups, group)
		}
	}
	return reports, table.Err()
}

func (c *spotColumns) readTime() time.Time {
	var at stamp
	if min(c.year, c.month) >= 0 {
		at = stampOf(c.table.Date(c.year, c.month, c.day))
	} else {
		at = c.days.get(c.table, c.day, func(table *tabular.Table, column int) stamp { return stampOf(table.Time(column)) })
	}
	if !at.dated() {
		c.table.Reject(c.day, "is not a date; give the report's, like 2014-10-20")
	}
	return solar.Instant(at.seconds).Time()
}

// parseSpotless reports whether a row shows only that its day had a report, as that of a plage does.
func parseSpotless(table *tabular.Table, column int) bool {
	return slices.Contains([]string{"plage", "plages", "halphaplage", "spotless", "ia", "ii"}, tabular.Key(table.Text(column)))
}

// readGroup takes a row that leaves the size blank for a group of any size, unless the table says that it is a plage.
func (c *spotColumns) readGroup(day time.Time) (group solar.SpotGroup, spotted bool) {
	// A summary says None where it has no group.
	if c.spotless.get(c.table, c.kind, parseSpotless) || strings.EqualFold(c.table.Cell(c.region), "None") && c.table.Cell(c.area) == "" {
		return group, false
	}
	const largestArea, mostSpots, longest = 10_000, 1000, 180
	area, sized := c.whole(c.area, largestArea, "an area in millionths of a hemisphere")
	count, counted := c.whole(c.count, mostSpots, "a number of spots")
	extent, _ := c.whole(c.extent, longest, "a length in degrees")
	if c.swpc && !sized && !counted {
		return group, false
	}
	if sized {
		group.Spots = &solar.Spots{
			Area: area, Count: count, Extent: extent,
			McIntosh: c.classes.get(c.table, c.mcIntosh, parseMcIntosh), Magnetic: c.magnetics.get(c.table, c.magnetic, parseMagnetic),
		}
	}
	// Region 10000 is written 0000, which elsewhere means none.
	numbers := c.regions.get(c.table, c.region, regionNumbers)
	if len(numbers) == 1 {
		group.Region = solar.NOAAOn(numbers[0], day)
	} else if len(numbers) == 0 && c.table.Text(c.region) != "" {
		group.Region = solar.NOAAOn(0, day)
	}
	if group.Region == 0 {
		c.table.Reject(c.region, "is not one NOAA region number; write it like 12192. For a day without spots, write spotless in a column named kind")
	}
	group.Position = c.readPosition()
	return group, true
}

// whole refuses fractions, which are the sign of a column that has been scaled.
func (c *spotColumns) whole(column int, most float64, what string) (value int, given bool) {
	number := c.table.Number(column)
	if math.IsNaN(number) {
		return 0, false
	}
	if number < 0 || number > most || number != math.Trunc(number) {
		c.table.Reject(column, "is not "+what+"; give the report's whole number, or leave it empty")
	}
	return int(number), true
}

func (c *spotColumns) readPosition() solar.Position {
	if place := c.locations.get(c.table, c.location, parseLocation); place.Known {
		return place.Position
	}
	const highest, farthest = 90, 130
	lat, lon := c.table.Number(c.lat), c.table.Number(c.lon)
	if math.Abs(lat) > highest {
		c.table.Reject(c.lat, "is not a latitude; give degrees, north positive")
	}
	if math.Abs(lon) > farthest {
		c.table.Reject(c.lon, "is far behind the limb; give degrees west of the central meridian, not a Carrington longitude")
	}
	if c.eastward {
		lon = -lon
	}
	return solar.At(lat, lon)
}

func parseMcIntosh(table *tabular.Table, column int) solar.McIntosh {
	class := solar.ParseMcIntosh(table.Text(column))
	if class == "" && table.Text(column) != "" {
		table.Reject(column, "is not a McIntosh class; write it like Fkc, or leave it empty")
	}
	return class
}

func parseMagnetic(table *tabular.Table, column int) solar.Magnetic {
	class := solar.ParseMagnetic(table.Text(column))
	if class == "" && table.Text(column) != "" {
		table.Reject(column, "is not a magnetic class; write it like Beta-Gamma or BG, or leave it empty")
	}
	return class
}
