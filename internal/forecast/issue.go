package forecast

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
)

// remembered is how much longer than MaxDataAge a region that has lost its records stays listed as unscored.
const remembered = 9 * time.Hour

// Feeds is where a forecast's inputs come from.
type Feeds struct {
	Sharp  source.Sharp
	Flares source.Flares
	// Maps and Spots may be nil. A failure of Spots blocks nothing.
	Maps  source.Maps
	Spots source.Spots
	// MaxDataAge is the age past which a record is stale.
	MaxDataAge time.Duration
	// AllClearBelow is the whole-disk probability under which the answer can be Clear.
	AllClearBelow float64
}

// Issue forecasts the horizon that starts at the given time.
func Issue(ctx context.Context, serving *model.Model, feeds Feeds, at time.Time) (Forecast, error) {
	forecast := Forecast{IssuedAt: at, Target: serving.Target, Simulated: serving.Simulated, Features: serving.Features}
	spots := askForSpots(ctx, feeds.Spots, at)
	archive, err := feeds.Sharp.Records(ctx, source.Query{Period: solar.Period{Start: at.Add(-feeds.MaxDataAge - remembered), End: at}})
	if err != nil {
		return forecast, err
	}
	forecast.Simulated = forecast.Simulated || archive.Simulated
	report := spots()
	if !forecast.judgeData(archive, report, feeds.MaxDataAge) {
		return forecast, ErrNotFresh
	}
	if err := forecast.score(ctx, serving, archive, feeds); err != nil {
		return forecast, err
	}
	forecast.addUntracked(report)
	forecast.addNotes(serving)
	return forecast, nil
}

func (f *Forecast) score(ctx context.Context, serving *model.Model, archive *solar.Archive, feeds Feeds) error {
	if len(archive.Tracks) == 0 {
		return nil
	}
	scorer, err := newScorer(serving, archive, feeds, f.IssuedAt)
	if err != nil {
		return err
	}
	for i := range archive.Tracks {
		if err := scorer.add(ctx, f, &archive.Tracks[i]); err != nil {
			return err
		}
	}
	slices.SortStableFunc(f.Predictions, func(a, b Prediction) int { return cmp.Compare(b.Score, a.Score) })
	return nil
}

func (f *Forecast) addNotes(serving *model.Model) {
	if !serving.Calibrated() {
		f.Notes = append(f.Notes, "The model was validated under the paper's protocol, so it gives scores and not probabilities. "+
			"Expect far more false alarms than its skill suggests.")
	}
	if f.Target.Scale == solar.ScaleAsReported && !f.IssuedAt.Before(solar.ScaleChange) {
		f.Notes = append(f.Notes, fmt.Sprintf("The model's classes are on the AsReported scale. If it learnt from flares before December 2019, "+
			"its %s is today's %s, so it under-forecasts; use target.scale: Current.",
			f.Target.Class, f.Target.Class.Convert(solar.ScaleAsReported, solar.ScaleCurrent, time.Time{})))
	}
}
