package files

import (
	"context"
	"slices"
	"sync"
	"time"
	"weak"

	"github.com/flare-operator/flare-operator/internal/task/parallel"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// cache shares work in flight and keeps the latest results. Unlike with package singleflight, the work
// belongs to no one caller: it reports progress to all who wait, and stops when the last has left.
type cache struct {
	limit int

	mu      sync.Mutex
	flights map[string]*flight
	kept    []*flight // least recently used first
}

type flight struct {
	// key names the content. Of the results for one subject, only the newest is kept.
	key, subject string
	cancel       context.CancelFunc
	done         chan struct{}
	waiters      map[chan progress.Step]struct{}

	value any
	size  int
	err   error
	// expiry forgets a result that is kept.
	expiry *time.Timer
}

// keepFor is how long an unused result is kept: long enough for objects that are applied together.
const keepFor = time.Minute

// minEntryBytes is charged for each entry, so that many small results stay few.
const minEntryBytes = 256 << 10

func (c *cache) get(ctx context.Context, key, subject string, work func(context.Context) (any, int, error)) (any, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	steps := make(chan progress.Step, 1)
	f := c.join(key, subject, steps, work)
	defer c.leave(f, steps)
	for {
		select {
		case step := <-steps:
			progress.Report(ctx, step.Name, step.Done, step.Total)
		case <-f.done:
			return f.value, f.err
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (c *cache) join(key, subject string, steps chan progress.Step, work func(context.Context) (any, int, error)) *flight {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.kept, func(f *flight) bool { return f.key == key }); i >= 0 {
		f := c.kept[i]
		c.kept = append(slices.Delete(c.kept, i, i+1), f)
		f.expiry.Reset(keepFor)
		return f
	}
	f := c.flights[key]
	if f == nil {
		ctx, cancel := context.WithCancel(context.Background())
		f = &flight{key: key, subject: subject, cancel: cancel, done: make(chan struct{}), waiters: map[chan progress.Step]struct{}{}}
		if c.flights == nil {
			c.flights = map[string]*flight{}
		}
		c.flights[key] = f
		go c.run(progress.Listen(ctx, func(step progress.Step) { c.tell(f, step) }), f, work)
	}
	f.waiters[steps] = struct{}{}
	return f
}

func (c *cache) leave(f *flight, steps chan progress.Step) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(f.waiters, steps)
	if len(f.waiters) == 0 {
		c.land(f)
	}
}

func (c *cache) land(f *flight) {
	f.cancel()
	if c.flights[f.key] == f {
		delete(c.flights, f.key)
	}
}

func (c *cache) tell(f *flight, step progress.Step) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for steps := range f.waiters {
		select {
		case steps <- step:
		default:
		}
	}
}

func (c *cache) run(ctx context.Context, f *flight, work func(context.Context) (any, int, error)) {
	defer close(f.done)
	// A loop of one, for its turning of a panic into an error.
	f.err = parallel.For(ctx, 1, func(int) (err error) {
		f.value, f.size, err = work(ctx)
		return err
	})
	c.mu.Lock()
	defer c.mu.Unlock()
	c.land(f)
	c.forget(func(old *flight) bool { return old.subject == f.subject && old.key != f.key })
	if f.err != nil || f.size > c.limit {
		return
	}
	// The timer must not keep alive a cache that its owner has dropped.
	owner, key := weak.Make(c), f.key
	f.expiry = time.AfterFunc(keepFor, func() {
		if c := owner.Value(); c != nil {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.forget(func(old *flight) bool { return old.key == key })
		}
	})
	c.kept = append(c.kept, f)
	excess := -c.limit
	for _, kept := range c.kept {
		excess += max(kept.size, minEntryBytes)
	}
	c.forget(func(old *flight) bool {
		over := excess > 0
		excess -= max(old.size, minEntryBytes)
		return over
	})
}

// forget asks about each kept result, the least recently used first.
func (c *cache) forget(unwanted func(*flight) bool) {
	var kept []*flight
	for _, f := range c.kept {
		if unwanted(f) {
			f.expiry.Stop()
		} else {
			kept = append(kept, f)
		}
	}
	c.kept = kept
}
