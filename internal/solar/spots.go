package solar

import (
	"regexp"
	"slices"
	"sort"
	"strings"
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
	// Presumed marks a day that the source is silent about, and that PresumeSpotless takes to be spotless.
	// A source that has stopped on a quiet Sun looks the same, so this alone is no ground for an all-clear.
	Presumed bool `json:"presumed,omitempty"`
	// Simulated marks a report of an invented Sun.
	Simulated bool `json:"simulated,omitempty"`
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

var mcIntoshPattern = regexp.MustCompile(`^[a-fh][xrsahk][xoic]$`)

// ParseMcIntosh reads a class in either letter case. It returns "" for anything else.
func ParseMcIntosh(text string) McIntosh {
	if text = strings.ToLower(text); !mcIntoshPattern.MatchString(text) {
		return ""
	}
	return McIntosh(strings.ToUpper(text[:1]) + text[1:])
}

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

var (
	magneticInitials = strings.NewReplacer("alpha", "a", "beta", "b", "gamma", "g", "delta", "d",
		"α", "a", "β", "b", "γ", "g", "δ", "d", "-", "", "–", "", "_", "", " ", "")
	magneticByInitials = map[string]Magnetic{
		"a": Alpha, "b": Beta, "g": Gamma, "bg": BetaGamma, "bd": BetaDelta, "gd": GammaDelta, "bgd": BetaGammaDelta,
	}
)

// ParseMagnetic reads a class such as Beta-Gamma, BG or βγ. It returns "" for anything else.
func ParseMagnetic(text string) Magnetic {
	return magneticByInitials[magneticInitials.Replace(strings.ToLower(text))]
}

var greekLetters = strings.NewReplacer("Alpha", "α", "Beta", "β", "Gamma", "γ", "Delta", "δ", "-", "")

// String gives the two classes as forecasters write them, such as "Ekc βγδ".
func (s Spots) String() string {
	return strings.TrimSpace(string(s.McIntosh) + " " + greekLetters.Replace(string(s.Magnetic)))
}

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

// Within returns the reports that came out in a closed period, which may be open at either end.
func (r SpotReports) Within(period Period) SpotReports {
	r = r[sort.Search(len(r), func(i int) bool { return !r[i].Issued.Before(period.Start) }):]
	return r[:sort.Search(len(r), func(i int) bool { return !period.End.IsZero() && r[i].Issued.After(period.End) })]
}

// Sort puts the reports in order of issue.
func (r SpotReports) Sort() {
	slices.SortStableFunc(r, func(a, b SpotReport) int { return a.Issued.Compare(b.Issued) })
}

// LongestSpotless is two turns of the Sun, in days. The longest spotless run since 1996 had 52.
const LongestSpotless = 54

// PresumeSpotless fills in the days that a table or feed leaves out because it has a row only for each group.
// Such a day is either spotless or lost. It is presumed spotless if the last listed groups were about to
// vanish, for up to LongestSpotless days in a row. Later reports play no part, so the days after the last
// report are filled in like any others. The input has one report a day.
func (r SpotReports) PresumeSpotless() SpotReports {
	filled := make(SpotReports, 0, len(r))
	for i, listed := range r {
		filled = append(filled, listed)
		if !listed.vanishing() {
			continue
		}
		for days := 1; days <= LongestSpotless; days++ {
			day := listed.Day.AddDate(0, 0, days)
			if i+1 < len(r) && !day.Before(r[i+1].Day) {
				break
			}
			filled = append(filled, SpotReport{Day: day, Issued: day.Add(SpotReportDelay), Presumed: true, Simulated: listed.Simulated})
		}
	}
	return filled
}

// vanishing reports whether all groups may be gone a day later: behind the west limb, or faded.
func (r SpotReport) vanishing() bool {
	const (
		// Groups are listed up to about 99° west, but a modest one is lost to view well before.
		lastLongitude, nearLimb, modestArea = 86, 70, 250
		// So many groups, of this area in all, can fade overnight.
		mostFading, fadingArea = 3, 50
	)
	var groups, area int
	for _, group := range r.Groups {
		switch lon := group.Position.Lon; {
		case lon >= lastLongitude:
		case group.Spots == nil:
			return false
		case lon < nearLimb || group.Spots.Area > modestArea:
			groups, area = groups+1, area+group.Spots.Area
		}
	}
	return groups <= mostFading && area <= fadingArea
}

// NOAAOn is FullNOAA for a number that was used on the given day. Region 10000 came in June 2002.
func NOAAOn(number int, day time.Time) NOAA {
	switch year := day.Year(); {
	case year < 2002 || year == 2002 && number > 9000:
		return NOAA(number)
	case year == 2002 && number == 0:
		return 10000
	}
	return FullNOAA(number)
}
