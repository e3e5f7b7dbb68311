package dataset

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// FlareLog is the flares of the whole Sun, whatever their region, for training the whole-disk stage.
type FlareLog struct {
	// Flares has those of class C and above, and any smaller target flares. Each has only its peak, and
	// its class on the target's scale.
	Flares   solar.Flares
	Coverage solar.Coverage
}

// logFlares keeps nothing from outside the period, so that a list that grows elsewhere changes no digest.
func (b *builder) logFlares(period solar.Period) FlareLog {
	var log FlareLog
	smallest := b.spec.Target
	smallest.Class = min(smallest.Class, solar.ClassC)
	for _, flare := range b.flares.Flares.Within(period) {
		if smallest.Includes(flare) {
			log.add(solar.InstantOf(flare.Peak), flare.ClassOn(smallest.Scale), smallest.Scale)
		}
	}
	for _, covered := range b.flares.Coverage {
		start := max(solar.InstantOf(covered.Start), solar.InstantOf(period.Start))
		if end := min(solar.InstantOf(covered.End), solar.InstantOf(period.End)); start < end {
			log.Coverage = append(log.Coverage, solar.Period{Start: start.Time(), End: end.Time()})
		}
	}
	return log
}

func (l *FlareLog) add(peak solar.Instant, class solar.Class, scale solar.Scale) {
	l.Flares = append(l.Flares, solar.Flare{Peak: peak.Time(), Class: class, Scale: scale})
}

// storedLog is a FlareLog in the Parquet file's metadata.
type storedLog struct {
	Peaks    []solar.Instant `json:"peaks"`
	Classes  []solar.Class   `json:"classes"`
	Coverage solar.Coverage  `json:"coverage"`
}

func (l *FlareLog) encode() ([]byte, error) {
	stored := storedLog{Coverage: l.Coverage}
	for _, flare := range l.Flares {
		stored.Peaks, stored.Classes = append(stored.Peaks, solar.InstantOf(flare.Peak)), append(stored.Classes, flare.Class)
	}
	return json.Marshal(stored)
}

func (l *FlareLog) decode(text string, scale solar.Scale) error {
	var stored storedLog
	if err := json.Unmarshal([]byte(text), &stored); err != nil {
		return err
	}
	if len(stored.Peaks) != len(stored.Classes) || !slices.IsSorted(stored.Peaks) {
		return errors.New("its flare list is out of order")
	}
	l.Coverage = stored.Coverage
	for i, peak := range stored.Peaks {
		l.add(peak, stored.Classes[i], scale)
	}
	return nil
}
