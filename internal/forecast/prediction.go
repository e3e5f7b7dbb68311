package forecast

import (
	"cmp"
	"fmt"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Region is an active region as its newest record, report or flare shows it.
type Region struct {
	// HARP is zero for a region without a patch.
	HARP       solar.HARP     `json:"harp,omitempty"`
	NOAA       []solar.NOAA   `json:"noaa,omitempty"`
	Position   solar.Position `json:"position,omitzero"`
	ObservedAt time.Time      `json:"observedAt"`
}

// Sighting is the region without its HARP.
func (r Region) Sighting() solar.Sighting {
	return solar.Sighting{NOAA: r.NOAA, Position: r.Position, ObservedAt: r.ObservedAt}
}

// Name is the region's first NOAA number, or else its HARP.
func (r Region) Name() string {
	if len(r.NOAA) > 0 {
		return fmt.Sprint(r.NOAA[0])
	}
	return fmt.Sprint("HARP ", r.HARP)
}

// Prediction is the forecast for one region.
type Prediction struct {
	Region
	// Basis has the views that it was scored from. It is zero in a forecast of release 0.1.0.
	Basis outlook.Basis `json:"basis,omitempty"`
	// Values are the classifier's inputs, and Score its output. Both are zero unless its patch was scored.
	Values []float64 `json:"values"`
	Score  float64   `json:"score"`
	// Probability is that of the target. It is nil unless the model is calibrated for it.
	Probability *float64 `json:"probability,omitempty"`
	// Chances is nil unless the forecast has an Outlook, and the model has learnt from regions' own flares.
	Chances *Chances `json:"chances,omitempty"`
	// Spots describes its largest group of sunspots, if NOAA's report does.
	Spots *solar.Spots `json:"spots,omitempty"`
	// FlaresToday counts its flares of C1.0 or more in the last day.
	FlaresToday int  `json:"flaresToday,omitempty"`
	Alarm       bool `json:"alarm"`
	// Drivers has the strongest first.
	Drivers []Driver `json:"drivers,omitempty"`
	// Estimated lists the features that the record lacked, and those that are Implausible.
	Estimated   []solar.Feature `json:"estimated,omitempty"`
	Implausible []solar.Feature `json:"implausible,omitempty"`
	// JustFlared is the forecast of persistence, as for the Disk. It is nil if the region's history is unknown.
	JustFlared *bool `json:"justFlared,omitempty"`
}

// Chances are a region's probabilities of a flare of at least C1.0, M1.0 and X1.0 within 24 h.
type Chances struct {
	C float64 `json:"c"`
	M float64 `json:"m"`
	X float64 `json:"x"`
}

// plainWords says what a high value of each keyword means.
var plainWords = map[solar.Feature]string{
	"TOTUSJH": "strong twisted field", "ABSNJZH": "strong twisted field", "TOTABSTWIST": "strong twisted field",
	"TOTUSJZ": "strong electric currents", "SAVNCPP": "strong electric currents",
	"TOTPOT": "much stored energy", "MEANPOT": "much stored energy", "SHRGT45": "sheared field",
	"USFLUX": "large magnetic field", "AREA_ACR": "large magnetic field", "TOTBSQ": "large magnetic field",
	"R_VALUE": "opposite polarities close together",
}

// modestChance is the chance of an M flare under which plainWords would overstate a region. Most regions are so
// quiet that a modest one already stands out from them.
const modestChance = 0.02

// Why says in a few plain words what the prediction rests on.
func (p Prediction) Why() string {
	var why string
	switch {
	case len(p.Drivers) > 0 && p.Drivers[0].Effect <= 0:
		why = "weak or simple field"
	case len(p.Drivers) > 0 && p.Chances != nil && p.Chances.M < modestChance:
		why = "modest field"
	case len(p.Drivers) > 0:
		why = cmp.Or(plainWords[p.Drivers[0].Feature], "unusual "+string(p.Drivers[0].Feature))
	case !p.Basis.Has(outlook.Sunspots):
		why = "known only by its flares"
	case p.Position.Known && p.Position.Angle(p.ObservedAt) > solar.DefaultMaxAngle:
		why = "at the limb, judged by its spots"
	default:
		why = "judged by its spots"
	}
	switch p.FlaresToday {
	case 0:
		return why
	case 1:
		return why + "; 1 flare in a day"
	}
	return fmt.Sprintf("%s; %d flares in a day", why, p.FlaresToday)
}

// Driver is one feature's part in a prediction.
type Driver struct {
	Feature solar.Feature `json:"feature"`
	Value   float64       `json:"value"`
	// Effect is how far it moves the log odds, or an uncalibrated score, from a typical region's.
	Effect float64 `json:"effect"`
}

// Unscored is a region without a prediction. It may flare like any other.
type Unscored struct {
	Region
	Reason solar.Reason `json:"reason"`
	// Implausible names the columns at fault, if that is the reason.
	Implausible []solar.Feature `json:"implausible,omitempty"`
}
