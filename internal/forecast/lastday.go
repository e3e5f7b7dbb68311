package forecast

import (
	"cmp"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// maxLastFlares is more than the busiest days have, and bounds what a strange list can add to each forecast.
const maxLastFlares = 60

// LastDay is what the Sun had just done when a forecast was issued. It lets a page show flares hours before
// verification has checked them. Nothing is decided by it.
type LastDay struct {
	// Flares are those from C1.0 up, and Coverage is when their list was complete.
	Flares   solar.Flares   `json:"flares,omitempty"`
	Coverage solar.Coverage `json:"coverage,omitempty"`
	// XRays is zero unless the flares came from a live feed.
	XRays solar.Trace `json:"xRays,omitzero"`
}

// DayBefore is the period of the LastDay of a forecast issued at the given time.
func DayBefore(at time.Time) solar.Period {
	return solar.Period{Start: at.Add(-24 * time.Hour), End: at}
}

func lastDay(list solar.FlareList, at time.Time) *LastDay {
	day := &LastDay{Coverage: list.Coverage.Clip(DayBefore(at)), XRays: list.Trace}
	for _, flare := range list.Flares.Within(DayBefore(at)) {
		if flare.ClassOn(solar.ScaleCurrent).AtLeast(solar.ClassC) {
			day.Flares = append(day.Flares, solar.Flare{
				Peak: flare.Peak, Class: flare.Class, Scale: flare.Scale, Region: flare.Region, Ongoing: flare.Ongoing || flare.End.After(at),
			})
		}
	}
	slices.SortStableFunc(day.Flares, func(a, b solar.Flare) int { return cmp.Compare(b.Class, a.Class) })
	day.Flares = day.Flares[:min(len(day.Flares), maxLastFlares)]
	slices.SortStableFunc(day.Flares, func(a, b solar.Flare) int { return a.Peak.Compare(b.Peak) })
	return day
}
