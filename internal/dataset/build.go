package dataset

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// Record names one SHARP record.
type Record struct {
	HARP solar.HARP
	Time solar.Instant
}

// Prepare is told whose magnetograms a build needs, if any, before one is read. It gives the Maps to ask for them.
type Prepare func(context.Context, []Record) (source.Maps, error)

// builder holds the state of one Build.
type builder struct {
	spec    Spec
	archive *solar.Archive
	columns *rowMaker
	// sun holds the flares and sunspots that bear on the logged period.
	sun    *feature.Sun
	logged solar.Period
	// regions follows archive.Tracks.
	regions []region
	// targets are the flares of the target class, in order of peak.
	targets []tiedFlare
}

// region is what has been worked out for one track.
type region struct {
	track *solar.Track
	// first and end bound the records within the period.
	first, end int
	solar.Flaring
	samples []sample
	dropped solar.Tally
}

type sample struct {
	record int32
	label  bool
}

type tiedFlare struct {
	flare solar.Flare
	tie   solar.Tie
}

// Build samples and labels SHARP records. Each record becomes a row or is counted in Dropped.
func Build(ctx context.Context, spec Spec, sources source.Set) (*Dataset, error) {
	if err := spec.check(); err != nil {
		return nil, err
	}
	query := source.Query{Period: spec.Period, Features: spec.Features}
	if spec.Cadence%time.Hour == 0 {
		query.Step = time.Hour
		if spec.Sampling == Operational {
			query.MaxAngle = spec.MaxAngle
		}
	}
	b := &builder{spec: spec}
	var err error
	if b.archive, err = sources.Sharp.Records(ctx, query); err != nil {
		return nil, err
	}
	needed, err := b.findRegions()
	if err != nil {
		return nil, err
	}
	if b.columns, err = newRowMaker(b.archive, spec.Features, sources.Maps); err != nil {
		return nil, err
	}
	if err := b.readSun(ctx, sources, needed); err != nil {
		return nil, err
	}
	if err := b.sun.Flares.Flares.Check(b.smallest(), needed); err != nil {
		if b.smallest() != spec.Target {
			err = fmt.Errorf("%s sampling tells quiet regions by their lack of C flares, whatever the target: %w", spec.Sampling, err)
		}
		return nil, err
	}
	b.tieFlares(needed)
	sample := b.sampleOperational
	if spec.Sampling == Sinha2022 {
		b.sampleFlares()
		sample = b.sampleSinha
	}
	err = parallel.For(ctx, len(b.regions), func(i int) error {
		sample(&b.regions[i])
		return nil
	})
	if spec.Prepare != nil && err == nil && b.columns.NeedsMaps() {
		sources.Maps, err = spec.Prepare(ctx, b.sampled())
		b.columns.Columns = feature.NewColumns(b.columns.features, b.archive, sources.Maps)
	}
	if err != nil {
		return nil, err
	}
	data, err := b.fill(ctx)
	if err != nil {
		return nil, err
	}
	b.summarise(data)
	if spec.Sampling == Operational {
		data.Log = b.log(data)
	}
	if err := b.checkOutcome(data); err != nil {
		return nil, err
	}
	return data, nil
}

func (s Spec) check() error {
	switch {
	case s.Sampling != Operational && s.Sampling != Sinha2022:
		return invalid.Errorf("unknown sampling %.60q; choose %s or %s", s.Sampling, Operational, Sinha2022)
	case s.Cadence < solar.RecordCadence || s.Cadence%solar.RecordCadence != 0:
		return invalid.Errorf("a cadence of %s does not fit SHARP records; choose a multiple of 12m, such as 1h", s.Cadence)
	case s.Target.Class <= 0 || s.Target.Horizon <= 0 || s.Target.Scale == "":
		return invalid.Errorf("the target needs a class, a scale and a horizon above zero")
	case !(s.MaxAngle > 0):
		return invalid.Errorf("maxAngle must be above zero; the usual value is %d", solar.DefaultMaxAngle)
	case !s.Period.End.IsZero() && !s.Period.End.After(s.Period.Start):
		return invalid.Errorf("the period is empty; put its end after its start")
	}
	return nil
}

// findRegions finds each track's records within the period, and returns the period whose flares matter.
func (b *builder) findRegions() (solar.Period, error) {
	b.regions = make([]region, len(b.archive.Tracks))
	// These hold the first and last time of each track, and of the part of it that matters.
	var all, needed []solar.Instant
	for i := range b.regions {
		track := &b.archive.Tracks[i]
		r := &b.regions[i]
		*r = region{track: track, first: countBefore(track, b.spec.Period.Start), end: len(track.Times)}
		if !b.spec.Period.End.IsZero() {
			r.end = countBefore(track, b.spec.Period.End)
		}
		r.dropped.Add(solar.OutsidePeriod, len(track.Times)-(r.end-r.first))
		life := []solar.Instant{track.Times[0], track.Times[len(track.Times)-1]}
		all = append(all, life...)
		if r.first < r.end && b.spec.Sampling == Sinha2022 {
			needed = append(needed, life...)
		} else if r.first < r.end {
			needed = append(needed, track.Times[r.first], track.Times[r.end-1])
		}
	}
	switch {
	case len(all) == 0:
		return solar.Period{}, invalid.Errorf("there are no SHARP records in the period; change its start or end")
	case len(needed) == 0:
		return solar.Period{}, invalid.Errorf("there are no SHARP records in the period; those from %s lie before or after it, so change its start or end", solar.Span(all).Dates())
	}
	period := solar.Span(needed)
	period.End = period.End.Add(b.spec.Target.Horizon)
	return period, nil
}

func countBefore(track *solar.Track, t time.Time) int {
	return track.Newest(solar.InstantOf(t.Add(-time.Nanosecond))) + 1
}

// smallest is the least flare that bears on a label.
func (b *builder) smallest() solar.Target {
	target := b.spec.Target
	if b.spec.Sampling == Sinha2022 {
		target.Class = min(target.Class, solar.ClassC)
	}
	return target
}

func (b *builder) tieFlares(period solar.Period) {
	locator, flares := solar.NewLocator(b.archive.Tracks), b.sun.Flares.Flares.Within(period)
	for t, flaring := range locator.Assign(flares, b.smallest()) {
		b.regions[t].Flaring = flaring
	}
	for _, flare := range flares {
		if b.spec.Target.Includes(flare) {
			b.targets = append(b.targets, tiedFlare{flare, locator.Locate(flare)})
		}
	}
}

func (b *builder) sampled() (records []Record) {
	for _, r := range b.regions {
		for _, sample := range r.samples {
			records = append(records, Record{r.track.HARP, r.track.Times[sample.record]})
		}
	}
	return records
}

// fill turns the samples into rows.
func (b *builder) fill(ctx context.Context) (*Dataset, error) {
	// Magnetograms make each row slow, so then each is a job of its own.
	step, batch := "assembling rows", 4096
	if b.columns.NeedsMaps() {
		step, batch = "computing features from magnetograms", 1
	}
	type job struct {
		track   *solar.Track
		samples []sample
		row     int
	}
	var jobs []job
	rows := 0
	for _, r := range b.regions {
		for samples := range slices.Chunk(r.samples, batch) {
			jobs = append(jobs, job{r.track, samples, rows})
			rows += len(samples)
		}
	}
	data := &Dataset{
		Summary: Summary{Features: slices.Clone(b.columns.features)},
		Values:  make([]float64, rows*len(b.columns.features)),
		Labels:  make([]bool, rows), HARPs: make([]solar.HARP, rows), Times: make([]solar.Instant, rows),
	}
	if slices.ContainsFunc(jobs, func(j job) bool { return j.track.Positions != nil }) {
		data.Positions = make([]solar.Position, rows)
	}
	reasons := make([]solar.Reason, rows)
	advance := progress.Counter(ctx, step, rows)
	err := parallel.For(ctx, len(jobs), func(j int) (err error) {
		job := jobs[j]
		var region feature.Region
		for n, sample := range job.samples {
			row := job.row + n
			data.Labels[row], data.HARPs[row], data.Times[row] = sample.label, job.track.HARP, job.track.Times[sample.record]
			if data.Positions != nil {
				data.Positions[row] = job.track.Position(int(sample.record))
			}
			region = b.columns.Region(b.sun, feature.Patch{Track: job.track, Record: int(sample.record)})
			if reasons[row], err = b.columns.fill(ctx, data.Row(row), &region); err != nil {
				return err
			}
		}
		advance(len(job.samples))
		return nil
	})
	if err != nil {
		return nil, err
	}
	data.drop(reasons)
	return data, nil
}

// drop removes and counts the rows that have a reason.
func (d *Dataset) drop(reasons []solar.Reason) {
	kept := 0
	for row, reason := range reasons {
		if reason != "" {
			d.Dropped.Add(reason, 1)
			continue
		}
		if kept != row {
			copy(d.Row(kept), d.Row(row))
			d.Labels[kept], d.HARPs[kept], d.Times[kept] = d.Labels[row], d.HARPs[row], d.Times[row]
			if d.Positions != nil {
				d.Positions[kept] = d.Positions[row]
			}
		}
		kept++
	}
	d.Values, d.Labels, d.HARPs, d.Times = d.Values[:kept*len(d.Features)], d.Labels[:kept], d.HARPs[:kept], d.Times[:kept]
	d.Positions = d.Positions[:min(kept, len(d.Positions))]
}
