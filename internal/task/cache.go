package task

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
	"weak"

	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// minEntryBytes is charged for each result, so that many small ones stay few.
const minEntryBytes = 256 << 10

// Cache runs work once for all who ask, and keeps the result for a while. Unlike with package singleflight, the
// work belongs to no one caller: it reports progress to all who wait, and stops when the last has left.
type Cache[K comparable, V any] struct {
	// Keep is how long a value is kept after its last use, and KeepFailure how long an error is.
	Keep, KeepFailure time.Duration
	// Clock, if set, makes results go stale: they expire by their age on that clock, however often they are used.
	Clock func() time.Time
	// Budget, if set, bounds the bytes kept. The results that were used least recently go first.
	Budget int

	mu      sync.Mutex
	flights map[K]*flight[V]
	uses    int
}

// Request names what is wanted from a Cache.
type Request[K comparable] struct {
	Key K
	// Version tells a key's contents apart. Only the one that was asked for last is kept.
	Version string
	// Urgent callers do not wait for work that others began, as it may be far back in a queue.
	Urgent bool
}

// flight is one run of shared work, and then its result.
type flight[V any] struct {
	version string
	urgent  bool
	cancel  context.CancelFunc
	done    chan struct{}
	waiters map[*context.Context]bool
	lastUse int

	value V
	bytes int
	err   error
	// expiry is nil until the result is kept.
	expiry *time.Timer
	keep   time.Duration
	madeAt time.Time
}

// Get returns the result of work, which also gives its size in bytes. The value is shared, and so read-only.
func (c *Cache[K, V]) Get(ctx context.Context, request Request[K], work func(context.Context) (V, int, error)) (none V, err error) {
	if err := ctx.Err(); err != nil {
		return none, err
	}
	f := c.join(&ctx, request, work)
	defer c.leave(&ctx, request.Key, f)
	select {
	case <-f.done:
		if f.err != nil {
			return none, f.err
		}
		return f.value, nil
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// Forget drops a key's result.
func (c *Cache[K, V]) Forget(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.forget(key)
}

func (c *Cache[K, V]) forget(key K) {
	if f := c.flights[key]; f != nil && f.expiry != nil {
		f.expiry.Stop()
	}
	delete(c.flights, key)
}

func (c *Cache[K, V]) join(waiter *context.Context, request Request[K], work func(context.Context) (V, int, error)) *flight[V] {
	c.mu.Lock()
	defer c.mu.Unlock()
	f := c.flights[request.Key]
	if f == nil || !c.serves(f, request) {
		ctx, cancel := context.WithCancel(context.WithoutCancel(*waiter))
		f = &flight[V]{version: request.Version, urgent: request.Urgent, cancel: cancel, done: make(chan struct{}), waiters: map[*context.Context]bool{}}
		if c.forget(request.Key); c.flights == nil {
			c.flights = map[K]*flight[V]{}
		}
		c.flights[request.Key] = f
		go c.run(ctx, request.Key, f, work)
	} else if f.expiry != nil && c.Clock == nil {
		f.expiry.Reset(f.keep)
	}
	c.uses++
	f.waiters[waiter], f.lastUse = true, c.uses
	return f
}

func (c *Cache[K, V]) serves(f *flight[V], request Request[K]) bool {
	if f.expiry == nil {
		return f.version == request.Version && (f.urgent || !request.Urgent)
	}
	return f.version == request.Version && (c.Clock == nil || c.Clock().Sub(f.madeAt).Abs() < f.keep)
}

func (c *Cache[K, V]) leave(waiter *context.Context, key K, f *flight[V]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if delete(f.waiters, waiter); len(f.waiters) == 0 {
		f.cancel()
		if f.expiry == nil && c.flights[key] == f {
			c.forget(key)
		}
	}
}

func (c *Cache[K, V]) run(ctx context.Context, key K, f *flight[V], work func(context.Context) (V, int, error)) {
	defer close(f.done)
	ctx = progress.Listen(ctx, func(step progress.Step) {
		c.mu.Lock()
		waiters := slices.Collect(maps.Keys(f.waiters))
		c.mu.Unlock()
		for _, waiter := range waiters {
			progress.Report(*waiter, step.Name, step.Done, step.Total)
		}
	})
	f.err = Guard(func() (err error) { f.value, f.bytes, err = work(ctx); return err })

	c.mu.Lock()
	defer c.mu.Unlock()
	if f.keep = c.Keep; f.err != nil {
		f.keep = c.KeepFailure
	}
	if c.flights[key] != f {
		return
	}
	if f.keep == 0 || c.Budget > 0 && f.bytes > c.Budget {
		c.forget(key)
		return
	}
	if c.Clock != nil {
		f.madeAt = c.Clock()
	}
	// The timer must not keep alive a cache that its owner has dropped.
	owner := weak.Make(c)
	f.expiry = time.AfterFunc(f.keep, func() {
		if c := owner.Value(); c != nil {
			c.Forget(key)
		}
	})
	if c.Budget > 0 {
		c.trim()
	}
}

// trim keeps as many of the most recently used results as the budget holds.
func (c *Cache[K, V]) trim() {
	spent := 0
	for _, key := range slices.SortedFunc(maps.Keys(c.flights), func(a, b K) int { return c.flights[b].lastUse - c.flights[a].lastUse }) {
		if f := c.flights[key]; f.expiry != nil {
			if spent += max(f.bytes, minEntryBytes); spent > c.Budget {
				c.forget(key)
			}
		}
	}
}
