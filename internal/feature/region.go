package feature

import (
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// Region is an active region as of one time, with up to three views: its patch, its sunspots and its flares.
type Region struct {
	// Sighting has the numbers of all views, and the position of the first that has one.
	solar.Sighting
	// Patch has no Track if there is none.
	Patch
	// Groups are its entries in the Report, which is nil if there is none.
	Groups []solar.SpotGroup
	Report *solar.SpotReport
	// AreaBefore is the groups' area a day earlier.
	AreaBefore int
	// Flares is nil if the flare list was not read.
	Flares *OwnFlares
}

// OwnFlares sums up the flares that are tied to a region.
type OwnFlares struct {
	Activity Activity
	// Today counts those of C1.0 or more in the last day.
	Today int
	// Lately says that one of any class peaked in the last two days.
	Lately bool
}

// HARP is zero for a region without a patch.
func (r *Region) HARP() solar.HARP {
	if r.Track == nil {
		return 0
	}
	return r.Track.HARP
}

// PositionAt is where rotation has carried the region.
func (r *Region) PositionAt(at time.Time) solar.Position {
	return r.Position.After(at.Sub(r.ObservedAt))
}

// LargestGroup describes the region's largest group of sunspots. It is nil if none has a known size.
func (r *Region) LargestGroup() (largest *solar.Spots) {
	for _, group := range r.Groups {
		if group.Spots != nil && (largest == nil || group.Spots.Area > largest.Area) {
			largest = group.Spots
		}
	}
	return largest
}
