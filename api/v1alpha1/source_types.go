package v1alpha1

// SharpSource says where SHARP records come from. With no files, they come from JSOC.
// +kubebuilder:validation:XValidation:rule="!has(self.files) || !(has(self.url) || has(self.series))",message="url and series apply to JSOC; remove them or files"
type SharpSource struct {
	// Files are CSV (plain or gzipped) or Parquet tables with the columns HARPNUM, T_REC, NOAA_ARS and
	// SHARP keywords. LAT_FWT, LON_FWT and QUALITY are used where present.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Files []Path `json:"files,omitempty"`

	Layout `json:",inline"`

	// Series is the JSOC series. The default is hmi.sharp_cea_720s for a dataset, and
	// hmi.sharp_cea_720s_nrt for a forecast.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Series string `json:"series,omitempty"`

	// URL replaces the operator's address for JSOC. Its host must be one that the operator allows.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	URL string `json:"url,omitempty"`

	// Segments are FITS files of magnetograms, named as JSOC exports them. They are read only for features
	// that are not among the keywords. Without this field, such maps come from JSOC if the keywords do.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Segments []Path `json:"segments,omitempty"`
}

// FlareService is a public flare list.
// +kubebuilder:validation:Enum=HEK;SWPC;NCEI;NCEILegacy
type FlareService string

// The flare services.
const (
	ServiceHEK        FlareService = "HEK"
	ServiceSWPC       FlareService = "SWPC"
	ServiceNCEI       FlareService = "NCEI"
	ServiceNCEILegacy FlareService = "NCEILegacy"
)

// Scale is Current or AsReported. Until December 2019, GOES fluxes were reported multiplied by 0.7,
// so that an old C7.0 is an M1.0 on the current scale.
// +kubebuilder:validation:Enum=Current;AsReported
type Scale string

// FlareSource says where a flare list comes from: files or a service.
// +kubebuilder:validation:XValidation:rule="!has(self.files) || !(has(self.service) || has(self.url))",message="service and url cannot be combined with files"
// +kubebuilder:validation:XValidation:rule="has(self.files) || !(has(self.scale) || has(self.coverage))",message="scale and coverage describe files; a service knows its own"
type FlareSource struct {
	// Files are tables with a peak time, a GOES class and a NOAA region, or NOAA's own reports.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Files []Path `json:"files,omitempty"`

	Layout `json:",inline"`

	// Scale declares the scale of the files' classes, so that none is converted twice. The default is
	// AsReported, except for NCEI's science reports, which are Current.
	// +optional
	Scale Scale `json:"scale,omitempty"`

	// Coverage declares the periods in which the files list every flare. Outside them, nothing is taken
	// to be quiet. The default is from each file's first event to its last, but for plain holes.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Coverage []Period `json:"coverage,omitempty"`

	// Service is HEK (the default for a dataset), SWPC (the last 30 days; the default for a forecast),
	// NCEI (the science-quality reports) or NCEILegacy (the yearly reports, to 2016).
	// +optional
	Service FlareService `json:"service,omitempty"`

	// URL replaces the operator's address for the service. Its host must be one that the operator allows.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	URL string `json:"url,omitempty"`
}

// RegionService is a public source of NOAA's sunspot reports.
// +kubebuilder:validation:Enum=SWPC;NCEI;None
type RegionService string

// The region services.
const (
	RegionsSWPC RegionService = "SWPC"
	RegionsNCEI RegionService = "NCEI"
	RegionsNone RegionService = "None"
)

// RegionSource says where NOAA's daily reports of sunspot groups come from: files or a service.
// +kubebuilder:validation:XValidation:rule="!has(self.files) || !(has(self.service) || has(self.url))",message="service and url cannot be combined with files"
// +kubebuilder:validation:XValidation:rule="!(has(self.url) && has(self.service) && self.service == 'None')",message="service None reads nothing; remove url"
type RegionSource struct {
	// Files are tables with a row for each group and day, or the text of NOAA's Solar Region Summaries.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Files []Path `json:"files,omitempty"`

	Layout `json:",inline"`

	// Service is NCEI (the archive of Solar Region Summaries; the default for a dataset), SWPC (the live list
	// for the last 27 days, and NCEI before that; the default for a forecast) or None.
	// +optional
	Service RegionService `json:"service,omitempty"`

	// URL replaces the operator's address for the service. Its host must be one that the operator allows.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	URL string `json:"url,omitempty"`
}

// Period is a stretch of time in a spec.
type Period struct {
	// Start is its first moment.
	Start Timestamp `json:"start"`
	// End is its last moment. A date means 00:00 UTC of that day.
	End Timestamp `json:"end"`
}
