// Package forecast applies a model to the regions on the Sun at one moment, using nothing observed later.
package forecast

import (
	"errors"
	"fmt"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// Data says whether the SHARP records were fit to forecast from.
type Data string

const (
	// Fresh has a good record younger than the limit.
	Fresh Data = "Fresh"
	// Spotless has none, but NOAA sees no sunspots either.
	Spotless Data = "Spotless"
	// Outage has none, although NOAA sees sunspots.
	Outage Data = "Outage"
	// Stale has only older records, and no evidence of why.
	Stale Data = "Stale"
	// NoData has no good record at all, and no evidence of why.
	NoData Data = "NoData"
)

// ErrNotFresh comes with a Forecast that says what was seen, and has no predictions.
var ErrNotFresh = errors.New("the SHARP records are not fresh")

// Reasons for leaving a region unscored, besides those of package solar.
const (
	// StaleRecord is a region that was seen lately, but not lately enough.
	StaleRecord solar.Reason = "StaleRecord"
	// NoRecord is a region that NOAA lists and SHARP does not.
	NoRecord solar.Reason = "NoRecord"
	// EmptyPatch is a patch whose USFLUX is zero.
	EmptyPatch solar.Reason = "EmptyPatch"
)

// Forecast is a model's word on every region at one time.
type Forecast struct {
	IssuedAt  time.Time    `json:"issuedAt"`
	Target    solar.Target `json:"target"`
	Simulated bool         `json:"simulated,omitempty"`

	Data Data `json:"data"`
	// Evidence is a sentence that explains Data.
	Evidence string `json:"evidence"`
	// ObservedAt is the time of the newest good record, or zero.
	ObservedAt time.Time `json:"observedAt,omitzero"`

	// FlaresKnownUntil is how far the flare list was known to be complete, or zero.
	FlaresKnownUntil time.Time `json:"flaresKnownUntil,omitzero"`
	// Flux is the newest X-ray measurement, if the flares came from a live feed.
	Flux *solar.XRayFlux `json:"flux,omitempty"`
	// Disk is nil unless the model has a whole-disk stage and the flare list was fresh.
	Disk      *Disk     `json:"disk,omitempty"`
	Clearance Clearance `json:"clearance"`
	// RegionRate is the share of the model's training rows that flared: the forecast of climatology.
	RegionRate float64 `json:"regionRate,omitempty"`

	// Features names each prediction's Values.
	Features []solar.Feature `json:"features"`
	// Predictions has the most dangerous region first.
	Predictions []Prediction `json:"predictions,omitempty"`
	Unscored    []Unscored   `json:"unscored,omitempty"`
	Notes       []string     `json:"notes,omitempty"`
}

// Disk is the forecast for the whole Sun.
type Disk struct {
	Probability float64 `json:"probability"`
	// Inputs are the second stage's: the regions' hazard and the recent flares' activity.
	Inputs []float64 `json:"inputs"`
	// Rate is the share of the second stage's training times that flared: the forecast of climatology.
	Rate float64 `json:"rate"`
	// JustFlared says that a target flare peaked within one horizon before: the forecast of persistence.
	JustFlared bool `json:"justFlared"`
}

// Answer is the reply to "is it safe?".
type Answer string

// Only Clear means safe.
const (
	Clear    Answer = "Clear"
	NotClear Answer = "NotClear"
	Unknown  Answer = "Unknown"
)

// Clearance says whether a forecast is an all-clear.
type Clearance struct {
	Answer  Answer `json:"answer"`
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
	// Below is the limit that the probability was held against.
	Below float64 `json:"below"`
	// Until is when a Clear answer lapses: when either feed's data turns stale, or the horizon ends.
	Until time.Time `json:"until,omitzero"`
}

// Region is an active region as one record shows it.
type Region struct {
	// HARP is zero for a region that only NOAA lists.
	HARP       solar.HARP     `json:"harp,omitempty"`
	NOAA       []solar.NOAA   `json:"noaa,omitempty"`
	Position   solar.Position `json:"position,omitzero"`
	ObservedAt time.Time      `json:"observedAt"`
}

// Sighting is the region without its HARP.
func (r Region) Sighting() solar.Sighting {
	return solar.Sighting{NOAA: r.NOAA, Position: r.Position, ObservedAt: r.ObservedAt}
}

// Name is the region's first NOAA number, or else its HARP.
func (r Region) Name() string {
	if len(r.NOAA) > 0 {
		return fmt.Sprint(r.NOAA[0])
	}
	return fmt.Sprint("HARP ", r.HARP)
}

// Prediction is the forecast for one region.
type Prediction struct {
	Region
	// Values are the model's inputs.
	Values []float64 `json:"values"`
	Score  float64   `json:"score"`
	// Probability is nil unless the model is calibrated.
	Probability *float64 `json:"probability,omitempty"`
	Alarm       bool     `json:"alarm"`
	// Drivers has the strongest first.
	Drivers []Driver `json:"drivers,omitempty"`
	// Estimated lists the features that the record lacked.
	Estimated []solar.Feature `json:"estimated,omitempty"`
	// JustFlared is the forecast of persistence, as for the Disk. It is nil if the region's history is unknown.
	JustFlared *bool `json:"justFlared,omitempty"`
}

// Driver is one feature's part in a prediction.
type Driver struct {
	Feature solar.Feature `json:"feature"`
	Value   float64       `json:"value"`
	// Effect is how far it moves the log odds, or an uncalibrated score, from a typical region's.
	Effect float64 `json:"effect"`
}

// Unscored is a region without a prediction. It may flare like any other.
type Unscored struct {
	Region
	Reason solar.Reason `json:"reason"`
}
