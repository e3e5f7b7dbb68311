package forecast

import (
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// spotlessLife is how long NOAA's word alone can stand in for SHARP records in an all-clear: until its
// next daily report is well overdue.
const spotlessLife = 36 * time.Hour

// DefaultLimit is the all-clear limit for a forecast that names none. It is stricter for rare classes, whose
// everyday chance is itself under 5%.
func DefaultLimit(target solar.Target) float64 {
	switch {
	case target.Class.AtLeast(solar.ClassX):
		return 0.01
	case target.Class.AtLeast(5 * solar.ClassM):
		return 0.02
	}
	return 0.05
}

func (f *Forecast) answer(answer Answer, reason Reason, format string, args ...any) {
	f.Clearance = Clearance{Answer: answer, Reason: reason, Message: fmt.Sprintf(format, args...), Below: f.Clearance.Below}
}

// clear answers for a forecast that has a whole-disk probability. What is missing could only add to the
// danger, so NotClear needs no complete picture.
func (f *Forecast) clear(blind []Unscored, flares flareView, spots *solar.SpotReport, maxAge time.Duration) {
	if len(blind) > 0 {
		f.Notes = append(f.Notes, "A region within the model's angle is unscored, so the whole-disk probability may be too low.")
	}
	recordsUntil := f.ObservedAt.Add(maxAge)
	if f.Data == Spotless {
		recordsUntil = spots.Day.Add(spotlessLife)
	}
	probability, limit := f.Disk.Probability, f.Clearance.Below
	switch {
	case flares.burning != nil:
		f.answer(NotClear, FlareInProgress, "A flare of class %s is in progress", flares.burning.ClassOn(f.Target.Scale))
	case !(probability < limit):
		f.answer(NotClear, OverLimit, "The whole-disk probability of %.3g is not under the limit of %g", probability, limit)
	case flares.rising:
		f.answer(Unknown, FlareRising, "A flare has begun, and its class is not known yet")
	case len(blind) > 0:
		f.answer(Unknown, RegionsUnscored, "Regions that may lie within the model's angle are unscored: %d, the first being %s (%s)",
			len(blind), blind[0].Name(), blind[0].Reason)
	case recordsUntil.Before(f.IssuedAt):
		f.answer(Unknown, SpotReportOld, "There are no fresh SHARP records, and NOAA's report of a spotless Sun is %s old",
			solar.FormatDuration(f.IssuedAt.Sub(spots.Day)))
	default:
		f.answer(Clear, UnderLimit, "The whole-disk probability of %.3g is under the limit of %g", probability, limit)
		f.Clearance.Until = slices.MinFunc([]time.Time{recordsUntil, flares.known.End.Add(maxAge), f.IssuedAt.Add(f.Target.Horizon)}, time.Time.Compare)
	}
}
