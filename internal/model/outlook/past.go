package outlook

import (
	"context"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

// FreshRow is the age up to which a dataset's row stands for a fresh record.
const FreshRow = 3 * time.Hour

// Past is what an outlook learns from and is tested on.
type Past struct {
	Sun    *feature.Sun
	Target solar.Target
	// Step is the time between two examples. Closer ones would repeat each other.
	Step time.Duration
	// Gaps are those of the SHARP records. For a day after one, regions are missing while their flares are not.
	Gaps []solar.Period
}

// Scorer sets the Probability of each patch that it can score, and says which are Suspect.
type Scorer func(patches []Patch) error

// example is a time at which a forecast could have been issued and checked.
type example struct {
	at time.Time
	// labels follows the disk's cells, and scenes follows Bases. A basis that was not at hand has nil.
	labels labels
	scenes [len(Bases)]*Scene
}

// times lists those of a period at which the flare list allowed a forecast.
func (p Past) times(period solar.Period) (times []time.Time) {
	step := solar.Instant(p.Step / time.Second)
	for _, covered := range p.Sun.Flares.Coverage {
		first := solar.InstantOf(solar.Later(period.Start, covered.Start.Add(CompleteFlares)))
		for at := (first + step - 1) / step * step; at < solar.InstantOf(solar.Earlier(period.End, covered.End)); at += step {
			times = append(times, at.Time())
		}
	}
	return times
}

// replay labels no window that reaches outside the coverage.
func (p Past) replay(ctx context.Context, period solar.Period, coverage solar.Coverage, score Scorer) ([]example, error) {
	times := p.times(period)
	patches, err := p.scorePatches(times, score)
	if err != nil {
		return nil, err
	}
	examples, cells := make([]example, len(times)), p.cells()
	return examples, parallel.For(ctx, len(times), func(i int) error {
		e, moment := &examples[i], NewMoment(p.Sun, times[i], patches[i])
		e.at, e.labels = moment.At, p.label(solar.Flaring{Own: p.Sun.Flares.Flares}, moment.At, cells, coverage)
		available := moment.Available()
		for b, basis := range Bases {
			if available.Has(basis) {
				e.scenes[b] = moment.without(available &^ basis).Scene(basis)
			}
		}
		return nil
	})
}

// Available is the flares, the sunspots if there is a report, and the magnetograms if a patch was scored.
func (m *Moment) Available() Basis {
	available := Flares
	if m.Report != nil {
		available |= Sunspots
	}
	if slices.ContainsFunc(m.Patches, func(patch Patch) bool { return patch.Flaw == "" }) {
		available |= Magnetograms
	}
	return available
}

// without is the moment as it would be in an outage.
func (m Moment) without(lost Basis) *Moment {
	if lost.Has(Sunspots) {
		m.Report = nil
	}
	if lost.Has(Magnetograms) {
		m.Patches = nil
	}
	return &m
}

// scorePatches gives each time its patches. It asks for all of them at once, and for each only once.
func (p Past) scorePatches(times []time.Time, score Scorer) ([][]Patch, error) {
	var distinct []Patch
	places, patches := map[feature.Patch]int{}, make([][]Patch, len(times))
	for i, at := range times {
		for _, patch := range p.Sun.Patches(at) {
			if _, listed := places[patch]; !listed {
				places[patch], distinct = len(distinct), append(distinct, Patch{Patch: patch})
			}
			patches[i] = append(patches[i], Patch{Patch: patch})
		}
	}
	if len(distinct) == 0 {
		return patches, nil
	}
	err := score(distinct)
	for i, at := range times {
		for j := range patches[i] {
			patch := &patches[i][j]
			if *patch = distinct[places[patch.Patch]]; patch.Probability > 0 {
				patch.Scored = patch.Observed()
			} else {
				patch.Flaw = solar.MissingValue
			}
			if patch.Observed() < solar.InstantOf(at.Add(-FreshRow)) {
				patch.Flaw, patch.Suspect = StaleRecord, false
			}
		}
	}
	return patches, err
}

// labels says, with a bit for each cell, which outcomes are known and which of those are flares.
type labels struct{ known, flared uint64 }

func (l labels) of(cell int) (flared, known bool) { return l.flared>>cell&1 == 1, l.known>>cell&1 == 1 }

// label narrows the flares once, and then applies the rule to each cell.
func (p Past) label(flaring solar.Flaring, at time.Time, cells []Cell, coverage solar.Coverage) (outcomes labels) {
	reach := Window{To: max(Reach, p.Target.Horizon)}.After(at)
	flaring = solar.Flaring{Own: flaring.Own.Within(reach), Suspected: flaring.Suspected.Within(reach)}
	if len(flaring.Own)+len(flaring.Suspected) == 0 && coverage.Covers(reach) {
		return labels{known: 1<<len(cells) - 1}
	}
	for i, cell := range cells {
		switch flaring.Label(solar.Target{Class: cell.Class, Scale: p.Target.Scale}, cell.After(at), coverage) {
		case solar.Flared:
			outcomes.flared |= 1 << i
			fallthrough
		case solar.Quiet:
			outcomes.known |= 1 << i
		}
	}
	return outcomes
}

// regionExample is one region of one scene, with what it did next.
type regionExample struct {
	scene  *Scene
	index  int
	labels labels
}

func (e regionExample) region() *feature.Region { return &e.scene.Regions[e.index] }

// regionExamples labels the regions of one of Bases, by the rules that label a dataset's rows.
func (p Past) regionExamples(examples []example, basis int, cells []Cell, coverage solar.Coverage) []regionExample {
	var found []regionExample
	var trackOf []int
	var seen solar.Follower
	for _, e := range examples {
		for i := 0; e.scenes[basis] != nil && i < len(e.scenes[basis].Regions); i++ {
			region := &e.scenes[basis].Regions[i]
			found, trackOf = append(found, regionExample{scene: e.scenes[basis], index: i}), append(trackOf, seen.Add(region.HARP(), region.Sighting))
		}
	}
	if len(found) == 0 {
		return nil
	}
	period := solar.Period{Start: found[0].scene.At, End: found[len(found)-1].scene.At.Add(max(Reach, p.Target.Horizon))}
	smallest := solar.Target{Class: min(SmallestClass, p.Target.Class), Scale: p.Target.Scale}
	flaring := solar.NewLocator(seen.Tracks).Assign(p.Sun.Flares.Flares.Within(period), smallest)
	for i := range found {
		found[i].labels = p.label(flaring[trackOf[i]], found[i].scene.At, cells, coverage)
	}
	return found
}
