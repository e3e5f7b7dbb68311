package dataset

import (
	"github.com/flare-operator/flare-operator/internal/invalid"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// checkCompleteness refuses a list that was plainly cut off at a letter above the smallest flare that
// matters, since every flare left out would read as a quiet region.
//
// The number of flares above a flux is about inversely proportional to it, so those listed at a letter
// and above say how many to expect below it.
func checkCompleteness(flares solar.Flares, smallest solar.Target, sampling Sampling) error {
	const fewestAbove, fewestExpected = 20, 15
	for _, cut := range []struct {
		letter solar.Class
		// share is the least part of the expected flares that a whole list has. An active Sun hides
		// nearly all B flares, but few C flares.
		share float64
	}{{solar.ClassX, 0.1}, {solar.ClassM, 0.1}, {solar.ClassC, 0}} {
		var above, below int
		var expected float64
		rescaled := false
		for _, flare := range flares {
			if flare.Class.AtLeast(cut.letter) {
				floor := cut.letter.Convert(flare.Scale, smallest.Scale, flare.Peak)
				rescaled = rescaled || floor > cut.letter
				expected += max(0, float64(floor/smallest.Class)-1)
				above++
			} else if smallest.Includes(flare) {
				below++
			}
		}
		if above < fewestAbove || expected < fewestExpected || float64(below) > cut.share*expected {
			continue
		}
		cure := "use a complete list, or raise the target class"
		switch {
		case rescaled && smallest.Class.AtLeast(cut.letter):
			cure = "on the Current scale, classes from before December 2019 count 1.43 times larger, so use a complete list, or set the target's scale to AsReported"
		case sampling == Sinha2022:
			cure = "Sinha2022 sampling tells quiet regions by their lack of C flares, so use a complete list"
		}
		return invalid.Errorf("the flare list seems to leave out flares below %s (it has %d from there up, and %d smaller ones that reach %s), which would read as quiet regions; %s",
			cut.letter, above, below, smallest.Class, cure)
	}
	return nil
}
