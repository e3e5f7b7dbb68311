package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Evidence is a kind of input: Flares (spec.flares), Sunspots (spec.regions) or Magnetograms (spec.sharp).
// +kubebuilder:validation:Enum=Flares;Sunspots;Magnetograms
type Evidence string

// The kinds of evidence.
const (
	EvidenceFlares       Evidence = "Flares"
	EvidenceSunspots     Evidence = "Sunspots"
	EvidenceMagnetograms Evidence = "Magnetograms"
)

// AllEvidence lists them.
var AllEvidence = []Evidence{EvidenceFlares, EvidenceSunspots, EvidenceMagnetograms}

// ForecastTarget is a question within a model's outlook.
type ForecastTarget struct {
	// Class is the smallest that counts, from C1.0 to X10. R1, R2 and R3 mean M1.0, M5.0 and X1.0. The default is the model's.
	// +optional
	Class Class `json:"class,omitempty"`
	// Horizon is how far ahead to look: from 1h to 96h, or to the model's horizon if that is longer. The default is the model's.
	// +optional
	Horizon Duration `json:"horizon,omitempty"`
}

// Outlook is the whole Sun's risk for any class, in any window after issuedAt.
type Outlook struct {
	// Grid has the usual classes and windows.
	Grid []OutlookRow `json:"grid"`
	// Curve gives any other class and window. For the hours a to b after issuedAt, and a class of flux F in W/m², let
	// fade(T) = T/24 × (exp(-a/T) - exp(-b/T)) and d = log10(F/1e-5). The expected number of flares is
	// n = (fast × fade(3) + slow × fade(30) + steady × (b-a)/24) × (cPerM if d < 0, else mPerX)^-d,
	// and the probability is 1 - (1 + clustering × n)^(-1/clustering).
	Curve Curve `json:"curve"`
	// ReachHours is how long after issuedAt a window may end.
	ReachHours float64 `json:"reachHours"`
	// InProgress is the class of the largest flare under way, or of the X-ray flux, from C1.0 up. No window is
	// clear for that class or a smaller one.
	// +optional
	InProgress string `json:"inProgress,omitempty"`
	// Doubt is a reason of the condition AllClear. While there is one, no window is clear, however low its probability.
	// +optional
	Doubt string `json:"doubt,omitempty"`
	// DoubtMessage explains it.
	// +optional
	DoubtMessage string `json:"doubtMessage,omitempty"`
}

// OutlookRow has the probabilities of a flare of at least one class.
type OutlookRow struct {
	// Class is the smallest that counts.
	Class string `json:"class"`
	// Next1h is for the first hour.
	Next1h float64 `json:"next1h"`
	// Next6h is for the first six hours.
	Next6h float64 `json:"next6h"`
	// Day1 is for hours 0 to 24.
	Day1 float64 `json:"day1"`
	// Day2 is for hours 24 to 48.
	Day2 float64 `json:"day2"`
	// Day3 is for hours 48 to 72.
	Day3 float64 `json:"day3"`
}

// Chances lists the row's probabilities, in the order of its fields.
func (r OutlookRow) Chances() []float64 { return []float64{r.Next1h, r.Next6h, r.Day1, r.Day2, r.Day3} }

// Curve holds the numbers that every whole-disk probability comes from.
type Curve struct {
	// Fast is the part of the daily rate of M1.0+ flares that fades within hours.
	Fast float64 `json:"fast"`
	// Slow is the part that fades within days. It is negative when the risk is expected to rise.
	Slow float64 `json:"slow"`
	// Steady is the part that stays.
	Steady float64 `json:"steady"`
	// CPerM is how many C1.0+ flares come for each M1.0+.
	CPerM float64 `json:"cPerM"`
	// MPerX is how many M1.0+ flares come for each X1.0+.
	MPerX float64 `json:"mPerX"`
	// Clustering is the relative variance of the rate, since flares come in runs.
	Clustering float64 `json:"clustering"`
}

// HasForecast reports whether the status holds a forecast for the present spec. It may be out of date.
func (f *FlareForecast) HasForecast() bool {
	return f.Status.IssuedAt != nil && Condition(f, ConditionDataFresh).Status != metav1.ConditionUnknown
}

// NewestData is the time up to which the forecast saw one kind of evidence, or nil.
func (f Forecast) NewestData(kind Evidence) *metav1.Time {
	return map[Evidence]*metav1.Time{EvidenceFlares: f.FlaresKnownUntil, EvidenceSunspots: f.SunspotsReportedAt, EvidenceMagnetograms: f.DataObservedAt}[kind]
}
