package dataset

import (
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// checkCompleteness refuses a list that plainly lacks flares that matter, since each would read as a quiet region.
func checkCompleteness(flares solar.Flares, smallest solar.Target, sampling Sampling) error {
	omission := flares.Omission(smallest)
	if omission == nil {
		return nil
	}
	cure := omission.Cure()
	if sampling == Sinha2022 && !omission.OfScale() {
		cure = "Sinha2022 sampling tells quiet regions by their lack of C flares, so use a complete list"
	}
	return invalid.Errorf("%s, which would read as quiet regions; %s", omission, cure)
}
