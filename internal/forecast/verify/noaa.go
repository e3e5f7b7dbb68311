package verify

import (
	"cmp"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
)

const (
	// sameWindow is how long after 00:00 UTC a forecast still counts as one for that day.
	sameWindow = time.Hour
	// noaaLead is how long before its day 1 SWPC issues a forecast.
	noaaLead = 2 * time.Hour
)

// NOAAForecast is SWPC's probability of a flare of one letter on one UTC day.
type NOAAForecast struct {
	// Day starts the first day of the forecast that this is part of. This part is for its day Number: 1, 2 or 3.
	Day    time.Time `json:"day"`
	Number int       `json:"number"`
	// Class is as NOAA reported classes at the time.
	Class       solar.Class `json:"class"`
	Probability float64     `json:"probability"`
}

// PartsOf splits a forecast by letter and day.
func PartsOf(published swpc.DailyForecast) (parts []NOAAForecast) {
	for i, days := range [][3]float64{published.C, published.M, published.X} {
		for n, probability := range days {
			parts = append(parts, NOAAForecast{published.Date.Truncate(day), n + 1, mainClasses[i], probability})
		}
	}
	return parts
}

// asks reports whether the part is about a class on the given scale. Before December 2019, none is about one on today's.
func (n NOAAForecast) asks(class solar.Class, scale solar.Scale, number int) bool {
	reported := outlook.Cell{Class: class.Convert(scale, solar.ScaleAsReported, n.Day)}
	return n.Number == number && reported.Is(outlook.Cell{Class: n.Class})
}

func compareNOAA(a, b NOAAForecast) int {
	return cmp.Or(a.Day.Compare(b.Day), cmp.Compare(a.Class, b.Class), cmp.Compare(a.Number, b.Number))
}

// migrated reads a part that evidence of format 1 holds. That has only day 1 of the target's class, and files it
// under the day after the one that it speaks of.
func (n NOAAForecast) migrated(target solar.Target) NOAAForecast {
	if n.Number == 0 {
		n.Day, n.Number, n.Class = n.Day.Add(-day), 1, target.Class.Convert(target.Scale, solar.ScaleAsReported, n.Day)
	}
	return n
}
