package tabular

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Clock says which clock a time was read from.
type Clock int

// The clocks that a cell can name.
const (
	// NoTime marks an empty cell.
	NoTime Clock = iota
	// DateOnly is a date with no time of day.
	DateOnly
	// Unstated is a time with no zone.
	Unstated
	// UTC is a time with a zone or an offset, which has been applied.
	UTC
	// TAI is a time that ends in TAI.
	TAI
)

// Time returns a cell's reading in whole seconds since 1970, and its clock.
func (t *Table) Time(column int) (int64, Clock) {
	text := t.Text(column)
	if text == "" {
		return 0, NoTime
	}
	date, sinceMidnight, zone := cutClock(text)
	if last := &t.lastDay; date != "" && date == last.date && zone == last.zone {
		return last.midnight + sinceMidnight, last.clock
	}
	if strings.HasSuffix(text, "//") { // a date, and NOAA's mark for an unknown time
		return 0, NoTime
	}
	seconds, clock, err := t.parseTime(text, column)
	if err != nil {
		t.Reject(column, err.Error())
		return 0, NoTime
	}
	t.lastDay = day{date, zone, seconds - sinceMidnight, clock}
	return seconds, clock
}

// day saves parsing a date again, which seldom changes from row to row.
type day struct {
	date, zone string
	midnight   int64
	clock      Clock
}

// cutClock splits the usual spellings, such as 2011-02-15T01:56:00Z, around their time of day. Others,
// and those with AM or PM, give no date.
func cutClock(text string) (date string, sinceMidnight int64, zone string) {
	if len(text) < 19 || text[13] != ':' || text[16] != ':' || text[10]-'0' <= 9 ||
		strings.ContainsFunc(text[19:], func(r rune) bool { return r == 'M' || r == 'm' }) {
		return "", 0, ""
	}
	for i, limit := range [...]byte{24, 60, 60} {
		tens, units := text[11+3*i]-'0', text[12+3*i]-'0'
		if tens > 9 || units > 9 || tens*10+units >= limit {
			return "", 0, ""
		}
		sinceMidnight = sinceMidnight*60 + int64(tens*10+units)
	}
	return text[:11], sinceMidnight, text[19:]
}

var (
	timeOfDay = regexp.MustCompile(`^(?:[T_]|,? +(?:AT )?)?(?:(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?|(\d\d)(\d\d)(\d\d)?) ?([AP]M)?[ _]?(?:(TAI)|(Z|UTC?|GMT)? ?(?:([-+])([01]\d)(?::?([0-5]\d))?)?)$`)
	// hoursAndMinutes may have lost its leading zeros, or have SWPC's letter for after, before or uncertain.
	hoursAndMinutes = regexp.MustCompile(`^[ABU]?(\d{1,4})(?:[.,]0+)?$`)

	errTime = errors.New("is not a date and time; write it like 2011-02-15T01:56:00Z")
)

// TimeOfDay returns the seconds since midnight and the clock of a cell such as 03:10 or 0310. Any other has NoTime.
func (t *Table) TimeOfDay(column int) (int64, Clock) {
	text := t.Cell(column)
	if text == "" || len(text) >= len("20110215") && !strings.Contains(text[:3], ":") {
		return 0, NoTime
	}
	if parts := hoursAndMinutes.FindStringSubmatch(text); parts != nil {
		if text = fmt.Sprintf("%04s", parts[1]); mayBeHour(parts[1]) && text != "0000" && !t.showsMinutes(column) {
			t.Reject(column, "could be an hour, or minutes after midnight; write it like 03:10, or add beside files: `columns: {hour: TITLE}`")
		}
	}
	if text == "2400" || text == "24:00" {
		return 24 * 3600, Unstated
	}
	return parseClock(strings.ToUpper(text))
}

func mayBeHour(digits string) bool { return len(digits) <= 2 && integer(digits) <= 24 }

// showsMinutes reports whether a column has a value such as 310, by which a 5 in it is 00:05.
func (t *Table) showsMinutes(column int) bool {
	if !t.header.minutes[column] && t.err == nil {
		t.err = t.Scan([]int{column}, func(again *Table) bool {
			parts := hoursAndMinutes.FindStringSubmatch(again.Cell(column))
			t.header.minutes[column] = parts != nil && !mayBeHour(parts[1])
			return !t.header.minutes[column]
		})
	}
	return t.header.minutes[column]
}

func (t *Table) parseTime(text string, column int) (int64, Clock, error) {
	// pandas writes milliseconds since 1970 to JSON. Seconds would have as many digits as 1102150156.
	if len(text) == len("1297734960000") && integer(text) > 0 {
		return int64(integer(text) / 1000), Unstated, nil
	}
	midnight, rest, err := t.parseDate(strings.ToUpper(text), column)
	if err != nil || rest == "" {
		return midnight, DateOnly, err
	}
	seconds, clock := parseClock(rest)
	if clock == NoTime {
		return 0, NoTime, errTime
	}
	return midnight + seconds, clock, nil
}

func parseClock(text string) (sinceMidnight int64, clock Clock) {
	parts := timeOfDay.FindStringSubmatch(text)
	if parts == nil {
		return 0, NoTime
	}
	hour, minute, second := integer(parts[1]+parts[4]), integer(parts[2]+parts[5]), integer(parts[3]+parts[6])
	half, tai, zone, sign := parts[7], parts[8], parts[9], parts[10]
	if hour > 23 || minute > 59 || second > 60 || half != "" && (hour == 0 || hour > 12) {
		return 0, NoTime
	}
	switch half {
	case "AM":
		hour %= 12
	case "PM":
		hour = hour%12 + 12
	}
	seconds := int64(hour*3600 + minute*60 + second)
	switch {
	case tai != "":
		return seconds, TAI
	case zone+sign != "":
		return seconds - int64(integer(sign+parts[11])*3600+integer(sign+parts[12])*60), UTC
	}
	return seconds, Unstated
}

// integer gives 0 for anything but a whole number.
func integer(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
