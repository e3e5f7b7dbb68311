package verify

import (
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const (
	// telling is how many flares show what a list leaves out, however short or quiet the period is.
	telling = 2000
	// hidden is longer than an active Sun hides every B flare.
	hidden = 180 * day
)

// CheckList refuses a list that plainly leaves out target flares, within the period or leading up to its end.
func CheckList(list solar.FlareList, target solar.Target, period solar.Period) error {
	for _, flares := range []solar.Flares{list.Flares.Within(period), list.Flares.Latest(period.End, telling)} {
		omission := flares.Omission(target)
		if omission == nil || omission.Letter == solar.ClassC && flares[len(flares)-1].Peak.Sub(flares[0].Peak) < hidden {
			continue
		}
		return invalid.Errorf("%s, which would be scored as quiet; %s", omission, omission.Cure())
	}
	return nil
}
