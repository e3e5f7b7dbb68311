package feature

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
)

// keywords provides the columns of the SHARP records: JSOC's keywords, and any that a user added to the files.
type keywords struct{ columns []solar.Feature }

func (k keywords) Features() []solar.Feature { return k.columns }

func (keywords) Memory() time.Duration { return 0 }

func (keywords) Fill(_ context.Context, row Row, region *Region) error {
	for i, value := range region.Track.Row(region.Record) {
		row.Set(i, value)
	}
	return nil
}

// magnetograms provides what can be computed from a record's maps of the magnetic field.
type magnetograms struct{ maps source.Maps }

// computable is every keyword but the two that JSOC measures on other images, and the features that it does not publish.
var computable = slices.DeleteFunc(slices.Concat(solar.Keywords, solar.MapFeatures), func(name solar.Feature) bool {
	return name == "AREA_ACR" || name == "R_VALUE"
})

func (magnetograms) Features() []solar.Feature { return computable }

func (magnetograms) Memory() time.Duration { return 0 }

func (m magnetograms) Fill(ctx context.Context, row Row, region *Region) error {
	harp, observed := region.Track.HARP, region.Track.Times[region.Record]
	computed, err := m.maps.Features(ctx, harp, observed)
	if err != nil {
		return fmt.Errorf("magnetograms of HARP %d at %s: %w", harp, observed.TAI(), err)
	}
	for i, name := range computable {
		if value, ok := computed[name]; ok {
			row.Set(i, value)
		}
	}
	return nil
}
