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
	if seconds, clock := t.lastDay.sameDay(t.Bytes(column)); clock != NoTime {
		return seconds, clock
	}
	text := t.Text(column)
	if text == "" {
		return 0, NoTime
	}
	seconds, clock, err := parseTime(text, &t.dates)
	if err != nil {
		t.Reject(column, err.Error())
		return 0, NoTime
	}
	return seconds, clock
}

// day speeds up the usual spellings, in which the date is the first ten bytes and seldom changes.
type day struct {
	date     [10]byte
	midnight int64
}

func (d *day) sameDay(text []byte) (int64, Clock) {
	if len(text) < 19 || text[13] != ':' || text[16] != ':' || text[10] != '_' && text[10] != 'T' && text[10] != ' ' {
		return 0, NoTime
	}
	var clock Clock
	switch string(text[19:]) {
	case "_TAI":
		clock = TAI
	case "Z", "+00:00":
		clock = UTC
	case "", ".000":
		clock = Unstated
	default:
		return 0, NoTime
	}
	if date := [10]byte(text); date != d.date || date[0] == 0 {
		if date[4] != date[7] || date[4] < '-' || date[4] > '/' {
			return 0, NoTime
		}
		midnight, ok := midnightOf(pair(text)*100+pair(text[2:]), pair(text[5:]), pair(text[8:]))
		if !ok {
			return 0, NoTime
		}
		*d = day{date, midnight}
	}
	hour, minute, second := pair(text[11:]), pair(text[14:]), pair(text[17:])
	if hour > 23 || minute > 59 || second > 59 {
		return 0, NoTime
	}
	return d.midnight + int64(hour*3600+minute*60+second), clock
}

// pair reads two digits, and gives a number out of every range for anything else.
func pair(text []byte) int {
	if text[0]-'0' > 9 || text[1]-'0' > 9 {
		return 10_000
	}
	return int(text[0]-'0')*10 + int(text[1]-'0')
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
