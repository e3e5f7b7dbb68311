package jobs

import (
	"context"

	"github.com/flare-operator/flare-operator/internal/progress"
)

// Lane bounds how many jobs of one sort run at once, and so how much memory they take. Its capacity is the bound.
type Lane chan struct{}

// Enter waits for room. Call leave when the work is done.
func (l Lane) Enter(ctx context.Context) (leave func(), err error) {
	if len(l) == cap(l) {
		progress.Report(ctx, "waiting for other objects' work", 0, 0)
	}
	select {
	case l <- struct{}{}:
		return func() { <-l }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
