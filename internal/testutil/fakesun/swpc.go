package fakesun

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

const feedDays = 30

func (v *view) swpc(r *http.Request) answer {
	written, name, satellite := v.now, path.Base(r.URL.Path), Satellite(path.Base(path.Dir(r.URL.Path)))
	if coverage := v.Flares.Coverage; len(coverage) > 0 {
		v.freezeAt(coverage[len(coverage)-1].End)
	}
	switch name {
	case "edited_events.json", "xray-flares-7-day.json":
		v.freezeAt(v.GOES.ListsFrozenAt)
	case "xray-flares-latest.json", "xrays-6-hour.json":
		v.freezeAt(v.GOES.FluxFrozenAt)
	}
	feed, known := map[string]func() []object{
		"edited_events.json": v.editedEvents, "solar_regions.json": v.regions, "solar_probabilities.json": v.probabilities,
		"xray-flares-7-day.json":  func() []object { return v.listedSince(v.now.Add(-7 * day)) },
		"xray-flares-latest.json": func() []object { return v.latestFlare(satellite) },
		"xrays-6-hour.json":       func() []object { return v.xRaySeries(satellite) },
	}[name]
	if !known {
		return answer{}
	}
	a := jsonAnswer(append([]object{}, feed()...))
	a.modified = written // SWPC rewrites a file even when nothing in it is new
	return a
}

func (v *view) freezeAt(at time.Time) {
	if !at.IsZero() {
		v.now = solar.Earlier(v.now, at)
	}
}

// editedEvents lists each flare once for each satellite, with the region on the lesser copy, and an optical event.
func (v *view) editedEvents() []object {
	var rows []object
	flares := v.ended(solar.Period{Start: v.now.Add(-feedDays * day), End: v.now})
	for i, flare := range slices.Backward(flares) {
		row := func(kind, observatory, particulars string, status int, region solar.NOAA) object {
			row := object{
				"type": kind, "observatory": observatory, "particulars1": particulars, "status_code": status, "region": nil, "location": "",
				"begin_datetime": flare.Start.Format(plainTime), "max_datetime": flare.Peak.Format(plainTime), "end_datetime": flare.End.Format(plainTime),
			}
			if region != 0 {
				row["region"] = region % 10000
			}
			return row
		}
		lesser := flare
		lesser.Class *= 1.05
		rows = append(rows,
			row("XRA", "G19", v.reportedClass(lesser, i, len(flares)), 2, flare.Region),
			row("XRA", "G18", v.reportedClass(flare, i, len(flares)), 4, 0),
			row("FLA", "LEA", "SF", 5, flare.Region))
	}
	return rows
}

// listedSince gives the rows of the 7-day list. It has no regions, and leaves null what has not happened yet.
func (v *view) listedSince(start time.Time) []object {
	var rows []object
	for _, flare := range v.flares(solar.Period{Start: start, End: v.now.Add(day)}) {
		if flare.Start.After(v.now) {
			continue
		}
		class := flare.ClassOn(solar.ScaleAsReported)
		row := object{
			"satellite": 18, "begin_time": flare.Start.Format(time.RFC3339), "begin_class": max(class/10, solar.ClassA).String(),
			"max_time": nil, "max_class": nil, "max_xrlong": nil, "end_time": nil,
		}
		if !flare.Peak.After(v.now) {
			row["max_time"], row["max_class"], row["max_xrlong"] = flare.Peak.Format(time.RFC3339), class.String(), class
		}
		if !flare.End.After(v.now) {
			row["end_time"] = flare.End.Format(time.RFC3339)
		}
		rows = append(rows, row)
	}
	return rows
}

// probabilities is the same invented forecast every day.
func (v *view) probabilities() []object {
	var rows []object
	for back := range feedDays {
		row := object{"date": v.now.Truncate(day).AddDate(0, 0, -back).Format(plainTime), "polar_cap_absorption": "green"}
		for ahead := 1; ahead <= 3; ahead++ {
			for letter, percent := range map[string]int{"c": 90, "m": 25, "x": 5} {
				row[fmt.Sprintf("%s_class_%d_day", letter, ahead)] = percent
			}
		}
		rows = append(rows, row)
	}
	return rows
}
