// Package solar is the vocabulary that every other package shares: flare classes, time scales,
// positions on the disk, flare lists and SHARP records.
package solar

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Class is a GOES flare class, held as the peak 1-8 Å flux in W/m².
type Class float64

// The lower bound of each letter.
const (
	ClassA Class = 1e-8
	ClassB Class = 1e-7
	ClassC Class = 1e-6
	ClassM Class = 1e-5
	ClassX Class = 1e-4
)

const classLetters = "ABCMX"

// classSlack absorbs binary rounding, so that C7.0 divided by 0.7 is an M1.0.
const classSlack = 1 + 1e-9

var (
	letterFlux   = [...]Class{ClassA, ClassB, ClassC, ClassM, ClassX}
	classPattern = regexp.MustCompile(`^([ABCMX]) ?(\d{1,2}(?:\.\d*)?)?$`)
)

// ParseClass reads a class such as "M1.0" or "x2". A bare letter is its lower bound.
func ParseClass(text string) (Class, error) {
	if parts := classPattern.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text))); parts != nil {
		flux := letterFlux[strings.Index(classLetters, parts[1])]
		if parts[2] == "" {
			return flux, nil
		}
		if magnitude, err := strconv.ParseFloat(parts[2], 64); err == nil && magnitude > 0 {
			return flux * Class(magnitude), nil
		}
	}
	return 0, fmt.Errorf("%q is not a flare class such as M1.0", text)
}

// AtLeast reports whether c is as large as limit.
func (c Class) AtLeast(limit Class) bool { return c*classSlack >= limit }

// String gives the class with one decimal, cut off rather than rounded, as NOAA does.
func (c Class) String() string {
	letter := len(letterFlux) - 1
	for letter > 0 && !c.AtLeast(letterFlux[letter]) {
		letter--
	}
	tenths := math.Floor(float64(c / letterFlux[letter] * 10 * classSlack))
	return fmt.Sprintf("%c%.1f", classLetters[letter], tenths/10)
}

// Scale says how fluxes from before December 2019 are expressed.
type Scale string

const (
	// ScaleCurrent is the true flux, which GOES 16 and later report.
	ScaleCurrent Scale = "Current"
	// ScaleAsReported keeps the factor of 0.7 that was applied to GOES 15 and earlier.
	ScaleAsReported Scale = "AsReported"
)

const oldScaleFactor = 0.7

// ScaleChange is when NOAA's reports moved from GOES 15 to GOES 16. The scales agree from then on.
var ScaleChange = time.Date(2019, time.December, 9, 0, 0, 0, 0, time.UTC)

// Convert expresses the class of a flare that peaked at the given time on another scale.
func (c Class) Convert(from, to Scale, peak time.Time) Class {
	switch {
	case from == to || !peak.Before(ScaleChange):
		return c
	case to == ScaleCurrent:
		return c / oldScaleFactor
	default:
		return c * oldScaleFactor
	}
}
