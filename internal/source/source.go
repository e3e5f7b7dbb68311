// Package source says what datasets and forecasts need from files and services.
//
// A source that cannot answer returns an error, never an empty result. Errors that only the user
// can cure are marked with package invalid; any other is worth retrying.
package source

import (
	"context"
	"errors"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// Set is every source of a dataset, a forecast or a backtest. Their methods are called from several goroutines.
type Set struct {
	Sharp  Sharp
	Flares Flares
	// Maps and Spots may be nil.
	Maps  Maps
	Spots Spots
}

// Sharp gives SHARP keyword records.
type Sharp interface {
	// Records returns at least the records asked for, and may return more.
	Records(ctx context.Context, query Query) (*solar.Archive, error)
}

// Query selects SHARP records.
type Query struct {
	// Period may be open at either end: from the first record, or up to the newest.
	Period solar.Period
	// Step lets a service thin its records to the TAI times that are multiples of it. Zero asks for all.
	Step time.Duration
	// MaxAngle, if set with Step, says that only the newest usable record of each step is wanted. Files then
	// leave unread the values of the records before it.
	MaxAngle float64
	// Features are wanted beside the keywords. Files give those that they have a column for.
	Features []solar.Feature
}

// Flares gives flare lists.
type Flares interface {
	// Flares returns at least the flares that peak in the period, as far as its coverage says.
	Flares(ctx context.Context, period solar.Period) (solar.FlareList, error)
}

// Maps computes features from a record's magnetograms.
type Maps interface {
	// Features returns all of solar.MapFeatures, and the keywords that the maps also yield.
	Features(ctx context.Context, harp solar.HARP, observed solar.Instant) (map[solar.Feature]float64, error)
}

// ErrNoMaps is wrapped by a Maps that works but has nothing for the record.
var ErrNoMaps = errors.New("no magnetograms for this record")

// Spots gives NOAA's daily reports of sunspot groups. They are evidence apart from SHARP's.
type Spots interface {
	// Spots returns at least the reports that came out in the period, which may be open at either end.
	Spots(ctx context.Context, period solar.Period) (solar.SpotReports, error)
}
