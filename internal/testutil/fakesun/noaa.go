package fakesun

import (
	"fmt"
	"math"
	"net/http"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
)

const (
	feedDays     = 30
	legacyPrefix = "31777"
)

func (v *view) swpc(r *http.Request) answer {
	if coverage := v.Flares.Coverage; len(coverage) > 0 && coverage[len(coverage)-1].End.Before(v.now) {
		v.now = coverage[len(coverage)-1].End
	}
	feed, known := map[string]func() []object{
		"edited_events.json": v.editedEvents, "xray-flares-7-day.json": v.weekFlares,
		"solar_regions.json": v.regions, "solar_probabilities.json": v.probabilities,
	}[path.Base(r.URL.Path)]
	if !known {
		return answer{}
	}
	a := jsonAnswer(append([]object{}, feed()...))
	a.modified = v.now
	return a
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

// weekFlares has no regions, and leaves null what has not happened yet.
func (v *view) weekFlares() []object {
	var rows []object
	for _, flare := range v.flares(solar.Period{Start: v.now.Add(-7 * day), End: v.now.Add(day)}) {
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

// regions dates each report by the day that its positions end, and counts longitude eastward.
// Each day also has a region without spots, as the real feed nearly always does.
func (v *view) regions() []object {
	var rows []object
	for back := range feedDays {
		report, made := v.spots(v.now.Truncate(day).Add(-time.Duration(back) * day))
		if !made {
			continue
		}
		date := report.Day.Add(-day)
		row := func(region solar.NOAA) object {
			return object{
				"observed_date": date.Format(time.DateOnly), "first_date": date.Format(plainTime), "region": region % 10000,
				"latitude": 5, "longitude": -101, "location": "N05W0*", "area": nil, "number_spots": nil, "status": "d",
			}
		}
		for _, group := range report.Regions {
			spotted := row(group.Region)
			spotted["area"], spotted["number_spots"], spotted["status"], spotted["location"] = 120, 7, "f", group.Position.String()
			spotted["latitude"], spotted["longitude"] = nil, nil
			if group.Position.Known {
				spotted["latitude"], spotted["longitude"] = math.Round(float64(group.Position.Lat)), math.Round(float64(-group.Position.Lon))
			}
			if v.fault == BadRecord && len(rows) == 0 {
				spotted["region"] = "?#!"
			}
			rows = append(rows, spotted)
		}
		rows = append(rows, row(1))
	}
	return rows
}

func (v *view) spots(midnight time.Time) (source.SpotReport, bool) {
	if v.Spots != nil || v.NearRealTime == nil {
		if i := slices.IndexFunc(v.Spots, func(r source.SpotReport) bool { return r.Day.Equal(midnight) }); i >= 0 {
			return v.Spots[i], true
		}
		return source.SpotReport{}, false
	}
	report, made := source.SpotReport{Day: midnight}, false
	at := solar.InstantOf(midnight)
	for t := range v.NearRealTime.Tracks {
		track := &v.NearRealTime.Tracks[t]
		if i := track.Newest(at); i >= 0 && track.Times[i] > at.Add(-6*time.Hour) {
			made = true
			for _, region := range track.Regions(at) {
				report.Regions = append(report.Regions, source.SpotGroup{Region: region, Position: positionOf(record{track, i})})
			}
		}
	}
	return report, made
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

func (v *view) ncei(r *http.Request) answer {
	var year int
	var text []byte
	line := legacyLine
	if _, err := fmt.Sscanf(path.Base(r.URL.Path), "sci_xrsf-l2-flrpt_geo_y%d_v1-0-1.csv", &year); err == nil {
		text = []byte("time,start_time,end_time,xrsb_irrad,flare_class,flare_loc_swpc_hgs_lon,flare_loc_swpc_hgs_lat,active_region\n")
		line = scienceLine
	} else if _, err := fmt.Sscanf(path.Base(r.URL.Path), "goes-xrs-report_%d.txt", &year); err != nil || year > 2017 {
		return answer{}
	}
	start := time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC)
	flares := v.ended(solar.Period{Start: start, End: start.AddDate(1, 0, 0).Add(-time.Second)})
	if len(flares) == 0 {
		return answer{}
	}
	for i, flare := range flares {
		if v.fault == BadRecord && i == len(flares)/2 {
			text = append(text, "?#!\n"...)
		} else {
			text = append(text, line(flare)...)
		}
	}
	return answer{body: text, contentType: "text/plain"}
}

func legacyLine(flare solar.Flare) string {
	class := flare.ClassOn(solar.ScaleAsReported).String()
	magnitude, _ := strconv.ParseFloat(class[1:], 64)
	line := fmt.Sprintf("%s%s  %s %s %s %-6s%25s%c%3.0f    G15  1.0E-03", legacyPrefix, flare.Start.Format("060102"),
		flare.Start.Format("1504"), flare.End.Format("1504"), flare.Peak.Format("1504"), flare.Position, "", class[0], magnitude*10)
	if flare.Region != 0 {
		line += fmt.Sprintf(" %5d", flare.Region)
	}
	return line + "\n"
}

func scienceLine(flare solar.Flare) string {
	position, region := ",", ""
	if flare.Position.Known {
		position = fmt.Sprintf("%.1f,%.1f", flare.Position.Lon, flare.Position.Lat)
	}
	if flare.Region != 0 {
		region = strconv.Itoa(int(flare.Region % 10000))
	}
	class := flare.ClassOn(solar.ScaleCurrent)
	return fmt.Sprintf("%s,%s,%s,%.3e,%s,%s,%s\n", flare.Peak.Format(time.DateTime), flare.Start.Format(time.DateTime),
		flare.End.Format(time.DateTime), float64(class), class, position, region)
}
