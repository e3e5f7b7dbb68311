package forecast

import (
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

// addPersistence says what happened in the horizon before, by the rules that will label the horizon ahead.
func (f *Forecast) addPersistence(flares flareView) {
	before := solar.Period{Start: f.IssuedAt.Add(-f.Target.Horizon), End: f.IssuedAt}
	regions := make([]solar.Sighting, len(f.Predictions))
	for i, predicted := range f.Predictions {
		regions[i] = predicted.Sighting()
	}
	flared, unknown := make([]bool, len(regions)), make([]bool, len(regions))
	for _, flare := range flares.past.Within(before) {
		if f.Target.Includes(flare) {
			tie := solar.TieFlare(flare, regions)
			f.Disk.JustFlared = true
			for _, i := range tie.Sources {
				flared[i] = true
			}
			for _, i := range tie.Suspects {
				unknown[i] = true
			}
		}
	}
	for i := range regions {
		if flared[i] || !unknown[i] && !flares.known.Start.After(before.Start) {
			f.Predictions[i].JustFlared = &flared[i]
		}
	}
}
