// Package outlook gives the risk for any class of flare in any window, for the whole Sun and for each region.
//
// A region's patch and sunspots are each reduced to scores. A RateModel turns those and the region's own flares
// into a Curve, and another turns the regions' rates and all recent flares into the Sun's. Training, validation
// and forecasts share this code, and with it the reasons to doubt a low risk.
package outlook

import (
	"math"
	"time"
)

const day = 24 * time.Hour

// Model is safe for concurrent use. With only its Patches set, it still rates patches and finds doubts.
type Model struct {
	Patches PatchScale `json:"patches"`
	// Spots is nil if the model has not learnt from sunspots.
	Spots *SpotScorer `json:"spots,omitempty"`
	// Regions has a model for each set of views that a region can have.
	Regions map[Basis]*RateModel `json:"regions"`
	// Disk has one for each basis that is served.
	Disk map[Basis]*RateModel `json:"disk"`
	// Echo forecasts the whole Sun from the flares of the last hours and day alone.
	Echo *RateModel `json:"echo"`
	// Climate is the forecast for the whole Sun that knows only the training period's averages.
	Climate Curve `json:"climate"`
}

// PatchScale says what the classifier's probabilities mean.
type PatchScale struct {
	Cell Cell `json:"cell"`
	// Rate is the share of its training rows that flared.
	Rate float64 `json:"rate"`
}

// Negligible reports a probability so far under the usual one that a patch is demonstrably small.
func (s PatchScale) Negligible(probability float64) bool { return probability < s.Rate/5 }

// RegionOutlook is the forecast for one region.
type RegionOutlook struct {
	// Basis has the views that it was scored from. It is zero if there was none. Without Flares, the Curve is only
	// the classifier's probability, spread over other cells by the usual proportions.
	Basis Basis
	Curve Curve
}

// Richest returns the best basis that the model serves within the evidence at hand, or zero.
func (m *Model) Richest(available Basis) Basis {
	for _, basis := range Bases {
		if available.Has(basis) && m.Disk[basis] != nil {
			return basis
		}
	}
	return 0
}

// ScoreRegions follows the scene's regions.
func (m *Model) ScoreRegions(scene *Scene) []RegionOutlook {
	scored := make([]RegionOutlook, len(scene.Regions))
	for i, view := range m.views(scene) {
		scored[i] = m.scoreRegion(&view)
	}
	return scored
}

// So much of the rate by sunspots alone, or by recent flares alone, is kept however quiet the rest looks. Training
// has no giant sunspot without flares, and no X flare out of the blue, so the fits alone would make light of them.
const shareOfSpots, shareOfEcho = 0.2, 0.5

var usualCurve = curveOf(usualTerms)

func (m *Model) scoreRegion(v *view) RegionOutlook {
	var buffer [mostInputs]float64
	by := func(basis Basis) RegionOutlook {
		if model := m.Regions[basis]; model != nil && v.basis.Has(basis) {
			return RegionOutlook{basis, model.Curve(v.inputs(buffer[:0], basis))}
		}
		return RegionOutlook{}
	}
	scored := by(Flares | Magnetograms)
	switch {
	case scored.Basis != 0:
	case v.basis.Has(Magnetograms):
		scored = RegionOutlook{Magnetograms, usualCurve.giving(v.patch, m.Patches.Cell.Question())}
	case v.basis.Has(Sunspots):
		scored = by(Flares | Sunspots)
	case v.flaring:
		scored = by(Flares)
	}
	if scored.Basis != 0 && v.basis.Has(Sunspots) {
		// The share is of the hazard. Behind a high probability, the mean number of clustered flares has no bound.
		least := scored.Curve.countFor(shareOfSpots * math.Log1p(math.Exp(v.spots[largeFlares])))
		scored = RegionOutlook{scored.Basis | Sunspots, scored.Curve.times(max(1, least/scored.Curve.expected(oneDay)))}
	}
	return scored
}

// leastSteady is the rate of M flares that even a blank Sun keeps, a day: a region can come round the limb unseen.
const leastSteady = 0.004

// ScoreDisk takes what ScoreRegions gave for a scene whose basis is served. It also returns the inputs, in the order
// of InputNames. The Sun is never rated below one of its regions, or below a patch that was scored within a day.
func (m *Model) ScoreDisk(scene *Scene, regions []RegionOutlook) (Curve, []float64) {
	inputs := diskInputs(make([]float64, 0, len(diskInputNames)), scene, regions)
	disk := m.Disk[scene.Basis].Curve(inputs)
	if present := disk.Slow + disk.Steady; min(present, disk.Steady) < leastSteady {
		flaresOfC := disk.expected(oneDay) * disk.CPerM
		disk.Steady = max(disk.Steady, leastSteady)
		disk.Slow = max(present, leastSteady) - disk.Steady
		disk.CPerM = max(flaresOfC/disk.expected(oneDay), 1)
	}
	disk = disk.atLeast(m.Echo.Curve(inputs[:inputsOfEcho]).times(shareOfEcho))
	for _, region := range regions {
		if region.Basis.Has(Flares) {
			disk = disk.atLeast(region.Curve)
		}
	}
	if scene.strongest > 0 {
		if q := m.Patches.Cell.Question(); disk.Answer(q) < scene.strongest {
			disk = disk.giving(scene.strongest, q)
		}
	}
	return disk.rounded(), inputs
}

// Sound reports whether Train could have made the model.
func (m *Model) Sound() bool {
	for basis, model := range m.Regions {
		if !basis.Has(Flares) || !model.fits(len(new(view).inputs(nil, basis))) || basis.Has(Sunspots) && m.Spots == nil {
			return false
		}
	}
	for basis, model := range m.Disk {
		if !basis.Has(Flares) || !model.fits(len(InputNames(basis))) {
			return false
		}
	}
	cell := m.Patches.Cell
	return (m.Spots == nil || m.Spots.sound()) && m.Echo.fits(inputsOfEcho) && m.Climate.Sound() &&
		math.Abs(cell.Question().decades) <= 6 && cell.From == 0 && cell.To > 0 && m.Patches.Rate >= 0
}
