package fakesun

import (
	"math"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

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
		for _, group := range report.Groups {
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

func (v *view) spots(midnight time.Time) (solar.SpotReport, bool) {
	if v.Spots != nil || v.NearRealTime == nil {
		if i := slices.IndexFunc(v.Spots, func(r solar.SpotReport) bool { return r.Day.Equal(midnight) }); i >= 0 {
			return v.Spots[i], true
		}
		return solar.SpotReport{}, false
	}
	report, made := solar.SpotReport{Day: midnight}, false
	at := solar.InstantOf(midnight)
	for t := range v.NearRealTime.Tracks {
		track := &v.NearRealTime.Tracks[t]
		if i := track.Newest(at); i >= 0 && track.Times[i] > at.Add(-6*time.Hour) {
			made = true
			for _, region := range track.Regions(at) {
				report.Groups = append(report.Groups, solar.SpotGroup{Region: region, Position: positionOf(record{track, i})})
			}
		}
	}
	return report, made
}
