package hek

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"golang.org/x/text/encoding/charmap"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

const eventFields = "event_starttime,event_peaktime,event_endtime,fl_goescls,ar_noaanum,hgs_x,hgs_y,frm_name"

type event struct {
	Start    string   `json:"event_starttime"`
	Peak     string   `json:"event_peaktime"`
	End      string   `json:"event_endtime"`
	Class    string   `json:"fl_goescls"`
	Region   *uint16  `json:"ar_noaanum"`
	Lon      *float64 `json:"hgs_x"`
	Lat      *float64 `json:"hgs_y"`
	Detector string   `json:"frm_name"`
}

// reports holds SWPC's own reports apart from those of other detectors.
type reports struct{ SWPC, Others catalog.Reading }

type page struct {
	reports
	more bool
}

func parsePage(body []byte, window solar.Period) (page, error) {
	text, err := charmap.ISO8859_1.NewDecoder().Bytes(body)
	if err != nil {
		return page{}, err
	}
	var reply struct {
		Result  upstream.Rows[event] `json:"result"`
		Overmax *bool                `json:"overmax"`
	}
	if err := json.Unmarshal(text, &reply); err != nil {
		return page{}, err
	}
	if reply.Result == nil || reply.Overmax == nil {
		return page{}, errors.New("it has no result or no overmax, so the search failed or the format has changed")
	}

	result := page{more: *reply.Overmax}
	var read, bad, outside int
	for _, e := range reply.Result {
		reading := &result.Others
		if e.Detector == "SWPC" {
			reading = &result.SWPC
		} else if e.Class == "" && e.Detector != "" {
			continue // a detector that does not use GOES
		}
		read++
		flare := e.flare()
		if at := cmp.Or(flare.Peak, flare.Start); !at.IsZero() && !window.Contains(at) {
			// A flare that only overlaps the window is reported with the window of its peak.
			if at.Before(window.Start.Add(-lookBack-day)) || at.After(window.End.Add(day)) {
				outside++
				reading.Dropped.Add(solar.OutsidePeriod, 1)
			}
		} else if !reading.Add(flare, window) || flare.Peak.IsZero() {
			bad++
		}
	}
	if outside > 0 && outside == read {
		return page{}, errors.New("none of its events is from the time asked for")
	}
	// A few bad entries may be all that a quiet fortnight has, and must not block it for ever.
	const few = 3
	return result, upstream.CheckShape(bad, max(read-outside, 2*few))
}

func (e event) flare() solar.Flare {
	flare := solar.Flare{
		Start: upstream.ParseTime(e.Start), Peak: upstream.ParseTime(e.Peak), End: upstream.ParseTime(e.End),
		Scale: solar.ScaleAsReported,
	}
	flare.Class, _ = solar.ParseClass(e.Class) // zero when unreadable
	if e.Region != nil {
		flare.Region = solar.FullNOAA(int(*e.Region))
	}
	// HEK writes an unknown position as the centre of the disk.
	if e.Lat != nil && e.Lon != nil && (*e.Lat != 0 || *e.Lon != 0) {
		flare.Position = solar.At(*e.Lat, *e.Lon)
	}
	return flare.AcrossMidnight()
}

// final reports whether a settled window may be kept for good. One with a pause in SWPC's reports may yet
// be filled in, so it waits a year. One that is empty, or in doubt throughout, is never kept.
func (r *reports) final(window solar.Period, now time.Time) bool {
	const pause = 3 * day
	if slices.Contains(r.SWPC.Doubts, window) || slices.Contains(r.Others.Doubts, window) {
		return false
	}
	if now.Sub(window.End) > 365*day {
		return len(r.SWPC.Flares)+len(r.Others.Flares) > 0
	}
	official, _ := catalog.Merge(r.SWPC.Flares)
	previous := window.Start
	for _, flare := range official {
		if flare.Peak.Sub(previous) > pause {
			return false
		}
		previous = flare.Peak
	}
	return window.End.Sub(previous) <= pause && len(r.SWPC.Doubts) == 0
}

// reconcile puts SWPC's reports first. Another detector's report of the same flare takes SWPC's peak and
// region, so that it merges rather than blaming a second region.
func (r *reports) reconcile() catalog.Reading {
	const slack = 2 * time.Minute
	official, _ := catalog.Merge(r.SWPC.Flares)
	var all catalog.Reading
	all.Append(r.SWPC)
	all.Append(r.Others)
	for i := len(r.SWPC.Flares); i < len(all.Flares); i++ {
		other := &all.Flares[i]
		for _, flare := range official.Within(solar.Period{Start: other.Peak.Add(-time.Hour), End: other.Peak.Add(time.Hour)}) {
			sameStart := !flare.Start.IsZero() && flare.Start.Sub(other.Start).Abs() <= slack
			if (sameStart || flare.Peak.Sub(other.Peak).Abs() <= slack) && catalog.SimilarClass(flare, *other) {
				other.Peak, other.Region = flare.Peak, cmp.Or(flare.Region, other.Region)
				break
			}
		}
	}
	return all
}
