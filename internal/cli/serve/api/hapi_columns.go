package api

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// shape is a kind of dataset. Its first columns are those of NASA's Flare Scoreboard, so that its clients can read it.
type shape struct {
	suffix, subject string
	records         func(*forecast.Forecast) []record
	columns         []column
}

// record is one forecast for the whole Sun or for one region.
type record struct {
	issued *forecast.Forecast
	region forecast.Region
	// horizon is the length of the window that its chances are for.
	horizon time.Duration
	// chance is that of at least a class in a window, or nil.
	chance func(outlook.Cell) *float64
}

// column is one parameter of a dataset.
type column struct {
	Name        string  `json:"name"`
	Type        string  `json:"type"`
	Units       *string `json:"units"`
	Fill        *string `json:"fill"`
	Length      int     `json:"length,omitempty"`
	Description string  `json:"description"`
	// value is empty where there is none.
	value func(record) string
}

func (c column) fill() string {
	if c.Fill == nil {
		return ""
	}
	return *c.Fill
}

var shapes = []shape{
	{"FULLDISK", "the whole Sun", diskRecords, slices.Concat(scoreboardColumns, []column{
		probability("M5Plus", 5*solar.ClassM),
		dayColumn("CPlus", solar.ClassC, 2), dayColumn("MPlus", solar.ClassM, 2), dayColumn("X", solar.ClassX, 2),
		dayColumn("CPlus", solar.ClassC, 3), dayColumn("MPlus", solar.ClassM, 3), dayColumn("X", solar.ClassX, 3),
		integer("all_clear_at_issue", "-1", "1 if an all-clear was given, and 0 if a flare was too likely or in progress", func(r record) (int, bool) {
			answer := r.issued.Clearance.Answer
			return oneIf(answer == forecast.Clear), answer == forecast.Clear || answer == forecast.NotClear
		}),
	}, targetColumns)},
	{"REGIONS", "each active region", regionRecords, slices.Concat(scoreboardColumns, []column{
		integer("NOAARegionId", "-1", "The last four digits of the region's first NOAA number", func(r record) (int, bool) {
			return int(append(slices.Clip(r.region.NOAA), 0)[0]) % 10000, len(r.region.NOAA) > 0
		}),
		isoTime("NOAALocationTime", "When the region was at that place", func(r record) time.Time { return r.region.ObservedAt }),
		degrees("NOAALatitude", "north", func(p solar.Position) float64 { return float64(p.Lat) }),
		degrees("NOAALongitude", "west of the central meridian", func(p solar.Position) float64 { return float64(p.Lon) }),
		integer("HARP", "-1", "The number of its patch in HMI's magnetograms", func(r record) (int, bool) { return int(r.region.HARP), r.region.HARP != 0 }),
	}, targetColumns)},
}

var scoreboardColumns = []column{
	{Name: "start_window", Type: "isotime", Units: new("UTC"), Length: len(hapiLayout), Description: "The start of the window",
		value: func(r record) string { return hapiTime(r.issued.IssuedAt) }},
	isoTime("end_window", "The end of the window", func(r record) time.Time { return r.issued.IssuedAt.Add(r.horizon) }),
	isoTime("issue_time", "Nothing observed later was used", func(r record) time.Time { return r.issued.IssuedAt }),
	double("C", "Not forecast; see CPlus", func(record) *float64 { return nil }),
	double("M", "Not forecast; see MPlus", func(record) *float64 { return nil }),
	probability("CPlus", solar.ClassC), probability("MPlus", solar.ClassM), probability("X", solar.ClassX),
}

var targetColumns = []column{
	{Name: "target_class", Type: "string", Length: len("X99.9"), Description: "The smallest class that the forecast's target counts",
		value: func(r record) string { return r.issued.Target.Class.String() }},
	integer("target_minutes", "-1", "The length of the target's window", func(r record) (int, bool) { return int(r.issued.Target.Horizon.Minutes()), true }),
	double("target_probability", "The probability of the target", func(r record) *float64 { return r.chance(outlook.CellOf(r.issued.Target)) }),
	integer("simulated", "-1", "1 if the forecast is of a SIMULATED Sun", func(r record) (int, bool) { return oneIf(r.issued.Simulated), true }),
}

func diskRecords(issued *forecast.Forecast) []record {
	return []record{{issued: issued, horizon: issued.Target.Horizon, chance: func(cell outlook.Cell) *float64 {
		switch {
		case issued.Disk != nil && cell.Is(outlook.CellOf(issued.Target)):
			return &issued.Disk.Probability
		case issued.Outlook != nil && cell.Check(issued.Outlook.Reach) == nil:
			return new(issued.Outlook.Curve.Probability(cell))
		}
		return nil
	}}}
}

// regionRecords also has the regions that could not be scored, since they may still flare.
func regionRecords(issued *forecast.Forecast) (records []record) {
	for _, predicted := range issued.Predictions {
		r := record{issued: issued, region: predicted.Region, horizon: issued.Target.Horizon}
		known := map[solar.Class]float64{}
		if c := predicted.Chances; c != nil {
			r.horizon, known = day, map[solar.Class]float64{solar.ClassC: c.C, solar.ClassM: c.M, solar.ClassX: c.X}
		}
		r.chance = func(cell outlook.Cell) *float64 {
			if cell.Is(outlook.CellOf(issued.Target)) {
				return predicted.Probability
			}
			if chance, found := known[cell.Class]; found && cell.To == day {
				return &chance
			}
			return nil
		}
		records = append(records, r)
	}
	for _, unscored := range issued.Unscored {
		records = append(records, record{issued: issued, region: unscored.Region, horizon: issued.Target.Horizon, chance: func(outlook.Cell) *float64 { return nil }})
	}
	return records
}

// only keeps the time and the columns in a list, which must be in the dataset's own order. An empty list keeps all.
func (s shape) only(list string) (shape, error) {
	if list == "" {
		return s, nil
	}
	kept, last := []column{s.columns[0]}, -1
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(s.columns, func(c column) bool { return c.Name == name })
		switch {
		case i < 0:
			return s, refusal{http.StatusNotFound, unknownParameter, "the dataset has no such parameter; its info lists them"}
		case i <= last:
			return s, refusal{http.StatusBadRequest, outOfOrder, "name each parameter once, in the order of the dataset's info"}
		case i > 0:
			kept = append(kept, s.columns[i])
		}
		last = i
	}
	s.columns = kept
	return s, nil
}

func isoTime(name, description string, of func(record) time.Time) column {
	// A zero time is written as the fill value.
	return column{Name: name, Type: "isotime", Units: new("UTC"), Fill: new(hapiTime(time.Time{})), Length: len(hapiLayout), Description: description,
		value: func(r record) string { return hapiTime(of(r)) }}
}

func double(name, description string, of func(record) *float64) column {
	return column{Name: name, Type: "double", Units: new("probability"), Fill: new("-1"), Description: description, value: func(r record) string {
		if chance := of(r); chance != nil {
			return strconv.FormatFloat(solar.RoundProbability(*chance), 'g', -1, 64)
		}
		return ""
	}}
}

func probability(name string, class solar.Class) column {
	return double(name, fmt.Sprintf("The probability of a flare of at least %s in the window", class), func(r record) *float64 {
		return r.chance(outlook.Cell{Class: class, Window: outlook.Window{To: r.horizon}})
	})
}

func dayColumn(name string, class solar.Class, number int) column {
	from, to := 24*(number-1), 24*number
	return double(fmt.Sprint(name, "_day", number), fmt.Sprintf("The probability of a flare of at least %s, %d to %d hours after the time of issue", class, from, to),
		func(r record) *float64 { return r.chance(outlook.Cell{Class: class, Window: outlook.Hours(from, to)}) })
}

func integer(name, fill, description string, of func(record) (value int, known bool)) column {
	return column{Name: name, Type: "integer", Fill: &fill, Description: description, value: func(r record) string {
		if value, known := of(r); known {
			return strconv.Itoa(value)
		}
		return ""
	}}
}

func degrees(name, direction string, of func(solar.Position) float64) column {
	c := integer(name, "999", "Where the region was seen, in degrees "+direction, func(r record) (int, bool) {
		return int(math.Round(of(r.region.Position))), r.region.Position.Known
	})
	c.Units = new("degrees")
	return c
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
