package v1alpha1

// Layout says how to read files that do not show it themselves. `flare inspect FILE` shows how one would be read.
// +kubebuilder:validation:XValidation:rule="has(self.files) || !(has(self.columns) || has(self.dateOrder))",message="columns and dateOrder describe files; a service knows its own"
type Layout struct {
	// Columns gives the title of the column for a role, such as {peak: "Time of maximum"} or {USFLUX: flux}. Roles
	// that are left out are found by their usual titles, and an empty title says that no column has the role.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	Columns map[string]ColumnTitle `json:"columns,omitempty"`

	// DateOrder says how to read dates such as 01/02/11. By default the file's dates must show it.
	// +kubebuilder:validation:Enum=DayFirst;MonthFirst;YearFirst
	// +optional
	DateOrder string `json:"dateOrder,omitempty"`
}

// ColumnTitle is a name in a file's header, or a number such as column3. Letter case, spaces and punctuation are ignored.
// +kubebuilder:validation:MaxLength=128
type ColumnTitle string

// Labels lists the values of a label column. Rows with any other value are left out.
type Labels struct {
	// Positive are the values that mean a flare.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=64
	Positive []string `json:"positive"`

	// Negative are the values that mean none. "" is an empty cell.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=64
	Negative []string `json:"negative"`
}
