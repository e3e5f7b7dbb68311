package forecast

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const (
	maxDrivers = 3
	// negligibleShare of the all-clear limit is the most that a patch's last probability can be, if its end is to pass for fading.
	negligibleShare = 0.1
)

// survey is what the whole-disk forecast needs to know of the regions.
type survey struct {
	// probabilities has each region's latest, even if it is too old for a prediction.
	probabilities []float64
	// blind lists the unscored regions that rule out an all-clear.
	blind []Unscored
}

// scorer turns a track into a prediction, through the same feature code that built the training rows.
type scorer struct {
	survey
	model   *model.Model
	columns *feature.Columns
	// flux is the archive's column of USFLUX, or -1.
	flux       int
	negligible float64
	// A record is fresh from oldest up to now.
	oldest, now solar.Instant
}

func newScorer(serving *model.Model, archive *solar.Archive, feeds Feeds, at time.Time) (*scorer, error) {
	columns := feature.NewColumns(serving.Features, archive, feeds.Maps)
	if lacking := columns.Lacking; len(lacking) > 0 {
		probe := make([]float64, len(serving.Features))
		for _, i := range solar.Indexes(lacking, serving.Features) {
			probe[i] = math.NaN()
		}
		if _, ok := serving.Estimate(probe); !ok {
			return nil, invalid.Errorf("the model needs %v, which the SHARP records lack and it cannot estimate from the rest; "+
				"add the columns or a source of magnetograms, or train on features among %v", lacking, archive.Features)
		}
	}
	now := solar.InstantOf(at)
	return &scorer{
		model: serving, columns: columns, flux: slices.Index(archive.Features, "USFLUX"),
		negligible: negligibleShare * feeds.AllClearBelow, oldest: now.Add(-feeds.MaxDataAge), now: now,
	}, nil
}

// add scores a region, or lists it as unscored unless it is long gone.
func (s *scorer) add(ctx context.Context, f *Forecast, track *solar.Track) error {
	predicted, why, err := s.predict(ctx, track, s.oldest, s.now)
	if err != nil {
		return err
	}
	if predicted != nil {
		predicted.Drivers = s.drivers(predicted.Values)
		f.Predictions = append(f.Predictions, *predicted)
	} else if s.model.Disk != nil {
		if predicted, _, err = s.predict(ctx, track, s.now.Add(-outlook.RegionMemory), s.oldest-1); err != nil {
			return err
		}
	}
	if predicted != nil && predicted.Probability != nil {
		s.probabilities = append(s.probabilities, *predicted.Probability)
	}
	if newest := track.Newest(s.now); why != "" && track.Times[newest] >= s.oldest.Add(-remembered) {
		unscored := Unscored{Region: s.region(track, newest), Reason: why}
		f.Unscored = append(f.Unscored, unscored)
		if !s.outOfSight(track, unscored) && !s.faded(track, unscored, predicted) {
			s.blind = append(s.blind, unscored)
		}
	}
	return nil
}

// predict uses the newest complete record between two times or else the newest whose gaps can be
// estimated. Failing both, it says why.
func (s *scorer) predict(ctx context.Context, track *solar.Track, from, to solar.Instant) (found *Prediction, why solar.Reason, err error) {
	for record := track.Newest(to); record >= 0 && track.Times[record] >= from; record-- {
		predicted, flaw, err := s.read(ctx, track, record)
		switch {
		case err != nil:
			return nil, "", err
		case predicted != nil && len(predicted.Estimated) == len(s.columns.Lacking):
			return predicted, "", nil // as complete as this source can be
		case predicted != nil:
			found = cmp.Or(found, predicted)
		case why == "" || why == solar.BadQuality: // a bad slot says nothing about the region itself
			why = flaw
		}
	}
	if found != nil {
		return found, "", nil
	}
	return nil, cmp.Or(why, StaleRecord), nil
}

// read scores one record, or names its flaw.
func (s *scorer) read(ctx context.Context, track *solar.Track, record int) (*Prediction, solar.Reason, error) {
	flaw := track.Flaw(record, s.model.MaxAngle)
	if (flaw == "" || flaw == solar.NoPosition) && s.empty(track, record) {
		flaw = EmptyPatch
	}
	if flaw != "" {
		return nil, flaw, nil
	}
	values := make([]float64, len(s.model.Features))
	if flaw, err := s.columns.Fill(ctx, values, &feature.Region{Track: track, Record: record}); flaw != "" || err != nil {
		return nil, flaw, err
	}
	estimated, _ := s.model.Estimate(values)
	predicted := s.model.Predict(values)
	if predicted.Unknown {
		return nil, solar.MissingValue, nil
	}
	return &Prediction{
		Region: s.region(track, record), Values: values, Estimated: estimated,
		Score: predicted.Score, Probability: predicted.Probability, Alarm: predicted.Alarm,
	}, "", nil
}

// empty reports a record without one strong pixel. Its zeros are not scored, as they may be a fault's.
func (s *scorer) empty(track *solar.Track, record int) bool {
	return s.flux >= 0 && track.Row(record)[s.flux] == 0
}

// outOfSight reports whether an unscored region is known to lie beyond the model's angle.
func (s *scorer) outOfSight(track *solar.Track, unscored Unscored) bool {
	if unscored.Reason == solar.BeyondAngle {
		return true
	}
	for record := track.Newest(s.now); record >= 0 && track.Times[record] >= s.now.Add(-outlook.RegionMemory); record-- {
		if track.Flaw(record, math.Inf(1)) == "" {
			return beyond(track.Position(record), track.Times[record].Time(), s.now.Time(), s.model.MaxAngle)
		}
	}
	return false
}

// beyond reports whether a region seen at one time is known to lie past the angle at another.
func beyond(position solar.Position, seen, now time.Time, maxAngle float64) bool {
	return position.Known && position.After(now.Sub(seen)).Angle(now) > maxAngle
}

// faded reports a patch without sunspots that is empty or no longer tracked, and was harmless when last
// scored. The live series ends several such patches each day.
func (s *scorer) faded(track *solar.Track, unscored Unscored, last *Prediction) bool {
	switch {
	case len(unscored.NOAA) > 0 || unscored.Reason != EmptyPatch && unscored.Reason != StaleRecord:
		return false
	case last == nil:
		newest := track.Newest(s.now)
		return s.empty(track, newest) && track.Flaw(newest, math.Inf(1)) != solar.BadQuality
	}
	return last.Probability != nil && *last.Probability < s.negligible
}

func (s *scorer) drivers(values []float64) []Driver {
	drivers := make([]Driver, len(values))
	for i, effect := range s.model.Effects(values) {
		drivers[i] = Driver{Feature: s.model.Features[i], Value: values[i], Effect: effect}
	}
	slices.SortStableFunc(drivers, func(a, b Driver) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	return slices.Clone(drivers[:min(maxDrivers, len(drivers))])
}

func (s *scorer) region(track *solar.Track, record int) Region {
	return Region{HARP: track.HARP, NOAA: track.Regions(s.now), Position: track.Position(record), ObservedAt: track.Times[record].Time()}
}
