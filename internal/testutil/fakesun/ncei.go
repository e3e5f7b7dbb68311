package fakesun

import (
	"fmt"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	legacyPrefix = "31777"
	summaryPath  = "2006/01/20060102SRS.txt"
	// scienceName has a later version than any that the clients know of, so they must read the index.
	scienceName = "sci_xrsf-l2-flrpt_geo_y%d_v1-0-10.csv"
)

func (v *view) ncei(r *http.Request) answer {
	if midnight, err := time.Parse(summaryPath, r.URL.Path[max(0, len(r.URL.Path)-len(summaryPath)):]); err == nil {
		return v.summary(midnight)
	}
	if strings.HasSuffix(r.URL.Path, "/") {
		return v.scienceIndex()
	}
	var year int
	name := path.Base(r.URL.Path)
	if _, err := fmt.Sscanf(name, scienceName, &year); err == nil {
		return v.yearFile(year, "time,start_time,end_time,xrsb_irrad,flare_class,flare_loc_swpc_hgs_lon,flare_loc_swpc_hgs_lat,active_region\n", scienceLine)
	}
	_, err := fmt.Sscanf(name, "goes-xrs-report_%4d", &year)
	switch rest := strings.TrimPrefix(name, fmt.Sprint("goes-xrs-report_", year)); {
	case err != nil || year > 2017:
		return answer{}
	case year == 2015 && rest == ".txt": // the first file for 2015, which leaves out flares
		return v.yearFile(year, "", func(flare solar.Flare) string {
			if flare.Peak.Day()%10 == 0 {
				return ""
			}
			return legacyLine(flare)
		})
	case rest != map[int]string{2015: "_modifiedreplacedmissingrows", 2017: "-ytd"}[year]+".txt":
		return answer{}
	}
	return v.yearFile(year, "", legacyLine)
}

// scienceIndex lists an older version too, whose file is gone.
func (v *view) scienceIndex() answer {
	page := []byte("<html><body>\n")
	for year := 1995; year <= v.now.Year(); year++ {
		name := fmt.Sprintf(scienceName, year)
		page = fmt.Appendf(page, "<a href=%q>%[1]s</a>\n<a href=%[2]q>%[2]s</a>\n", name, strings.Replace(name, "-10.", "-9.", 1))
	}
	return answer{body: append(page, "</body></html>\n"...), contentType: "text/html"}
}

func (v *view) yearFile(year int, header string, line func(solar.Flare) string) answer {
	text := []byte(header)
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
