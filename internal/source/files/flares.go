package files

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// FlareOptions declare what a flare list does not say itself.
type FlareOptions struct {
	// Scale is that of the classes. Empty means AsReported, but Current for NCEI's science reports.
	Scale solar.Scale
	// Coverage is when the list is complete; an open end stands for the first or last event.
	// Without it, each file covers its first event to its last, but for plain holes.
	Coverage []solar.Period
}

// NoClass counts entries with no GOES class, such as the HEK's from other instruments.
const NoClass solar.Reason = "NoClass"

const (
	maxFlareRows = 1_000_000
	flareBytes   = 128
	// maxDoubts is the most entries of blank class that a file may have.
	maxDoubts = 2000
)

// The names of each column, the preferred one first.
var (
	peakNames     = []string{"peak", "peak_time", "time_peak", "event_peaktime", "max_time", "max_datetime", "time"}
	classNames    = []string{"class", "goes_class", "fl_goescls", "flare_class", "xray_class", "max_class", "class_type"}
	startNames    = []string{"start", "start_time", "time_start", "event_starttime", "begin_time", "begin_datetime"}
	endNames      = []string{"end", "end_time", "time_end", "event_endtime", "end_datetime"}
	regionNames   = []string{"noaa_ar", "noaa_active_region", "ar_noaanum", "active_region", "active_region_num", "noaa", "region", "nar", "ar"}
	locationNames = []string{"position", "goes_location", "loc1", "source_location", "location"}
	// A plain "longitude" is not among these, because NOAA's counts eastward and the others westward.
	lonLatNames = [][2]string{
		{"hgs_x", "hgs_y"},
		{"flare_loc_swpc_hgs_lon", "flare_loc_swpc_hgs_lat"},
		{"flare_loc_xrs_hgs_lon", "flare_loc_xrs_hgs_lat"},
	}
)

func flareTable() tabular.Options {
	return tabular.Options{Required: [][]string{peakNames, classNames}, Quota: tabular.NewQuota(maxFlareRows)}
}

// ParseFlares reads one flare list in any of the accepted layouts. The name is used in messages.
// A list with no events is an error unless its coverage is declared.
func ParseFlares(ctx context.Context, name string, r tabular.File, options FlareOptions) (solar.FlareList, error) {
	table, err := tabular.Open(ctx, name, r, flareTable())
	if err != nil {
		return solar.FlareList{}, err
	}
	part, err := readFlares(name, table, options.Scale)
	if err != nil {
		return solar.FlareList{}, err
	}
	return joinFlares([]flarePart{part}, options.Coverage)
}

// flarePart is the flares of one file, the preferred copy of each first.
type flarePart struct {
	name   string
	flares []solar.Flare
	// doubts are the peaks of entries whose class is blank.
	doubts  []solar.Period
	dropped solar.Tally
}

type flareColumns struct {
	table                                           *tabular.Table
	peak, class, flux, start, end, region, location int
	lonLat                                          [][2]int
	classes                                         memo[solar.Class]
	regions                                         memo[[]int]
	locations                                       memo[solar.Position]
}

func readFlares(name string, table *tabular.Table, scale solar.Scale) (flarePart, error) {
	c := flareColumns{
		table: table, peak: table.Column(peakNames...), class: table.Column(classNames...), flux: table.Column("xrsb_irrad"),
		start: table.Column(startNames...), end: table.Column(endNames...),
		region: table.Column(regionNames...), location: table.Column(locationNames...),
	}
	for _, names := range lonLatNames {
		if lon, lat := table.Column(names[0]), table.Column(names[1]); lon >= 0 && lat >= 0 {
			c.lonLat = append(c.lonLat, [2]int{lon, lat})
		}
	}
	part := flarePart{name: name}
	if c.region < 0 && c.location < 0 && c.lonLat == nil {
		return part, invalid.Errorf("%s: no column is named noaa_ar or position, so no flare could be tied to a region; add or rename a column", name)
	}
	if c.flux >= 0 {
		scale = cmp.Or(scale, solar.ScaleCurrent)
	}
	for table.Next() {
		flare := solar.Flare{Class: c.readClass(), Scale: cmp.Or(scale, solar.ScaleAsReported)}
		if flare.Class == 0 {
			part.dropped.Add(NoClass, 1)
			// The HEK leaves the class blank for other instruments' reports. Elsewhere, a blank could be any flare.
			if table.Text(c.class) == "" && table.Column("fl_goescls") != c.class {
				if len(part.doubts) == maxDoubts {
					table.Reject(c.class, fmt.Sprintf("is blank, and %d classes before it are too; fill them in, or remove the rows that are not GOES flares", maxDoubts))
				}
				c.readTimes(&flare)
				part.doubts = append(part.doubts, solar.Period{Start: flare.Peak, End: flare.Peak})
			}
			continue
		}
		c.readTimes(&flare)
		flare.Region, flare.Position = c.readRegion(flare.Peak), c.readPosition()
		part.flares = append(part.flares, flare)
		table.Kept(2 * flareBytes * len(part.flares)) // merging makes a further copy
	}
	// The larger of two copies wins, so that the order of rows decides no label.
	slices.SortFunc(part.flares, func(a, b solar.Flare) int {
		if a.Class != b.Class {
			return cmp.Compare(b.Class, a.Class)
		}
		if order := a.Peak.Compare(b.Peak); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(b.Region, a.Region), a.Start.Compare(b.Start), a.End.Compare(b.End),
			cmp.Compare(a.Position.Lat, b.Position.Lat), cmp.Compare(a.Position.Lon, b.Position.Lon))
	})
	return part, table.Err()
}

// readClass returns 0 for an entry with no class, which some lists write as A0.0.
func (c *flareColumns) readClass() solar.Class {
	if class := c.classes.get(c.table, c.class, parseClass); class > 0 {
		return class
	}
	if flux := c.table.Number(c.flux); flux > 0 {
		return solar.Class(flux)
	}
	return 0
}

func parseClass(table *tabular.Table, column int) solar.Class {
	text := strings.Replace(table.Text(column), ",", ".", 1)
	if text == "" || strings.EqualFold(strings.TrimRight(text, "0."), "A") && len(text) > 1 {
		return 0
	}
	class, err := solar.ParseClass(text)
	if err != nil {
		table.Reject(column, "is not a flare class; write it like M1.0")
	}
	return class
}

func (c *flareColumns) readTime(column int) time.Time {
	seconds, clock := c.table.Time(column)
	switch clock {
	case tabular.NoTime:
		return time.Time{}
	case tabular.DateOnly:
		c.table.Reject(column, "has no time of day; write it like 2011-02-15T01:56:00Z")
	case tabular.TAI:
		return solar.TAI(seconds).UTC().Time()
	}
	return solar.Instant(seconds).Time()
}

func (c *flareColumns) readTimes(flare *solar.Flare) {
	start := c.readTime(c.start)
	// A flare placed some minutes early does less harm than one left out.
	flare.Peak = pastMidnight(cmp.Or(c.readTime(c.peak), start), start)
	if flare.Peak.IsZero() {
		c.table.Reject(c.peak, "is not a time; give the flare's peak, like 2011-02-15T01:56:00Z")
	}
	if !start.After(flare.Peak) {
		flare.Start = start
	}
	if end := pastMidnight(c.readTime(c.end), flare.Peak); !end.Before(flare.Peak) {
		flare.End = end
	}
}

// pastMidnight mends a time whose date was not advanced although it follows another across midnight.
func pastMidnight(t, earlier time.Time) time.Time {
	if behind := earlier.Sub(t); behind > 12*time.Hour && behind < 24*time.Hour {
		return t.Add(24 * time.Hour)
	}
	return t
}

func (c *flareColumns) readRegion(peak time.Time) solar.NOAA {
	numbers := c.regions.get(c.table, c.region, regionNumbers)
	switch {
	case len(numbers) == 0:
		return 0
	case len(numbers) > 1:
		c.table.Reject(c.region, "names several regions; give one for each flare")
	case peak.Year() < 2002 || peak.Year() == 2002 && numbers[0] > 9000: // region 10000 came in June 2002
		return solar.NOAA(numbers[0])
	}
	return solar.FullNOAA(numbers[0])
}

var lonLatPattern = regexp.MustCompile(`^[(\[] *(-?\d+(?:\.\d*)?) *[,;] *(-?\d+(?:\.\d*)?) *[)\]]$`)

// readPosition takes the first position that is known. Lists write an unknown one as (0, 0).
func (c *flareColumns) readPosition() solar.Position {
	position := c.locations.get(c.table, c.location, parseLocation)
	known := func() bool { return position.Known && (position.Lat != 0 || position.Lon != 0) }
	for _, columns := range c.lonLat {
		if !known() {
			position = solar.At(c.table.Number(columns[1]), c.table.Number(columns[0]))
		}
	}
	if !known() {
		return solar.Position{}
	}
	return position
}

func parseLocation(table *tabular.Table, column int) solar.Position {
	text := table.Text(column)
	if text == "" || strings.ContainsAny(text, "*/") { // NOAA's marks for an overflow and for no value
		return solar.Position{}
	}
	if parts := lonLatPattern.FindStringSubmatch(text); parts != nil {
		lon, _ := strconv.ParseFloat(parts[1], 64) // the pattern admits only numbers
		lat, _ := strconv.ParseFloat(parts[2], 64)
		return solar.At(lat, lon)
	}
	position, err := solar.ParsePosition(text)
	if err != nil {
		table.Reject(column, "is not a position; write it like S16E22 or (-22, -16), or leave it empty")
	}
	return position
}
