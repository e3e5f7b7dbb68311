package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

// Kind is what a file is read as. Each has the name of the field of a spec that takes it.
type Kind string

// The kinds of file.
const (
	KindFlares  Kind = "flares"
	KindRegions Kind = "regions"
	KindSharp   Kind = "sharp"
	KindTable   Kind = "table"
)

// Kinds lists them.
var Kinds = []Kind{KindFlares, KindRegions, KindSharp, KindTable}

// Inspection says how a file is read.
type Inspection struct {
	Kind   Kind
	Format string
	// Columns is empty for a format that is not a table.
	Columns []ColumnUse
	// The content is in the field for the kind.
	Flares  solar.FlareList
	Spots   solar.SpotReports
	Archive *solar.Archive
	Table   *Labelled
}

// Simulated reports whether the file is marked as not coming from the real Sun.
func (found *Inspection) Simulated() bool {
	return slices.ContainsFunc(found.Columns, func(column ColumnUse) bool { return column.Role == simulatedRole })
}

const simulatedRole = "simulated"

// ColumnUse is a column's title, and its role if it has one.
type ColumnUse struct{ Title, Role string }

// Inspect reads one file as a spec would. With no kind, it takes the first that the header fits. If none does, the
// refusal is that of the nearest.
func Inspect(ctx context.Context, name string, file tabular.File, kind Kind, layout tabular.Layout, labels TableOptions) (*Inspection, error) {
	kinds := []Kind{kind}
	if kind == "" {
		kinds = likelyKinds(ctx, name, file, layout)
	}
	var nearest error
	mostRoles := -1
	for _, kind := range kinds {
		found, in := &Inspection{Kind: kind}, &input{name: name, file: file, layout: layout}
		err := found.read(ctx, in, &labels)
		if err == nil {
			found.describe(in)
			return found, nil
		}
		if err = fmt.Errorf("as spec.%s: %w", kind, err); in.format != "" {
			// A flare list may have its classes under the title label.
			if kind == KindTable && kinds[0] == KindFlares && mostRoles > 2 {
				return nil, errors.Join(nearest, err)
			}
			return nil, err
		}
		// Keywords with neither a patch nor a time are more likely a table.
		if header, ok := errors.AsType[*tabular.HeaderError](err); ok && (header.Found > mostRoles || kind == KindTable && header.Found == max(mostRoles, 1)) {
			nearest, mostRoles = err, header.Found
		}
		nearest = cmp.Or(nearest, err)
	}
	return nil, nearest
}

// likelyKinds is needed because a time and a region are enough for SHARP records, and the other kinds have those too.
func likelyKinds(ctx context.Context, name string, file tabular.File, layout tabular.Layout) []Kind {
	has := func(roles ...tabular.Role) bool {
		_, err := tabular.Open(ctx, name, file, tabular.Options{Layout: layout, Roles: sharpTable.Roles, Required: [][]tabular.Role{roles}})
		return err == nil
	}
	switch {
	case has(featureRoles...):
		return []Kind{KindSharp, KindTable, KindFlares}
	case has(harpRole):
		return Kinds
	}
	return []Kind{KindFlares, KindRegions, KindTable}
}

func (found *Inspection) read(ctx context.Context, in *input, labels *TableOptions) (err error) {
	switch found.Kind {
	case KindFlares:
		found.Flares, err = flareLoader(FlareOptions{}).loadOne(ctx, in)
	case KindRegions:
		found.Spots, err = spotLoader.loadOne(ctx, in)
	case KindSharp:
		var whole thinned
		whole, err = sharpLoader(sharpWanted{}).loadOne(ctx, in)
		found.Archive = whole.archive
	default:
		found.Table, err = tableLoader(labels).loadOne(ctx, in)
	}
	return err
}

func (found *Inspection) describe(in *input) {
	if found.Format = in.format; in.table == nil {
		return
	}
	for column, title := range in.table.Names() {
		use := ColumnUse{title, in.table.RoleOf(column)}
		if own := solar.Feature(strings.ToUpper(title)); found.Table != nil && use.Role == "" && slices.Contains(found.Table.Features, own) {
			use.Role = string(own)
		} else if column == in.table.Column(simulatedColumn) {
			use.Role = simulatedRole
		}
		found.Columns = append(found.Columns, use)
	}
}
