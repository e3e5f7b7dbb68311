package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

// shownRows is how many rows inspect prints.
const shownRows = 5

type inspect struct {
	kind, class string
	layout      tabular.Layout
	labels      files.TableOptions
}

func inspectCommand() *cobra.Command {
	var in inspect
	command := &cobra.Command{
		Use:   "inspect FILE",
		Short: "Say how a data file would be read, or why it would not",
		Example: `  flare inspect flares.csv
  flare inspect events.csv --columns peak=Tmax,class=Size
  flare inspect table.csv --label-column AR_class`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, names []string) error {
			if command.Flags().Changed("label-column") {
				in.kind = cmp.Or(in.kind, string(files.KindTable))
			}
			return in.run(command, names[0])
		},
	}
	flags := command.Flags()
	flags.StringVar(&in.kind, "as", "", "the field that would name the file: flares, regions, sharp or table (default: told by its header)")
	flags.StringToStringVar(&in.layout.Columns, "columns", nil, "ROLE=TITLE pairs, as in a spec's columns")
	flags.StringVar((*string)(&in.layout.DateOrder), "date-order", "", "DayFirst, MonthFirst or YearFirst, as in a spec's dateOrder")
	flags.StringVar(&in.labels.LabelColumn, "label-column", "label", "a table's labelColumn")
	flags.StringSliceVar(&in.labels.Positive, "positive", nil, "a table's labels.positive")
	flags.StringSliceVar(&in.labels.Negative, "negative", nil, "a table's labels.negative")
	flags.StringVar(&in.class, "class", "M1.0", "the target, for a table whose labels are classes")
	command.MarkFlagsRequiredTogether("positive", "negative")
	return command
}

func (in *inspect) run(command *cobra.Command, name string) (err error) {
	switch in.labels.Class, err = solar.ParseClass(in.class); {
	case err != nil:
		return fmt.Errorf("--class: %w", err)
	case in.kind != "" && !slices.Contains(files.Kinds, files.Kind(in.kind)):
		return fmt.Errorf("--as: %q is not one of %s", in.kind, files.Kinds)
	case !slices.Contains([]tabular.DateOrder{"", tabular.DayFirst, tabular.MonthFirst, tabular.YearFirst}, in.layout.DateOrder):
		return errors.New("--date-order must be DayFirst, MonthFirst or YearFirst")
	}
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file; name one file", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	found, err := files.Inspect(command.Context(), name, io.NewSectionReader(file, 0, info.Size()), files.Kind(in.kind), in.layout, in.labels)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(command.OutOrStdout(), describeInspection(found))
	return err
}

// content is a file's content in brief: facts, and a header above the first rows.
type content struct{ facts, rows [][]string }

func (c *content) fact(name, format string, values ...any) {
	c.facts = append(c.facts, []string{name + ":", fmt.Sprintf(format, values...)})
}

func (c *content) row(cells ...string) {
	if len(c.rows) <= shownRows {
		c.rows = append(c.rows, cells)
	}
}

func (c *content) dropped(tally solar.Tally) {
	for _, reason := range slices.Sorted(maps.Keys(tally)) {
		c.fact("Left out", "%d (%s)", tally[reason], reason)
	}
}

func describeInspection(found *files.Inspection) string {
	var c content
	c.fact("Read as", "spec.%s", found.Kind)
	c.fact("Format", "%s", found.Format)
	if found.Simulated() {
		c.fact("Data", "SIMULATED, and says nothing of the real Sun")
	}
	switch found.Kind {
	case files.KindFlares:
		c.flares(found.Flares)
	case files.KindRegions:
		c.spots(found.Spots)
	case files.KindSharp:
		c.records(found.Archive)
	case files.KindTable:
		c.table(found.Table)
	}
	roles, unused := [][]string{{"COLUMN", "ROLE"}}, []string(nil)
	for _, column := range found.Columns {
		if column.Role != "" {
			roles = append(roles, []string{column.Title, column.Role})
		} else if column.Title != "" {
			unused = append(unused, column.Title)
		}
	}
	if unused != nil {
		c.fact("Unused columns", "%s", strings.Join(unused, ", "))
	}
	if unused != nil && (found.Kind == files.KindSharp || found.Kind == files.KindTable) {
		c.facts = append(c.facts, []string{" ", "Any that holds numbers is a feature once a dataset's spec.features names it."})
	}
	blocks := slices.DeleteFunc([][][]string{c.facts, roles, c.rows}, func(rows [][]string) bool { return len(rows) < 2 })
	var texts []string
	for _, rows := range blocks {
		texts = append(texts, formatRows(rows))
	}
	return strings.Join(texts, "\n")
}

func numberText[T ~int32](number T) string {
	if number == 0 {
		return ""
	}
	return fmt.Sprint(number)
}

func (c *content) flares(list solar.FlareList) {
	letters := map[string]int{}
	var numbered, placed int
	c.row("PEAK", "CLASS", "REGION", "POSITION")
	for _, flare := range list.Flares {
		letters[flare.Class.String()[:1]]++
		if flare.Region != 0 {
			numbered++
		} else if flare.Position.Known {
			placed++
		}
		c.row(flare.Peak.Format(time.RFC3339), flare.Class.String(), numberText(flare.Region), flare.Position.String())
	}
	c.fact("Flares", "%d (%d A, %d B, %d C, %d M, %d X)", len(list.Flares), letters["A"], letters["B"], letters["C"], letters["M"], letters["X"])
	c.fact("Origin", "%d with a region, %d with only a position, %d with neither", numbered, placed, len(list.Flares)-numbered-placed)
	if len(list.Flares) > 0 {
		c.fact("Scale", "%s", list.Flares[0].Scale)
	}
	if covered := list.Coverage; len(covered) > 0 {
		c.fact("Covers", "%s to %s, with %d holes", covered[0].Start.Format(time.RFC3339), covered[len(covered)-1].End.Format(time.RFC3339), len(covered)-1)
	}
	c.dropped(list.Dropped)
}

func (c *content) spots(reports solar.SpotReports) {
	var groups int
	days := len(reports)
	reports = slices.DeleteFunc(slices.Clone(reports), func(report solar.SpotReport) bool { return report.Presumed })
	c.row("DATE", "REGION", "POSITION", "AREA", "MCINTOSH", "MAGNETIC", "SPOTS", "EXTENT")
	for _, report := range reports {
		groups += len(report.Groups)
		for _, group := range report.Groups {
			cells := []string{report.Day.Format(time.DateOnly), numberText(group.Region), group.Position.String()}
			if spots := group.Spots; spots != nil {
				cells = append(cells, fmt.Sprint(spots.Area), string(spots.McIntosh), string(spots.Magnetic), fmt.Sprint(spots.Count), fmt.Sprint(spots.Extent))
			}
			c.row(cells...)
		}
	}
	c.fact("Reports", "%d, with %d entries for groups", len(reports), groups)
	c.fact("Period", "%s to %s", reports[0].Day.Format(time.DateOnly), reports[len(reports)-1].Day.Format(time.DateOnly))
	if days > len(reports) {
		c.fact("Note", "%d more days have no rows, and are presumed spotless.", days-len(reports))
	}
}

// firstFew spells as many values as fit on a line.
func firstFew[T any](values []T) (cells []string) {
	for _, value := range values[:min(len(values), 4)] {
		cells = append(cells, fmt.Sprint(value))
	}
	return cells
}

func (c *content) records(archive *solar.Archive) {
	var records, numbered int
	first, last := solar.EndOfTime, solar.Instant(0)
	c.row(append([]string{"HARP", "TIME", "REGIONS", "POSITION"}, firstFew(archive.Features)...)...)
	for _, track := range archive.Tracks {
		records, numbered = records+len(track.Times), numbered+min(len(track.Numbers), 1)
		first, last = min(first, track.Times[0]), max(last, track.Times[len(track.Times)-1])
		for i := 0; i < len(track.Times) && len(c.rows) <= shownRows; i++ {
			regions := strings.Join(firstFew(track.Regions(track.Times[i])), ",")
			c.row(append([]string{fmt.Sprint(track.HARP), track.Times[i].TAI().String(), regions, track.Position(i).String()}, firstFew(track.Row(i))...)...)
		}
	}
	c.fact("Records", "%d of %d patches, of which %d have a NOAA number", records, len(archive.Tracks), numbered)
	c.fact("Period", "%s to %s", first.TAI(), last.TAI())
	if archive.Tracks[0].Positions == nil {
		c.fact("Note", "There are no positions, so the records count as filtered by angle already. The roles latitude and longitude name them.")
	}
	c.dropped(archive.Dropped)
}

func (c *content) table(table *files.Labelled) {
	var positives int
	width := len(table.Features)
	c.row(append([]string{"LABEL"}, firstFew(table.Features)...)...)
	for i, positive := range table.Labels {
		if positive {
			positives++
		}
		if i < shownRows {
			c.row(append([]string{fmt.Sprint(positive)}, firstFew(table.Values[i*width:(i+1)*width])...)...)
		}
	}
	c.fact("Rows", "%d, of which %d are positive", len(table.Labels), positives)
	for _, note := range table.Notes {
		c.fact("Note", "%s", note)
	}
	c.dropped(table.Dropped)
}
