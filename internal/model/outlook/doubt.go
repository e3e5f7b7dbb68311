package outlook

import (
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	// ReportTrust is how long after its day began a sunspot report can support an all-clear: until the next is well overdue.
	ReportTrust = 36 * time.Hour
	// behindLimb is the longitude past which a region's flares no longer reach the Earth's view in full.
	behindLimb = 95
	// missedPatch is how long a numbered patch that loses its records in plain sight is taken for a fault of the feed.
	missedPatch = 12 * time.Hour
	// unheardFlares is how many C flares the regions must have been due before a silent list is disbelieved.
	unheardFlares = 10
)

// Doubts are what rules out an all-clear, however low the risk. None depends on the class, the window or the limit.
type Doubts struct {
	// Burning is the class of the largest flare in progress, or zero. It rules out that class and smaller ones.
	Burning solar.Class
	// Rising says that a flare has begun whose final class is unknown.
	Rising bool
	// Blind lists the regions that nothing scores well enough, and that are not demonstrably small.
	Blind []int
	// Silence is how long the flare list has had next to no entry, if the regions make that hard to believe.
	Silence time.Duration
	// Unwitnessed says that nothing shows which regions there are.
	Unwitnessed bool
}

// RuleOut reports whether the doubts allow no all-clear for a class.
func (d Doubts) RuleOut(class solar.Class) bool {
	return d.Burning.AtLeast(class) || d.Rising || len(d.Blind) > 0 || d.Silence > 0 || d.Unwitnessed
}

// Doubts takes what ScoreRegions gave.
func (m *Model) Doubts(scene *Scene, regions []RegionOutlook) (d Doubts) {
	d.Burning, d.Rising = scene.sun.InProgress(scene.At)
	for i := range scene.Regions {
		if m.blind(scene, i, regions[i]) {
			d.Blind = append(d.Blind, i)
		}
	}
	d.Silence = scene.unbelievableSilence(regions)
	patches := scene.Basis.Has(Magnetograms) && slices.ContainsFunc(scene.Patches, func(p Patch) bool { return p.Flaw != StaleRecord })
	d.Unwitnessed = scene.Basis == Flares || !patches && (!scene.ReportIsCurrent() || scene.Report.Presumed)
	return d
}

// ReportIsCurrent reports whether there is a sunspot report within ReportTrust.
func (m *Moment) ReportIsCurrent() bool {
	return m.Report != nil && m.At.Sub(m.Report.Day) <= ReportTrust
}

func (m *Model) blind(scene *Scene, i int, scored RegionOutlook) bool {
	region, patch := &scene.Regions[i], scene.PatchOf(i)
	switch {
	case patch != nil && (patch.Suspect || patch.Flaw == EmptyPatch && len(region.Groups) > 0):
		return true // sunspots without a magnetic field are a fault of the record
	case patch != nil && patch.Flaw == "", scored.Basis.Has(Sunspots):
		return false
	}
	position := region.PositionAt(scene.At)
	if position.Lon > behindLimb {
		return false
	}
	atLimb := position.Known && position.Angle(scene.At) > solar.DefaultMaxAngle
	flaring := region.Flares != nil && region.Flares.Today > 0
	switch {
	case patch != nil && !m.harmless(scene, patch, region, flaring):
		return true
	case len(region.Groups) > 0:
		return !atLimb || flaring || slices.ContainsFunc(region.Groups, func(group solar.SpotGroup) bool { return !small(group.Spots) })
	case patch != nil:
		return false
	}
	// Only flares show this region. A report excuses that if it could not have had the region, unless it is active
	// enough that fresh magnetograms should have.
	if !scene.ReportIsCurrent() || m.Regions[Flares] == nil {
		return true
	}
	newer := func(group solar.SpotGroup) bool { return group.Region > region.NOAA[0] }
	return !atLimb && (position.Known || slices.ContainsFunc(scene.Report.Groups, newer) || flaring && scene.Basis.Has(Magnetograms))
}

func small(spots *solar.Spots) bool {
	const smallArea = 50
	return spots != nil && spots.Area <= smallArea && (spots.Magnetic == solar.Alpha || spots.Magnetic == solar.Beta)
}

// harmless judges a patch that has no fresh score. The live series ends several small ones each day.
func (m *Model) harmless(scene *Scene, patch *Patch, region *feature.Region, flaring bool) bool {
	position := region.PositionAt(scene.At)
	spotless := scene.ReportIsCurrent() && len(region.Groups) == 0
	small := !flaring && m.Patches.Negligible(patch.Probability)
	switch patch.Flaw {
	case solar.BeyondAngle:
		// A report has had days to see the spots of a patch in the west.
		return spotless && position.Lon > 0 || small && patch.Small
	case EmptyPatch:
		return small && (spotless || len(region.NOAA) == 0)
	case StaleRecord:
		inSight := position.Known && position.Angle(scene.At) <= solar.DefaultMaxAngle
		missed := inSight && len(region.NOAA) > 0 && !spotless && scene.At.Sub(region.ObservedAt) <= missedPatch
		return small && !missed && (patch.Scored != 0 || patch.Small)
	}
	return false
}

// unbelievableSilence does not apply to a live list, which is checked against the X-ray flux.
func (s *Scene) unbelievableSilence(regions []RegionOutlook) time.Duration {
	silence, heard := s.sun.Silence(s.At)
	if s.sun.Flares.Flux != nil {
		return 0
	}
	var daily float64
	for i, region := range regions {
		if !heard && len(s.Regions[i].NOAA) > 0 {
			return silence
		}
		if region.Basis != 0 {
			daily += region.Curve.expected(oneDay) * region.Curve.CPerM
		}
	}
	if silence > CompleteFlares && daily*float64(silence)/float64(day) > unheardFlares {
		return silence
	}
	return s.sun.Lull(s.At)
}
