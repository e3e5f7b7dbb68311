package outlook

import (
	"context"
	"slices"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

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
	m := &Model{Patches: PatchScale{CellOf(past.Target), rate}}
	if err == nil {
		m.Spots, err = fitSpots(ctx, regions[slices.Index(Bases[:], Flares|Sunspots)])
	}
	if err == nil {
		m.Regions, err = past.fitEach(ctx, m.regionTables(regions[:]), past.regionCells())
	}
	if err == nil {
		err = m.fitDisk(ctx, past, examples)
	}
	return m, err
}

// fitDisk leaves the model without a basis unless it also has the Echo and the Climate.
func (m *Model) fitDisk(ctx context.Context, past Past, examples []example) (err error) {
	sorted, cells := m.diskTables(ctx, past, examples), past.cells()
	if !sorted[Flares].enough() {
		return ctx.Err()
	}
	var plain [2]*RateModel
	err = parallel.For(ctx, len(plain), func(i int) (err error) {
		plain[i], err = fit(ctx, sorted[Flares].first(i*inputsOfEcho), cells, past.emphasis(cells))
		return err
	})
	if err == nil {
		m.Climate, m.Echo = plain[0].Curve(nil), plain[1]
		m.Disk, err = past.fitEach(ctx, sorted, cells)
	}
	return err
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
		if v.basis == Flares && v.flaring || v.basis == scene.Basis && v.basis != Flares && v.basis != Bases[0] && (patch == nil || patch.Flaw == "") {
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
	return &sorted
}

// fitEach leaves out a table with too few of either outcome.
func (p Past) fitEach(ctx context.Context, sorted *tables, cells []Cell) (map[Basis]*RateModel, error) {
	var fitted [len(sorted)]*RateModel
	err := parallel.For(ctx, len(sorted), func(basis int) (err error) {
		if data := &sorted[basis]; data.enough() {
			fitted[basis], err = fit(ctx, data, cells, p.emphasis(cells))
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
