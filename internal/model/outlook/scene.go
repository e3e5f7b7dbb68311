package outlook

import (
	"time"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	// CompleteFlares is how far back the flare list must be complete.
	CompleteFlares = 48 * time.Hour
	// LastingScore is how long a patch's last probability still counts for the whole Sun. It outlasts gaps in the
	// records, and the hours by which sources differ on when a region leaves the angle.
	LastingScore = 24 * time.Hour
)

// NeededFlares are those that a list must hold in full. They are as reported, since an active Sun hides the B flares
// that another scale would count as C.
var NeededFlares = solar.Target{Class: solar.ClassC, Scale: solar.ScaleAsReported}

// Reasons for leaving a patch unscored, besides those of package solar.
const (
	// StaleRecord is a patch that was seen lately, but not lately enough.
	StaleRecord solar.Reason = "StaleRecord"
	// EmptyPatch is a patch whose USFLUX is zero.
	EmptyPatch solar.Reason = "EmptyPatch"
	// ImplausibleValue is a patch whose record is far from what the model learnt from, or at odds with itself.
	ImplausibleValue solar.Reason = "ImplausibleValue"
)

// Patch is a patch with the classifier's word on it. Its record is the one that was scored or, with a Flaw, the newest.
type Patch struct {
	feature.Patch
	// Flaw says why no fresh record could be scored.
	Flaw solar.Reason
	// Probability is that of the newest record that could be, which is of the time Scored. Both are zero if there is none.
	Probability float64
	Scored      solar.Instant
	// Small says that a record which is empty, or lies beyond the angle, shows next to nothing.
	Small bool
	// Suspect says that the record had implausible values, and is not small for sure.
	Suspect bool
}

// Moment is all the evidence at one time.
type Moment struct {
	At time.Time
	// Patches has those that Sun.Patches gives.
	Patches []Patch
	// Report may be nil.
	Report *solar.SpotReport

	sun *feature.Sun
	// These are the whole Sun's.
	activity              feature.Activity
	background, returning float64
}

// NewMoment gathers what was known at a time.
func NewMoment(sun *feature.Sun, at time.Time, patches []Patch) Moment {
	return Moment{at, patches, sun.Report(at), sun, sun.Activity(at), sun.Background(at), sun.Returning(at)}
}

// Scene is the Sun as a model of one basis sees it. Evidence outside the basis is not scored, but still shows
// which regions there are.
type Scene struct {
	*Moment
	Basis   Basis
	Regions []feature.Region
	// joined has the patches of the first regions.
	joined []*Patch
	untied feature.Activity
	// strongest is the highest probability that a patch had within LastingScore.
	strongest float64
}

// Scene joins the evidence into regions.
func (m *Moment) Scene(basis Basis) *Scene {
	scene := &Scene{Moment: m, Basis: basis}
	views := feature.Views{Report: m.Report, Flares: basis.Has(Flares)}
	for i := range m.Patches {
		patch := &m.Patches[i]
		if scene.lasts(patch) {
			scene.strongest = max(scene.strongest, patch.Probability)
		}
		if patch.Flaw != StaleRecord || scene.livesOnPatches() {
			scene.joined, views.Patches = append(scene.joined, patch), append(views.Patches, patch.Patch)
		}
	}
	survey := m.sun.Survey(m.At, views)
	scene.Regions, scene.untied = survey.Regions, survey.Untied
	return scene
}

// livesOnPatches reports that nothing takes over from a patch whose records end, so that its last score must serve.
func (s *Scene) livesOnPatches() bool { return s.Basis&^Flares == Magnetograms }

func (s *Scene) lasts(patch *Patch) bool {
	return patch.Scored >= solar.InstantOf(s.At.Add(-LastingScore))
}

// PatchOf returns the patch of region i, or nil.
func (s *Scene) PatchOf(i int) *Patch {
	if i < len(s.joined) {
		return s.joined[i]
	}
	return nil
}

// Counts reports whether a patch's probability is an input in this scene.
func (s *Scene) Counts(patch *Patch) bool {
	return patch != nil && patch.Probability > 0 && s.Basis.Has(Magnetograms) && (patch.Flaw == "" || s.livesOnPatches() && s.lasts(patch))
}
