package forecast

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Forecaster issues the forecasts of a period from one reading of the sources. It is safe for concurrent use.
type Forecaster struct {
	Target solar.Target
	// Sun is what the sources gave.
	Sun *feature.Sun

	model *model.Model
	// question is the Target's, and ownQuestion that of the model's.
	question, ownQuestion outlook.Question
	// outlook is empty for a model that is not calibrated.
	outlook *outlook.Model
	feeds   Feeds
	failed  failures
	patches *patchScorer
	// replay leaves out what only a reader needs, such as drivers, and sets its sources no deadline.
	replay bool
	// omissions has a *solar.Omission for each day, since judging a list is slow.
	omissions sync.Map
}

// Issue forecasts the horizon that starts at the given time. With any error, the answer is not Clear.
func Issue(ctx context.Context, serving *model.Model, feeds Feeds, at time.Time) (Forecast, error) {
	fc, err := newForecaster(serving, feeds)
	if err != nil {
		return fc.blank(at), err
	}
	period := solar.Period{Start: at, End: at}
	evidence, failed := fc.read(ctx, period, feature.LongestFlare)
	if serving.Disk == nil {
		failed.flares = nil // the model can do nothing with flares
	}
	for _, err := range []error{failed.records, failed.flares, failed.spots} {
		if invalid.Is(err) || ctx.Err() != nil {
			return fc.blank(at), cmp.Or(ctx.Err(), err)
		}
	}
	if evidence.Flares.Flux != nil {
		evidence.Flares, failed.flares = byFeedClock(evidence.Flares, at, fc.Target.Scale, feeds.Heartbeat)
	}
	fc.failed = failed
	fc.learn(evidence, period)
	return fc.Issue(ctx, at)
}

// Replay reads the sources for the forecasts of a past, closed period, and for the flares that followed them.
// Records arrive with the given delay. Unlike a live forecast, it does without no source that fails.
func Replay(ctx context.Context, serving *model.Model, feeds Feeds, period solar.Period, delay time.Duration) (*Forecaster, error) {
	fc, err := newForecaster(serving, feeds)
	if err != nil {
		return nil, err
	}
	fc.replay = true
	evidence, failed := fc.read(ctx, period, max(serving.Reach(), feature.LongestFlare))
	if err := cmp.Or(failed.records, failed.flares, failed.spots); err != nil {
		return nil, err
	}
	// With a flux, forecasts would take today's Sun for that of their own time.
	evidence.Flares.Flux, evidence.RecordDelay = nil, delay
	fc.learn(evidence, period)
	return fc, nil
}

func newForecaster(serving *model.Model, feeds Feeds) (fc *Forecaster, err error) {
	fc = &Forecaster{model: serving, outlook: cmp.Or(serving.Outlook(), &outlook.Model{}), feeds: feeds}
	fc.Target, err = feeds.TargetFor(serving)
	fc.question, fc.ownQuestion = outlook.CellOf(fc.Target).Question(), outlook.CellOf(serving.Target).Question()
	fc.feeds.AllClearBelow = cmp.Or(feeds.AllClearBelow, DefaultLimit(fc.Target))
	switch {
	case err != nil:
	case feeds.Require.Has(outlook.Sunspots) && feeds.Spots == nil:
		err = invalid.Errorf("spec.require lists Sunspots, and there is no source of them; add spec.regions")
	case feeds.Require.Has(outlook.Sunspots) && !fc.outlook.Richest(outlook.Flares|outlook.Sunspots).Has(outlook.Sunspots):
		err = invalid.Errorf("spec.require lists Sunspots, which the model has not learnt from; add spec.regions to its dataset")
	}
	return fc, err
}

func (fc *Forecaster) learn(evidence feature.Evidence, period solar.Period) {
	fc.Sun = feature.NewSun(evidence, period)
	fc.patches = newPatchScorer(fc.model, fc.Sun, fc.feeds)
}

func (fc *Forecaster) blank(at time.Time) Forecast {
	return Forecast{
		IssuedAt: at, Target: fc.Target, Simulated: fc.model.Simulated, Features: fc.model.Features,
		Clearance: Clearance{Answer: Unknown, Reason: Failed, Message: "The forecast could not be completed", Below: fc.feeds.AllClearBelow},
	}
}

// Issue takes a time within the period.
func (fc *Forecaster) Issue(ctx context.Context, at time.Time) (Forecast, error) {
	d := draft{Forecaster: fc, f: fc.blank(at)}
	if err := d.gather(ctx); err != nil {
		return d.f, err
	}
	d.chooseBasis()
	if err := d.checkRequired(); err != nil {
		return d.f, err
	}
	scene := d.moment.Scene(d.f.Basis)
	var regions []outlook.RegionOutlook
	if fc.model.Calibrated() {
		regions = fc.outlook.ScoreRegions(scene)
	}
	var blind []int
	if d.f.Basis.Has(outlook.Flares) {
		blind = d.addDisk(scene, regions)
	}
	d.addRegions(scene, regions, blind)
	d.addNotes()
	return d.f, nil
}

// draft is one forecast in the making.
type draft struct {
	*Forecaster
	f      Forecast
	moment outlook.Moment
	// readings follows the moment's patches.
	readings []reading
	// flaresFrom starts the last stretch in which the flare list was complete.
	flaresFrom time.Time
}

// gather scores the patches, and notes how fresh each source is.
func (d *draft) gather(ctx context.Context) error {
	f, at := &d.f, d.f.IssuedAt
	patches, readings, err := d.patches.score(ctx, at)
	if err != nil {
		return err
	}
	d.moment, d.readings = outlook.NewMoment(d.Sun, at, patches), readings
	f.Simulated, f.Flux = f.Simulated || d.Sun.Archive.Simulated || d.Sun.Flares.Simulated, d.Sun.Flares.Flux
	if !d.replay {
		f.LastDay = lastDay(d.Sun.Flares, at)
	}
	switch report := d.moment.Report; {
	case report != nil && !report.Presumed:
		f.Simulated, f.ReportedAt = f.Simulated || report.Simulated, report.Issued
	case report != nil && d.showsRegions():
		d.moment.Report = nil // its source has stopped, and the Sun is not spotless
	}
	for _, covered := range d.Sun.Flares.Coverage {
		// A file's coverage may end at its last flare, whose time must not show.
		if !covered.Start.After(at) {
			d.flaresFrom, f.FlaresKnownUntil = covered.Start, solar.Earlier(covered.End, at)
		}
	}
	d.judgeRecords()
	return nil
}

func (d *draft) readingOf(patch *outlook.Patch) *reading {
	return &d.readings[slices.IndexFunc(d.moment.Patches, func(p outlook.Patch) bool { return p.Track == patch.Track })]
}
