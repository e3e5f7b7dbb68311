package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ReconcileAnnotation asks for work now: a dataset is rebuilt, a model retrained, a forecast issued.
// Set it to any new value; status.lastHandledReconcileAt repeats the value once it has been handled.
const ReconcileAnnotation = "flare-operator.io/reconcile-at"

// Class is a GOES flare class such as C1.0, M or X2.5, or a level of radio blackout from R1 to R5.
// +kubebuilder:validation:MaxLength=8
// +kubebuilder:validation:XValidation:rule="self.matches('^([ABCMXabcmx]([0-9]{1,2}([.][0-9])?)?|[Rr][1-5])$')",message="must be a GOES class such as C1.0, M or X2.5, or R1 to R5"
type Class string

// Duration is a length of time in days, hours, minutes and seconds, such as 24h, 1d or 1h30m.
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,6}([.][0-9]+)?[dhms])+$')",message="must be a duration with a unit, such as 24h, 1d or 1h30m"
type Duration string

// Timestamp is a date (2015-01-01, meaning 00:00 UTC) or a time (2015-01-01T12:00:00Z; UTC if it has no zone).
// +kubebuilder:validation:MaxLength=40
// +kubebuilder:validation:XValidation:rule="self.matches('^[0-9]{4}-[0-9]{2}-[0-9]{2}([T ].+)?$')",message="must be a date such as 2015-01-01 or a time such as 2015-01-01T12:00:00Z"
type Timestamp string

// Path is a file, or a glob such as sharp/*.csv.gz, under the operator's data directory.
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=512
type Path string

// Feature is the name of a SHARP keyword, a magnetogram feature or a table's column, in any letter case.
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=64
type Feature string

// Digest identifies a stored file: "sha256:" and 64 hexadecimal digits.
// +kubebuilder:validation:MaxLength=71
// +kubebuilder:validation:XValidation:rule="self.matches('^sha256:[0-9a-f]{64}$')",message="must be sha256: and 64 hexadecimal digits, as in a FlareModel's status"
type Digest string

// Reference names an object in the same namespace.
type Reference struct {
	// Name of the object. It need not exist yet.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// CommonStatus is what every kind reports.
type CommonStatus struct {
	// ObservedGeneration is the newest generation of the spec that was handled to the end.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions follow kstatus. Ready says whether the object can be used, Reconciling that work is
	// under way or will be retried, and Stalled that only a change to the spec or its files can help.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// LastHandledReconcileAt is the last handled value of the annotation flare-operator.io/reconcile-at.
	// +optional
	LastHandledReconcileAt string `json:"lastHandledReconcileAt,omitempty"`

	// Progress is present while long work runs.
	// +optional
	Progress *Progress `json:"progress,omitempty"`

	// Inputs is a hash of all that the result below was made from. When it changes, the work is redone.
	// +optional
	Inputs string `json:"inputs,omitempty"`
}

// Progress says how far long work has come.
type Progress struct {
	// Step is what is being done.
	Step string `json:"step"`
	// Done is how many of the step's units are finished.
	Done int `json:"done"`
	// Total is how many units the step has, or 0 if that is not known.
	Total int `json:"total"`
	// TimeLeft estimates how long the step will still take.
	// +optional
	TimeLeft string `json:"timeLeft,omitempty"`
}

// Artifact is a file in the store.
type Artifact struct {
	// Digest is the SHA-256 of the file, which is also its name in the store.
	Digest string `json:"digest"`
	// Size is the file's length in bytes.
	Size int `json:"size"`
	// URL is a signed path on the API server from which this one file can be read, for example with
	// `kubectl get --raw`. It is absent if the operator serves no artifacts.
	// +optional
	URL string `json:"url,omitempty"`
}

// Span is a stretch of time.
type Span struct {
	// Start is its first moment.
	Start metav1.Time `json:"start"`
	// End is its last moment.
	End metav1.Time `json:"end"`
}

// Count is a number of rows with one reason.
type Count struct {
	// Reason says why the rows were left out.
	Reason string `json:"reason"`
	// Rows is how many there were.
	Rows int `json:"rows"`
}
