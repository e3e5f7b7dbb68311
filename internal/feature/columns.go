package feature

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
)

// Columns makes rows of chosen features. It is safe for concurrent use.
type Columns struct {
	// Lacking lists the wanted features that no provider has, and Offered all that they do have.
	Lacking, Offered []solar.Feature

	used []use
}

// use is a provider, and the place of each of its features in a row.
type use struct {
	Provider
	slots []int
}

// NewColumns uses each provider that is the first to have a wanted feature. One that is in use gives all that it
// has, so that a row from magnetograms takes its keywords from them too. Maps may be nil.
func NewColumns(wanted []solar.Feature, archive *solar.Archive, maps source.Maps) *Columns {
	c := &Columns{Lacking: slices.Clone(wanted)}
	for _, provider := range providers(archive, maps) {
		offered, lacked := provider.Features(), len(c.Lacking)
		c.Offered = append(c.Offered, offered...)
		c.Lacking = slices.DeleteFunc(c.Lacking, func(name solar.Feature) bool { return slices.Contains(offered, name) })
		if len(c.Lacking) < lacked {
			c.used = append(c.used, use{provider, solar.Indexes(offered, wanted)})
		}
	}
	return c
}

// NeedsMaps reports whether Fill reads magnetograms, which is slow.
func (c *Columns) NeedsMaps() bool { return uses[magnetograms](c) }

// NeedsSpots reports whether Fill reads sunspot reports.
func (c *Columns) NeedsSpots() bool { return uses[Sunspots](c) }

// Region gives a patch with as much else as Fill needs, as of its record's time. Datasets and forecasts thus give
// one record the same values.
func (c *Columns) Region(sun *Sun, patch Patch) Region {
	if !c.NeedsSpots() && !uses[FlareHistory](c) {
		return Region{Patch: patch}
	}
	at := patch.Observed().Time()
	others := slices.DeleteFunc(sun.Patches(at), func(other Patch) bool { return other.Track == patch.Track })
	known := sun.Flares.Coverage.Covers(solar.Period{Start: at.Add(-flaringMemory), End: at})
	return sun.Survey(at, Views{Patches: append(others, patch), Report: sun.Report(at), Flares: known}).Regions[len(others)]
}

func uses[P Provider](c *Columns) bool {
	return slices.ContainsFunc(c.used, func(u use) bool {
		_, is := u.Provider.(P)
		return is
	})
}

// Fill writes a region's features to values, with NaN for those that are unknown. It gives solar.NoMaps as the
// reason if magnetograms are needed and the record has none.
func (c *Columns) Fill(ctx context.Context, values []float64, region *Region) (solar.Reason, error) {
	for i := range values {
		values[i] = math.NaN()
	}
	for _, u := range c.used {
		if err := u.Fill(ctx, Row{values, u.slots}, region); errors.Is(err, source.ErrNoMaps) {
			return solar.NoMaps, nil
		} else if err != nil {
			return "", err
		}
	}
	return "", nil
}
