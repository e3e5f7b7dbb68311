package dataset

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// rowMaker makes a dataset's rows, and leaves out those that lack a value which they must have.
type rowMaker struct {
	*feature.Columns
	features []solar.Feature
	// inRow and inRecord are the places of the required features. One that is not in the archive has -1 in a record.
	inRow, inRecord []int
}

// newRowMaker plans rows of the wanted features, or of all the archive's if none is named. Then only the paper's
// keywords are required.
func newRowMaker(archive *solar.Archive, wanted []solar.Feature, maps source.Maps) (*rowMaker, error) {
	required := wanted
	if len(wanted) == 0 {
		wanted, required = archive.Features, solar.PaperKeywords
	}
	if len(wanted) == 0 {
		return nil, invalid.Errorf("the SHARP records have none of the keywords %s; add them, or name features to compute from magnetograms", list(solar.Keywords))
	}
	m := &rowMaker{feature.NewColumns(wanted, archive, maps), wanted, solar.Indexes(required, wanted), solar.Indexes(required, archive.Features)}
	if err := checkFeatures(wanted, slices.Concat(solar.Keywords, solar.MapFeatures, m.Offered)); err != nil {
		return nil, err
	}
	if len(m.Lacking) > 0 {
		return nil, invalid.Errorf("the SHARP records have no %s, and there are no magnetograms that yield it; add the column or a source of magnetograms, or choose among %s",
			m.Lacking[0], list(m.Offered))
	}
	return m, nil
}

func lacksAny(values []float64, places []int) bool {
	return slices.ContainsFunc(places, func(i int) bool { return i >= 0 && (math.IsNaN(values[i]) || math.IsInf(values[i], 0)) })
}

// flaw says why record i can give no row, as far as the record itself shows, or returns "".
func (m *rowMaker) flaw(track *solar.Track, i int, maxAngle float64) solar.Reason {
	reason := track.Flaw(i, maxAngle)
	if reason == "" && lacksAny(track.Row(i), m.inRecord) {
		return solar.MissingValue
	}
	return reason
}

// fill writes a region's row, or says why it gives none.
func (m *rowMaker) fill(ctx context.Context, row []float64, region *feature.Region) (solar.Reason, error) {
	reason, err := m.Fill(ctx, row, region)
	if reason == "" && lacksAny(row, m.inRow) {
		return solar.MissingValue, err
	}
	return reason, err
}

func checkFeatures(wanted, known []solar.Feature) error {
	for i, feature := range wanted {
		if !slices.Contains(known, feature) {
			return invalid.Errorf("unknown feature %.60q; name a column of numbers in the files, or choose among %s", feature, list(known))
		}
		if slices.Contains(wanted[:i], feature) {
			return invalid.Errorf("the feature %s is named twice; remove one", feature)
		}
	}
	return nil
}

func list[T ~string](names []T) string {
	var unique []string
	for _, name := range names {
		if !slices.Contains(unique, string(name)) {
			unique = append(unique, string(name))
		}
	}
	return fmt.Sprintf("%.500s", strings.Join(unique, ", "))
}
