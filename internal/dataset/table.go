package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/files"
)

// telltaleColumns is how many values must agree before two rows count as one saved twice, and not as
// two that agree by chance.
const telltaleColumns = 3

// FromTable keeps the spec's features of a labelled table, and the rows that have them all. The spec's
// Target and MaxAngle are recorded as the user's word on what the labels mean. Rows are sorted by value,
// so that their order in the files changes no result.
func FromTable(table *files.Labelled, spec Spec) (*Dataset, error) {
	d := &Dataset{Summary: Summary{
		Sampling: Table, Target: spec.Target, MaxAngle: spec.MaxAngle, Features: slices.Clone(spec.Features), Simulated: table.Simulated,
	}}
	if len(d.Features) == 0 {
		d.Features = slices.Clone(table.Features)
	}
	if err := checkFeatures(d.Features, table.Features); err != nil {
		return nil, err
	}
	columns := solar.Indexes(d.Features, table.Features)
	d.Dropped.Merge(table.Dropped)
	if err := checkRoom(len(table.Labels), len(columns)); err != nil {
		return nil, err
	}
	d.Values = make([]float64, 0, len(table.Labels)*len(columns))
	width := len(table.Features)
	for _, i := range distinctRows(table, &d.Dropped) {
		row := table.Values[i*width:]
		if slices.ContainsFunc(columns, func(column int) bool { return math.IsNaN(row[column]) }) {
			d.Dropped.Add(solar.MissingValue, 1)
			continue
		}
		for _, column := range columns {
			d.Values = append(d.Values, row[column])
		}
		d.Labels = append(d.Labels, table.Labels[i])
	}
	d.Rows, d.Positives = len(d.Labels), countTrue(d.Labels)
	d.Notes = slices.Clone(table.Notes)
	if len(table.Ignored) > 0 {
		d.Notes = append(d.Notes, fmt.Sprintf("These columns hold identifiers, times, other labels or no numbers, and are not features: %s.", list(table.Ignored)))
	}
	if err := d.checkClasses("check labelColumn"); err != nil {
		return nil, err
	}
	return d, nil
}

func distinctRows(table *files.Labelled, dropped *solar.Tally) []int {
	width := len(table.Features)
	compare := func(a, b int) int {
		return cmp.Or(
			slices.Compare(table.Values[a*width:(a+1)*width], table.Values[b*width:(b+1)*width]),
			countTrue(table.Labels[a:a+1])-countTrue(table.Labels[b:b+1]))
	}
	order := make([]int, len(table.Labels))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, compare)
	if width >= telltaleColumns {
		order = slices.CompactFunc(order, func(a, b int) bool { return compare(a, b) == 0 })
	}
	dropped.Add(solar.Duplicate, len(table.Labels)-len(order))
	return order
}
