package upstream

import (
	"context"
	"fmt"
	"time"
)

// flight is one run of shared work, and for a while its result.
type flight struct {
	live   bool
	cancel context.CancelFunc
	done   chan struct{}

	// The client's lock guards the rest until done is closed.
	callers  int
	finished bool
	// at is on the operator's clock, so that a result also expires when that clock jumps.
	at    time.Time
	keep  time.Duration
	value any
	err   error
}

// Share runs work once for all callers that give the same key while it runs or shortly after. They get the
// same value, so it is read-only. The work is stopped only when every caller has given up.
func Share[T any](ctx context.Context, c *Client, key string, work func(context.Context) (T, error)) (T, error) {
	var none T
	if err := ctx.Err(); err != nil {
		return none, err
	}
	key = fmt.Sprintf("%T %s", none, key)
	f := c.join(ctx, key, func(ctx context.Context) (any, error) { return work(ctx) })
	select {
	case <-f.done:
		if f.err != nil {
			return none, f.err
		}
		return f.value.(T), nil
	case <-ctx.Done():
		c.abandon(key, f)
		return none, ctx.Err()
	}
}

func (c *Client) join(ctx context.Context, key string, work func(context.Context) (any, error)) *flight {
	now := c.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	f := c.flights[key]
	if f == nil || !f.serves(isLive(ctx), now) {
		detached, cancel := context.WithCancel(context.WithoutCancel(ctx))
		f = &flight{live: isLive(ctx), cancel: cancel, done: make(chan struct{})}
		c.flights[key] = f
		go c.fly(detached, key, f, work)
	}
	f.callers++
	return f
}

// serves keeps live callers out of unfinished bulk work, which may be far back in the queue.
func (f *flight) serves(live bool, now time.Time) bool {
	if f.finished {
		return now.Sub(f.at).Abs() < f.keep
	}
	return f.live || !live
}

func (c *Client) fly(ctx context.Context, key string, f *flight, work func(context.Context) (any, error)) {
	defer f.cancel()
	value, err := guarded(func() (any, error) { return work(ctx) })
	now, keep := c.Now(), c.options.ShareFor
	if err != nil {
		keep /= 6
	}
	c.mu.Lock()
	f.value, f.err, f.at, f.keep, f.finished = value, err, now, keep, true
	c.mu.Unlock()
	close(f.done)
	time.AfterFunc(keep, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.forget(key, f)
	})
}

// guarded turns a panic into an error: no caller could recover one from a flight's goroutine.
func guarded[T any](work func() (T, error)) (value T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}

func (c *Client) abandon(key string, f *flight) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f.callers--; f.callers == 0 && !f.finished {
		f.cancel()
		c.forget(key, f)
	}
}

func (c *Client) forget(key string, f *flight) {
	if c.flights[key] == f {
		delete(c.flights, key)
	}
}
