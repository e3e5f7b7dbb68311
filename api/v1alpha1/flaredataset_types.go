package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Sampling says what one row of a dataset stands for.
// +kubebuilder:validation:Enum=Operational;Sinha2022
type Sampling string

// The samplings.
const (
	SamplingOperational Sampling = "Operational"
	SamplingSinha2022   Sampling = "Sinha2022"
)

// FlareDatasetSpec says which rows to build, and from what.
// +kubebuilder:validation:XValidation:rule="!has(self.table) || !(has(self.sharp) || has(self.flares) || has(self.regions) || has(self.crossCheck))",message="a table is labelled already; remove sharp, flares, regions and crossCheck, or table"
// +kubebuilder:validation:XValidation:rule="!has(self.table) || !(has(self.start) || has(self.end) || has(self.refresh))",message="a table has no times; remove start, end and refresh"
// +kubebuilder:validation:XValidation:rule="!(has(self.refresh) && has(self.end))",message="refresh extends an open-ended dataset; remove end or refresh"
type FlareDatasetSpec struct {
	// Sharp is where the regions' magnetic measurements come from. The default is JSOC's definitive series.
	// +optional
	Sharp *SharpSource `json:"sharp,omitempty"`

	// Flares is where the labels come from. The default is the HEK.
	// +optional
	Flares *FlareSource `json:"flares,omitempty"`

	// Regions is where the sunspot reports come from. The default is NCEI, or none if sharp and flares are
	// both files or the sampling is Sinha2022.
	// +optional
	Regions *RegionSource `json:"regions,omitempty"`

	// CrossCheck matches the flare list against a second one, as Sinha et al. (2022) do, and reports the counts.
	// +optional
	CrossCheck *CrossCheck `json:"crossCheck,omitempty"`

	// Table gives rows that are labelled already, instead of sharp and flares.
	// +optional
	Table *Table `json:"table,omitempty"`

	// Start is the earliest time of a row. The default is the source's first record.
	// +optional
	Start Timestamp `json:"start,omitempty"`

	// End is the time before which rows must lie. The default is the source's newest record.
	// +optional
	End Timestamp `json:"end,omitempty"`

	// Refresh is a five-field cron schedule, in UTC, on which a dataset with no end grows. Only what may
	// still have changed is fetched again. Changed files are noticed within a minute without it.
	// +kubebuilder:validation:MaxLength=128
	// +optional
	Refresh string `json:"refresh,omitempty"`

	// Target is the event to forecast. For a table, it states what the labels mean.
	// +kubebuilder:default={}
	// +optional
	Target Target `json:"target,omitzero"`

	// Sampling is Operational (each region at each cadence, positive if a target flare peaks in it within
	// the horizon) or Sinha2022 (one row for each target flare, and one for each region that never
	// reached class C). Only the first gives scores that hold in operation. A table ignores it.
	// +kubebuilder:default=Operational
	// +optional
	Sampling Sampling `json:"sampling,omitempty"`

	// Cadence is the interval between one region's rows under operational sampling: a multiple of 12m.
	// +kubebuilder:default="1h"
	// +optional
	Cadence Duration `json:"cadence,omitempty"`

	// MaxAngle drops records farther than this from the line of sight, in degrees. Files with no position
	// columns count as filtered already.
	// +kubebuilder:default=70
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=90
	// +optional
	MaxAngle float64 `json:"maxAngle,omitempty"`

	// Features are the columns to keep. The default is every keyword that the source has. Naming a
	// magnetogram feature (TOTBSQ, TOTFZ, EPSZ, TOTABSTWIST, AVGABSTWIST, AVGTWIST, AVG90PABSTWIST or VTWIST)
	// reads about 2 MB of maps for every row.
	// +kubebuilder:validation:MaxItems=200
	// +optional
	Features []Feature `json:"features,omitempty"`

	// Job builds the dataset in Kubernetes Jobs instead of in the operator. The rows are the same, so
	// adding or changing it rebuilds nothing.
	// +optional
	Job *DatasetJob `json:"job,omitempty"`

	// Suspend stops all work on this dataset. What was built stays in use.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
}

// Target is a flare of at least some class, peaking within some time.
type Target struct {
	// Class is the smallest GOES class that counts, such as C1.0, M or X2.5. R1, R2 and R3 mean M1.0, M5.0 and X1.0.
	// +kubebuilder:default="M1.0"
	// +optional
	Class Class `json:"class,omitempty"`

	// Horizon is how far ahead a forecast looks, from 1h to 14d.
	// +kubebuilder:default="24h"
	// +optional
	Horizon Duration `json:"horizon,omitempty"`

	// Scale is the scale of the class. Current converts classes from before December 2019, without which
	// a model would under-forecast today; it is the default for operational sampling. AsReported compares
	// with the literature, and is the default for Sinha2022 sampling and tables.
	// +optional
	Scale Scale `json:"scale,omitempty"`
}

// Table is rows that are labelled already.
type Table struct {
	// Files are CSV (plain or gzipped) or Parquet tables with one column for each feature.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	Files []Path `json:"files"`

	Layout `json:",inline"`

	// LabelColumn names the column that tells flaring rows from the others: by 1 and 0 or -1, by words such as
	// Positive and Negative, by a count of flares, or by the class of the largest.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	LabelColumn string `json:"labelColumn"`

	// Labels says what the values of that column mean, if they are none of those.
	// +optional
	Labels *Labels `json:"labels,omitempty"`
}

// CrossCheck names a second flare list. Two entries match if their class and region are the same and
// their peaks lie within 2 minutes (strict) or 15 minutes (lenient) of each other.
type CrossCheck struct {
	// Against is the second list.
	Against FlareSource `json:"against"`

	// MatchedOnly labels rows by the matched flares alone, as the paper does. Rows whose horizon holds an
	// unmatched flare then get no label.
	// +optional
	MatchedOnly bool `json:"matchedOnly,omitempty"`
}

// FlareDatasetStatus describes the rows that were built.
type FlareDatasetStatus struct {
	CommonStatus   `json:",inline"`
	DatasetSummary `json:",inline"`
	Provenance     `json:",inline"`

	// Artifact is the Parquet file.
	// +optional
	Artifact *Artifact `json:"artifact,omitempty"`

	// BuiltAt is when the artifact was last built.
	// +optional
	BuiltAt *metav1.Time `json:"builtAt,omitempty"`
}

// DatasetSummary describes a dataset's rows.
type DatasetSummary struct {
	// Target is the event that the labels stand for, such as M1.0+/24h.
	// +optional
	Target string `json:"target,omitempty"`
	// Scale is the scale of the target's class.
	// +optional
	Scale Scale `json:"scale,omitempty"`
	// Sampling is Operational, Sinha2022 or Table.
	// +optional
	Sampling string `json:"sampling,omitempty"`
	// Simulated is true if the rows do not come from the real Sun.
	// +optional
	Simulated bool `json:"simulated,omitempty"`
	// Rows is the number of labelled rows.
	// +optional
	Rows int `json:"rows,omitempty"`
	// Positives is the number of rows followed by a target flare.
	// +optional
	Positives int `json:"positives,omitempty"`
	// Regions is the number of HARPs with rows.
	// +optional
	Regions int `json:"regions,omitempty"`
	// FlaringRegions is the number of HARPs with a positive row.
	// +optional
	FlaringRegions int `json:"flaringRegions,omitempty"`
	// Features are the columns that a model can use.
	// +optional
	Features []Feature `json:"features,omitempty"`
	// Period runs from the first row to the last.
	// +optional
	Period *Span `json:"period,omitempty"`
	// Gaps are the 20 longest stretches of over a day with no SHARP record or no flare coverage.
	// +optional
	Gaps []Span `json:"gaps,omitempty"`
	// Dropped accounts for every input row that gave no labelled row.
	// +optional
	Dropped []Count `json:"dropped,omitempty"`
	// Flares accounts for the flare list.
	// +optional
	Flares *FlareCounts `json:"flares,omitempty"`
	// CrossCheck counts the matches with the second flare list.
	// +optional
	CrossCheck *MatchCounts `json:"crossCheck,omitempty"`
	// Notes state what was assumed.
	// +optional
	Notes []string `json:"notes,omitempty"`
}

// FlareCounts says what became of the flares in a dataset's period.
type FlareCounts struct {
	// Target is the number of flares that reach the target class.
	Target int `json:"target"`
	// ByPosition is how many of those had no region number and were tied to a region by position.
	ByPosition int `json:"byPosition"`
	// Unassigned is how many of those could be tied to no region, and so label no row.
	Unassigned int `json:"unassigned"`
	// Dropped counts the list's entries, of any class, that were left out.
	// +optional
	Dropped []Count `json:"dropped,omitempty"`
}

// MatchCounts compares a dataset's target flares with a second list.
type MatchCounts struct {
	// Strict is the number matched within the strict window.
	Strict int `json:"strict"`
	// Lenient is the number matched only within the lenient window.
	Lenient int `json:"lenient"`
	// Unnumbered is the number that would match, but have a region in only one of the lists.
	Unnumbered int `json:"unnumbered"`
	// Unmatched is the number with no match.
	Unmatched int `json:"unmatched"`
	// Unchecked is the number outside either list's coverage.
	Unchecked int `json:"unchecked"`
}

// FlareDataset is a table of labelled active regions, built from SDO/HMI SHARP records and a GOES flare
// list, for FlareModels to train on.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=fds,categories=flare
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Target",type=string,JSONPath=`.status.target`
// +kubebuilder:printcolumn:name="Sampling",type=string,JSONPath=`.status.sampling`
// +kubebuilder:printcolumn:name="Rows",type=integer,JSONPath=`.status.rows`
// +kubebuilder:printcolumn:name="Positives",type=integer,JSONPath=`.status.positives`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`,priority=1
type FlareDataset struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which rows to build, and from what.
	// +kubebuilder:default={}
	// +optional
	Spec FlareDatasetSpec `json:"spec"`
	// Status describes the rows that were built.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status FlareDatasetStatus `json:"status,omitzero"`
}

// FlareDatasetList is a list of FlareDatasets.
// +kubebuilder:object:root=true
type FlareDatasetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []FlareDataset `json:"items"`
}
