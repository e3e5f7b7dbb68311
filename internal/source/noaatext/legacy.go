package noaatext

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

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
	if flare.Peak.IsZero() {
		flare.Peak = flare.Start
	}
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
