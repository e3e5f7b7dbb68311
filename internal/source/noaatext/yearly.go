package noaatext

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
)

// yearlyLine starts with the codes for X-ray data and for GOES, and then the date.
var yearlyLine = regexp.MustCompile(`(?m)^31777\d{6} `)

// IsYearlyReport reports whether a text starts like a goes-xrs-report.
func IsYearlyReport(start []byte) bool { return yearlyLine.Match(start) }

// YearlyReport reads saved goes-xrs-reports. A line without a class casts doubt on its time; one without a time is an error.
func YearlyReport(text io.Reader) (catalog.Reading, error) {
	var reading catalog.Reading
	lines := bufio.NewScanner(text)
	for number := 1; lines.Scan(); number++ {
		line := strings.TrimRight(lines.Text(), " \x1a")
		if line == "" || line[0] == '#' {
			continue
		}
		flare, _ := LegacyFlare(line)
		if flare.Peak.IsZero() {
			return reading, fmt.Errorf("line %d has no date and time", number)
		}
		reading.Add(flare, solar.Period{})
	}
	return reading, lines.Err()
}
