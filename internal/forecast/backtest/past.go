package backtest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
)

const (
	// The leads are how long before the first slot the sources are read, besides the data's age and the horizon.
	sharpLead = outlook.RegionMemory
	flareLead = outlook.FlareMemory
)

// past is the sources' answers for a whole period. It serves each forecast as a source.Sharp and a source.Flares.
type past struct {
	archive *solar.Archive
	flares  solar.FlareList
	delay   time.Duration
	// The sources were read from these times on.
	sharpFrom, flaresFrom time.Time
}

func readPast(ctx context.Context, plan Plan, first, last time.Time) (*past, error) {
	horizon := plan.Model.Target.Horizon
	p := &past{delay: plan.Delay, sharpFrom: first.Add(-plan.Feeds.MaxDataAge - sharpLead), flaresFrom: first.Add(-horizon - flareLead)}
	var err error
	if p.archive, err = plan.Feeds.Sharp.Records(ctx, source.Query{Period: solar.Period{Start: p.sharpFrom, End: last}}); err != nil {
		return nil, err
	}
	// A forecast looks a day ahead for a flare that has begun, whatever the horizon.
	p.flares, err = plan.Feeds.Flares.Flares(ctx, solar.Period{Start: p.flaresFrom, End: last.Add(horizon + 24*time.Hour)})
	p.flares.Flux = nil // with it, a forecast would take later flares to have happened
	return p, err
}

// Records gives what had arrived by the end of the query, which is the time of the forecast.
func (p *past) Records(_ context.Context, query source.Query) (*solar.Archive, error) {
	if query.Period.Start.Before(p.sharpFrom) {
		return nil, fmt.Errorf("internal error: a forecast needs SHARP records from before %s", p.sharpFrom.Format(time.RFC3339))
	}
	since, by := solar.InstantOf(query.Period.Start), solar.InstantOf(query.Period.End.Add(-p.delay))
	arrived := &solar.Archive{Features: p.archive.Features, Simulated: p.archive.Simulated}
	for i := range p.archive.Tracks {
		if track := &p.archive.Tracks[i]; track.Times[0] <= by && track.Times[len(track.Times)-1] >= since {
			arrived.Tracks = append(arrived.Tracks, upTo(*track, by))
		}
	}
	return arrived, nil
}

// upTo cuts a track short without copying its records.
func upTo(track solar.Track, by solar.Instant) solar.Track {
	n := track.Newest(by) + 1
	track.Values = track.Values[:len(track.Values)/len(track.Times)*n]
	track.Times = track.Times[:n]
	if track.Positions != nil {
		track.Positions = track.Positions[:n]
	}
	if track.Quality != nil {
		track.Quality = track.Quality[:n]
	}
	if late := slices.IndexFunc(track.Numbers, func(number solar.Numbering) bool { return number.Since > by }); late >= 0 {
		track.Numbers = track.Numbers[:late]
	}
	return track
}

// Flares gives the whole list, as a file does: a forecast itself ignores what came later.
func (p *past) Flares(_ context.Context, period solar.Period) (solar.FlareList, error) {
	if period.Start.Before(p.flaresFrom) {
		return solar.FlareList{}, fmt.Errorf("internal error: a forecast needs flares from before %s", p.flaresFrom.Format(time.RFC3339))
	}
	return p.flares, nil
}
