package forecast

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/task"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Feeds is where a forecast's inputs come from, and what it is asked.
type Feeds struct {
	source.Set
	// MaxDataAge is the age past which a record, or the flare list, is stale.
	MaxDataAge time.Duration
	// AllClearBelow is the whole-disk probability under which the answer can be Clear. Zero means DefaultLimit.
	AllClearBelow float64
	// Target's Class and Horizon replace the model's, unless they are zero. The scale is always the model's.
	Target solar.Target
	// Require is the evidence without which there is no forecast.
	Require outlook.Basis
	// Heartbeat is the newest X-ray measurement that a watcher has read, if there is a watcher.
	Heartbeat Heartbeat
}

// Heartbeat dates a measurement by two clocks. Where ours is behind, only a watcher can tell that the feed has stopped.
type Heartbeat struct{ ByFeed, ByUs time.Time }

// Asked completes the Target from a model's own.
func (f Feeds) Asked(own solar.Target) solar.Target {
	return solar.Target{Class: cmp.Or(f.Target.Class, own.Class), Horizon: cmp.Or(f.Target.Horizon, own.Horizon), Scale: own.Scale}
}

// TargetFor is the question that a model is to answer. One that it cannot is an invalid error.
func (f Feeds) TargetFor(serving *model.Model) (solar.Target, error) {
	own := serving.Target
	target := f.Asked(own)
	switch cell := outlook.CellOf(target); {
	case cell.Is(outlook.CellOf(own)):
		return own, nil
	case !serving.HasOutlook():
		return own, invalid.Errorf("spec.target asks for %s, and the model has no outlook, so it answers only for %s; remove spec.target, or train the model again", target, own)
	default:
		if err := cell.Check(serving.Reach()); err != nil {
			return own, fmt.Errorf("spec.target: %w", err)
		}
	}
	return target, nil
}

const (
	// recordsPatience bounds how long SHARP records can hold up a forecast that can do without them.
	recordsPatience = 90 * time.Second
	// listsPatience is how much longer than the records the flare list and the sunspot reports may take.
	listsPatience = 10 * time.Second
)

// ask starts a read. The function that it returns waits for it, until a deadline.
func ask[T any](read func() (T, error)) func(deadline context.Context) (T, error) {
	var value T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = task.Guard(func() (err error) {
			value, err = read()
			return err
		})
	}()
	return func(deadline context.Context) (none T, _ error) {
		select {
		case <-done:
		case <-deadline.Done():
		}
		// An answer that is in counts, even if another source has used up the time.
		select {
		case <-done:
			if err != nil {
				return none, err
			}
			return value, nil
		default:
			return none, context.Cause(deadline)
		}
	}
}

// failures says why each source gave nothing.
type failures struct{ records, flares, spots error }

// patience gives a context that ends when a source has had long enough. A replay waits for as long as it takes.
func (fc *Forecaster) patience(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if fc.replay {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer within %s", limit))
}

// read asks all sources at once for what bears on the forecasts of a closed period. The flare list reaches so far past it.
func (fc *Forecaster) read(ctx context.Context, period solar.Period, ahead time.Duration) (e feature.Evidence, failed failures) {
	f, serving := fc.feeds, fc.model
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	since := func(memory time.Duration) solar.Period {
		return solar.Period{Start: period.Start.Add(-memory), End: period.End}
	}
	e.Scale, e.MaxRecordAge = serving.Target.Scale, f.MaxDataAge
	recent := since(e.PatchMemory())
	records := ask(func() (*solar.Archive, error) {
		return f.Sharp.Records(ctx, source.Query{Period: recent, Features: serving.Features})
	})
	flares := ask(func() (solar.FlareList, error) {
		if f.Flares == nil {
			return solar.FlareList{}, errors.New("there is no source of flares")
		}
		needed := since(max(feature.FlareHistory{}.Memory(), fc.Target.Horizon))
		return f.Flares.Flares(ctx, solar.Period{Start: needed.Start, End: needed.End.Add(ahead)})
	})
	spots := ask(func() (solar.SpotReports, error) {
		if f.Spots == nil {
			return nil, nil
		}
		return f.Spots.Spots(ctx, since(feature.Sunspots{}.Memory()))
	})

	deadline := ctx
	if serving.HasOutlook() && !f.Require.Has(outlook.Magnetograms) {
		deadline, cancel = fc.patience(ctx, recordsPatience)
		defer cancel()
	}
	e.Archive, failed.records = records(deadline)
	deadline, cancel = fc.patience(ctx, listsPatience)
	defer cancel()
	e.Flares, failed.flares = flares(deadline)
	e.Reports, failed.spots = spots(deadline)
	return e, failed
}

// byFeedClock goes by a live feed's clock where ours is behind it: all that it lists has happened.
// It is an error if the flux or the list has stopped.
func byFeedClock(list solar.FlareList, at time.Time, scale solar.Scale, beat Heartbeat) (solar.FlareList, error) {
	list.Flares = slices.Clone(list.Flares)
	for i := range list.Flares {
		flare := &list.Flares[i]
		// Moving the peak could change how its scale converts.
		flare.Class, flare.Scale = flare.ClassOn(scale), scale
		flare.Peak = solar.Earlier(flare.Peak, at)
	}
	measured, covered := list.Flux.At, list.Coverage
	if measured.Equal(beat.ByFeed) {
		list.Flux = &solar.XRayFlux{Class: list.Flux.Class, At: beat.ByUs}
	}
	switch age, ahead := at.Sub(list.Flux.At), measured.Sub(at); {
	case age >= solar.FluxLife:
		return list, fmt.Errorf("the X-ray feed stopped %s ago, or this machine's clock is ahead", solar.FormatDuration(age))
	case ahead > feature.LongestFlare:
		return list, fmt.Errorf("the X-ray feed is %s ahead of this machine's clock; set the clock", solar.FormatDuration(ahead))
	case len(covered) > 0 && measured.Sub(covered[len(covered)-1].End) >= solar.FluxLife:
		return list, fmt.Errorf("it may have frozen %s ago, as the X-ray feeds do not confirm that the Sun has been quiet since",
			solar.FormatDuration(measured.Sub(covered[len(covered)-1].End)))
	}
	return list, nil
}
