package forecast

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// remembered is how much longer than MaxDataAge a harmless patch that has lost its records stays listed as unscored.
const remembered = 9 * time.Hour

var dayOfC, dayOfM, dayOfX = dayOf(solar.ClassC), dayOf(solar.ClassM), dayOf(solar.ClassX)

func dayOf(class solar.Class) outlook.Question {
	return outlook.Cell{Class: class, Window: outlook.Hours(0, 24)}.Question()
}

// addRegions lists each region once, as a prediction or as unscored. Scored is nil for an uncalibrated model.
func (d *draft) addRegions(scene *outlook.Scene, scored []outlook.RegionOutlook, blind []int) {
	f := &d.f
	if d.Target == d.model.Target { // the rate is known for no other
		f.RegionRate = d.model.Rate
	}
	f.Predictions = slices.Grow(f.Predictions, len(scene.Regions))
	for i := range scene.Regions {
		region, patch := &scene.Regions[i], scene.PatchOf(i)
		var own outlook.RegionOutlook
		if scored != nil {
			own = scored[i]
		}
		switch {
		case patch != nil && patch.Flaw == "" && scene.Basis.Has(outlook.Magnetograms),
			own.Basis.Has(outlook.Sunspots), own.Basis.Has(outlook.Flares) && region.Flares.Lately:
			f.Predictions = append(f.Predictions, d.predict(scene, i, own))
		case slices.Contains(blind, i) || patch == nil || f.IssuedAt.Sub(region.ObservedAt) <= d.feeds.MaxDataAge+remembered:
			f.Unscored = append(f.Unscored, d.unscored(scene, i))
		}
	}
	if len(f.Predictions) == 0 {
		f.Predictions = nil // as it is when read from the ledger
	}
	slices.SortStableFunc(f.Predictions, func(a, b Prediction) int { return cmp.Compare(b.danger(), a.danger()) })
	if f.Disk != nil {
		d.addPersistence()
	}
}

func (p *Prediction) danger() float64 {
	if p.Probability != nil {
		return *p.Probability
	}
	return p.Score
}

func regionOf(region *feature.Region) Region {
	return Region{HARP: region.HARP(), NOAA: region.NOAA, Position: region.Position, ObservedAt: region.ObservedAt}
}

func (d *draft) unscored(scene *outlook.Scene, i int) Unscored {
	unscored := Unscored{Region: regionOf(&scene.Regions[i]), Reason: NoRecord}
	if patch := scene.PatchOf(i); patch != nil {
		if unscored.Reason, unscored.Implausible = cmp.Or(patch.Flaw, NoRecord), d.readingOf(patch).implausible; patch.Suspect {
			unscored.Reason = outlook.ImplausibleValue
		}
	}
	return unscored
}

func (d *draft) predict(scene *outlook.Scene, i int, own outlook.RegionOutlook) Prediction {
	region, ownTarget := &scene.Regions[i], d.Target == d.model.Target
	p := Prediction{Region: regionOf(region), Basis: cmp.Or(own.Basis, outlook.Magnetograms), Spots: region.LargestGroup()}
	if region.Flares != nil {
		p.FlaresToday = region.Flares.Today
	}
	if p.Basis.Has(outlook.Magnetograms) {
		r := d.readingOf(scene.PatchOf(i))
		p.Values, p.Estimated, p.Implausible, p.Score, p.Alarm = r.values, r.estimated, r.implausible, r.Score, r.Alarm
		if ownTarget {
			p.Probability = r.Probability
		}
		if !d.replay {
			p.Drivers = d.patches.drivers(r.values)
		}
	}
	if d.f.Outlook == nil {
		return p
	}
	// Rounding could otherwise put a region a hair above the whole Sun.
	chance := func(q outlook.Question) float64 { return min(own.Curve.Answer(q), d.f.Outlook.Curve.Answer(q)) }
	if own.Basis.Has(outlook.Flares) {
		p.Chances = &Chances{chance(dayOfC), chance(dayOfM), chance(dayOfX)}
	}
	if p.Chances != nil || p.Probability == nil {
		p.Probability = new(chance(d.question))
	}
	p.Probability = new(min(*p.Probability, d.f.Disk.Probability))
	p.Alarm = p.Alarm || own.Curve.Answer(d.ownQuestion) > d.alarmAbove(p.Basis)
	return p
}

// alarmAbove is the probability of the model's own target that raises an alarm, whatever the forecast asks. A patch has
// the classifier's alarm, which the gate has judged, unless its other evidence is far more alarming.
func (d *draft) alarmAbove(basis outlook.Basis) float64 {
	const farMore = 4
	usual := d.model.AlarmProbability()
	if basis.Has(outlook.Magnetograms) {
		return 1 - math.Pow(1-usual, farMore)
	}
	return usual
}

// addPersistence says what each region did in the horizon before, by the rules that will label the horizon ahead.
func (d *draft) addPersistence() {
	predictions := d.f.Predictions
	flared, unknown := make([]bool, len(predictions)), make([]bool, len(predictions))
	var regions []solar.Sighting
	for i := 0; i < len(predictions) && d.f.Disk.JustFlared; i++ {
		regions = append(regions, predictions[i].Sighting())
	}
	for _, flare := range d.flaresBefore() {
		if d.Target.Includes(flare) {
			tie := solar.TieFlare(flare, regions)
			for _, i := range tie.Sources {
				flared[i] = true
			}
			for _, i := range tie.Suspects {
				unknown[i] = true
			}
		}
	}
	covered := !d.flaresFrom.After(d.f.IssuedAt.Add(-d.Target.Horizon))
	for i := range predictions {
		if flared[i] || !unknown[i] && covered {
			predictions[i].JustFlared = &flared[i]
		}
	}
}
