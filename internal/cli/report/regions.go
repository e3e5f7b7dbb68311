package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// valueOf is a region's probability, or else its score.
func valueOf(p v1alpha1.Prediction) string {
	if p.Probability == nil {
		return fmt.Sprintf("%+.2f", *cmp.Or(p.Score, new(0.0)))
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
	predictions := f.issued().Predictions
	if len(predictions) == 0 || f.stale() {
		return ""
	}
	top := predictions[0]
	value := valueOf(top)
	if top.Probability == nil {
		value = "score " + value
	}
	if top.Alarm {
		value += ", in alarm"
	}
	return strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", top.Name(), value, top.Why), ": ")
}

func (f Forecast) regionList() (list regionList) {
	predictions := f.issued().Predictions
	switch {
	case !f.HasForecast():
		list.Caption = "No region is scored, as there is no forecast."
	case len(predictions) == 0:
		list.Caption = "No region is scored."
	case predictions[0].Probability == nil:
		list.Caption = "Score (not a probability), most dangerous first. Open one for details."
	default:
		list.Caption = "Each one's chance of " + f.Status.Target + ". Open one for details."
	}
	if f.stale() {
		list.Caption = "STALE. " + list.Caption
	}
	for _, p := range predictions {
		row := rowOf(p.Region, valueOf(p), p.Why)
		if row.Alarm, row.Details = p.Alarm, known(append(row.Details, details(p)...)); p.Probability != nil && !f.stale() {
			row.Heat = heat(f.class(), *p.Probability)
		}
		list.Rows = append(list.Rows, row)
	}
	for _, u := range f.Status.Unscored {
		row := rowOf(u.Region, "?", "Unscored, and may flare like any other: "+cmp.Or(unscoredReasons[solar.Reason(u.Reason)], u.Reason))
		row.Details = known(row.Details)
		list.Rows = append(list.Rows, row)
	}
	return list
}

func rowOf(r v1alpha1.Region, value, why string) regionRow {
	numbers := each(r.NOAA, func(n int32) string { return fmt.Sprint("NOAA ", n) })
	if r.HARP != 0 {
		numbers = append(numbers, fmt.Sprint("HARP ", r.HARP))
	}
	return regionRow{Name: r.Name(), Value: value, Why: sentence(why),
		Details: []fact{{"Location", cmp.Or(r.Location, "no position")}, {"Numbers", strings.Join(numbers, ", ")}}}
}

// details leave out the size of each driver's effect. It is measured from a typical region, and so does not compare between two.
func details(p v1alpha1.Prediction) []fact {
	details := []fact{{"Sunspots", p.Spots}}
	if p.M > 0 {
		details = append(details, fact{"Within 24 h", fmt.Sprintf("C %s · M %s · X %s", solar.Percent(p.C), solar.Percent(p.M), solar.Percent(p.X))})
	}
	for _, d := range p.Drivers {
		effect, keyword := "Raises the risk", keywords[solar.Feature(d.Feature)]
		if d.Effect <= 0 {
			effect = "Lowers the risk"
		}
		value := strings.TrimSpace(quantity(d.Value) + " " + keyword.unit)
		details = append(details, fact{effect, fmt.Sprintf("%s (%s is %s)", cmp.Or(keyword.meaning, "A column of your own"), d.Feature, value)})
	}
	return append(details, fact{"Estimated, not measured", strings.Join(convert.Texts[string](p.Estimated), ", ")})
}
