package forecast

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// remembered is how much longer than MaxDataAge a region that has lost its records stays listed as unscored.
const remembered = 9 * time.Hour

// Feeds is where a forecast's inputs come from.
type Feeds struct {
	source.Set
	// MaxDataAge is the age past which a record, or the flare list, is stale.
	MaxDataAge time.Duration
	// AllClearBelow is the whole-disk probability under which the answer can be Clear. Zero means DefaultLimit.
	AllClearBelow float64
}

// Issue forecasts the horizon that starts at the given time. With any error, the answer is Unknown.
func Issue(ctx context.Context, serving *model.Model, feeds Feeds, at time.Time) (Forecast, error) {
	feeds.AllClearBelow = cmp.Or(feeds.AllClearBelow, DefaultLimit(serving.Target))
	f := Forecast{IssuedAt: at, Target: serving.Target, Simulated: serving.Simulated, Features: serving.Features, RegionRate: serving.Rate}
	f.Clearance = Clearance{Answer: Unknown, Reason: Failed, Message: "The forecast could not be completed", Below: feeds.AllClearBelow}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	awaitSpots, awaitFlares := askForSpots(ctx, feeds.Spots, at), askForFlares(ctx, serving, feeds.Flares, at)

	memory := max(feeds.MaxDataAge+remembered, outlook.RegionMemory)
	archive, err := feeds.Sharp.Records(ctx, source.Query{Period: solar.Period{Start: at.Add(-memory), End: at}})
	if err != nil {
		return f, err
	}
	f.Simulated = f.Simulated || archive.Simulated
	spots, flares := awaitSpots(), awaitFlares()
	if invalid.Is(flares.err) {
		return f, flares.err
	}
	if err := ctx.Err(); err != nil {
		return f, err
	}
	f.FlaresKnownUntil, f.Flux = flares.known.End, flares.flux

	tracks := recentTracks(archive, solar.InstantOf(at), memory)
	if !f.judgeData(tracks, archive, spots, feeds.MaxDataAge) {
		f.answer(Unknown, Reason(f.Data), "%s", f.Evidence)
		return f, ErrNotFresh
	}
	regions, err := f.score(ctx, serving, archive, tracks, feeds)
	if err != nil {
		return f, err
	}
	regions.blind = append(regions.blind, f.addUntracked(cmp.Or(spots, f.flaringRegions(flares.past, tracks)), serving.MaxAngle)...)
	f.addNotes(serving)
	if f.addDisk(serving, regions, flares, feeds.MaxDataAge) {
		f.clear(regions.blind, flares, spots, feeds.MaxDataAge)
	}
	return f, nil
}

// recentTracks returns those that have a record within the memory, out of what may be years of them.
func recentTracks(archive *solar.Archive, now solar.Instant, memory time.Duration) []*solar.Track {
	var recent []*solar.Track
	oldest := now.Add(-memory)
	for i := range archive.Tracks {
		track := &archive.Tracks[i]
		if times := track.Times; times[0] <= now && times[len(times)-1] >= oldest && times[track.Newest(now)] >= oldest {
			recent = append(recent, track)
		}
	}
	return recent
}

func (f *Forecast) score(ctx context.Context, serving *model.Model, archive *solar.Archive, tracks []*solar.Track, feeds Feeds) (survey, error) {
	if len(tracks) == 0 {
		return survey{}, nil
	}
	scorer, err := newScorer(serving, archive, feeds, f.IssuedAt)
	if err != nil {
		return survey{}, err
	}
	for _, track := range tracks {
		if err := scorer.add(ctx, f, track); err != nil {
			return survey{}, err
		}
	}
	slices.SortStableFunc(f.Predictions, func(a, b Prediction) int { return cmp.Compare(b.Score, a.Score) })
	return scorer.survey, nil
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
