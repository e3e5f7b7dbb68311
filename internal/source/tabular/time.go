package tabular

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"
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
	seconds, clock, err := parseTime(text, &t.dates)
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

func midnightOf(year, month, dayOfMonth int) (int64, bool) {
	date := time.Date(year, time.Month(month), dayOfMonth, 0, 0, 0, 0, time.UTC)
	return date.Unix(), year >= 1900 && year < 2200 && month >= 1 && month <= 12 && date.Day() == dayOfMonth
}

// dateOrder is what earlier rows have shown of dates such as 01/02/2011.
type dateOrder struct{ dayFirst, monthFirst bool }

var (
	yearFirst   = regexp.MustCompile(`^(\d{4})[-./](\d{1,2}|[A-Z]{3,9})[-./](\d{1,2})`)
	compactDate = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)`)
	yearLast    = regexp.MustCompile(`^(?:[A-Z]{3,9}, )?(\d{1,2}|[A-Z]{3,9})([-./ ])(\d{1,2}|[A-Z]{3,9})(?:[-./ ]|, )(\d{4})`)
	timeOfDay   = regexp.MustCompile(`^(?:[T_]|,? +)?(?:(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?|(\d\d)(\d\d)(\d\d)?) ?([AP]M)?[ _]?(?:(TAI)|(Z|UTC?|GMT)? ?(?:([-+])([01]\d)(?::?([0-5]\d))?)?)$`)

	errTime      = errors.New("is not a date and time; write it like 2011-02-15T01:56:00Z")
	errDateOrder = errors.New("could have the day or the month first; write dates like 2011-02-15")
)

func parseTime(text string, order *dateOrder) (int64, Clock, error) {
	midnight, rest, err := parseDate(strings.ToUpper(text), order)
	if err != nil || rest == "" {
		return midnight, DateOnly, err
	}
	parts := timeOfDay.FindStringSubmatch(rest)
	if parts == nil {
		return 0, NoTime, errTime
	}
	hour, minute, second := integer(parts[1]+parts[4]), integer(parts[2]+parts[5]), integer(parts[3]+parts[6])
	half, tai, zone, sign := parts[7], parts[8], parts[9], parts[10]
	if hour > 23 || minute > 59 || second > 60 || half != "" && (hour == 0 || hour > 12) {
		return 0, NoTime, errTime
	}
	switch half {
	case "AM":
		hour %= 12
	case "PM":
		hour = hour%12 + 12
	}
	seconds := midnight + int64(hour*3600+minute*60+second)
	switch {
	case tai != "":
		return seconds, TAI, nil
	case zone+sign != "":
		return seconds - int64(integer(sign+parts[11])*3600+integer(sign+parts[12])*60), UTC, nil
	}
	return seconds, Unstated, nil
}

func parseDate(text string, order *dateOrder) (midnight int64, rest string, err error) {
	var year, month, dayOfMonth string
	parts := yearFirst.FindStringSubmatch(text)
	if parts == nil {
		parts = compactDate.FindStringSubmatch(text)
	}
	if parts != nil {
		year, month, dayOfMonth = parts[1], parts[2], parts[3]
	} else if parts = yearLast.FindStringSubmatch(text); parts != nil {
		year = parts[4]
		if dayOfMonth, month, err = order.resolve(parts[1], parts[2], parts[3]); err != nil {
			return 0, "", err
		}
	}
	midnight, ok := midnightOf(integer(year), monthNumber(month), integer(dayOfMonth))
	if !ok {
		return 0, "", errTime
	}
	return midnight, text[len(parts[0]):], nil
}

func (o *dateOrder) resolve(first, separator, second string) (dayOfMonth, month string, err error) {
	a, b := integer(first), integer(second)
	switch {
	case a == 0: // a month's name
		return second, first, nil
	case b == 0 || a == b || separator == ".":
		return first, second, nil
	}
	o.dayFirst, o.monthFirst = o.dayFirst || a > 12, o.monthFirst || b > 12
	switch {
	case o.dayFirst == o.monthFirst:
		return "", "", errDateOrder
	case o.dayFirst:
		return first, second, nil
	}
	return second, first, nil
}

func monthNumber(text string) int {
	for month := time.January; month <= time.December && len(text) >= 3; month++ {
		if strings.HasPrefix(strings.ToUpper(month.String()), text) {
			return int(month)
		}
	}
	return integer(text)
}

// integer gives 0 for anything but a whole number.
func integer(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
