package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// FlareForecastSpec says which model forecasts, when, and from what.
type FlareForecastSpec struct {
	// ModelRef names the FlareModel whose serving revision is used.
	ModelRef ModelReference `json:"modelRef"`

	// Target is the question that status.probability, the condition AllClear and verification answer. The default
	// is the model's.
	// +optional
	Target *ForecastTarget `json:"target,omitempty"`

	// Require lists the evidence without which nothing is forecast. By default a forecast goes on with what is fresh.
	// +listType=set
	// +kubebuilder:validation:MaxItems=3
	// +optional
	Require []Evidence `json:"require,omitempty"`

	// Schedule is a five-field cron line, or @hourly, @daily and the like. The first forecast is issued at
	// once. After downtime only the newest slot runs, and a failed run is retried until the next slot.
	// +kubebuilder:default="0 * * * *"
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	// +optional
	Schedule string `json:"schedule,omitempty"`

	// TimeZone is the IANA zone of the schedule, such as Europe/Berlin. A time of day that daylight saving
	// skips runs when the clocks jump, and one that it repeats runs the first time only.
	// +kubebuilder:default=UTC
	// +kubebuilder:validation:MaxLength=64
	// +optional
	TimeZone string `json:"timeZone,omitempty"`

	// Sharp is where the regions' measurements come from. The default is JSOC's near-real-time series.
	// +optional
	Sharp *SharpSource `json:"sharp,omitempty"`

	// Flares is where recent flares come from. The default is NOAA's SWPC.
	// +optional
	Flares *FlareSource `json:"flares,omitempty"`

	// Regions is where the sunspot reports come from. The default is NOAA's SWPC, or none if sharp and flares
	// are both files.
	// +optional
	Regions *RegionSource `json:"regions,omitempty"`

	// MaxDataAge is the age, from 12m to 2d, past which a record is stale. JSOC's near-real-time records
	// arrive about 80 minutes late.
	// +kubebuilder:default="3h"
	// +optional
	MaxDataAge Duration `json:"maxDataAge,omitempty"`

	// AllClearBelow is the whole-disk probability under which the condition AllClear can be True. The default
	// is 0.05, or 0.02 for a target from M5.0 up, or 0.01 from X1.0 up. status.limit shows the one in force.
	// +kubebuilder:validation:XValidation:rule="self > 0.0 && self <= 0.5",message="must be a probability above 0 and at most 0.5; 5% is 0.05"
	// +optional
	AllClearBelow float64 `json:"allClearBelow,omitempty"`

	// Notify names the receivers that are told when the all-clear starts or ends, a flare begins, a region enters
	// alarm, or a source or skill is lost. The operator's administrator defines them.
	// +kubebuilder:validation:MaxItems=8
	// +listType=set
	// +optional
	Notify []ReceiverName `json:"notify,omitempty"`

	// Suspend stops new forecasts. The last one stays in the status until it expires. On resuming, one is
	// issued at once, and the slots in between do not count as missed.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
}

// DefaultMaxDataAge is the default of spec.maxDataAge.
const DefaultMaxDataAge Duration = "3h"

// ModelReference names a FlareModel, and perhaps one of its revisions.
type ModelReference struct {
	Reference `json:",inline"`

	// Digest pins a revision that the model once promoted, such as one from its status.history, in place
	// of the serving one. Changing it back in Git rolls back. The first 12 digits, as messages give them, will do.
	// +optional
	Digest RevisionDigest `json:"digest,omitempty"`
}

// FlareForecastStatus holds the newest forecast and the state of the schedule.
// It has one writer, so the API server is spared the tracking of each field's owner.
// +structType=atomic
type FlareForecastStatus struct {
	CommonStatus   `json:",inline"`
	ScheduleStatus `json:",inline"`
	Forecast       `json:",inline"`

	// Limit is the all-clear limit in force.
	// +optional
	Limit *Limit `json:"limit,omitempty"`

	// ObservedFiles is a hash of the source files as they were when the answer was last checked against them.
	// +optional
	ObservedFiles string `json:"observedFiles,omitempty"`

	// Notifications is what has been told of this forecast, and to whom.
	// +optional
	Notifications Notifications `json:"notifications,omitzero"`

	// Verification scores past forecasts against the flares that came.
	// +optional
	Verification *Verification `json:"verification,omitempty"`

	// NextVerificationAt is when that is next brought up to date.
	// +optional
	NextVerificationAt *metav1.Time `json:"nextVerificationAt,omitempty"`

	// LedgerURL is a signed path on the API server from which the forecasts issued so far can be read.
	// +optional
	LedgerURL string `json:"ledgerURL,omitempty"`
}

// Limit is the probability under which a forecast can be all clear.
type Limit struct {
	// Below is the limit. It is absent until a model serves.
	// +optional
	Below float64 `json:"below,omitempty"`
	// Inherited is the spec.allClearBelow that version 0.1.0 left, for as long as that field stays the same.
	// Meanwhile a target from M5.0 up is held to its default limit, if that is stricter.
	// +optional
	Inherited float64 `json:"inherited,omitempty"`
}

// ScheduleStatus is the state of a schedule.
type ScheduleStatus struct {
	// ObservedSchedule is the schedule and time zone that nextRunAt was worked out from.
	// +optional
	ObservedSchedule string `json:"observedSchedule,omitempty"`
	// NextRunAt is the next slot.
	// +optional
	NextRunAt *metav1.Time `json:"nextRunAt,omitempty"`
	// PendingSlot is a slot that is due and has not been issued yet.
	// +optional
	PendingSlot *metav1.Time `json:"pendingSlot,omitempty"`
	// MissedSlots counts the slots that passed without a forecast.
	// +optional
	MissedSlots int `json:"missedSlots,omitempty"`
}

// Forecast is one issued forecast. Without issuedAt, it holds no probabilities.
type Forecast struct {
	// Target is the event forecast, such as M1.0+/24h.
	// +optional
	Target string `json:"target,omitempty"`
	// ModelDigest identifies the revision of the model that made the forecast.
	// +optional
	ModelDigest string `json:"modelDigest,omitempty"`
	// Simulated is true if the data or the model does not come from the real Sun.
	// +optional
	Simulated bool `json:"simulated,omitempty"`
	// Trigger is Schedule, Request (the annotation), Change (a new object, source or model), or Update (a flare
	// between slots, corrected files, or a feed that was lost or came back).
	// +optional
	Trigger string `json:"trigger,omitempty"`
	// Slot is the scheduled time that this forecast serves, if the trigger is Schedule.
	// +optional
	Slot *metav1.Time `json:"slot,omitempty"`
	// IssuedAt is the start of the horizon. Nothing observed later was used.
	// +optional
	IssuedAt *metav1.Time `json:"issuedAt,omitempty"`
	// ValidUntil is the end of the horizon.
	// +optional
	ValidUntil *metav1.Time `json:"validUntil,omitempty"`
	// DataObservedAt is the time of the newest good SHARP record.
	// +optional
	DataObservedAt *metav1.Time `json:"dataObservedAt,omitempty"`
	// DataAge is how old that record was when the forecast was made.
	// +optional
	DataAge string `json:"dataAge,omitempty"`
	// SunspotsReportedAt is when NOAA's newest sunspot report came out.
	// +optional
	SunspotsReportedAt *metav1.Time `json:"sunspotsReportedAt,omitempty"`
	// Basis is the evidence that the probabilities rest on. Flares alone give no all-clear.
	// +optional
	Basis []Evidence `json:"basis,omitempty"`
	// Lost is the evidence whose source gave nothing fresh.
	// +optional
	Lost []Evidence `json:"lost,omitempty"`
	// FlaresKnownUntil is how far the flare list was known to be complete.
	// +optional
	FlaresKnownUntil *metav1.Time `json:"flaresKnownUntil,omitempty"`
	// Probability is the calibrated chance of a target flare anywhere on the Sun within the horizon, regions
	// near the limb and without a number included. It is absent if the flare list was not fresh.
	// +optional
	Probability *float64 `json:"probability,omitempty"`
	// Outlook has the same chance for other classes and windows. A revision stored by version 0.1.0 gives none.
	// +optional
	Outlook *Outlook `json:"outlook,omitempty"`
	// XRayFlux is the GOES class of the Sun's X-ray flux at the time of issue, or when a flare overtook the forecast.
	// It is absent if the flares come from files.
	// +optional
	XRayFlux string `json:"xRayFlux,omitempty"`
	// Reason is the forecast's own reason for its answer. The condition AllClear repeats it until it lapses.
	// It is absent once a flare has overtaken the forecast.
	// +optional
	Reason string `json:"reason,omitempty"`
	// FreshUntil is when the data behind an all-clear, for the target or any window of the outlook, grows stale.
	// +optional
	FreshUntil *metav1.Time `json:"freshUntil,omitempty"`
	// WatchedUntil ends a lease of at most 15 minutes, which the operator renews while the X-ray feed shows
	// nothing that changes the forecast. It is absent if the flares come from files.
	// +optional
	WatchedUntil *metav1.Time `json:"watchedUntil,omitempty"`
	// AllClearUntil is present only during an all-clear, and is the earlier of freshUntil and watchedUntil.
	// A condition stays as it was if the operator dies, so pipelines should run `flare gate`, which checks this.
	// +optional
	AllClearUntil *metav1.Time `json:"allClearUntil,omitempty"`
	// TopRegion is the NOAA number, or else the HARP, of the most dangerous region.
	// +optional
	TopRegion string `json:"topRegion,omitempty"`
	// Alarms is the number of regions in alarm. It is absent when that is not known.
	// +optional
	Alarms *int `json:"alarms,omitempty"`
	// Predictions has the scored regions, most dangerous first, and at most 100 of them.
	// +optional
	Predictions []Prediction `json:"predictions,omitempty"`
	// Unscored has up to 100 regions that were seen but could not be scored. They may still flare.
	// +optional
	Unscored []UnscoredRegion `json:"unscored,omitempty"`
	// Notes state what limits this forecast.
	// +optional
	Notes []string `json:"notes,omitempty"`
}

// Region identifies an active region.
type Region struct {
	// HARP is the number of the HMI patch. The near-real-time and definitive series number theirs differently.
	// +optional
	HARP int32 `json:"harp,omitempty"`
	// NOAA lists the five-digit NOAA regions in the patch. A new region has none yet.
	// +optional
	NOAA []int32 `json:"noaa,omitempty"`
	// Location is where the region was observed, such as S16E22, if the source has positions.
	// +optional
	Location string `json:"location,omitempty"`
	// ObservedAt is the time of the record, in UTC.
	ObservedAt metav1.Time `json:"observedAt"`
}

// Prediction is the forecast for one region.
type Prediction struct {
	Region `json:",inline"`
	// Probability is the calibrated chance that the region produces a target flare within the horizon.
	// +optional
	Probability *float64 `json:"probability,omitempty"`
	// Score replaces the probability for a model that is not calibrated. Above 0 raises the alarm.
	// +optional
	Score *float64 `json:"score,omitempty"`
	// Alarm is the model's yes-or-no forecast, at the threshold that its skill was measured with.
	Alarm bool `json:"alarm"`
	// C is the chance of a flare of at least C1.0 from this region within 24 h.
	// +optional
	C float64 `json:"c,omitempty"`
	// M is the same for M1.0.
	// +optional
	M float64 `json:"m,omitempty"`
	// X is the same for X1.0.
	// +optional
	X float64 `json:"x,omitempty"`
	// Spots is the McIntosh and magnetic class of its largest group of sunspots, such as Ekc βγδ.
	// +optional
	Spots string `json:"spots,omitempty"`
	// Why says in plain words what the prediction rests on.
	// +optional
	Why string `json:"why,omitempty"`
	// Implausible lists the features whose values could not be believed. They are among the estimated ones.
	// +optional
	Implausible []Feature `json:"implausible,omitempty"`
	// Drivers are the few features that move this prediction most, strongest first. Only the most dangerous
	// patches have them here; `flare explain` and exports have all.
	// +optional
	Drivers []Driver `json:"drivers,omitempty"`
	// Estimated lists the features that the record lacked, and that were estimated from the others.
	// +optional
	Estimated []Feature `json:"estimated,omitempty"`
}

// Driver is one feature's part in a prediction.
type Driver struct {
	// Feature is its name.
	Feature Feature `json:"feature"`
	// Value is the region's measurement, in the feature's own unit.
	Value float64 `json:"value"`
	// Effect is how far it moves the log odds (or the score) from a typical region's. Above 0 is more dangerous.
	Effect float64 `json:"effect"`
}

// UnscoredRegion is a region without a prediction.
type UnscoredRegion struct {
	Region `json:",inline"`
	// Reason is BeyondMaxAngle, BadQuality, NoPosition, MissingValue, ImplausibleValue, NoMagnetogram, StaleRecord,
	// or NoRecord (NOAA lists the region, but SHARP does not).
	Reason string `json:"reason"`
	// Implausible lists the features whose values could not be believed.
	// +optional
	Implausible []Feature `json:"implausible,omitempty"`
}

// FlareForecast issues a forecast for every active region on a schedule, with a FlareModel's serving revision.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=ff,categories=flare
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Target",type=string,JSONPath=`.status.target`
// +kubebuilder:printcolumn:name="Probability",type=number,JSONPath=`.status.probability`
// +kubebuilder:printcolumn:name="Top Region",type=string,JSONPath=`.status.topRegion`
// +kubebuilder:printcolumn:name="Alarms",type=integer,JSONPath=`.status.alarms`
// +kubebuilder:printcolumn:name="All Clear",type=string,JSONPath=`.status.conditions[?(@.type=="AllClear")].status`
// +kubebuilder:printcolumn:name="Data",type=string,JSONPath=`.status.conditions[?(@.type=="DataFresh")].reason`
// +kubebuilder:printcolumn:name="Issued",type=date,JSONPath=`.status.issuedAt`
// +kubebuilder:printcolumn:name="Next",type=string,JSONPath=`.status.nextRunAt`
// +kubebuilder:printcolumn:name="Limit",type=number,JSONPath=`.status.limit.below`,priority=1
// +kubebuilder:printcolumn:name="Missed",type=integer,JSONPath=`.status.missedSlots`,priority=1
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
type FlareForecast struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which model forecasts, when, and from what.
	Spec FlareForecastSpec `json:"spec"`
	// Status holds the newest forecast and the state of the schedule.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status FlareForecastStatus `json:"status,omitzero"`
}

// FlareForecastList is a list of FlareForecasts.
// +kubebuilder:object:root=true
type FlareForecastList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []FlareForecast `json:"items"`
}
