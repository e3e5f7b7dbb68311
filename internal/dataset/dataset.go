// Package dataset turns SHARP records and flare lists into labelled rows, and stores them as Parquet.
package dataset

import (
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// Sampling says what a row stands for.
type Sampling string

const (
	// Operational has a row for each region at each cadence.
	Operational Sampling = "Operational"
	// Sinha2022 has a row for each target flare, and one for each region that stayed quiet.
	Sinha2022 Sampling = "Sinha2022"
	// Table is rows that the user labelled. They have no times or regions.
	Table Sampling = "Table"
)

// Reasons for leaving a record out, beyond those of package solar.
const (
	// NotSampled is a record that the cadence or the paper's rule passes over.
	NotSampled = solar.NotSampled
	// NoCoverage is a record whose label lies where the flare list is not complete.
	NoCoverage solar.Reason = "NoFlareCoverage"
	// UncertainLabel is a would-be negative of a region that may have produced an unassigned flare.
	UncertainLabel solar.Reason = "UncertainLabel"
)

// Spec says which rows to build. Every field but Period, Features and Prepare must be set.
type Spec struct {
	Sampling Sampling
	Period   solar.Period
	Target   solar.Target
	Cadence  time.Duration
	MaxAngle float64
	// Features are the columns to keep. Empty means every keyword that the source has.
	Features []solar.Feature
	Prepare  Prepare
}

// Dataset is labelled rows, in order of HARP and then time.
type Dataset struct {
	Summary
	// Values has one row for each label and one column for each feature. NaN is missing.
	Values []float64
	Labels []bool
	// HARPs and Times are nil for a Table.
	HARPs []solar.HARP
	Times []solar.Instant
	// Positions is nil if no row has one.
	Positions []solar.Position
	// Groups gives one number to HARPs that share a NOAA region, and so share flares. A split must keep
	// a group on one side. It is nil for a Table.
	Groups []solar.HARP
	// Numbers gives, in ascending order, the NOAA regions that each numbered HARP held over its life.
	Numbers map[solar.HARP][]solar.NOAA
	// Log is empty unless the sampling is Operational.
	Log SunLog
}

// Summary describes a dataset. It is stored with the rows.
type Summary struct {
	Sampling  Sampling        `json:"sampling"`
	Target    solar.Target    `json:"target"`
	Cadence   time.Duration   `json:"cadence,omitempty"`
	MaxAngle  float64         `json:"maxAngle"`
	Features  []solar.Feature `json:"features"`
	Simulated bool            `json:"simulated,omitempty"`

	Rows           int `json:"rows"`
	Positives      int `json:"positives"`
	Regions        int `json:"regions,omitempty"`
	FlaringRegions int `json:"flaringRegions,omitempty"`
	// Period runs from the first row to the last.
	Period solar.Period `json:"period,omitzero"`
	// Gaps are the stretches of more than a day, within Period, with no SHARP record or no flare coverage.
	Gaps []solar.Period `json:"gaps,omitempty"`
	// Dropped accounts for every input row that gave no row here.
	Dropped solar.Tally `json:"dropped,omitempty"`
	// Flares accounts for the flare list. It is zero for a Table.
	Flares FlareCounts `json:"flares,omitzero"`
	// Notes are sentences on what was assumed, such as that files without positions were filtered already.
	Notes []string `json:"notes,omitempty"`
}

// FlareCounts says what became of the target flares within a dataset's period.
type FlareCounts struct {
	Target int `json:"target"`
	// ByPosition had no region number, and were tied to the one region at their position.
	ByPosition int `json:"byPosition"`
	// Unassigned could be tied to no region, and label no row.
	Unassigned int `json:"unassigned"`
	// Dropped counts the entries of any class that the source left out.
	Dropped solar.Tally `json:"dropped,omitempty"`
}

// Row returns the values of row i.
func (d *Dataset) Row(i int) []float64 {
	return d.Values[i*len(d.Features) : (i+1)*len(d.Features)]
}
