package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Prediction is a region's, with the words that a status has for it.
type Prediction struct {
	forecast.Prediction
	Reason, SpotClass string
}

func (p Prediction) why() string { return cmp.Or(p.Reason, p.Why()) }

func (p Prediction) value() string {
	if p.Probability == nil {
		return fmt.Sprintf("%+.2f", p.Score)
	}
	return solar.Percent(*p.Probability)
}

type regionList struct {
	Caption string
	Rows    []regionRow
}

// regionRow is one line, which opens to show its Details.
type regionRow struct {
	Name, Value, Why string
	// Heat is a class of the style sheet.
	Heat    string
	Alarm   bool
	Details []fact
}

var unscoredReasons = map[solar.Reason]string{
	solar.BeyondAngle:        "too near the limb to be measured well",
	solar.BadQuality:         "its record is flagged as bad",
	solar.NoPosition:         "its record has no position",
	solar.MissingValue:       "its record lacks a value",
	solar.NoMaps:             "it has no magnetogram",
	outlook.StaleRecord:      "its newest record is too old",
	forecast.NoRecord:        "NOAA or the flare list knows it, but its field has not been measured",
	outlook.ImplausibleValue: "its record has implausible values",
	outlook.EmptyPatch:       "its patch has no magnetic flux",
}

func (f Forecast) topRegion() string {
	if len(f.Predictions) == 0 || f.Stale != "" {
		return ""
	}
	top := f.Predictions[0]
	value := top.value()
	if top.Probability == nil {
		value = "score " + value
	}
	if top.Alarm {
		value += ", in alarm"
	}
	return fmt.Sprintf("%s (%s): %s", top.Name(), value, top.why())
}

func (f Forecast) regionList() (list regionList) {
	switch {
	case !f.issued():
		list.Caption = "No region is scored, as there is no forecast."
	case len(f.Predictions) == 0:
		list.Caption = "No region is scored."
	case f.Predictions[0].Probability == nil:
		list.Caption = "Score (not a probability), most dangerous first. Open one for details."
	default:
		list.Caption = "Each one's chance of " + f.Target + ". Open one for details."
	}
	if f.Stale != "" {
		list.Caption = "STALE. " + list.Caption
	}
	for _, p := range f.Predictions {
		row := rowOf(p.Region, p.value(), p.why())
		if row.Alarm, row.Details = p.Alarm, known(append(row.Details, p.details()...)); p.Probability != nil && f.Stale == "" {
			row.Heat = heat(f.class(), *p.Probability)
		}
		list.Rows = append(list.Rows, row)
	}
	for _, u := range f.Unscored {
		row := rowOf(u.Region, "?", "Unscored, and may flare like any other: "+cmp.Or(unscoredReasons[u.Reason], string(u.Reason)))
		row.Details = known(row.Details)
		list.Rows = append(list.Rows, row)
	}
	return list
}

func rowOf(r forecast.Region, value, why string) regionRow {
	numbers := each(r.NOAA, func(n solar.NOAA) string { return fmt.Sprint("NOAA ", n) })
	if r.HARP != 0 {
		numbers = append(numbers, fmt.Sprint("HARP ", r.HARP))
	}
	return regionRow{Name: r.Name(), Value: value, Why: sentence(why),
		Details: []fact{{"Location", cmp.Or(r.Position.String(), "no position")}, {"Numbers", strings.Join(numbers, ", ")}}}
}

// details leave out the size of each driver's effect. It is measured from a typical region, and so does not compare between two.
func (p Prediction) details() []fact {
	details := []fact{{"Sunspots", p.SpotClass}}
	if c := p.Chances; c != nil {
		details = append(details, fact{"Within 24 h", fmt.Sprintf("C %s · M %s · X %s", solar.Percent(c.C), solar.Percent(c.M), solar.Percent(c.X))})
	}
	for _, d := range p.Drivers {
		effect, keyword := "Raises the risk", keywords[d.Feature]
		if d.Effect <= 0 {
			effect = "Lowers the risk"
		}
		value := strings.TrimSpace(quantity(d.Value) + " " + keyword.unit)
		details = append(details, fact{effect, fmt.Sprintf("%s (%s is %s)", cmp.Or(keyword.meaning, "A column of your own"), d.Feature, value)})
	}
	return append(details, fact{"Estimated, not measured", featureList(p.Estimated)})
}
