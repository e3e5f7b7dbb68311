package dataset

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Columns makes rows of features from an archive's records. Datasets and forecasts share it, so that
// a model is served values from the same origin as those it was trained on.
type Columns struct {
	features []solar.Feature
	// index is each feature's column in the archive, or -1.
	index []int
	// required lists the features that a row cannot do without.
	required []int
	// maps is nil unless the archive lacks a feature.
	maps source.Maps
}

// newColumns plans rows of the wanted features, or of all the archive's if none is named. Maps may be
// nil, and is used only if the archive lacks a wanted feature.
func newColumns(archive *solar.Archive, wanted []solar.Feature, maps source.Maps) (*Columns, error) {
	c := &Columns{features: wanted}
	if len(wanted) == 0 {
		c.features = archive.Features
	}
	if len(c.features) == 0 {
		return nil, invalid.Errorf("the SHARP records have none of the keywords %s; add them, or name features to compute from magnetograms", list(solar.Keywords))
	}
	if err := checkFeatures(c.features, slices.Concat(solar.Keywords, solar.MapFeatures, archive.Features)); err != nil {
		return nil, err
	}
	c.locate(archive, maps)
	if lacking := c.Lacking(); len(lacking) > 0 {
		return nil, invalid.Errorf("the SHARP records have no %s, and there are no magnetograms to compute it from; add the column or a source of magnetograms, or choose among %s",
			lacking[0], list(archive.Features))
	}
	for i, feature := range c.features {
		if len(wanted) > 0 || slices.Contains(solar.PaperKeywords, feature) {
			c.required = append(c.required, i)
		}
	}
	return c, nil
}

// PartialColumns plans rows that may lack any feature: Fill leaves NaN where it has no value.
func PartialColumns(archive *solar.Archive, wanted []solar.Feature, maps source.Maps) *Columns {
	c := &Columns{features: wanted}
	c.locate(archive, maps)
	return c
}

func (c *Columns) locate(archive *solar.Archive, maps source.Maps) {
	c.index = make([]int, len(c.features))
	for i, feature := range c.features {
		if c.index[i] = slices.Index(archive.Features, feature); c.index[i] < 0 {
			c.maps = maps
		}
	}
}

// Lacking lists the features that no row can have.
func (c *Columns) Lacking() (lacking []solar.Feature) {
	for i, column := range c.index {
		if column < 0 && c.maps == nil {
			lacking = append(lacking, c.features[i])
		}
	}
	return lacking
}

// Features names the values of a row.
func (c *Columns) Features() []solar.Feature { return c.features }

// NeedsMaps reports whether Fill reads magnetograms.
func (c *Columns) NeedsMaps() bool { return c.maps != nil }

// Flaw says why record i can give no row, as far as can be told without magnetograms, or returns "".
func (c *Columns) Flaw(track *solar.Track, i int, maxAngle float64) solar.Reason {
	if reason := track.Flaw(i, maxAngle); reason != "" {
		return reason
	}
	record := track.Row(i)
	for _, feature := range c.required {
		if column := c.index[feature]; column >= 0 && math.IsNaN(record[column]) {
			return solar.MissingValue
		}
	}
	return ""
}

// Fill writes the features of record i to row, or says why the record gives none: solar.NoMaps or
// solar.MissingValue. When magnetograms are read, every feature that they yield is taken from them.
func (c *Columns) Fill(ctx context.Context, row []float64, track *solar.Track, i int) (solar.Reason, error) {
	record := track.Row(i)
	for feature, column := range c.index {
		row[feature] = math.NaN()
		if column >= 0 {
			row[feature] = record[column]
		}
	}
	if c.maps != nil {
		computed, err := c.maps.Features(ctx, track.HARP, track.Times[i])
		if errors.Is(err, source.ErrNoMaps) {
			return solar.NoMaps, nil
		}
		if err != nil {
			return "", fmt.Errorf("magnetograms of HARP %d at %s: %w", track.HARP, track.Times[i].TAI(), err)
		}
		for n, feature := range c.features {
			if value, ok := computed[feature]; ok {
				row[n] = value
			} else if c.index[n] < 0 {
				return "", invalid.Errorf("the SHARP records have no %s, and magnetograms do not yield it; add the column, or drop the feature", feature)
			}
		}
	}
	for _, feature := range c.required {
		if math.IsNaN(row[feature]) || math.IsInf(row[feature], 0) {
			return solar.MissingValue, nil
		}
	}
	return "", nil
}

func checkFeatures(wanted, known []solar.Feature) error {
	for i, feature := range wanted {
		if !slices.Contains(known, feature) {
			return invalid.Errorf("unknown feature %.60q; choose among %s", feature, list(known))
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
