package outlook

import (
	"math"

	"github.com/flare-operator/flare-operator/internal/feature"
)

// mostInputs exceeds any rate model's.
const mostInputs = 16

// view is what a region's rate model reads.
type view struct {
	// basis has the views that the region has, and seen the evidence of the whole scene.
	basis, seen Basis
	// patch is the classifier's probability.
	patch float64
	spots spotScores
	// setting grows as the region nears the west limb.
	setting float64
	flares  feature.Activity
	// sunsMonth is the whole Sun's activity over the last month.
	sunsMonth float64
	// flaring says that a recent flare is known to be the region's own.
	flaring bool
}

// views also shares out the flares of unknown origin, by how likely each region is to have made them. So the
// newest flares count before they have a number, and a list without numbers lowers no region's risk.
func (m *Model) views(scene *Scene) []view {
	// The claims are in the units of an Activity.
	const claimOfElsewhere, claimOfCertainty = 1, 20
	views, claims := make([]view, len(scene.Regions)), make([]float64, len(scene.Regions))
	total, spots := float64(claimOfElsewhere), m.Spots
	if !scene.Basis.Has(Sunspots) {
		spots = nil
	}
	for i := range scene.Regions {
		region, v := &scene.Regions[i], &views[i]
		v.seen, v.sunsMonth = scene.Basis, scene.activity[feature.LastMonth]
		var probability float64
		if scores, ok := spots.score(region); ok {
			v.basis, v.spots, probability = Sunspots, scores, 1/(1+math.Exp(-scores[largeFlares]))
			v.setting = min(max(float64(region.Groups[0].Position.After(scene.At.Sub(region.Report.Day)).Lon)-50, 0), 60) / 20
		}
		if patch := scene.PatchOf(i); scene.Counts(patch) {
			v.basis, v.patch, probability = v.basis|Magnetograms, patch.Probability, patch.Probability
		}
		if region.Flares != nil {
			v.basis, v.flares, v.flaring = v.basis|Flares, region.Flares.Activity, region.Flares.Lately
			claims[i] = v.flares[feature.LastDay] + claimOfCertainty*probability
			total += claims[i]
		}
	}
	for i := range views {
		views[i].flares = views[i].flares.Plus(claims[i]/total, scene.untied)
	}
	return views
}

func (v *view) inputs(dst []float64, basis Basis) []float64 {
	a := &v.flares
	for _, entry := range [...]int{feature.LastHours, feature.LastDay, feature.LastDays, feature.LargeLately} {
		dst = append(dst, math.Log(0.3+a[entry]))
	}
	dst = append(dst, math.Log1p(v.sunsMonth))
	if basis.Has(Magnetograms) {
		// Dangerous patches have a slope of their own. It depends on their flares, which tell much the same story.
		logOdds := min(math.Log(v.patch/(1-v.patch)), 4)
		danger := max(logOdds+3, 0)
		dst = append(dst, max(logOdds, -12), danger, danger*math.Log(0.3+a[feature.LastDay]))
	}
	if basis.Has(Sunspots) {
		dst = append(dst, v.spots[smallFlares], v.spots[largeFlares], v.setting, max(v.setting-1.5, 0))
	}
	if basis == Flares {
		// A region that other evidence does not show is most likely at a limb.
		dst = append(dst, feature.Indicator(v.seen.Has(Sunspots)), feature.Indicator(v.seen.Has(Magnetograms)))
	}
	return dst
}

// diskInputNames starts with the Echo's, and ends with those that need a sunspot report.
var diskInputNames = []string{
	"flaresLastHours", "flaresLastDay", "flaresLastMonth", "flareCount", "largeFlaresLately", "smallestFlare", "regionsRate",
	"sunspotArea", "sunspotGroups", "returningArea",
}

const inputsOfEcho, inputsOfSunspots = 2, 3

// InputNames names the inputs of the whole Sun's model for a basis. Each is a logarithm. The caller must not change the list.
func InputNames(basis Basis) []string {
	if basis.Has(Sunspots) {
		return diskInputNames
	}
	return diskInputNames[:len(diskInputNames)-inputsOfSunspots]
}

func diskInputs(dst []float64, scene *Scene, regions []RegionOutlook) []float64 {
	var rate, area float64
	for i, region := range regions {
		if region.Basis != 0 {
			rate += region.Curve.expected(oneDay)
		}
		for _, group := range scene.Regions[i].Groups {
			if group.Spots != nil {
				area += float64(group.Spots.Area)
			}
		}
	}
	// Each offset is about the least that the quantity can be told from none.
	a := &scene.activity
	for _, entry := range [...]int{feature.LastHours, feature.LastDay, feature.LastMonth, feature.Count} {
		dst = append(dst, math.Log(0.1+a[entry]))
	}
	// New regions come at a pace that follows the month's activity.
	unseen := 0.001 + 0.005*a[feature.LastMonth]
	dst = append(dst, math.Log(0.3+a[feature.LargeLately]), math.Log(scene.background), math.Log(unseen+rate))
	if scene.Basis.Has(Sunspots) {
		dst = append(dst, math.Log(10+area), math.Log(0.3+float64(len(scene.Report.Groups))), math.Log(100+scene.returning))
	}
	return dst
}
