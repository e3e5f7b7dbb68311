package fakesun

import (
	"bytes"
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	day       = 24 * time.Hour
	plainTime = "2006-01-02T15:04:05"
)

// hek lists each flare three times: from SWPC, from a second detector that writes a four-digit region and
// an earlier peak, and from one that gives no class. SWPC's row dates all its times by the day of the start.
func (v *view) hek(r *http.Request) answer {
	query := r.URL.Query()
	start, startErr := time.Parse(plainTime, query.Get("event_starttime"))
	end, endErr := time.Parse(plainTime, query.Get("event_endtime"))
	if startErr != nil || endErr != nil || query.Get("cosec") != "2" || query.Get("event_type") != "FL" {
		return answer{body: []byte("<html><body>Bad search</body></html>"), contentType: "text/html"}
	}
	if v.fault == StrayRecords {
		end = end.Add(3 * day)
	}
	flares := v.ended(solar.Period{Start: start.Add(-day), End: end.Add(day)})
	rows := []object{}
	for i, flare := range flares {
		add := func(detector, class string, region solar.NOAA, peak, over time.Time) {
			if over.Before(start) || flare.Start.After(end) {
				return
			}
			rows = append(rows, object{
				"frm_name": detector, "fl_goescls": class, "ar_noaanum": region, "fl_peakflux": nil, "obs_wavelunit": "Å",
				"event_starttime": flare.Start.Format(plainTime), "event_peaktime": peak.Format(plainTime),
				"event_endtime": over.Format(plainTime), "hgs_x": flare.Position.Lon, "hgs_y": flare.Position.Lat,
			})
		}
		sameDay := func(t time.Time) time.Time {
			if t.Sub(flare.Start) < day/2 && t.YearDay() != flare.Start.YearDay() {
				return t.Add(-day)
			}
			return t
		}
		class := v.reportedClass(flare, i, len(flares))
		add("SSW Latest Events", class, flare.Region%10000, flare.Peak.Add(-time.Minute), flare.End)
		add("SWPC", class, flare.Region, sameDay(flare.Peak), sameDay(flare.End))
		add("Flare Detective - Trigger Module", "", 0, flare.Peak, flare.End)
	}

	limit, _ := strconv.Atoi(query.Get("result_limit"))
	page, _ := strconv.Atoi(query.Get("page"))
	limit = min(cmp.Or(max(limit, 0), 100), 1000)
	rows = rows[min(len(rows), (min(max(page, 1), 1<<20)-1)*limit):]
	a := jsonAnswer(object{"result": rows[:min(limit, len(rows))], "association": []object{}, "overmax": len(rows) > limit})
	a.body = append([]byte("\n\n       "), bytes.ReplaceAll(a.body, []byte("Å"), []byte{0xC5})...)
	a.contentType = "application/json;charset=ISO-8859-1"
	return a
}
