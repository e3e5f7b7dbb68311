package dataset

import (
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// checkOrigins refuses a list in which most target flares cannot be tied to a patch, or ruled out for all. A model
// would learn from it to under-forecast.
func (b *builder) checkOrigins(d *Dataset) error {
	var flares solar.Flares
	for _, target := range b.targetsOf(d) {
		flares = append(flares, target.flare)
	}
	if untraced := solar.NewLocator(b.archive.Tracks).Untraced(flares, d.Target, d.MaxAngle); untraced != nil {
		return invalid.Errorf("%s, so most positive rows would be labelled negative; "+
			"the flare list and the SHARP records both need NOAA numbers, or both positions. `flare inspect FILE` shows what each has", untraced[0])
	}
	return nil
}
