// Package feature measures an active region as of a time, from what had been published by then.
//
// Each kind of evidence has a Provider. Datasets and forecasts both ask the providers through Columns, so that a
// model is served values of the same origin as those it learnt from.
package feature

import (
	"context"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
)

// Provider gives the features that one kind of evidence yields.
type Provider interface {
	// Features names them, in the order by which Fill counts.
	Features() []solar.Feature
	// Memory is how far back from a region's time its evidence must reach.
	Memory() time.Duration
	// Fill sets those that are known for a region.
	Fill(ctx context.Context, row Row, region *Region) error
}

// providers lists those that can serve an archive, in order of preference. Maps may be nil.
func providers(archive *solar.Archive, maps source.Maps) []Provider {
	all := []Provider{keywords{archive.Features}}
	if maps != nil {
		all = append(all, magnetograms{maps})
	}
	return append(all, Sunspots{}, FlareHistory{})
}

// Row is where a provider puts its values.
type Row struct {
	values []float64
	// slots has the place of each of the provider's features among the values, or -1 if it is not wanted.
	slots []int
}

// Set gives a value to the provider's feature number i.
func (r Row) Set(i int, value float64) {
	if slot := r.slots[i]; slot >= 0 {
		r.values[slot] = value
	}
}
