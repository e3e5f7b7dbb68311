package outlook

import (
	"context"
	"math/bits"
	"slices"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

// fewestExamples is how many flaring examples, and how many quiet ones, anything is fitted to.
const fewestExamples = 10

// Train learns from a period, and from no flare after it. The model has a basis only if the period shows enough of it.
// The rate is that of the classifier's training rows.
func Train(ctx context.Context, past Past, period solar.Period, rate float64, score Scorer) (*Model, error) {
	coverage := past.Sun.Flares.Coverage.Clip(solar.Period{End: period.End})
	examples, err := past.replay(ctx, period, coverage, score)
	if err != nil {
		return nil, err
	}
	past.dropScenesAfterGaps(examples)
	var regions [len(Bases)][]regionExample
	err = parallel.For(ctx, len(Bases), func(b int) error {
		regions[b] = past.regionExamples(examples, b, past.regionCells(), coverage)
		return nil
	})
	m := &Model{Patches: PatchScale{CellOf(past.Target), rate}, Climate: usualCurve}
	if err == nil {
		m.Spots, err = fitSpots(ctx, regions[slices.Index(Bases[:], Flares|Sunspots)])
	}
	if err == nil {
		m.Regions, err = fitEach(ctx, m.regionTables(regions[:]), past.regionCells())
	}
	if err == nil {
		m.Disk, err = fitEach(ctx, m.diskTables(ctx, past, examples), past.cells())
	}
	// The table without any evidence has no inputs, and so gives the averages.
	if climate := m.Disk[0]; climate != nil {
		m.Climate = climate.Curve(nil)
		delete(m.Disk, 0)
	}
	return m, err
}

func (p Past) dropScenesAfterGaps(examples []example) {
	for i := range examples {
		e := &examples[i]
		afterGap := slices.ContainsFunc(p.Gaps, func(gap solar.Period) bool { return e.at.After(gap.Start) && e.at.Before(gap.End.Add(LastingScore)) })
		for b, basis := range Bases {
			if afterGap && basis.Has(Magnetograms) {
				e.scenes[b] = nil
			}
		}
	}
}

// tables has the examples for each basis.
type tables [Flares | Sunspots | Magnetograms + 1]table

// regionTables sorts the examples by their views. Patches and sunspots each come from the basis that has them alone.
func (m *Model) regionTables(regions [][]regionExample) *tables {
	var sorted tables
	var buffer [mostInputs]float64
	var views []view
	for _, example := range slices.Concat(regions...) {
		scene := example.scene
		if example.index == 0 {
			views = m.views(scene)
		}
		v, patch := &views[example.index], scene.PatchOf(example.index)
		if v.basis == Flares && v.flaring || v.basis == scene.Basis && bits.OnesCount8(uint8(v.basis)) == 2 && (patch == nil || patch.Flaw == "") {
			sorted[v.basis].add(v.inputs(buffer[:0], v.basis), example.labels)
		}
	}
	return &sorted
}

func (m *Model) diskTables(ctx context.Context, past Past, examples []example) *tables {
	var sorted tables
	_ = parallel.For(ctx, len(Bases), func(b int) error { // the fits notice an ended context
		basis := Bases[b]
		if basis.Has(Sunspots) && m.Regions[Flares|Sunspots] == nil || !past.enough(examples, b, leastToTrain) {
			return nil
		}
		var buffer [mostInputs]float64
		for _, e := range examples {
			if scene := e.scenes[b]; scene != nil {
				sorted[basis].add(diskInputs(buffer[:0], scene, m.ScoreRegions(scene)), e.labels)
			}
		}
		return nil
	})
	sorted[0].labels = sorted[Flares].labels
	return &sorted
}

// fitEach leaves out a table with too few of either outcome.
func fitEach(ctx context.Context, sorted *tables, cells []Cell) (map[Basis]*RateModel, error) {
	var fitted [len(sorted)]*RateModel
	err := parallel.For(ctx, len(sorted), func(basis int) (err error) {
		if data := &sorted[basis]; data.enough() {
			fitted[basis], err = fit(ctx, data, cells)
		}
		return err
	})
	models := map[Basis]*RateModel{}
	for basis, model := range fitted {
		if model != nil {
			models[Basis(basis)] = model
		}
	}
	return models, err
}

func (t *table) enough() bool {
	var flaring, quiet int
	for _, outcome := range t.labels {
		flaring, quiet = flaring+min(bits.OnesCount64(outcome.flared), 1), quiet+min(bits.OnesCount64(outcome.known&^outcome.flared), 1)
	}
	return min(flaring, quiet) >= fewestExamples
}
