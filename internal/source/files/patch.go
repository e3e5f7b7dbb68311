package files

import (
	"hash/maphash"
	"math"
	"path"
	"regexp"
	"strconv"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

// NoPatch counts SHARP records that do not say whose they are.
const NoPatch solar.Reason = "NoPatch"

const noPatch solar.HARP = -1

// patchName is what the name of a file says of the one patch in it.
type patchName struct {
	harp   solar.HARP
	region solar.NOAA
}

var (
	// SWAN-SF names a whole patch 377.csv, and a part of one M1.0@265:Primary_ar377_s2011-02-13T00:00:00_e….csv.
	harpInName   = regexp.MustCompile(`(?i)^(\d{1,5})\.\D|(?:^|[^a-z])harp(?:num)?[_-]?(\d{1,5})\.\D|_ar(\d{1,5})_s\d{4}-`)
	regionInName = regexp.MustCompile(`(?i)(?:^|[^a-z])(?:noaa|noaa[_-]?ar|ar)[_-]?(1\d{4})\.\D`)
)

func patchNamed(file string) (named patchName) {
	if parts := harpInName.FindStringSubmatch(path.Base(file)); parts != nil {
		number, _ := strconv.Atoi(parts[1] + parts[2] + parts[3]) // the pattern admits only digits
		named.harp = solar.HARP(number)
	} else if parts := regionInName.FindStringSubmatch(path.Base(file)); parts != nil {
		number, _ := strconv.Atoi(parts[1])
		named.region = solar.NOAA(number)
	}
	return named
}

// patchColumns say whose a record is: by its HARP number, by the file's name, or else by its NOAA number.
type patchColumns struct {
	harp  int
	named patchName
	// columns are NOAA_AR and NOAA_ARS.
	columns [2]int
	// The numbers seldom change from one row to the next, so the last cells are kept, with what they gave.
	lastHARP string
	last     [2]string
	number   solar.HARP
	regions  []solar.NOAA
	parsed   memo[[]int]
}

func findPatch(table *tabular.Table, named patchName, sharp *sharpColumns) (patchColumns, error) {
	p := patchColumns{harp: table.Find(harpRole), columns: [2]int{table.Find(patchRegionRole), table.Find(regionsRole)}}
	if max(p.columns[0], p.columns[1]) < 0 && holdsRegions(table, table.Column("NOAA_NUM")) {
		p.columns[0] = table.Find(role(patchRegionRole.Name, "NOAA_NUM"))
	}
	numbered := max(p.columns[0], p.columns[1]) >= 0
	if p.harp >= 0 || numbered && named.harp == 0 {
		return p, nil
	}
	single, err := holdsOnePatch(table, sharp, p.columns)
	switch {
	case err != nil:
		return p, err
	case single && named.region != 0:
		p.named, p.regions = named, []solar.NOAA{named.region}
	case single:
		p.named = named
	case !numbered:
		return p, table.Ask("no column is named HARPNUM, and the rows are not those of the one patch that the file's name would give", harpRole)
	}
	return p, nil
}

// holdsRegions tells NOAA's numbers from JSOC's count of a patch's regions, by the first value that is not 0.
func holdsRegions(table *tabular.Table, column int) bool {
	const mostInPatch = 99
	var first float64
	if column >= 0 {
		_ = table.Scan([]int{column}, func(row *tabular.Table) bool { // a fault shows again when the rows are read
			first, _ = row.TryNumber(column)
			return first == 0 || math.IsNaN(first)
		})
	}
	return first > mostInPatch
}

// holdsOnePatch tells 2011.csv, a patch, from 2011.csv, a year: a patch is in view for two weeks or so, and has one
// number at a time.
func holdsOnePatch(table *tabular.Table, sharp *sharpColumns, regions [2]int) (single bool, err error) {
	const longestInView, mostRecords = 20 * 24 * time.Hour, 50_000
	seen := map[solar.Instant]uint64{}
	first, last := solar.EndOfTime, solar.Instant(0)
	single = true
	date := sharp.date
	err = table.Scan([]int{sharp.observed, regions[0], regions[1], date.date, date.year, date.month, date.day, date.hour, date.minute}, func(row *tabular.Table) bool {
		at, numbers := sharp.readTime(row), maphash.Comparable(seed, [2]string{row.Text(regions[0]), row.Text(regions[1])})
		before, repeated := seen[at]
		seen[at], first, last = numbers, min(first, at), max(last, at)
		single = last <= first.Add(longestInView) && (!repeated || before == numbers) && len(seen) <= mostRecords
		return single
	})
	return single, err
}

var seed = maphash.MakeSeed()

func (p *patchColumns) byRegion() bool { return p.harp < 0 && p.named.harp == 0 }

// read needs the row's time only for a short NOAA number, which is whole before 2002.
func (p *patchColumns) read(table *tabular.Table, sharp *sharpColumns) (solar.HARP, []solar.NOAA) {
	if cells := [2]string{table.Cell(p.columns[0]), table.Cell(p.columns[1])}; cells != p.last {
		p.last, p.regions = cells, nil
		for _, column := range p.columns {
			for _, number := range p.parsed.get(table, column, regionNumbers) {
				region := solar.FullNOAA(number)
				if int(region) != number && table.Text(sharp.observed) != "" {
					region = solar.NOAAOn(number, sharp.readTime(table).Time())
				}
				p.regions = append(p.regions, region)
			}
		}
	}
	switch {
	case p.harp >= 0:
		if cell := table.Cell(p.harp); cell != p.lastHARP || cell == "" {
			p.lastHARP, p.number = cell, readHARP(table, p.harp)
		}
		return p.number, p.regions
	case p.named.harp != 0:
		return p.named.harp, p.regions
	case len(p.regions) > 0:
		return solar.HARP(p.regions[0]), p.regions
	}
	return noPatch, nil
}

func readHARP(table *tabular.Table, column int) solar.HARP {
	number, ok := table.TryNumber(column)
	if ok && math.IsNaN(number) {
		return noPatch
	}
	if number != math.Trunc(number) || number < 0 || number > math.MaxInt32 {
		table.Reject(column, "is not a HARP number; write it like 377")
	}
	return solar.HARP(number)
}
