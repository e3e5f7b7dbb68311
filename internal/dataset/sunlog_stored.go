package dataset

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// storedLog is a SunLog in the Parquet file's metadata. Its flares are in columns, which are a fifth of the size.
// Format 1 has only the first three fields.
type storedLog struct {
	Peaks    []solar.Instant `json:"peaks"`
	Classes  []solar.Class   `json:"classes"`
	Coverage solar.Coverage  `json:"coverage"`

	Regions []solar.NOAA `json:"regions,omitempty"`
	// Starts and Ends have 0 for an unknown time, and Positions has only the known ones, by the flare's index.
	Starts    []solar.Instant    `json:"starts,omitempty"`
	Ends      []solar.Instant    `json:"ends,omitempty"`
	Positions map[int][2]float32 `json:"positions,omitempty"`

	Period     solar.Period                     `json:"period,omitzero"`
	Reports    solar.SpotReports                `json:"reports,omitempty"`
	Numberings map[solar.HARP][]solar.Numbering `json:"numberings,omitempty"`
}

func (l *SunLog) encode() ([]byte, error) {
	stored := storedLog{Coverage: l.Coverage, Period: l.Period, Reports: l.Reports, Numberings: l.Numberings, Positions: map[int][2]float32{}}
	instant := func(t time.Time) solar.Instant { return solar.InstantOf(cmp.Or(t, time.Unix(0, 0))) }
	for i, flare := range l.Flares {
		stored.Peaks, stored.Classes = append(stored.Peaks, instant(flare.Peak)), append(stored.Classes, flare.Class)
		stored.Starts, stored.Ends = append(stored.Starts, instant(flare.Start)), append(stored.Ends, instant(flare.End))
		if stored.Regions = append(stored.Regions, flare.Region); flare.Position.Known {
			stored.Positions[i] = [2]float32{flare.Position.Lat, flare.Position.Lon}
		}
	}
	return json.Marshal(stored)
}

func decodeLog(text string, summary Summary) (SunLog, error) {
	var stored storedLog
	if err := json.Unmarshal([]byte(text), &stored); err != nil {
		return SunLog{}, err
	}
	flares, details := len(stored.Peaks), len(stored.Regions)
	if flares != len(stored.Classes) || !slices.IsSorted(stored.Peaks) || details > flares || details != len(stored.Starts) || details != len(stored.Ends) {
		return SunLog{}, errors.New("its flare list is out of order")
	}
	log := SunLog{Period: stored.Period, Coverage: stored.Coverage, Reports: stored.Reports, Numberings: stored.Numberings}
	if log.Period.End.IsZero() && len(log.Coverage) > 0 {
		log.Period = solar.Period{Start: log.Coverage[0].Start, End: log.Coverage[len(log.Coverage)-1].End}
	}
	known := func(at solar.Instant) time.Time {
		if at == 0 {
			return time.Time{}
		}
		return at.Time()
	}
	log.Flares = slices.Grow(log.Flares, flares)
	for i, peak := range stored.Peaks {
		flare := solar.Flare{Peak: peak.Time(), Class: stored.Classes[i], Scale: summary.Target.Scale}
		if i < details {
			flare.Start, flare.End, flare.Region = known(stored.Starts[i]), known(stored.Ends[i]), stored.Regions[i]
		}
		if position, placed := stored.Positions[i]; placed {
			flare.Position = solar.At(float64(position[0]), float64(position[1]))
		}
		log.Flares = append(log.Flares, flare)
	}
	return log, nil
}
