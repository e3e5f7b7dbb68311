package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Verification is the rolling skill of scheduled forecasts whose horizon has closed.
type Verification struct {
	// CheckedAt is when forecasts were last scored.
	CheckedAt metav1.Time `json:"checkedAt"`
	// Target is the event that the scored forecasts were for. Those for another are left out.
	Target string `json:"target"`
	// Period runs from the first scored forecast to the last.
	// +optional
	Period *Span `json:"period,omitempty"`
	// Forecasts is how many were scored.
	Forecasts int `json:"forecasts"`
	// Unverifiable is how many could not be, because the flare list does not cover their horizon.
	// +optional
	Unverifiable int `json:"unverifiable,omitempty"`
	// Regions is the skill per region and forecast. It is absent until some region has flared.
	// +optional
	Regions *Skill `json:"regions,omitempty"`
	// WholeDisk is the skill of the whole-disk probability, and the record of the all-clears that were given.
	// +optional
	WholeDisk *WholeDisk `json:"wholeDisk,omitempty"`
	// Outlook is the skill for C, M and X flares on each of the next three days, beside NOAA's.
	// +optional
	Outlook []CellSkill `json:"outlook,omitempty"`
	// Baselines are simpler forecasts, and NOAA's, each beside ours on the same cases.
	// +optional
	Baselines []Baseline `json:"baselines,omitempty"`
	// Notes state what limits these scores.
	// +optional
	Notes []string `json:"notes,omitempty"`
}

// CellSkill is the skill of the outlook for one class on one day ahead.
type CellSkill struct {
	// Class is the smallest flare that counts.
	Class string `json:"class"`
	// Day is 1 for the first 24 h after a forecast, 2 for the next, and 3.
	Day int `json:"day"`
	// Forecasts is how many were scored.
	Forecasts int `json:"forecasts"`
	// Flaring is how many of those a flare followed.
	Flaring int `json:"flaring"`
	// BSS is the Brier skill score against their own event rate.
	BSS Estimate `json:"bss"`
	// SWPC sets NOAA's forecasts of UTC days beside ours of the same days, as issued no later than theirs.
	// +optional
	SWPC *Baseline `json:"swpc,omitempty"`
}

// Baseline compares another forecaster with ours.
type Baseline struct {
	// Name is Persistence (what just happened happens again), Climatology (the event rate in training) or SWPC.
	Name string `json:"name"`
	// Scope is Regions or WholeDisk.
	Scope string `json:"scope"`
	// Cases is how many forecasts, or region forecasts, both made.
	Cases int `json:"cases"`
	// Metric is TSS for a yes-or-no forecaster, and BSS for one with probabilities.
	Metric string `json:"metric"`
	// Theirs is its score.
	Theirs Estimate `json:"theirs"`
	// Ours is our score on the same cases.
	Ours Estimate `json:"ours"`
}
