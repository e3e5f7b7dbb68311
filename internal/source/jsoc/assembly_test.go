package jsoc

import (
	"slices"
	"testing"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// Real records have negative values, such as MEANJZH, and the builder must know which keyword each belongs to.
func TestNegativeValuesAreAssembled(t *testing.T) {
	record := solar.Record{HARP: 1, Time: hour.first.UTC(), Values: slices.Repeat([]float64{-1}, len(solar.Keywords))}
	var all assembly
	all.add(&table{Records: []solar.Record{record}}, hour)
	archive, err := all.archive()
	if err != nil || len(archive.Tracks) != 1 || !slices.Contains(archive.Tracks[0].Values, -1) {
		t.Errorf("got %v, %v", archive, err)
	}
}
