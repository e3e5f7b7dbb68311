package v1alpha1

// Provenance says what a dataset or a revision was made from, and why.
type Provenance struct {
	// MadeFrom has a short hash of each field of the spec and each other input, which tells what has changed since.
	// +optional
	MadeFrom map[string]string `json:"madeFrom,omitempty"`

	// Cause says why the result replaced an earlier one, such as "spec.features changed".
	// +optional
	Cause string `json:"cause,omitempty"`
}

// RevisionDigest is a model's digest, or at least its first 12 digits.
// +kubebuilder:validation:MaxLength=71
// +kubebuilder:validation:XValidation:rule="self.matches('^(sha256:)?[0-9a-f]{12,64}$')",message="must be 12 to 64 hexadecimal digits, with or without sha256: before them, as in a FlareModel's status"
type RevisionDigest string
