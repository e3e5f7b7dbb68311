package task

import (
	"context"
	"sync"

	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// Lane bounds how many jobs of one sort run at once, and so how much memory they take. A tenant's further jobs
// wait outside its queue, so that tenants take turns however much one of them asks for.
type Lane struct {
	room  slots
	share int
	// tenants has the slots of each.
	tenants sync.Map
}

// NewLane has room for so many jobs. Each tenant may have up to share of them running or queued.
// With a share below the room, no one tenant can keep the others waiting.
func NewLane(room, share int) *Lane { return &Lane{room: make(slots, room), share: share} }

// Enter waits for room. Call leave when the work is done.
func (l *Lane) Enter(ctx context.Context, tenant string) (leave func(), err error) {
	found, _ := l.tenants.LoadOrStore(tenant, make(slots, l.share))
	own := found.(slots)
	if err := own.take(ctx); err != nil {
		return nil, err
	}
	if err := l.room.take(ctx); err != nil {
		<-own
		return nil, err
	}
	return func() { <-l.room; <-own }, nil
}

type slots chan struct{}

func (s slots) take(ctx context.Context) error {
	if len(s) == cap(s) {
		progress.Report(ctx, "waiting for other objects' work", 0, 0)
	}
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
