package upstream

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// laneKey includes the host so that a failing mirror does not slow the public service.
type laneKey struct {
	service Service
	host    string
}

// lane lets one request at a time through to a service: live ones first, and otherwise in order of arrival.
type lane struct {
	liveWait time.Duration

	mu         sync.Mutex
	busy       bool
	live, bulk []chan error
	timer      *time.Timer
	backoff    backoff.ExponentialBackOff
	failures   int
	// pausedUntil is our own backoff, and askedUntil the service's Retry-After.
	pausedUntil, askedUntil time.Time
}

func (c *Client) lane(key laneKey) *lane {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lanes[key] == nil {
		c.lanes[key] = &lane{liveWait: c.options.LiveWait, backoff: backoff.ExponentialBackOff{
			InitialInterval: c.options.Backoff, MaxInterval: c.options.MaxBackoff, Multiplier: 2, RandomizationFactor: 0.2,
		}}
	}
	return c.lanes[key]
}

// enter waits for the caller's turn. After a nil result the caller must leave.
func (l *lane) enter(ctx context.Context) error {
	queue := &l.bulk
	if isLive(ctx) {
		queue = &l.live
	}
	turn := make(chan error, 1)
	l.update(func() { *queue = append(*queue, turn) })
	select {
	case err := <-turn:
		return err
	case <-ctx.Done():
		l.update(func() {
			if at := slices.Index(*queue, turn); at >= 0 {
				*queue = slices.Delete(*queue, at, at+1)
			} else if <-turn == nil {
				l.busy = false
			}
		})
		return ctx.Err()
	}
}

// leave ends a turn, and returns how many requests in a row have now failed.
func (l *lane) leave(result attempt) (failures int) {
	l.update(func() {
		l.busy = false
		now := time.Now()
		if result.retryAfter > 0 {
			l.askedUntil = now.Add(result.retryAfter)
		}
		switch {
		case result.outcome == OK:
			l.failures, l.pausedUntil = 0, time.Time{}
			l.backoff.Reset()
		case result.transient:
			l.failures++
			l.pausedUntil = now.Add(l.backoff.NextBackOff())
		}
		failures = l.failures
	})
	return failures
}

// rest sits out the start of the pause, outside the queue, before live work is tried again.
func (l *lane) rest(ctx context.Context) {
	l.mu.Lock()
	pause := min(time.Until(l.pausedUntil), l.liveWait)
	l.mu.Unlock()
	select {
	case <-time.After(pause):
	case <-ctx.Done():
	}
}

// update makes a change, and then gives a turn to whoever is due one.
func (l *lane) update(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
	if l.timer != nil {
		l.timer.Stop()
	}
	asked := time.Until(l.askedUntil)
	if asked > l.liveWait {
		for _, turn := range l.live {
			turn <- fmt.Errorf("the service asked for a pause, which ends in %s", asked.Round(time.Second))
		}
		l.live = nil
	}
	queue, pause := &l.bulk, time.Until(l.pausedUntil)
	if len(l.live) > 0 {
		// The failure may be one tenant's bad request, so live work pauses only before its own retries.
		queue, pause = &l.live, 0
	}
	if l.busy || len(*queue) == 0 {
		return
	}
	if wait := max(pause, asked); wait > 0 {
		l.timer = time.AfterFunc(wait, func() { l.update(func() {}) })
		return
	}
	l.busy = true
	(*queue)[0] <- nil
	*queue = (*queue)[1:]
}
