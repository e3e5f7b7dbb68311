package fakesun

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
)

// regions dates each report by the day that its positions end, and counts longitude eastward. Each day also has
// a region without spots, as the real feed nearly always does. Today's rows are those of its further reports.
func (v *view) regions() []object {
	var rows []object
	today := v.now.Truncate(day)
	if latest := v.Spots.Newest(v.now); latest != nil && latest.Day.Equal(today) && latest.Issued.After(today.Add(solar.SpotReportDelay)) {
		for _, group := range latest.Groups {
			group.Position = group.Position.After(day)
			rows = append(rows, v.regionRow(today, group))
		}
	}
	for back := range feedDays {
		report, made := v.spots(today.AddDate(0, 0, -back), v.NearRealTime)
		if !made {
			continue
		}
		date := report.Day.Add(-day)
		for _, group := range report.Groups {
			rows = append(rows, v.regionRow(date, group))
		}
		rows = append(rows, object{
			"observed_date": date.Format(time.DateOnly), "first_date": date.Format(plainTime), "region": 1,
			"latitude": 5, "longitude": -101, "location": "N05W0*", "area": nil, "number_spots": nil, "status": "d",
		})
	}
	if v.fault == BadRecord && len(rows) > 0 {
		rows[0]["region"] = "?#!"
	}
	return rows
}

func (v *view) regionRow(date time.Time, group solar.SpotGroup) object {
	row := object{
		"observed_date": date.Format(time.DateOnly), "first_date": v.firstSeen(date, group.Region).Format(plainTime), "region": group.Region % 10000,
		"latitude": nil, "longitude": nil, "location": group.Position.String(), "area": nil, "number_spots": 7, "status": "f",
	}
	if group.Position.Known {
		row["latitude"], row["longitude"] = math.Round(float64(group.Position.Lat)), math.Round(float64(-group.Position.Lon))
	}
	if spots := group.Spots; spots != nil {
		row["area"], row["number_spots"], row["extent"], row["spot_class"] = spots.Area, max(1, spots.Count), spots.Extent, spots.McIntosh
		row["mag_class"] = strings.NewReplacer("lpha", "", "eta", "", "amma", "", "elta", "", "-", "").Replace(string(spots.Magnetic))
	}
	return row
}

// firstSeen is when a further report of the date brought the region, or else the day before.
func (v *view) firstSeen(date time.Time, region solar.NOAA) time.Time {
	for i, report := range v.Spots.Within(solar.Period{Start: date, End: date.Add(day - time.Second)}) {
		if slices.ContainsFunc(report.Groups, func(g solar.SpotGroup) bool { return g.Region == region }) {
			if i > 0 {
				return report.Issued
			}
			break
		}
	}
	return date.Add(-day)
}

// summary is a day's Solar Region Summary.
func (v *view) summary(midnight time.Time) answer {
	report, made := v.spots(midnight, cmp.Or(v.Definitive, v.NearRealTime))
	issued := cmp.Or(report.Issued, midnight.Add(solar.SpotReportDelay))
	if !made || issued.After(v.now) {
		return answer{}
	}
	text := fmt.Appendf(nil, ":Product: %sSRS.txt\n:Issued: %s UTC\n# Written by a fake of NCEI.\n"+
		"I.  Regions with Sunspots.  Locations Valid at %s/2400Z \nNmbr Location  Lo  Area  Z   LL   NN Mag Type\n",
		midnight.Format("0102"), issued.Format("2006 Jan 02 1504"), midnight.Add(-day).Format("02"))
	for i, group := range report.Groups {
		spots := "//// ///  //   // ////"
		if s := group.Spots; s != nil && (v.fault != BadRecord || i > 0) {
			spots = fmt.Sprintf("%04d %s  %02d   %02d %s", s.Area, cmp.Or(s.McIntosh, "///"), s.Extent, s.Count, cmp.Or(s.Magnetic, "////"))
		}
		text = fmt.Appendf(text, "%04d %s   000  %s\n", group.Region%10000, cmp.Or(group.Position.String(), "//////"), spots)
	}
	if len(report.Groups) == 0 {
		text = append(text, "None\n"...)
	}
	text = append(text, "IA. H-alpha Plages without Spots.\nNmbr  Location  Lo\n0001  N05W80   000\nII. Regions Due to Return\nNmbr Lat    Lo\nNone\n"...)
	if v.fault == ChangedShape {
		text = []byte("date,number,place\n")
	}
	return answer{body: text, contentType: "text/plain"}
}

// spots returns a day's first report. Without Data.Spots, it is made from the archive's numbered regions.
func (v *view) spots(midnight time.Time, archive *solar.Archive) (solar.SpotReport, bool) {
	if v.Spots != nil || archive == nil {
		if i := slices.IndexFunc(v.Spots, func(r solar.SpotReport) bool { return r.Day.Equal(midnight) }); i >= 0 {
			return v.Spots[i], true
		}
		return solar.SpotReport{}, false
	}
	report, made := solar.SpotReport{Day: midnight}, false
	at, flux := solar.InstantOf(midnight), slices.Index(archive.Features, "USFLUX")
	for t := range archive.Tracks {
		track := &archive.Tracks[t]
		if i := track.Newest(at); i >= 0 && track.Times[i] > at.Add(-6*time.Hour) {
			made = true
			spots := simulate.TypicalSpots(1.4e22)
			if flux >= 0 && track.Row(i)[flux] > 1e19 && track.Row(i)[flux] < 1e24 {
				spots = simulate.TypicalSpots(track.Row(i)[flux])
			}
			for _, region := range track.Regions(at) {
				report.Groups = append(report.Groups, solar.SpotGroup{Region: region, Position: positionOf(record{track, i}), Spots: &spots})
			}
		}
	}
	return report, made
}
