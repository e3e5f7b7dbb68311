package files

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/noaatext"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const (
	// maxSpotRows is twenty times the groups that NOAA has listed since 1996.
	maxSpotRows = 1_000_000
	// maxGroups is several times those of the busiest day.
	maxGroups = 100
)

// Spots returns a source that gives all the sunspot reports in the matching files, whatever the period.
// A file is a table with a row for each group and day, or the text of Solar Region Summaries.
func (r *Reader) Spots(patterns []string) source.Spots {
	return matching{reader: r, patterns: slices.Clone(patterns)}
}

// spotPart is the reports of one file, which is either a table or text.
type spotPart struct {
	name            string
	tabled, written solar.SpotReports
}

func (m matching) Spots(ctx context.Context, _ solar.Period) (solar.SpotReports, error) {
	return spotLoader.load(ctx, m.reader, "", m.patterns)
}

var spotLoader = loader[spotPart, solar.SpotReports]{
	step: "reading sunspot reports", maxRows: maxSpotRows, read: readSpotFile, join: joinSpots,
	bytes: func(reports solar.SpotReports) int {
		size := 80 * cap(reports)
		for _, report := range reports {
			size += 96 * cap(report.Groups)
		}
		return size
	},
}

var spotReports = []report[solar.SpotReports]{{"a Solar Region Summary", noaatext.IsSummary, noaatext.Summaries}}

func readSpotFile(ctx context.Context, in *input) (spotPart, error) {
	if written, found, err := readReport(ctx, in, spotReports); found {
		return spotPart{name: in.name, written: written}, err
	}
	table, err := in.openTable(ctx, spotTable)
	if err != nil {
		return spotPart{}, err
	}
	tabled, err := readSpotTable(table)
	return spotPart{name: in.name, tabled: tabled}, err
}

// joinSpots takes a report's own text over a table's rows for the same day. Only tables leave spotless days out.
func joinSpots(parts []spotPart) (solar.SpotReports, error) {
	var tabled, written solar.SpotReports
	for _, part := range parts {
		tabled, written = append(tabled, part.tabled...), append(written, part.written...)
	}
	if len(tabled)+len(written) == 0 {
		return nil, invalid.Errorf("%s: there are no rows under the header; give a table that has some", describeFiles(parts[0].name, len(parts)))
	}
	days := map[time.Time]bool{}
	for _, report := range written {
		days[report.Day] = true
	}
	tabled = unite(tabled, func(r solar.SpotReport) time.Time { return r.Day })
	written = unite(written, func(r solar.SpotReport) time.Time { return r.Issued })
	// A written report also ends a run of presumed days, and none starts after it.
	var reports solar.SpotReports
	for _, report := range tabled.PresumeSpotless() {
		continues := len(reports) > 0 && reports[len(reports)-1].Day.Equal(report.Day.AddDate(0, 0, -1))
		if !days[report.Day] && (continues || !report.Presumed) {
			reports = append(reports, report)
		}
	}
	reports = append(reports, written...)
	reports.Sort()
	for _, report := range reports {
		if len(report.Groups) > maxGroups {
			return nil, invalid.Errorf("%s: %s has more than the limit of %d groups; check the dates",
				describeFiles(parts[0].name, len(parts)), report.Day.Format(time.DateOnly), maxGroups)
		}
	}
	return reports, nil
}

// unite makes one report of those that have the same key, and sorts the result by it. Of two entries for one
// region it keeps the larger, so that the order of rows and files decides nothing.
func unite(reports solar.SpotReports, key func(solar.SpotReport) time.Time) (united solar.SpotReports) {
	slices.SortFunc(reports, func(a, b solar.SpotReport) int { return key(a).Compare(key(b)) })
	for _, report := range reports {
		if len(united) == 0 || !key(united[len(united)-1]).Equal(key(report)) {
			united = append(united, report)
			continue
		}
		last := &united[len(united)-1]
		last.Groups, last.Issued = append(last.Groups, report.Groups...), solar.Later(last.Issued, report.Issued)
		last.Simulated = last.Simulated || report.Simulated
	}
	for i := range united {
		slices.SortFunc(united[i].Groups, compareGroups)
		united[i].Groups = slices.CompactFunc(united[i].Groups, func(a, b solar.SpotGroup) bool { return a.Region == b.Region })
	}
	return united
}

// compareGroups orders by region, and then the fuller entry first.
func compareGroups(a, b solar.SpotGroup) int {
	if a.Region != b.Region {
		return cmp.Compare(a.Region, b.Region)
	}
	x, y := cmp.Or(a.Spots, &solar.Spots{Area: -1}), cmp.Or(b.Spots, &solar.Spots{Area: -1})
	return cmp.Or(cmp.Compare(y.Area, x.Area), cmp.Compare(y.Count, x.Count), cmp.Compare(y.Extent, x.Extent),
		cmp.Compare(y.Magnetic, x.Magnetic), cmp.Compare(y.McIntosh, x.McIntosh), cmp.Compare(b.Position.String(), a.Position.String()))
}
