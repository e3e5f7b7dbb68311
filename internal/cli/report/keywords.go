package report

import (
	"cmp"
	"slices"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// keywords explains the usual features. The gradients have no unit here, since theirs depends on the source.
var keywords = map[solar.Feature]struct{ meaning, unit string }{
	"TOTUSJH":        {"Total unsigned current helicity: how much twisted field the region holds", "G²/m"},
	"ABSNJZH":        {"Net current helicity, without its sign: how far one hand of twist prevails", "G²/m"},
	"MEANJZH":        {"Mean current helicity", "G²/m"},
	"TOTUSJZ":        {"Total unsigned vertical electric current", "A"},
	"SAVNCPP":        {"Net current of each polarity, added up without signs", "A"},
	"MEANJZD":        {"Mean vertical current density", "mA/m²"},
	"TOTPOT":         {"Total free magnetic energy, which a flare can release", "erg/cm"},
	"MEANPOT":        {"Mean density of free magnetic energy", "erg/cm³"},
	"USFLUX":         {"Total unsigned magnetic flux: the region's magnetic size", "Mx"},
	"R_VALUE":        {"Flux near the lines where strong opposite polarities meet", "log Mx"},
	"AREA_ACR":       {"Area of strong field", "µHem"},
	"SHRGT45":        {"Share of the area whose field is sheared by over 45°", "%"},
	"MEANSHR":        {"Mean shear: the angle between the field and one without currents", "degrees"},
	"MEANGAM":        {"Mean tilt of the field from the vertical", "degrees"},
	"MEANGBT":        {"Mean gradient of the total field", ""},
	"MEANGBZ":        {"Mean gradient of the vertical field", ""},
	"MEANGBH":        {"Mean gradient of the horizontal field", ""},
	"TOTBSQ":         {"Sum of the squared field, a measure of the magnetic force", "G²"},
	"TOTFZ":          {"Net vertical magnetic force", "1e20 dyn"},
	"EPSZ":           {"Net vertical magnetic force, as a share of the total", "no unit"},
	"MEANALP":        {"Mean twist of the field", "1/Mm"},
	"TOTABSTWIST":    {"Total unsigned twist of the strong field", "1/Mm"},
	"AVGABSTWIST":    {"Mean unsigned twist of the strong field", "1/Mm"},
	"AVGTWIST":       {"Mean twist of the strong field", "1/Mm"},
	"AVG90PABSTWIST": {"Mean unsigned twist of the most twisted tenth of the strong field", "1/Mm"},
	"VTWIST":         {"Variance of the twist of the strong field", "1/Mm²"},
}

// unitOf is a usual feature's unit, to follow its name.
func unitOf(feature solar.Feature) string {
	if unit := keywords[feature].unit; unit != "" {
		return " (" + unit + ")"
	}
	return ""
}

func (s subject) keywords() section {
	features := s.Model.Features
	if s.Study != nil {
		features = slices.Concat(features, slices.DeleteFunc(slices.Clone(s.Study.Features), func(f solar.Feature) bool { return slices.Contains(s.Model.Features, f) }))
	}
	meanings := table{Head: []string{"Feature", "What it measures"}, Words: true}
	for _, feature := range features {
		meaning := cmp.Or(keywords[feature].meaning, "A column of your own") + unitOf(feature)
		if label := s.labels[feature]; label != "" && label != featureName(feature) {
			meaning += ". Figures call it " + label
		}
		meanings.add(featureName(feature), meaning)
	}
	return section{Title: "The features", Tables: []table{meanings}, Text: []string{
		"The usual features sum up the magnetic field of an active region. Most are SHARP keywords (Space-weather HMI Active " +
			"Region Patches), which are computed from the magnetograms of NASA's Solar Dynamics Observatory.",
	}}
}
