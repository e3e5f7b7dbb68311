// Package verify scores issued forecasts against the flares that came.
//
// NewCase, Label and Summarize are pure. Update applies them to a ledger, and keeps what they found.
package verify

import (
	"cmp"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Outcome is what followed a forecast.
type Outcome = solar.Outcome

// Only Flared and Quiet are scored.
const (
	// Waiting has a window that is still open, or that closed less than Settling ago.
	Waiting      Outcome = "Waiting"
	Unverifiable         = solar.Unverifiable
	Uncertain            = solar.Uncertain
	Flared               = solar.Flared
	Quiet                = solar.Quiet
)

func outcomeOf(flared bool) Outcome {
	if flared {
		return Flared
	}
	return Quiet
}

// Case is the part of one forecast that is scored, with what followed it.
type Case struct {
	Slot      time.Time `json:"slot"`
	IssuedAt  time.Time `json:"issuedAt"`
	Simulated bool      `json:"simulated,omitempty"`
	// Outcome is the whole Sun's.
	Outcome Outcome `json:"outcome"`
	// Disk is nil if there was no whole-disk probability. It has no Inputs.
	Disk *forecast.Disk `json:"disk,omitempty"`
	// Outlook is nil if the forecast had none. Basis is the evidence that it rested on.
	Outlook *outlook.Curve `json:"outlook,omitempty"`
	Basis   outlook.Basis  `json:"basis,omitempty"`
	// Clear says that an all-clear was given, under the limit Below.
	Clear bool    `json:"clear"`
	Below float64 `json:"below"`
	// Reason is that of the answer. Doubt is what would have ruled out an all-clear under any limit, or empty.
	Reason forecast.Reason `json:"reason,omitempty"`
	Doubt  forecast.Reason `json:"doubt,omitempty"`
	// RegionRate is climatology's forecast for each region, or zero.
	RegionRate float64 `json:"regionRate,omitempty"`
	// Regions follows the forecast's Predictions.
	Regions []RegionCase `json:"regions,omitempty"`
	// Unscored are the other patches, which help to tell where a flare came from.
	Unscored []forecast.Region `json:"unscored,omitempty"`
}

// Unheard reports that the flare list was silent for too long to be believed.
func (c Case) Unheard() bool { return c.Disk != nil && c.Disk.Unheard }

// RegionCase is one prediction, with what followed it.
type RegionCase struct {
	forecast.Region
	// Probability means nothing unless Calibrated.
	Calibrated  bool    `json:"calibrated"`
	Probability float64 `json:"probability"`
	Alarm       bool    `json:"alarm"`
	// Before is what the region did in the horizon before the forecast. It is empty if that is unknown.
	Before  Outcome `json:"before,omitempty"`
	Outcome Outcome `json:"outcome"`
}

// NewCase returns an entry's case, still Waiting.
func NewCase(entry ledger.Entry) Case {
	c := Case{
		Slot: entry.Slot, IssuedAt: entry.IssuedAt, Simulated: entry.Simulated, Outcome: Waiting,
		Clear: entry.Clearance.Answer == forecast.Clear, Below: entry.Clearance.Below, RegionRate: entry.RegionRate,
		Basis: entry.Basis, Reason: entry.Clearance.Reason, Regions: slices.Grow([]RegionCase(nil), len(entry.Predictions)),
	}
	if c.Reason != forecast.UnderLimit && c.Reason != forecast.OverLimit {
		c.Doubt = c.Reason
	}
	if entry.Outlook != nil {
		c.Outlook, c.Doubt = new(entry.Outlook.Curve), cmp.Or(c.Doubt, entry.Outlook.Doubt)
	}
	if entry.Disk != nil {
		c.Disk = new(*entry.Disk)
		c.Disk.Inputs = nil
	}
	for _, predicted := range entry.Predictions {
		region := RegionCase{Region: predicted.Region, Alarm: predicted.Alarm, Outcome: Waiting}
		if predicted.Probability != nil {
			region.Calibrated, region.Probability = true, *predicted.Probability
		}
		if predicted.JustFlared != nil {
			region.Before = outcomeOf(*predicted.JustFlared)
		}
		c.Regions = append(c.Regions, region)
	}
	for _, unscored := range entry.Unscored {
		if unscored.HARP != 0 {
			c.Unscored = append(c.Unscored, unscored.Region)
		}
	}
	return c
}
