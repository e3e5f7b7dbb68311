package noaatext

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
)

// yearlyLine starts with the codes for X-ray data and for GOES, and then the date.
var yearlyLine = regexp.MustCompile(`(?m)^31777\d{6} `)

// IsYearlyReport reports whether a text starts like a goes-xrs-report.
func IsYearlyReport(start []byte) bool { return yearlyLine.Match(start) }

// YearlyReport reads saved goes-xrs-reports. A line without a class casts doubt on its time; one without a time is an error.
func YearlyReport(text []byte) (*catalog.Reading, error) {
	reading := &catalog.Reading{}
	return reading, eachLine(text, func(line string) error {
		if line = strings.TrimRight(line, " \x1a"); line == "" || line[0] == '#' {
			return nil
		}
		flare, _ := LegacyFlare(line)
		if flare.Peak.IsZero() {
			return errors.New("has no date and time")
		}
		reading.Add(flare, solar.Period{})
		return nil
	})
}

// LegacyFlare reads one line of a yearly goes-xrs-report, and reports whether it has a time and a class.
func LegacyFlare(line string) (solar.Flare, bool) {
	// Columns are counted from 1, with both ends included, as in NCEI's description.
	field := func(from, to int) string {
		return strings.TrimSpace(line[min(from-1, len(line)):min(to, len(line))])
	}
	clock := func(from int) time.Time {
		t, _ := time.Parse("060102 1504", field(6, 11)+" "+field(from, from+3)) // zero for "////"
		return t
	}
	flare := solar.Flare{Start: clock(14), End: clock(19), Peak: clock(24), Scale: solar.ScaleAsReported}
	flare = flare.AcrossMidnight()
	flare.Peak = cmp.Or(flare.Peak, flare.Start)
	tenths, err := strconv.ParseUint(field(61, 63), 10, 16)
	if err != nil || len(line) < 63 || flare.Peak.IsZero() {
		return flare, false
	}
	if flare.Class, err = solar.ParseClass(fmt.Sprintf("%s%d.%d", field(60, 60), tenths/10, tenths%10)); err != nil {
		return flare, false
	}
	flare.Position, _ = solar.ParsePosition(field(29, 34)) // often blank
	if region, err := strconv.ParseUint(field(81, 85), 10, 16); err == nil && region > 0 && len(line) >= 85 {
		flare.Region = solar.NOAAOn(int(region), flare.Peak)
	}
	return flare, true
}
