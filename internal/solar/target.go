package solar

import (
	"fmt"
	"time"
)

// Target is the event to be forecast: a flare of at least Class that peaks within Horizon.
type Target struct {
	Class   Class         `json:"class"`
	Horizon time.Duration `json:"horizon"`
	Scale   Scale         `json:"scale"`
}

// Includes reports whether the flare is large enough to count.
func (t Target) Includes(flare Flare) bool { return flare.ClassOn(t.Scale).AtLeast(t.Class) }

// Window is the period that a forecast issued at the given time speaks of.
func (t Target) Window(issued time.Time) Period {
	return Period{Start: issued, End: issued.Add(t.Horizon)}
}

// String gives the short form, such as M1.0+/24h.
func (t Target) String() string { return fmt.Sprintf("%s+/%gh", t.Class, t.Horizon.Hours()) }
