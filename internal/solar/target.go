package solar

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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

// blackouts holds the class at which each level of NOAA's scale of radio blackouts begins, from R1 to R5.
var blackouts = []Class{ClassM, 5 * ClassM, ClassX, 10 * ClassX, 20 * ClassX}

// ParseTargetClass reads the class of a question, which may also be a level of radio blackout such as R1.
func ParseTargetClass(text string) (Class, error) {
	for _, class := range blackouts {
		if strings.EqualFold(strings.TrimSpace(text), class.Blackout()) {
			return class, nil
		}
	}
	class, err := ParseClass(text)
	if err != nil {
		return 0, fmt.Errorf("%w, nor a level from R1 to R5", err)
	}
	return class, nil
}

// Blackout names the level of radio blackout that begins at this class. It is empty if none does.
func (c Class) Blackout() string {
	if i := slices.IndexFunc(blackouts, func(level Class) bool { return c.AtLeast(level) && level.AtLeast(c) }); i >= 0 {
		return fmt.Sprint("R", i+1)
	}
	return ""
}

// ParseTarget reads the short form, which does not give the scale.
func ParseTarget(text string) (Target, error) {
	class, horizon, _ := strings.Cut(text, "+/")
	least, classErr := ParseClass(class)
	length, horizonErr := time.ParseDuration(horizon)
	return Target{Class: least, Horizon: length}, cmp.Or(classErr, horizonErr)
}
