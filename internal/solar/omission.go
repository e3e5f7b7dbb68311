package solar

import (
	"fmt"
	"time"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Omission is the evidence that a flare list was cut off at a letter above the smallest flare that matters.
type Omission struct {
	// Letter is where the list seems to be cut off.
	Letter Class

	smallest     Class
	above, below int
	rescaled     bool
}

const (
	// enoughToTell is how many flares show what a list leaves out, however short or quiet the period is.
	enoughToTell = 2000
	// longestGlare is longer than an active Sun hides every B flare.
	longestGlare = 180 * 24 * time.Hour
)

// Omission returns nil unless the list plainly leaves out flares that the target includes, within the period or
// leading up to its end. Datasets, forecasts and verification all judge a list by it.
func (f Flares) Omission(smallest Target, period Period) *Omission {
	for _, flares := range []Flares{f.Within(period), f.latest(period.End, enoughToTell)} {
		found := flares.omission(smallest)
		if found != nil && (found.Letter != ClassC || flares[len(flares)-1].Peak.Sub(flares[0].Peak) >= longestGlare) {
			return found
		}
	}
	return nil
}

// Check refuses a list with an Omission, since each missing flare would be taken for quiet.
func (f Flares) Check(smallest Target, period Period) error {
	found := f.Omission(smallest, period)
	switch {
	case found == nil:
		return nil
	case found.rescaled && smallest.Class.AtLeast(found.Letter):
		return invalid.Errorf("%s, which would be taken for quiet; on the Current scale, classes from before December 2019 count 1.43 times larger, "+
			"so use a complete list, or set the target's scale to AsReported", found)
	}
	return invalid.Errorf("%s, which would be taken for quiet; use a complete list, or raise the target class", found)
}

// omission looks for a cut. The number of flares above a flux is about inversely proportional to it, so those
// listed at a letter and above say how many to expect below it.
func (f Flares) omission(smallest Target) *Omission {
	const fewestAbove, fewestExpected = 20, 15
	var sharpest *Omission
	for _, cut := range []struct {
		letter Class
		// share is the least part of the expected flares that a whole list has. An active Sun hides
		// nearly all B flares, but few C flares.
		share float64
	}{{ClassX, 0.1}, {ClassM, 0.1}, {ClassC, 0}} {
		found := Omission{Letter: cut.letter, smallest: smallest.Class}
		var expected float64
		for i := range f {
			if flare := &f[i]; flare.Class.AtLeast(cut.letter) {
				floor := cut.letter.Convert(flare.Scale, smallest.Scale, flare.Peak)
				found.rescaled = found.rescaled || floor > cut.letter
				expected += max(0, float64(floor/smallest.Class)-1)
				found.above++
			}
		}
		if found.above < fewestAbove || expected < fewestExpected {
			continue
		}
		most := int(cut.share * expected)
		for i := 0; i < len(f) && found.below <= most; i++ {
			if !f[i].Class.AtLeast(cut.letter) && smallest.Includes(f[i]) {
				found.below++
			}
		}
		if found.below <= most && (sharpest == nil || found.below < sharpest.below) {
			sharpest = new(found)
		}
	}
	return sharpest
}

// String words the evidence as a clause.
func (o *Omission) String() string {
	return fmt.Sprintf("the flare list seems to leave out flares below %s (it has %d from there up, and %d smaller ones that reach %s)",
		o.Letter, o.above, o.below, o.smallest)
}

// latest returns the last n flares that peak by the given time, made up with later ones if there are fewer.
func (f Flares) latest(by time.Time, n int) Flares {
	first := max(0, f.countBy(by)-n)
	return f[first:min(first+n, len(f))]
}
