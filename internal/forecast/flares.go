package forecast

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
)

const (
	// flaresPatience bounds how long the flare list can hold up the regions' predictions.
	flaresPatience = 10 * time.Second
	// longestFlare exceeds any flare's rise, and any flare's decay.
	longestFlare = 24 * time.Hour
	// assumedDecay is how long after its peak a flare goes on, if the list gives no end.
	assumedDecay = time.Hour
)

// flareView is a flare list as it stood at one moment. Nothing else in a forecast sees the list.
type flareView struct {
	err error
	// past has the flares that had peaked, or that a live feed had given a class so far.
	past solar.Flares
	// known is the last stretch in which the list was complete, or zero.
	known solar.Period
	// rising says that a flare had begun whose final class nobody could know.
	rising bool
	// burning is a target flare that had not ended, or nil.
	burning *solar.Flare
	// omission is set if the list plainly lacks the C flares that the whole-disk stage reads.
	omission *solar.Omission
	// flux is a live feed's newest measurement, or nil.
	flux *solar.XRayFlux
}

// askForFlares starts fetching the list, if the model has a use for it. The function that it returns waits for it.
func askForFlares(ctx context.Context, serving *model.Model, flares source.Flares, at time.Time) func() flareView {
	if serving.Disk == nil || flares == nil {
		return func() flareView { return flareView{err: errors.New("there is no source of flares")} }
	}
	answer := make(chan flareView, 1)
	go func() {
		// In a replay, a flare that is rising is listed under its later peak.
		period := solar.Period{Start: at.Add(-max(outlook.FlareMemory, serving.Target.Horizon)), End: at.Add(longestFlare)}
		if list, err := flares.Flares(ctx, period); err != nil {
			answer <- flareView{err: err}
		} else {
			answer <- viewAt(list, period.Start, at, serving.Target)
		}
	}()
	return func() flareView {
		select {
		case view := <-answer:
			return view
		case <-ctx.Done():
			return flareView{err: ctx.Err()}
		case <-time.After(flaresPatience):
			return flareView{err: fmt.Errorf("no answer within %s", flaresPatience)}
		}
	}
}

func viewAt(list solar.FlareList, from, at time.Time, target solar.Target) flareView {
	if list.Flux != nil {
		return liveViewAt(list, from, at, target)
	}
	view := flareView{past: list.Flares.Within(solar.Period{Start: from, End: at})}
	// As reported, since an active Sun hides the B flares that another scale would count as C.
	view.omission = list.Flares.Omission(solar.Target{Class: solar.ClassC, Scale: solar.ScaleAsReported}, solar.Period{Start: from, End: at})
	for _, covered := range list.Coverage {
		if !covered.Start.After(at) {
			view.known = covered
		}
	}
	// A file's coverage may end at its last flare, whose time must not show.
	if view.known.End.After(at) {
		view.known.End = at
	}
	for _, flare := range list.Flares.Within(solar.Period{Start: at.Add(-longestFlare), End: at.Add(longestFlare)}) {
		switch {
		case flare.Peak.After(at):
			view.rising = view.rising || !flare.Start.IsZero() && !flare.Start.After(at)
		case !target.Includes(flare):
			view.rising = view.rising || flare.Ongoing
		case flare.Ongoing || flare.End.After(at) || flare.End.IsZero() && at.Sub(flare.Peak) < assumedDecay:
			view.burning = new(flare)
		}
	}
	return view
}

// liveViewAt goes by the feed's clock where ours is behind it: all that a live feed lists has happened.
func liveViewAt(list solar.FlareList, from, at time.Time, target solar.Target) flareView {
	flux := list.Flux
	list.Flux, list.Flares = nil, slices.Clone(list.Flares)
	for i := range list.Flares {
		flare := &list.Flares[i]
		// Moving the peak could change how its scale converts.
		flare.Class, flare.Scale = flare.ClassOn(target.Scale), target.Scale
		flare.Peak = solar.Earlier(flare.Peak, at)
	}
	view := viewAt(list, from, at, target)
	view.flux = flux
	if target.Includes(flux.Flare()) && view.burning == nil {
		view.burning = new(flux.Flare())
	}
	switch age := at.Sub(flux.At); {
	case age >= solar.FluxLife:
		view.err = fmt.Errorf("the X-ray feed stopped %s ago, or this machine's clock is ahead", solar.FormatDuration(age))
	case -age > longestFlare:
		view.err = fmt.Errorf("the X-ray feed is %s ahead of this machine's clock; set the clock", solar.FormatDuration(-age))
	}
	return view
}
