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
	// flaring says that a recent flare is known to be the region's own.
	flaring bool
}

// views also shares out the flares of unknown origin, by how likely each region is to have made them. So the
// newest flares count before they have a number, and a list without numbers lowers no region's risk.
func (m *Model) views(scene *Scene) []view {
	// The claims are in the units of an Activity.
	const claimOfElsewhere, claimOfCertainty = 1, 20
	views, claims := make([]view, len(scene.Regions)), make([]float64, len(scene.Regions))
	total := float64(claimOfElsewhere)
	for i := range scene.Regions {
		region, v := &scene.Regions[i], &views[i]
		v.seen = scene.Basis
		var probability float64
		if scores, ok := m.Spots.score(region); ok && scene.Basis.Has(Sunspots) {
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
	dst = append(dst, math.Log1p(a[feature.LastHours]), math.Log1p(a[feature.LastDay]), math.Log1p(a[feature.LastDays]), math.Log1p(3*a[feature.LargeLately]))
	if basis.Has(Magnetograms) {
		dst = append(dst, min(max(math.Log(v.patch/(1-v.patch)), -12), 4))
	}
	if basis.Has(Sunspots) {
		dst = append(dst, v.spots[smallFlares], v.spots[largeFlares], v.setting, max(v.setting-1.5, 0))
	}
	if basis == Flares {
		// A region that other evidence does not show is most likely at a limb.
		dst = append(dst, truth(v.seen.Has(Sunspots)), truth(v.seen.Has(Magnetograms)))
	}
	return dst
}

func truth(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

var diskInputNames = []string{"flaresLastHours", "flaresLastDay", "flaresLastMonth", "largeFlaresLately", "regionsRate", "sunspotArea"}

// InputNames names the inputs of the whole Sun's model for a basis. Each is a logarithm. The caller must not change the list.
func InputNames(basis Basis) []string {
	if basis.Has(Sunspots) {
		return diskInputNames
	}
	return diskInputNames[:len(diskInputNames)-1]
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
	a := &scene.Activity
	dst = append(dst, math.Log1p(a[feature.LastHours]), math.Log1p(a[feature.LastDay]), math.Log1p(a[feature.LastMonth]),
		math.Log1p(3*a[feature.LargeLately]), math.Log(0.01+rate))
	if scene.Basis.Has(Sunspots) {
		dst = append(dst, math.Log1p(area/50))
	}
	return dst
}
