package files

import (
	"math"
	"slices"

	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

const secondsInDay = 24 * 60 * 60

// dateColumns give the day of a row whose times have none: in one column, or in three. Two more may give a time of day.
type dateColumns struct{ date, year, month, day, hour, minute int }

func findDate(table *tabular.Table) dateColumns {
	d := dateColumns{table.Find(dateRole), -1, -1, -1, table.Find(hourRole), -1}
	if d.hour >= 0 {
		d.minute = table.Find(minuteRole)
	}
	if d.date >= 0 {
		return d
	}
	d.year, d.month, d.day = table.Find(yearRole), table.Find(monthRole), table.Find(dayRole)
	if d.year < 0 && d.month < 0 {
		d.date, d.day = d.day, -1
	}
	return d
}

func (d dateColumns) present() bool { return d.date >= 0 || min(d.year, d.month, d.day) >= 0 }

func (d dateColumns) read(table *tabular.Table) stamp {
	if d.date >= 0 {
		return stampOf(table.Time(d.date))
	}
	return stampOf(table.Date(d.year, d.month, d.day))
}

// stamp is a reading of a clock, in seconds since 1970 or, if it is undated, since midnight.
type stamp struct {
	seconds int64
	clock   tabular.Clock
	undated bool
}

func stampOf(seconds int64, clock tabular.Clock) stamp { return stamp{seconds: seconds, clock: clock} }

func (d dateColumns) readHour(table *tabular.Table) stamp {
	hour, minute := table.Number(d.hour), 0.0
	if d.minute >= 0 {
		minute = table.Number(d.minute)
	}
	if valid := hour >= 0 && hour <= 24 && minute >= 0 && minute < 60; !valid {
		table.Reject(d.hour, "makes no time of day; give an hour from 0 to 23, and a minute from 0 to 59")
	}
	return stamp{int64(math.Round(3600*hour + 60*minute)), tabular.Unstated, true}
}

func (d dateColumns) readStamp(table *tabular.Table, column int) stamp {
	if column >= 0 && column == d.hour {
		return d.readHour(table)
	}
	if seconds, clock := table.TimeOfDay(column); clock != tabular.NoTime {
		return stamp{seconds, clock, true}
	}
	return stampOf(table.Time(column))
}

func (s stamp) dated() bool { return !s.undated && s.clock != tabular.NoTime }

// on dates a time of day. A date may be written as its midnight; with any other time it is one to be near.
func (s stamp) on(date stamp) stamp {
	if date.seconds%secondsInDay != 0 {
		return s.near(date)
	}
	return stampOf(date.seconds+s.seconds, s.clock)
}

// near gives a time of day the date that puts it within half a day of another time.
func (s stamp) near(other stamp) stamp {
	days := (other.seconds - s.seconds + secondsInDay/2) / secondsInDay
	return stampOf(days*secondsInDay+s.seconds, s.clock)
}

// flareTimes reads a flare's start, peak and end, any of which may be only a time of day.
type flareTimes struct {
	start, peak, end, peakDate int
	date                       dateColumns
}

// read takes the date from a time that has one or else, for the earliest time, from the date's column.
func (f flareTimes) read(table *tabular.Table) (stamps [3]stamp) {
	columns := [3]int{f.start, f.peak, f.end}
	for i, column := range columns {
		if stamps[i] = f.date.readStamp(table, column); stamps[i].clock == tabular.DateOnly {
			table.Reject(column, "has no time of day; write it like 2011-02-15T01:56:00Z")
		}
	}
	if stamps[1].undated && table.Text(f.peakDate) != "" {
		stamps[1] = stamps[1].on(stampOf(table.Time(f.peakDate)))
	}
	for i := range stamps {
		if !stamps[i].undated {
			continue
		}
		if anchor := slices.IndexFunc(stamps[:], stamp.dated); anchor >= 0 {
			stamps[i] = stamps[i].near(stamps[anchor])
		} else {
			stamps[i] = dateStamp(table, columns[i], stamps[i], f.date)
		}
	}
	return stamps
}

// dateStamp puts the time of day from a column on its row's date.
func dateStamp(table *tabular.Table, column int, timeOfDay stamp, columns dateColumns) stamp {
	date := columns.read(table)
	if !date.dated() {
		table.Reject(column, "is not a date and time, and the row has no date; write it like 2011-02-15T01:56:00Z, or add beside files: `columns: {date: TITLE}`")
	}
	return timeOfDay.on(date)
}
