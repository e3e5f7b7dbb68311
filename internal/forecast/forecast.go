// Package forecast applies a model to the Sun at one moment, using nothing observed later.
//
// Issue reads the sources, picks the richest evidence that is fresh, scores each region and the whole Sun, and says
// whether that is an all-clear. The folders below keep, verify, replay and export what it issues.
package forecast

import (
	"errors"
	"time"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Data says whether the SHARP records were fit to forecast from.
type Data string

const (
	// Fresh has a good record younger than the limit.
	Fresh Data = "Fresh"
	// Spotless has none, but NOAA sees no sunspots either.
	Spotless Data = "Spotless"
	// Outage has none, although NOAA sees sunspots, or its source failed.
	Outage Data = "Outage"
	// Stale has only older records, and no evidence of why.
	Stale Data = "Stale"
	// NoData has no good record at all, and no evidence of why.
	NoData Data = "NoData"
)

// ErrNotFresh comes with a Forecast that says what was seen, and has no predictions.
var ErrNotFresh = errors.New("the evidence that the forecast needs is not fresh")

// NoRecord is a region that NOAA or the flare list knows, and that nothing scores.
const NoRecord solar.Reason = "NoRecord"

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

	// ReportedAt is when the sunspot report that was read came out, or zero.
	ReportedAt time.Time `json:"reportedAt,omitzero"`
	// FlaresKnownUntil is how far the flare list was known to be complete, or zero.
	FlaresKnownUntil time.Time `json:"flaresKnownUntil,omitzero"`
	// Flux is the newest X-ray measurement, if the flares came from a live feed.
	Flux *solar.XRayFlux `json:"flux,omitempty"`
	// LastDay is nil in a replay, and in a forecast of release 0.1.0.
	LastDay *LastDay `json:"lastDay,omitempty"`
	// Basis is the evidence that the probabilities rest on. It is zero in a forecast of release 0.1.0.
	Basis outlook.Basis `json:"basis,omitempty"`
	// Lost is the evidence whose source gave nothing fresh.
	Lost outlook.Basis `json:"lost,omitempty"`
	// Disk is nil unless the model forecasts the whole Sun and the flare list was fresh.
	Disk *Disk `json:"disk,omitempty"`
	// Outlook is nil if Disk is, or if the model has only its one target.
	Outlook   *Outlook  `json:"outlook,omitempty"`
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
	// Inputs are those of the whole Sun's model, as Forecast.InputNames names them.
	Inputs []float64 `json:"inputs"`
	// Rate is the probability on an average day of training: the forecast of climatology.
	Rate float64 `json:"rate"`
	// JustFlared says that a target flare peaked within one horizon before: the forecast of persistence.
	JustFlared bool `json:"justFlared"`
	// Unheard says that the flare list had been silent for too long to be believed. It cannot verify the forecast either.
	Unheard bool `json:"unheard,omitempty"`
}

// InputNames names the Disk's Inputs. The caller must not change the list.
func (f *Forecast) InputNames() []string {
	if f.Outlook == nil {
		return model.StageInputs
	}
	return outlook.InputNames(f.Basis)
}
