package dataset

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

// SunLog is what happened on the whole Sun, whatever the rows show. The outlook learns from it.
type SunLog struct {
	// Period is that of the spec, with the rows' own ends where it is open. The rest starts earlier, by as much as
	// features look back.
	Period solar.Period
	// Flares have their classes on the target's scale.
	Flares   solar.Flares
	Coverage solar.Coverage
	Reports  solar.SpotReports
	// Numberings says from when each HARP held its Numbers. It is nil in format 1.
	Numberings map[solar.HARP][]solar.Numbering
}

// readSun reads the flares and sunspots of a period, and of the time before it that features remember.
func (b *builder) readSun(ctx context.Context, sources source.Set, needed solar.Period) (err error) {
	b.logged = needed
	if b.spec.Sampling == Operational {
		b.logged = solar.Period{Start: cmp.Or(b.spec.Period.Start, needed.Start), End: solar.Later(b.spec.Period.End, needed.End)}
	}
	if sources.Spots == nil && b.columns.NeedsSpots() {
		return invalid.Errorf("the features %s come from sunspot reports; add spec.regions", list(feature.SpotFeatures[:]))
	}
	evidence := feature.Evidence{Archive: b.archive, Scale: b.spec.Target.Scale}
	err = parallel.All(ctx, func() (err error) {
		evidence.Flares, err = sources.Flares.Flares(ctx, b.loggedFor(feature.FlareHistory{}))
		return err
	}, func() error {
		if sources.Spots == nil || b.spec.Sampling != Operational && !b.columns.NeedsSpots() {
			return nil
		}
		period := b.loggedFor(feature.Sunspots{})
		reports, err := sources.Spots.Spots(ctx, period)
		evidence.Reports = reports.Within(period)
		return err
	})
	if err != nil {
		return err
	}
	b.sun = feature.NewSun(evidence, b.logged)
	return nil
}

func (b *builder) loggedFor(provider feature.Provider) solar.Period {
	return solar.Period{Start: b.logged.Start.Add(-provider.Memory()), End: b.logged.End}
}

// log keeps nothing from outside its period, so that a list that grows elsewhere changes no digest.
func (b *builder) log(d *Dataset) SunLog {
	period, scale := b.loggedFor(feature.FlareHistory{}), b.spec.Target.Scale
	log := SunLog{
		Period: solar.Period{Start: b.logged.Start.UTC(), End: b.logged.End.UTC()}, Coverage: b.sun.Flares.Coverage.Clip(period),
		Reports: b.sun.Reports, Numberings: map[solar.HARP][]solar.Numbering{},
	}
	for _, flare := range b.sun.Flares.Flares.Within(period) {
		log.Flares = append(log.Flares, solar.Flare{
			Start: toSecond(flare.Start), Peak: toSecond(flare.Peak), End: toSecond(flare.End),
			Class: flare.ClassOn(scale), Scale: scale, Region: flare.Region, Position: flare.Position,
		})
	}
	for _, r := range b.regions {
		if d.Numbers[r.track.HARP] != nil {
			log.Numberings[r.track.HARP] = r.track.Numbers
		}
	}
	return log
}

func toSecond(t time.Time) time.Time { return t.Truncate(time.Second).UTC() }

// Sun presents an operational dataset as the sources did. Its tracks hold the rows, in order, and share their values.
func (d *Dataset) Sun() *feature.Sun {
	archive, width := &solar.Archive{Features: d.Features, Simulated: d.Simulated}, len(d.Features)
	for start, end := 0, 0; start < len(d.HARPs); start = end {
		harp := d.HARPs[start]
		for end < len(d.HARPs) && d.HARPs[end] == harp {
			end++
		}
		track := solar.Track{HARP: harp, Times: d.Times[start:end], Values: d.Values[start*width : end*width], Numbers: d.Log.Numberings[harp]}
		if d.Positions != nil && slices.ContainsFunc(d.Positions[start:end], func(p solar.Position) bool { return p.Known }) {
			track.Positions = d.Positions[start:end]
		}
		archive.Tracks = append(archive.Tracks, track)
	}
	list := solar.FlareList{Flares: d.Log.Flares, Coverage: d.Log.Coverage}
	return feature.NewSun(feature.Evidence{Archive: archive, Flares: list, Reports: d.Log.Reports, Scale: d.Target.Scale}, d.Log.Period)
}
