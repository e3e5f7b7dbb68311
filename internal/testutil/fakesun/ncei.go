package fakesun

import (
	"fmt"
	"net/http"
	"path"
	"strconv"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

const legacyPrefix = "31777"

func (v *view) ncei(r *http.Request) answer {
	if midnight, err := time.Parse("2006/01/20060102SRS.txt", r.URL.Path[max(0, len(r.URL.Path)-len("2006/01/20060102SRS.txt")):]); err == nil {
		return v.summary(midnight)
	}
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
