package tabular

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"
)

// DateOrder says how to read a date such as 01/02/11.
type DateOrder string

// The orders. In each, the month is next to the day.
const (
	DayFirst   DateOrder = "DayFirst"
	MonthFirst DateOrder = "MonthFirst"
	YearFirst  DateOrder = "YearFirst"
)

// places gives the indexes of the year, the month and the day among a date's three fields.
var places = map[DateOrder]struct{ year, month, day int }{DayFirst: {2, 1, 0}, MonthFirst: {2, 0, 1}, YearFirst: {0, 1, 2}}

var (
	yearFirst   = regexp.MustCompile(`^(\d{4})[-./ ](\d{1,2}|[A-Z]{3,9})[-./ ](\d{1,2})`)
	compactDate = regexp.MustCompile(`^(\d{4}|\d\d)(\d\d)(\d\d)(?:\.0$)?`)
	otherDate   = regexp.MustCompile(`^(?:[A-Z]{3,9}, )?(\d{1,2}|[A-Z]{3,9})[-./ ](\d{1,2}|[A-Z]{3,9})(?:[-./ ]|, )(\d{4}|\d\d)`)

	errDateOrder = errors.New("could have the day or the month first, or the year if that has two digits; say which beside files: `dateOrder: DayFirst`, MonthFirst or YearFirst")
)

// date is three fields as they are written.
type date struct {
	fields [3]string
	// order is empty if the spelling does not show it.
	order DateOrder
}

// cutDate splits a text in upper case after its date.
func cutDate(text string) (d date, rest string, found bool) {
	for _, pattern := range []*regexp.Regexp{yearFirst, compactDate, otherDate} {
		parts := pattern.FindStringSubmatch(text)
		if parts == nil {
			continue
		}
		switch d.fields = [3]string(parts[1:]); {
		case parts[1][0] >= 'A':
			d.order = MonthFirst
		case len(parts[1]) == 4:
			d.order = YearFirst
		case parts[2][0] >= 'A' || len(parts[3]) == 4 && strings.Contains(parts[0], "."):
			d.order = DayFirst
		}
		return d, text[len(parts[0]):], true
	}
	return d, "", false
}

// midnight returns the start of the day in seconds since 1970, if the order makes a date of the fields.
func (d date) midnight(order DateOrder) (int64, bool) {
	place := places[order]
	year, month, day := integer(d.fields[place.year]), monthNumber(d.fields[place.month]), integer(d.fields[place.day])
	if len(d.fields[place.year]) == 2 {
		year = 1969 + (year+31)%100 // as POSIX has it
	}
	at := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return at.Unix(), year >= 1900 && year < 2200 && month >= 1 && month <= 12 && at.Day() == day
}

func (t *Table) parseDate(text string, column int) (midnight int64, rest string, err error) {
	d, rest, found := cutDate(text)
	if !found {
		return 0, "", errTime
	}
	orders := []DateOrder{d.order}
	// A declared order goes before the custom for 15-Feb-11 and 01.02.2011.
	if _, fits := d.midnight(t.options.DateOrder); t.options.DateOrder != "" && (fits || d.order == "") {
		orders[0] = t.options.DateOrder
	} else if d.order == "" {
		if orders = t.dateOrders(column); len(orders) == 0 {
			return 0, "", errDateOrder
		}
	}
	for i, order := range orders {
		reading, ok := d.midnight(order)
		switch {
		case !ok:
			return 0, "", errTime
		case i > 0 && reading != midnight:
			return 0, "", errDateOrder
		}
		midnight = reading
	}
	return midnight, rest, nil
}

// dateOrders reads the whole column once, for the orders that make a date of every cell. It also rules out an
// order by which the year would change from row to row far more often than the day.
func (t *Table) dateOrders(column int) []DateOrder {
	if t.orders != nil {
		return t.orders
	}
	all := []DateOrder{DayFirst, MonthFirst, YearFirst}
	t.orders = slices.Clone(all)
	var previous date
	var changes [3]int
	err := t.Scan([]int{column}, func(again *Table) bool {
		d, _, found := cutDate(strings.ToUpper(again.Cell(column)))
		impossible := func(order DateOrder) bool { _, ok := d.midnight(order); return !ok }
		if !found || d.order != "" || d == previous || len(slices.DeleteFunc(slices.Clone(all), impossible)) == 0 {
			return true
		}
		for i := range changes {
			if previous != (date{}) && d.fields[i] != previous.fields[i] {
				changes[i]++
			}
		}
		previous, t.orders = d, slices.DeleteFunc(t.orders, impossible)
		return true
	})
	if t.err == nil {
		t.err = err
	}
	if len(t.orders) > 1 && len(previous.fields[2]) == 2 {
		t.orders = slices.DeleteFunc(t.orders, func(order DateOrder) bool { return changes[places[order].year] > 4*changes[places[order].day]+1 })
	}
	return t.orders
}

func monthNumber(text string) int {
	for month := time.January; month <= time.December && len(text) >= 3; month++ {
		if strings.HasPrefix(strings.ToUpper(month.String()), text) {
			return int(month)
		}
	}
	return integer(text)
}

// Date returns the start of the day that three columns give, in seconds since 1970.
func (t *Table) Date(year, month, day int) (int64, Clock) {
	var d date
	for i, column := range []int{year, month, day} {
		if d.fields[i] = strings.TrimSuffix(strings.ToUpper(t.Text(column)), ".0"); d.fields[i] == "" {
			return 0, NoTime
		}
	}
	midnight, ok := d.midnight(YearFirst)
	if !ok {
		t.Reject(day, "makes no date with the year and the month; correct the row")
		return 0, NoTime
	}
	return midnight, DateOnly
}
