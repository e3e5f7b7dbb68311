// Package noaatext parses NOAA's reports in plain text, whether they come from a service or from files.
package noaatext

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

const day = 24 * time.Hour

// Lines are matched in upper case, in which the early reports are written.
var (
	summaryMark = regexp.MustCompile(`(?im)^\W*(:Product: *\w*SRS|SRS Number \d+ Issued|I\. +Regions with Sunspots)`)
	issuedLine  = regexp.MustCompile(`^:ISSUED: (\d{4}) (\w{3}) (\d\d?) (\d{4})`)
	numberLine  = regexp.MustCompile(`^SRS NUMBER \d+ ISSUED AT (\d{4})Z ON (\d\d?) (\w{3}) (\d{4})`)
	validAt     = regexp.MustCompile(`VALID AT (\d\d?)/2400`)
)

// IsSummary reports whether a text starts like a Solar Region Summary.
func IsSummary(start []byte) bool { return summaryMark.Match(start) }

// Summaries reads one or more Solar Region Summaries, in the order of the text. Only part I, the regions with
// sunspots, is used. A report that is cut off before the end of that part is an error.
func Summaries(text []byte) (solar.SpotReports, error) {
	var reader summaryReader
	if err := eachLine(text, reader.read); err != nil {
		return nil, err
	}
	if reader.begun || len(reader.reports) == 0 {
		return nil, errors.New("the text ends before a report's list of sunspots does")
	}
	return reader.reports, nil
}

// eachLine stops at the first error, which must complete a sentence that starts with the line's number.
func eachLine(text []byte, read func(line string) error) error {
	lines := bufio.NewScanner(bytes.NewReader(text))
	for number := 1; lines.Scan(); number++ {
		if err := read(lines.Text()); err != nil {
			return fmt.Errorf("line %d %w", number, err)
		}
	}
	return lines.Err()
}

type summaryReader struct {
	reports solar.SpotReports
	current solar.SpotReport
	// begun is true from a report's first line, and listing within its part I. spotless is set by its "None".
	begun, listing, spotless bool
}

func (r *summaryReader) read(text string) error {
	words := strings.Fields(strings.ToUpper(text))
	line := strings.Join(words, " ")
	switch {
	case line == "" || line[0] == '#':
	case r.listing:
		return r.readListed(words)
	case strings.HasPrefix(line, ":PRODUCT:"):
		if r.begun {
			return errors.New("starts a report, but the one before has no list of sunspots")
		}
		r.begun = true
	case strings.HasPrefix(line, "I. REGIONS WITH"):
		if r.current.Issued.IsZero() {
			return errors.New("starts a list of sunspots that has no time of issue above it, such as :Issued: 2014 Oct 20 0030 UTC")
		}
		r.current.Day, r.listing = validDay(line, r.current.Issued), true
		if r.current.Day.IsZero() {
			return errors.New("gives positions for a day that is not near the report's time of issue")
		}
	default:
		if parts := issuedLine.FindStringSubmatch(line); parts != nil {
			r.issue(parts[1], parts[2], parts[3], parts[4])
		} else if parts := numberLine.FindStringSubmatch(line); parts != nil && r.current.Issued.IsZero() {
			r.issue(parts[4], parts[3], parts[2], parts[1])
		}
	}
	return nil
}

func (r *summaryReader) issue(year, month, dayOfMonth, clock string) {
	// An unreadable time stays zero, which part I refuses.
	r.current.Issued, _ = time.Parse("2006 Jan 2 1504", strings.Join([]string{year, month, dayOfMonth, clock}, " "))
	r.begun = true
}

// validDay finds the midnight that a heading's "valid at 19/2400Z" means. A corrected report can be days late.
func validDay(heading string, issued time.Time) time.Time {
	midnight := issued.Truncate(day)
	parts := validAt.FindStringSubmatch(heading)
	if parts == nil {
		return midnight
	}
	for back := -1; back <= 3; back++ {
		if valid := midnight.AddDate(0, 0, -back); valid.Add(-day).Day() == count(parts[1]) {
			return valid
		}
	}
	return time.Time{}
}

func (r *summaryReader) readListed(words []string) error {
	switch words[0] {
	case "NMBR":
	case "NONE", "NONE.":
		r.spotless = true
	case "IA.", "II.":
		if len(r.current.Groups) == 0 && !r.spotless {
			return errors.New("ends a list of sunspots that has neither groups nor the word None")
		}
		*r = summaryReader{reports: append(r.reports, r.current)}
	default:
		number, err := strconv.ParseUint(words[0], 10, 16)
		if err != nil {
			return errors.New("is in a list of sunspots, but does not start with a region's number")
		}
		r.current.Groups = append(r.current.Groups, readGroup(solar.NOAAOn(int(number), r.current.Day), words[1:]))
	}
	return nil
}

// readGroup keeps what it can of "S13E43 251 1560 FKC 22 32 BETA-GAMMA", since leaving a line out would hide a
// group. With a word missing, it is not known which one is the area.
func readGroup(region solar.NOAA, words []string) solar.SpotGroup {
	const columns = 7
	group := solar.SpotGroup{Region: region}
	if len(words) > 0 {
		group.Position, _ = solar.ParsePosition(words[0]) // unknown if unreadable
	}
	words = append(words, make([]string, columns+2)...)
	area, err := strconv.ParseUint(words[2], 10, 16)
	if class := solar.ParseMcIntosh(words[3]); err == nil && (class != "" || words[columns-1] != "") {
		group.Spots = &solar.Spots{Area: int(area), McIntosh: class, Magnetic: solar.ParseMagnetic(words[6] + words[7] + words[8])}
		if words[columns-1] == "" {
			group.Spots.Magnetic = solar.ParseMagnetic(words[5])
		} else {
			group.Spots.Extent, group.Spots.Count = count(words[4]), count(words[5])
		}
	}
	return group
}

// count gives 0 for anything but a whole number.
func count(text string) int {
	n, _ := strconv.ParseUint(text, 10, 16)
	return int(n)
}
