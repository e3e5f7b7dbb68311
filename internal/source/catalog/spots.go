package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

// ErrDropped is wrapped by a live feed that is asked for days before its first.
var ErrDropped = errors.New("it does not reach so far back")

// DescribeSpots sums up a report in a few words.
func DescribeSpots(report solar.SpotReport) string {
	return fmt.Sprintf("%d with spots on %s", len(report.Groups), report.Day.Format(time.DateOnly))
}

// JoinedSpots is a source.Spots that takes from an archive the days that a live feed has dropped.
type JoinedSpots struct {
	Feed, Archive source.Spots
	// Kept is how far back from Now the feed reaches.
	Kept time.Duration
	Now  func() time.Time
}

// Spots asks only the sources that the period needs.
func (j JoinedSpots) Spots(ctx context.Context, period solar.Period) (solar.SpotReports, error) {
	// The feed's part starts at a midnight, and the archive's ends a second before it.
	seam := j.Now().Add(-j.Kept).Truncate(24 * time.Hour)
	if !period.End.IsZero() && period.End.Before(seam) {
		return j.Archive.Spots(ctx, period)
	}
	early, late := solar.Period{Start: period.Start, End: seam.Add(-time.Second)}, solar.Period{Start: solar.Later(seam, period.Start), End: period.End}
	recent, err := j.Feed.Spots(ctx, late)
	switch {
	case errors.Is(err, ErrDropped): // the clock was set to a time in the past
		return j.Archive.Spots(ctx, period)
	case err != nil || !period.Start.Before(seam):
		return recent, err
	}
	old, err := j.Archive.Spots(ctx, early)
	// The archive may well lack the one or two days that a period needs of it.
	if err != nil && !errors.Is(err, upstream.ErrNotFound) {
		return nil, err
	}
	return slices.Concat(old.Within(early), recent.Within(late)), nil
}
