package forecast

import (
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// addDisk reports whether it could forecast the whole disk. If not, the clearance says why.
func (f *Forecast) addDisk(serving *model.Model, regions survey, flares flareView, maxAge time.Duration) bool {
	at, stage := f.IssuedAt, serving.DiskStage()
	switch {
	case !serving.Calibrated():
		f.answer(Unknown, NotCalibrated, "The model gives no probabilities; calibrate it on an operational dataset")
	case stage == nil:
		f.answer(Unknown, NoDiskStage, "The model has no whole-disk stage; its notes say why")
	case flares.err != nil:
		f.answer(Unknown, FlaresUnavailable, "The flare list could not be read: %v", flares.err)
	case flares.known.End.IsZero():
		f.answer(Unknown, FlaresStale, "The flare list covers no time up to now")
	case at.Sub(flares.known.End) > maxAge:
		f.answer(Unknown, FlaresStale, "The flare list ends %s ago, past the limit of %s",
			solar.FormatDuration(at.Sub(flares.known.End)), solar.FormatDuration(maxAge))
	case at.Sub(flares.known.Start) < outlook.FlareMemory:
		f.answer(Unknown, FlaresIncomplete, "The flare list is complete for only the last %s, and the whole-disk stage needs %gh",
			solar.FormatDuration(at.Sub(flares.known.Start)), outlook.FlareMemory.Hours())
	case flares.omission != nil:
		f.answer(Unknown, FlaresIncomplete, "The whole-disk stage needs every C flare, but %s; use a complete list", flares.omission)
	default:
		in := outlook.Measure(at, regions.probabilities, flares.past, f.Target)
		f.Disk = &Disk{Probability: stage.Probability(in), Inputs: []float64{in.Hazard, in.Activity}, Rate: stage.Rate}
		f.addPersistence(flares)
	}
	return f.Disk != nil
}

func (f *Forecast) addPersistence(flares flareView) {
	before := solar.Period{Start: f.IssuedAt.Add(-f.Target.Horizon), End: f.IssuedAt}
	var targets solar.Flares
	for _, flare := range flares.past.Within(before) {
		if f.Target.Includes(flare) {
			targets = append(targets, flare)
		}
	}
	f.Disk.JustFlared = len(targets) > 0
	complete := !flares.known.Start.After(before.Start)
	for i := range f.Predictions {
		region := f.Predictions[i].Region
		// Without a number, a region's past is known only if positions account for every flare.
		unplaced := func(flare solar.Flare) bool {
			return len(region.NOAA) == 0 && (!flare.Position.Known || !region.Position.Known)
		}
		if flared := slices.ContainsFunc(targets, region.produced); flared || complete && !slices.ContainsFunc(targets, unplaced) {
			f.Predictions[i].JustFlared = &flared
		}
	}
}

// produced goes by number where both have one, and else by position.
func (r Region) produced(flare solar.Flare) bool {
	if len(r.NOAA) > 0 && flare.Region != 0 {
		return slices.Contains(r.NOAA, flare.Region)
	}
	return flare.Position.Known && r.Position.Known && flare.Position.After(r.ObservedAt.Sub(flare.Peak)).Distance(r.Position) < sameRegion
}
