package forecast

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// scorer turns a track into a prediction, through the same feature code that built the training rows.
type scorer struct {
	model   *model.Model
	columns *dataset.Columns
	// A record is fresh from oldest up to now.
	oldest, now solar.Instant
}

func newScorer(serving *model.Model, archive *solar.Archive, feeds Feeds, at time.Time) (*scorer, error) {
	columns, err := dataset.NewColumns(archive, serving.Features, feeds.Maps)
	if err != nil {
		return nil, fmt.Errorf("the model needs a feature that this source cannot give: %w", err)
	}
	now := solar.InstantOf(at)
	return &scorer{model: serving, columns: columns, oldest: now.Add(-feeds.MaxDataAge), now: now}, nil
}

// add scores a region from its newest usable record, or lists it as unscored, unless it is long gone.
func (s *scorer) add(ctx context.Context, forecast *Forecast, track *solar.Track) error {
	newest := track.Newest(s.now)
	if newest < 0 || track.Times[newest] < s.oldest.Add(-remembered) {
		return nil
	}
	values := make([]float64, len(s.model.Features))
	var why solar.Reason
	for record := newest; record >= 0 && track.Times[record] >= s.oldest; record-- {
		flaw := s.columns.Flaw(track, record, s.model.MaxAngle)
		if flaw == "" {
			var err error
			if flaw, err = s.columns.Fill(ctx, values, track, record); err != nil {
				return err
			}
		}
		if flaw == "" {
			if predicted := s.model.Predict(values); !predicted.Unknown {
				forecast.Predictions = append(forecast.Predictions, Prediction{
					Region: s.region(track, record), Values: values, Score: predicted.Score, Probability: predicted.Probability, Alarm: predicted.Alarm,
				})
				return nil
			}
			flaw = solar.MissingValue
		}
		if why == "" || why == solar.BadQuality { // a bad slot says nothing about the region itself
			why = flaw
		}
	}
	forecast.Unscored = append(forecast.Unscored, Unscored{Region: s.region(track, newest), Reason: cmp.Or(why, StaleRecord)})
	return nil
}

func (s *scorer) region(track *solar.Track, record int) Region {
	return Region{HARP: track.HARP, NOAA: track.Regions(s.now), Position: track.Position(record), ObservedAt: track.Times[record].Time()}
}
