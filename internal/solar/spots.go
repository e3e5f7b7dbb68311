package solar

import (
	"sort"
	"time"
)

// SpotReportDelay is how long after midnight NOAA issues the report of the day that has just ended.
const SpotReportDelay = 30 * time.Minute

// SpotReport is NOAA's list of the regions with sunspots. One without groups says that the Sun was spotless.
type SpotReport struct {
	// Day is the midnight at which the positions are valid.
	Day time.Time `json:"day"`
	// Issued is when the report came out. No forecast for an earlier time may use it.
	Issued time.Time   `json:"issued"`
	Groups []SpotGroup `json:"groups,omitempty"`
}

// SpotGroup is one numbered region in a report.
type SpotGroup struct {
	Region   NOAA     `json:"region"`
	Position Position `json:"position,omitzero"`
	// Spots is nil if the report does not give the group's area. It may then be of any size.
	Spots *Spots `json:"spots,omitempty"`
}

// Spots describes a group of sunspots. But for Area, a field is zero where the report leaves it out.
type Spots struct {
	// Area is in millionths of the Sun's hemisphere.
	Area int `json:"area"`
	// Count is the number of spots, and Extent the group's length in degrees.
	Count    int      `json:"count,omitempty"`
	Extent   int      `json:"extent,omitempty"`
	McIntosh McIntosh `json:"mcintosh,omitempty"`
	Magnetic Magnetic `json:"magnetic,omitempty"`
}

// McIntosh is a group's class of three letters, such as Fkc: its layout, its largest spot and how crowded it is.
type McIntosh string

// Magnetic is a group's Mount Wilson class, which says how mixed its polarities are.
type Magnetic string

// The magnetic classes, from one polarity (Alpha) to opposite ones within a single spot (Delta).
const (
	Alpha          Magnetic = "Alpha"
	Beta           Magnetic = "Beta"
	Gamma          Magnetic = "Gamma"
	BetaGamma      Magnetic = "Beta-Gamma"
	BetaDelta      Magnetic = "Beta-Delta"
	GammaDelta     Magnetic = "Gamma-Delta"
	BetaGammaDelta Magnetic = "Beta-Gamma-Delta"
)

// SpotReports is a series of reports in order of issue. A day of which nothing is known has none. A live feed
// can have several for one day, as it adds the groups that are numbered in the course of it.
type SpotReports []SpotReport

// Newest returns the last report that was out by the given time, or nil.
func (r SpotReports) Newest(by time.Time) *SpotReport {
	if out := sort.Search(len(r), func(i int) bool { return r[i].Issued.After(by) }); out > 0 {
		return &r[out-1]
	}
	return nil
}
