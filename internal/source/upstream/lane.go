package upstream

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/semaphore"
)

// laneKey includes the host so that a failing mirror does not slow the public service.
type laneKey struct {
	service Service
	host    string
}

// lane lets one request at a time through to a service. A live one waits behind at most one that is not.
type lane struct {
	liveWait time.Duration
	// wire is held for the length of a request. Other than live ones must hold bulk before they may queue for it.
	wire, bulk *semaphore.Weighted

	mu         sync.Mutex
	bulkOnWire bool
	backoff    backoff.ExponentialBackOff
	failures   int
	// pausedUntil is our own backoff, and askedUntil the service's Retry-After.
	pausedUntil, askedUntil time.Time
}

func (c *Client) laneOf(request Request) *lane {
	key := laneKey{request.Service, hostPort(request.URL)}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lanes[key] == nil {
		c.lanes[key] = &lane{liveWait: c.options.LiveWait, wire: semaphore.NewWeighted(1), bulk: semaphore.NewWeighted(1), backoff: backoff.ExponentialBackOff{
			InitialInterval: c.options.Backoff, MaxInterval: c.options.MaxBackoff, Multiplier: 2, RandomizationFactor: 0.2,
		}}
	}
	return c.lanes[key]
}

// enter waits for the caller's turn. After a nil result the caller must leave.
func (l *lane) enter(ctx context.Context) error {
	if isLive(ctx) {
		return l.takeWire(ctx)
	}
	err := l.bulk.Acquire(ctx, 1)
	if err == nil {
		if err = l.takeWire(ctx); err != nil {
			l.bulk.Release(1)
		}
	}
	return err
}

// takeWire sits out any pause off the wire, and looks again each second, since a success ends the pause.
func (l *lane) takeWire(ctx context.Context) error {
	for {
		if err := l.wire.Acquire(ctx, 1); err != nil {
			return err
		}
		l.mu.Lock()
		pause := time.Until(l.askedUntil)
		// A failure may be one tenant's bad request, so live work backs off only before its own retries.
		if l.bulkOnWire = !isLive(ctx); l.bulkOnWire {
			pause = max(pause, time.Until(l.pausedUntil))
		}
		l.mu.Unlock()
		if pause <= 0 {
			return nil
		}
		l.wire.Release(1)
		if isLive(ctx) && pause > l.liveWait {
			return fmt.Errorf("the service asked for a pause, which ends in %s", pause.Round(time.Second))
		}
		sleep(ctx, min(pause, time.Second))
	}
}

// leave ends a turn, and returns how many requests in a row have now failed.
func (l *lane) leave(result attempt) (failures int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if result.retryAfter > 0 {
		l.askedUntil = time.Now().Add(result.retryAfter)
	}
	switch {
	case result.outcome == OK:
		l.failures, l.pausedUntil = 0, time.Time{}
		l.backoff.Reset()
	case result.transient:
		l.failures++
		l.pausedUntil = time.Now().Add(l.backoff.NextBackOff())
	}
	if l.wire.Release(1); l.bulkOnWire {
		l.bulk.Release(1)
	}
	return l.failures
}

// rest sits out the start of the pause, outside the queue, before live work is tried again.
func (l *lane) rest(ctx context.Context) {
	l.mu.Lock()
	pause := min(time.Until(l.pausedUntil), l.liveWait)
	l.mu.Unlock()
	sleep(ctx, pause)
}

func sleep(ctx context.Context, pause time.Duration) {
	select {
	case <-time.After(pause):
	case <-ctx.Done():
	}
}
