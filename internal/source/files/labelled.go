package files

import (
	"cmp"
	"context"
	"fmt"
	"slices"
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
	// Ignored names the columns that hold identifiers, times, other labels or text.
	Ignored   []string
	Simulated bool
	// Notes say how the labels were read, unless that is plain, and which features may give them away.
	Notes []string
}

// NoLabel counts the rows of a table whose label is empty.
const NoLabel solar.Reason = "NoLabel"

const maxTableValues = 250_000_000

// TableOptions say how a table is labelled.
type TableOptions struct {
	LabelColumn string
	// Positive and Negative, if given, list the labels. Rows with any other are left out.
	Positive, Negative []string
	// Class is the smallest that is positive, where labels are classes.
	Class solar.Class
	// Features, if given, are those that will be used. Each counts as one, whatever its name suggests.
	Features []solar.Feature
}

// Table reads a labelled table from the matching files.
func (r *Reader) Table(ctx context.Context, patterns []string, options TableOptions) (*Labelled, error) {
	return tableLoader(&options).load(ctx, r, fmt.Sprintf("%#v", options), patterns)
}

func tableLoader(options *TableOptions) loader[*labelledPart, *Labelled] {
	cells := new(atomic.Int64)
	return loader[*labelledPart, *Labelled]{
		step: "reading tables", maxRows: tabular.MaxRows,
		read: func(ctx context.Context, in *input) (*labelledPart, error) {
			return readLabelled(ctx, in, options, cells)
		},
		join:  func(parts []*labelledPart) (*Labelled, error) { return joinLabelled(parts, options) },
		bytes: func(table *Labelled) int { return 8*cap(table.Values) + cap(table.Labels) },
	}
}

// labelledPart is one file, with a value for each candidate in each row.
type labelledPart struct {
	Labelled
	name       string
	labels     labelsSeen
	candidates []candidate
	// chunks stand in for Values, which would be copied whenever it grew.
	chunks [][]float64
}

func readLabelled(ctx context.Context, in *input, options *TableOptions, cells *atomic.Int64) (*labelledPart, error) {
	if tabular.Key(options.LabelColumn) == "" {
		return nil, invalid.Errorf("%q cannot name a column; set labelColumn to the column that holds 0 and 1", options.LabelColumn)
	}
	labelRole := tabular.Role{Name: "label", Titles: []string{options.LabelColumn}, Field: "labelColumn"}
	table, err := in.openTable(ctx, tabular.Options{Roles: featureRoles, Required: [][]tabular.Role{{labelRole}}})
	if err != nil {
		return nil, err
	}
	part := &labelledPart{name: in.name}
	part.Simulated = table.Column(simulatedColumn) >= 0
	labels := labelColumn{table: table, column: table.Find(labelRole), options: options}
	part.candidates, part.Ignored = findCandidates(table, labels.column, options.Features)
	if table.KnownRows()*len(part.candidates) > maxTableValues {
		return nil, tooManyValues(in.name)
	}
	rowBytes := 8*len(part.candidates) + 32 // with its label, and its place when rows are sorted
	if err := memory.Admit(in.name, 2*table.KnownRows()*rowBytes); err != nil {
		return nil, err
	}
	for rows := table.NextBatch(); rows > 0; rows = table.NextBatch() {
		chunk := make([]float64, 0, rows*len(part.candidates))
		for row := range rows {
			table.Seek(row)
			label := labels.read()
			if !label.known {
				part.Dropped.Add(NoLabel, 1)
				continue
			}
			part.Labels = append(part.Labels, label.positive)
			for i := range part.candidates {
				chunk = append(chunk, part.candidates[i].read(table, label.positive))
			}
		}
		if cells.Add(int64(len(chunk))) > maxTableValues {
			return nil, tooManyValues(in.name)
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
	part.labels = labels.first
	for _, c := range part.candidates {
		switch feature, problem := c.judge(options.Features); {
		case problem != "":
			return nil, invalid.Errorf("%s: %s", in.name, problem)
		case feature:
			part.Features = append(part.Features, c.feature)
		default:
			part.Ignored = append(part.Ignored, table.Names()[c.column])
		}
	}
	return part, nil
}

func tooManyValues(name string) error {
	return invalid.Errorf("%s: the table has more than the limit of %d values; use fewer rows or columns", name, maxTableValues)
}

func joinLabelled(parts []*labelledPart, options *TableOptions) (*Labelled, error) {
	var seen labelsSeen
	for _, part := range parts {
		for kind, place := range part.labels {
			if seen[kind] == "" && place != "" {
				seen[kind] = part.name + ": " + place
			}
		}
	}
	notes, problem := seen.judge(options)
	if problem != "" {
		return nil, invalid.Errorf("%s; %s", problem, declareLabels)
	}
	// Files with no rows go last: they show nothing of which columns are numeric.
	slices.SortStableFunc(parts, func(a, b *labelledPart) int { return min(len(b.Labels), 1) - min(len(a.Labels), 1) })
	first := parts[0]
	notes = append(notes, screenFeatures(parts, options)...)
	if len(first.Labels) == 0 || len(first.Features) == 0 {
		return nil, invalid.Errorf("%s needs rows with a label and at least one column of numbers; name any that is not taken for a feature in spec.features", first.name)
	}
	slices.SortFunc(first.Features, compareFeatures)
	rows := 0
	for _, part := range parts {
		rows += len(part.Labels)
	}
	if err := memory.Check(first.name, 8*rows*len(first.Features)); err != nil {
		return nil, err
	}
	joined := &Labelled{Features: first.Features, Ignored: first.Ignored, Notes: notes, Values: make([]float64, 0, rows*len(first.Features))}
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

// screenFeatures rules out the columns whose values show them to be labels, and returns a note on each that may be one.
// Keywords, and features that the spec names, are taken at their word.
func screenFeatures(parts []*labelledPart, options *TableOptions) (notes []string) {
	all := map[solar.Feature]spans{}
	for _, part := range parts {
		for _, c := range part.candidates {
			sum := all[c.feature]
			sum.negative.add(c.spans.negative)
			sum.positive.add(c.spans.positive)
			all[c.feature] = sum
		}
	}
	first := parts[0]
	for _, feature := range slices.Clone(first.Features) {
		switch apart, isLabel := all[feature].apart(); {
		case !apart || len(options.Features) > 0 || slices.Contains(knownFeatures, feature):
		case isLabel && len(first.Features) > 1:
			first.Ignored = append(first.Ignored, string(feature))
			for _, part := range parts {
				part.Features = slices.DeleteFunc(part.Features, func(other solar.Feature) bool { return other == feature })
			}
		default:
			notes = append(notes, fmt.Sprintf("%.60s alone tells every label. If it describes the flare that came, list the other columns in spec.features.", feature))
		}
	}
	return notes
}

func compareFeatures(a, b solar.Feature) int {
	rank := func(f solar.Feature) uint { return uint(slices.Index(knownFeatures, f)) } // -1 sorts last
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}
