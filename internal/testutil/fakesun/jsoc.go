package fakesun

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/magnetogram"
)

const (
	slot       = solar.TAI(solar.RecordCadence / time.Second)
	fileServer = "/jsoc1"
	// noCosmicRayList is a bit of QUALITY that every near-real-time record has.
	noCosmicRayList solar.Quality = 0x400
)

var (
	recordSet = regexp.MustCompile(`^([\w.]+)(?:\[(\d*)\])?(?:\[([^\]]*)\])?$`)
	timeRange = regexp.MustCompile(`^([\d.:_]+_TAI)(?:-([\d.:_]+_TAI)|/([\d.]+[smhd]))?(?:@([\d.]+[smhd]))?$`)
)

// object is a JSON object. The services' replies are built loosely, so that they share no types with the clients.
type object = map[string]any

func jsonAnswer(value any) answer {
	body, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return answer{body: body, contentType: "application/json"}
}

type record struct {
	track *solar.Track
	i     int
}

func (v *view) jsoc(r *http.Request) answer {
	reply, err := v.jsocReply(r)
	if err != nil {
		return jsonAnswer(object{"status": 1, "error": " jsoc_info: " + err.Error() + "."})
	}
	reply["status"], reply["runtime"] = 0, 0.064
	a := jsonAnswer(reply)
	a.body = bytes.ReplaceAll(a.body, []byte("/"), []byte(`\/`))
	return a
}

func (v *view) jsocReply(r *http.Request) (object, error) {
	query := r.URL.Query()
	parts := recordSet.FindStringSubmatch(query.Get("ds"))
	if parts == nil {
		return nil, errors.New("bad record set")
	}
	archive, known := map[string]*solar.Archive{
		"hmi.sharp_cea_720s": v.Definitive, "hmi.sharp_cea_720s_nrt": v.NearRealTime,
	}[strings.ToLower(parts[1])]
	if !known {
		return nil, errors.New("series not found")
	}
	if archive == nil {
		archive = &solar.Archive{}
	}
	if !v.RepeatFrom.IsZero() {
		archive = repeated(archive, solar.InstantOf(v.RepeatFrom), solar.InstantOf(v.now))
	}
	v.nearRealTime = strings.HasSuffix(parts[1], "_nrt")
	records, err := v.selectRecords(archive, parts[2], parts[3])
	if err != nil {
		return nil, err
	}
	switch query.Get("op") {
	case "rs_summary":
		return object{"count": len(records)}, nil
	case "rs_list":
	default:
		return nil, errors.New("unknown op")
	}
	if n, _ := strconv.Atoi(query.Get("n")); n > 0 {
		records = records[:min(n, len(records))]
	} else if n < 0 {
		records = records[max(0, len(records)+n):]
	}
	if records = records[:min(len(records), v.rowCap)]; len(records) == 0 {
		return object{"count": 0}, nil
	}
	columns := func(names string, cell func(name string, r record) string) []object {
		list := []object{}
		for _, name := range strings.FieldsFunc(names, func(c rune) bool { return c == ',' }) {
			values := make([]string, len(records))
			for i, r := range records {
				values[i] = cell(name, r)
			}
			if v.fault == BadRecord && name == "T_REC" {
				values[len(values)/2] = "MISSING"
			}
			list = append(list, object{"name": name, "values": values})
		}
		return list
	}
	return object{
		"count": len(records), "links": []object{}, "segments": columns(query.Get("seg"), v.segmentPath),
		"keywords": columns(query.Get("key"), func(name string, r record) string { return v.keyword(archive, name, r) }),
	}, nil
}

func (v *view) selectRecords(archive *solar.Archive, harp, times string) ([]record, error) {
	now := solar.InstantOf(v.now)
	first, last, step := solar.TAI(0), now.TAI(), solar.TAI(1)
	switch times {
	case "":
	case "$":
		for i := range archive.Tracks {
			if newest := archive.Tracks[i].Newest(now); newest >= 0 {
				first = max(first, archive.Tracks[i].Times[newest].TAI())
			}
		}
	default:
		var err error
		if first, last, step, err = parseRange(times); err != nil {
			return nil, err
		}
		if v.fault == StrayRecords {
			last += 10 * step
		}
	}
	var records []record
	for t := range archive.Tracks {
		track := &archive.Tracks[t]
		if harp != "" && harp != strconv.Itoa(int(track.HARP)) {
			continue
		}
		for i, end := track.Newest(first.UTC()-1)+1, track.Newest(min(now, last.UTC())); i <= end; i++ {
			if (track.Times[i].TAI()-first)%step == 0 {
				records = append(records, record{track, i})
			}
		}
	}
	return records, nil
}

// parseRange rounds times to the nearest slot, and cuts durations down to whole slots.
func parseRange(text string) (first, last, step solar.TAI, err error) {
	parts := timeRange.FindStringSubmatch(text)
	if parts == nil {
		return 0, 0, 0, errors.New("bad time range")
	}
	nearest := func(text string) solar.TAI {
		t, problem := time.Parse(solar.TRecLayout, text)
		if problem != nil {
			err = errors.New("bad time")
		}
		return (solar.TAI(t.Unix()) + slot/2) / slot * slot
	}
	slots := func(text string) solar.TAI {
		if text == "" {
			return slot
		}
		amount, _ := strconv.ParseFloat(text[:len(text)-1], 64)
		unit := map[byte]float64{'s': 1, 'm': 60, 'h': 3600, 'd': 86400}[text[len(text)-1]]
		return max(1, solar.TAI(amount*unit)/slot) * slot
	}
	first = nearest(parts[1])
	if last = first + slots(parts[3]) - slot; parts[2] != "" {
		last = nearest(parts[2])
	}
	return first, last, slots(parts[4]), err
}

func (v *view) keyword(archive *solar.Archive, name string, r record) string {
	number := func(value float64, bits int) string {
		if math.IsNaN(value) {
			return "MISSING"
		}
		return strconv.FormatFloat(value, 'g', -1, bits)
	}
	track, at := r.track, r.track.Times[r.i]
	switch name {
	case "HARPNUM":
		return strconv.Itoa(int(track.HARP))
	case "T_REC":
		return at.TAI().String()
	case "QUALITY":
		var quality solar.Quality
		if track.Quality != nil {
			quality = track.Quality[r.i]
		}
		if v.nearRealTime {
			quality |= noCosmicRayList
		}
		return fmt.Sprintf("0x%08x", quality)
	case "NOAA_AR":
		return strconv.Itoa(int(append(track.Regions(at), 0)[0]))
	case "NOAA_ARS":
		if regions := track.Regions(at); regions != nil {
			return strings.ReplaceAll(strings.Trim(fmt.Sprint(regions), "[]"), " ", ",")
		}
		return "MISSING"
	case "LAT_FWT", "LON_FWT":
		position := positionOf(r)
		switch {
		case !position.Known:
			return "MISSING"
		case name == "LAT_FWT":
			return number(float64(position.Lat), 32)
		}
		return number(float64(position.Lon), 32)
	case "CDELT1", "RSUN_REF", "RSUN_OBS", "DSUN_OBS":
		g := magnetogram.Geometry{CDELT1: 0.03, RSunRef: 696e6, RSunObs: 959.6, DSunObs: 1.496e11}
		if i := v.mapsOf(r); i >= 0 && v.Maps[i].Geometry != (magnetogram.Geometry{}) {
			g = v.Maps[i].Geometry
		}
		return number(map[string]float64{"CDELT1": g.CDELT1, "RSUN_REF": g.RSunRef, "RSUN_OBS": g.RSunObs, "DSUN_OBS": g.DSunObs}[name], 64)
	}
	if v.nearRealTime && slices.Contains([]string{"USFLUXL", "MEANGBL", "CMASKL"}, name) {
		return "Invalid KeyLink"
	}
	if column := slices.Index(archive.Features, solar.Feature(name)); column >= 0 {
		return number(track.Row(r.i)[column], 64)
	}
	if i := slices.Index(solar.Keywords, solar.Feature(name)); i >= 0 {
		return []string{"MISSING", "inf", "nan"}[i%3] // JSOC has several words for no value
	}
	return "Invalid KeyLink"
}

func positionOf(r record) solar.Position {
	if r.track.Positions == nil {
		return solar.At(60, 0)
	}
	return r.track.Positions[r.i]
}

func (v *view) mapsOf(r record) int {
	return slices.IndexFunc(v.Maps, func(m Maps) bool { return m.HARP == r.track.HARP && m.Time == r.track.Times[r.i] })
}

func filePath(maps int, segment magnetogram.Segment) string {
	return fmt.Sprintf("/SUM41/D%d/S00000/%s.fits", maps, segment)
}

func (v *view) segmentPath(name string, r record) string {
	if !slices.Contains(magnetogram.Segments, magnetogram.Segment(name)) {
		return "InvalidSegName"
	}
	if i := v.mapsOf(r); i >= 0 {
		return filePath(i, magnetogram.Segment(name))
	}
	return "NoDataDirectory"
}

func (v *view) segment(r *http.Request) answer {
	for i, maps := range v.Maps {
		for segment, file := range maps.Files {
			if r.URL.Path == filePath(i, segment) {
				return answer{body: file, contentType: "application/octet-stream"}
			}
		}
	}
	return answer{}
}
