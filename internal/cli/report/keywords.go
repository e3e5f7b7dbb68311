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

	"FLARES_HOURS":   {"The region's flares of the last hours, on a log scale", ""},
	"FLARES_DAY":     {"The region's flares of about the last day, on a log scale", ""},
	"FLARES_DAYS":    {"The region's flares of the last days, on a log scale", ""},
	"FLARES_LARGE":   {"The region's recent flares from C5.0 up, on a log scale", ""},
	"SPOT_AREA":      {"Area of the sunspots, on a log scale", ""},
	"SPOT_GROWTH":    {"Growth of the sunspots' area in a day, on a log scale", ""},
	"SPOT_COUNT":     {"Number of sunspots, on a log scale", ""},
	"SPOT_EXTENT":    {"Length of the sunspot groups, on a log scale", ""},
	"SPOT_UNIPOLAR":  {"Whether the largest sunspot group has only one polarity (class α)", ""},
	"SPOT_GAMMA":     {"Whether the largest sunspot group has intermixed polarities (class γ)", ""},
	"SPOT_DELTA":     {"Whether opposite polarities share one spot in the largest group (class δ)", ""},
	"SPOT_LAYOUT":    {"Whether the largest group has mature spots at both ends (McIntosh D, E or F)", ""},
	"SPOT_PENUMBRA":  {"Whether the main spot is large (McIntosh h or k)", ""},
	"SPOT_ASYMMETRY": {"Whether the main spot is asymmetric (McIntosh a or k)", ""},
	"SPOT_CROWDING":  {"How crowded with spots the largest group is (McIntosh i or c)", ""},
	"SPOT_EAST":      {"How far past 55° east the sunspots were seen", ""},
	"SPOT_LIMB":      {"How far past 55° west the sunspots were seen", ""},
}

func meaningOf(feature solar.Feature) string {
	return cmp.Or(keywords[feature].meaning, "A column of your own")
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
		meaning := meaningOf(feature) + unitOf(feature)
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
