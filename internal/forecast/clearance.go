package forecast

import (
	"fmt"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Answer is the reply to "is it safe?".
type Answer string

// Only Clear means safe.
const (
	Clear    Answer = "Clear"
	NotClear Answer = "NotClear"
	Unknown  Answer = "Unknown"
)

// Clearance says whether a forecast is an all-clear.
type Clearance struct {
	Answer  Answer `json:"answer"`
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
	// Below is the limit that the probability was held against.
	Below float64 `json:"below"`
	// Until is when a Clear answer lapses: when some evidence turns stale, or the horizon ends.
	Until time.Time `json:"until,omitzero"`
}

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

// Caveats are all that decides an all-clear, besides a probability and its limit.
type Caveats struct {
	// Burning is the class of the largest flare in progress, or zero.
	Burning solar.Class `json:"burning,omitempty"`
	// Doubt is why no answer can be Clear, and is explained by Message. It is empty if there is none.
	Doubt   Reason `json:"doubt,omitempty"`
	Message string `json:"message,omitempty"`
	// FreshUntil is when the first of the evidence turns stale.
	FreshUntil time.Time `json:"freshUntil,omitzero"`
}

// Judge is the one rule for an all-clear. What is missing could only add to the danger, so NotClear needs no
// complete picture.
func (c Caveats) Judge(class solar.Class, probability, limit float64) Clearance {
	switch {
	case c.Burning.AtLeast(class):
		return Clearance{Answer: NotClear, Reason: FlareInProgress, Message: fmt.Sprintf("A flare of class %s is in progress", c.Burning), Below: limit}
	case !(probability < limit):
		message := fmt.Sprintf("The whole-disk probability of %g is not under the limit of %g", solar.RoundProbability(probability), limit)
		return Clearance{Answer: NotClear, Reason: OverLimit, Message: message, Below: limit}
	case c.Doubt != "":
		return Clearance{Answer: Unknown, Reason: c.Doubt, Message: c.Message, Below: limit}
	}
	message := fmt.Sprintf("The whole-disk probability of %g is under the limit of %g", solar.RoundProbability(probability), limit)
	return Clearance{Answer: Clear, Reason: UnderLimit, Message: message, Below: limit, Until: c.FreshUntil}
}

// Outlook is the whole Sun's risk for any class, in any window after the time of issue.
type Outlook struct {
	Curve outlook.Curve `json:"curve"`
	// Reach is how long after the time of issue a window may end.
	Reach time.Duration `json:"reach"`
	Caveats
}

// Ask answers for one class and window. A cell out of range is an invalid error.
func (o *Outlook) Ask(cell outlook.Cell, limit float64) (probability float64, answer Clearance, err error) {
	if err := cell.Check(o.Reach); err != nil {
		return 0, Clearance{}, err
	}
	probability = o.Curve.Probability(cell)
	return probability, o.Judge(cell.Class, probability, limit), nil
}
