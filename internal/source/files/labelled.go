package files

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/memory"
)

// Labelled is a table that the user has labelled, in the order of its files.
type Labelled struct {
	// Features are the names of the numeric columns, in upper case: the known ones in their usual
	// order, then the others by name.
	Features []solar.Feature
	// Values has one row for each label and one column for each feature. NaN is missing.
	Values []float64
	Labels []bool
	// Dropped counts the rows that were left out.
	Dropped solar.Tally
	// Ignored names the columns that hold identifiers, times or text.
	Ignored   []string
	Simulated bool
}

// NoLabel counts the rows of a table whose label is empty.
const NoLabel solar.Reason = "NoLabel"

const maxTableValues = 250_000_000

// Table reads a labelled table from the matching files.
func (r *Reader) Table(ctx context.Context, patterns []string, labelColumn string) (*Labelled, error) {
	if tabular.Key(labelColumn) == "" {
		return nil, invalid.Errorf("%q cannot name a column; set labelColumn to the column that holds 0 and 1", labelColumn)
	}
	return load(ctx, r, "table "+labelColumn, patterns, func(ctx context.Context) (*Labelled, int, error) {
		options := tabular.Options{Required: [][]string{{labelColumn}}, Quota: tabular.NewQuota(tabular.MaxRows)}
		cells := new(atomic.Int64)
		parts, err := readEach(ctx, r.dir, patterns, "reading tables", options, func(name string, table *tabular.Table) (*labelledPart, error) {
			return readLabelled(name, table, labelColumn, cells)
		})
		if err != nil {
			return nil, 0, err
		}
		joined, err := joinLabelled(parts)
		if err != nil {
			return nil, 0, err
		}
		return joined, 8*cap(joined.Values) + cap(joined.Labels), nil
	})
}

// labelledPart is one file, with a value for each candidate in each row.
type labelledPart struct {
	Labelled
	name       string
	candidates []candidate
	// chunks stand in for Values, which would be copied whenever it grew.
	chunks [][]float64
}

// candidate is a column that its name does not rule out as a feature.
type candidate struct {
	column  int
	feature solar.Feature
	numbers int
	// counts stays true while each row's value is one more than that of the row before.
	counts    bool
	previous  float64
	firstText string
}

var (
	indexKey      = regexp.MustCompile(`^(|unnamed\d*|index(level\d+)?|idx|level\d|row(num|number|names?)?)$`)
	identifierKey = regexp.MustCompile(`^(id|no|group|fold|split|harp(num|number)?|noaa.*|n?ar|arnoaanum|(active)?region(num|number)?|` +
		`trec(index)?|tobs|.*(date|time|timestamp)|year|month|day|hour|m?jd|epoch|quality|simulated)$`)
	identifierName = regexp.MustCompile(`(?i:[_ .-]id)$|[a-z]I[Dd]$|^(?i:(id|time|date)[_ .-])`)
)

func readLabelled(name string, table *tabular.Table, labelColumn string, cells *atomic.Int64) (*labelledPart, error) {
	part := &labelledPart{name: name}
	part.Simulated = table.Column(simulatedColumn) >= 0
	label := table.Column(labelColumn)
	for column, title := range table.Names() {
		switch key := tabular.Key(title); {
		case column == label || indexKey.MatchString(key):
		case identifierKey.MatchString(key) || identifierName.MatchString(title):
			part.Ignored = append(part.Ignored, title)
		default:
			part.candidates = append(part.candidates, candidate{column: table.Column(title), feature: featureNamed(title), counts: true})
		}
	}
	if table.KnownRows()*len(part.candidates) > maxTableValues {
		return nil, tooManyValues(name)
	}
	rowBytes := 8*len(part.candidates) + 32 // with its label, and its place when rows are sorted
	if err := memory.Admit(name, 2*table.KnownRows()*rowBytes); err != nil {
		return nil, err
	}
	for rows := table.NextBatch(); rows > 0; rows = table.NextBatch() {
		chunk := make([]float64, 0, rows*len(part.candidates))
		for row := range rows {
			table.Seek(row)
			positive, known := readLabel(table, label)
			if !known {
				part.Dropped.Add(NoLabel, 1)
				continue
			}
			part.Labels = append(part.Labels, positive)
			for i := range part.candidates {
				chunk = append(chunk, part.candidates[i].read(table))
			}
		}
		if cells.Add(int64(len(chunk))) > maxTableValues {
			return nil, tooManyValues(name)
		}
		if len(chunk) < cap(chunk) {
			chunk = append([]float64(nil), chunk...) // lets go of the room for rows that were dropped
		}
		part.chunks = append(part.chunks, chunk)
		table.Kept(len(part.Labels) * rowBytes)
	}
	if table.Err() != nil {
		return nil, table.Err()
	}
	for _, c := range part.candidates {
		const shortestCounter = 10
		switch {
		case c.numbers > 0 && c.firstText != "":
			return nil, invalid.Errorf("%s: %s is not a number, unlike others in its column; correct it, or remove the column", name, c.firstText)
		case c.numbers == 0 && slices.Contains(knownFeatures, c.feature) && c.firstText != "":
			return nil, invalid.Errorf("%s: %s is not a number; write it like 1234.5, with no unit or thousands separator", name, c.firstText)
		case c.numbers == 0 || c.counts && c.numbers >= shortestCounter && !slices.Contains(knownFeatures, c.feature):
			part.Ignored = append(part.Ignored, table.Names()[c.column])
		default:
			part.Features = append(part.Features, c.feature)
		}
	}
	return part, nil
}

func tooManyValues(name string) error {
	return invalid.Errorf("%s: the table has more than the limit of %d values; use fewer rows or columns", name, maxTableValues)
}

func featureNamed(title string) solar.Feature {
	key := tabular.Key(title)
	for _, feature := range knownFeatures {
		if tabular.Key(string(feature)) == key {
			return feature
		}
	}
	return solar.Feature(strings.ToUpper(title))
}

func (c *candidate) read(table *tabular.Table) float64 {
	value, ok := table.TryNumber(c.column)
	if !ok && c.firstText == "" {
		c.firstText = table.Describe(c.column)
	}
	if !math.IsNaN(value) {
		c.counts = c.counts && (c.numbers == 0 || value == c.previous+1)
		c.previous = value
		c.numbers++
	}
	return value
}

func readLabel(table *tabular.Table, column int) (positive, known bool) {
	if value, ok := table.TryNumber(column); ok && (value == 0 || value == 1 || math.IsNaN(value)) {
		return value == 1, !math.IsNaN(value)
	}
	switch strings.ToLower(table.Text(column)) {
	case "true", "yes":
		return true, true
	case "false", "no":
		return false, true
	}
	table.Reject(column, "is not a label; write 1 for a flare and 0 for none")
	return false, false
}

func joinLabelled(parts []*labelledPart) (*Labelled, error) {
	// Files with no rows go last: they show nothing of which columns are numeric.
	slices.SortStableFunc(parts, func(a, b *labelledPart) int { return min(len(b.Labels), 1) - min(len(a.Labels), 1) })
	first := parts[0]
	if len(first.Labels) == 0 || len(first.Features) == 0 {
		return nil, invalid.Errorf("%s needs rows with a label and at least one column of numbers", first.name)
	}
	slices.SortFunc(first.Features, compareFeatures)
	rows := 0
	for _, part := range parts {
		rows += len(part.Labels)
	}
	if err := memory.Check(first.name, 8*rows*len(first.Features)); err != nil {
		return nil, err
	}
	joined := &Labelled{Features: first.Features, Ignored: first.Ignored, Values: make([]float64, 0, rows*len(first.Features))}
	for _, part := range parts {
		joined.Dropped.Merge(part.Dropped)
		if len(part.Labels) == 0 {
			continue
		}
		if err := sameColumns(first.name, first.Features, part.name, part.Features); err != nil {
			return nil, err
		}
		var order []int
		for _, feature := range joined.Features {
			order = append(order, slices.IndexFunc(part.candidates, func(c candidate) bool { return c.feature == feature }))
		}
		for _, chunk := range part.chunks {
			for row := range slices.Chunk(chunk, len(part.candidates)) {
				for _, i := range order {
					joined.Values = append(joined.Values, row[i])
				}
			}
		}
		joined.Labels = append(joined.Labels, part.Labels...)
		joined.Simulated = joined.Simulated || part.Simulated
	}
	return joined, nil
}

func compareFeatures(a, b solar.Feature) int {
	rank := func(f solar.Feature) uint { return uint(slices.Index(knownFeatures, f)) } // -1 sorts last
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}
