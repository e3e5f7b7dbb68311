// Package task runs long work in the background, so that a reconcile only ever asks how it stands.
package task

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/go-logr/logr"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

const (
	firstRetry = 5 * time.Second
	lastRetry  = 5 * time.Minute
)

// Runner keeps at most one job for each key.
type Runner[K comparable, T any] struct {
	// Now is the clock that retries are timed by.
	Now func() time.Time
	// Finished is told when a key's job has ended.
	Finished func(K)

	mu      sync.Mutex
	jobs    map[K]*job[T]
	running sync.WaitGroup
	closed  bool
}

// State is how a job stands.
type State[T any] struct {
	// Running is how long the current attempt has taken so far, or zero if none is under way.
	Running time.Duration
	// Step and TimeLeft describe a running attempt. TimeLeft is zero if it is not known.
	Step     progress.Step
	TimeLeft time.Duration
	// Result and Err are those of the last attempt that ended, and stay while it is retried.
	Result T
	Err    error
	// RetryAt is when a failed job is run again. It is zero if only other inputs can help.
	RetryAt time.Time
}

// Succeeded reports whether Result is final.
func (s State[T]) Succeeded() bool { return s.Running == 0 && s.Err == nil }

type job[T any] struct {
	inputs, data string
	cancel       context.CancelFunc
	started      time.Time // zero between attempts
	failures     int
	pace         pace
	state        State[T]
}

// Poll starts the work unless it has been started for these inputs already, and never waits for it.
// Work for other inputs under the same key is stopped. A failure is retried with backoff, unless it is
// marked invalid.
func (r *Runner[K, T]) Poll(ctx context.Context, key K, inputs string, work func(context.Context) (T, error)) State[T] {
	return r.Follow(ctx, key, inputs, "", work)
}

// Follow is Poll for work on data that may change faster than the work can be done. A change of data does not stop
// it: its result is returned once, and the next call starts on the new data. A failure on other data is dropped.
func (r *Runner[K, T]) Follow(ctx context.Context, key K, inputs, data string, work func(context.Context) (T, error)) State[T] {
	r.mu.Lock()
	defer r.mu.Unlock()
	current := r.jobs[key]
	outdated := current != nil && current.started.IsZero() && current.data != data
	switch {
	case current == nil || current.inputs != inputs || outdated && current.state.Err != nil:
		r.forget(key)
		current = &job[T]{inputs: inputs, data: data}
		if r.jobs == nil {
			r.jobs = map[K]*job[T]{}
		}
		r.jobs[key] = current
		r.start(ctx, key, current, work)
	case outdated:
		r.forget(key)
	case current.started.IsZero() && current.retryIsDue(r.Now()):
		r.start(ctx, key, current, work)
	}
	state := current.state
	if !current.started.IsZero() {
		state.Running = max(time.Since(current.started), time.Nanosecond)
		state.Step, state.TimeLeft = current.pace.step, current.pace.timeLeft()
	}
	return state
}

// retryIsDue does not trust a time that is further off than any backoff, as the clock was then set back.
func (j *job[T]) retryIsDue(now time.Time) bool {
	wait := j.state.RetryAt.Sub(now)
	return !j.state.RetryAt.IsZero() && (wait <= 0 || wait > lastRetry)
}

func (r *Runner[K, T]) start(ctx context.Context, key K, j *job[T], work func(context.Context) (T, error)) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	j.cancel, j.started, j.pace = cancel, time.Now(), pace{}
	if r.closed {
		return
	}
	ctx = progress.Listen(ctx, func(step progress.Step) {
		r.mu.Lock()
		defer r.mu.Unlock()
		j.pace.record(step, time.Now())
	})
	r.running.Go(func() {
		defer cancel()
		var result T
		err := Guard(func() (err error) { result, err = work(ctx); return err })
		if bug, ok := errors.AsType[*PanicError](err); ok {
			logr.FromContextOrDiscard(ctx).Error(err, "A job panicked", "stack", string(bug.Stack))
		}
		if ctx.Err() != nil {
			return // stopped on purpose, so nobody waits for it
		}
		r.mu.Lock()
		j.started, j.state = time.Time{}, State[T]{Result: result, Err: err}
		if err != nil && !invalid.Is(err) {
			j.state.RetryAt = r.Now().Add(min(firstRetry<<min(j.failures, 10), lastRetry))
			j.failures++
		}
		r.mu.Unlock()
		r.Finished(key)
	})
}

// Forget stops a key's job and drops its result.
func (r *Runner[K, T]) Forget(key K) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.forget(key)
}

func (r *Runner[K, T]) forget(key K) {
	if old := r.jobs[key]; old != nil {
		old.cancel()
		delete(r.jobs, key)
	}
}

// Close stops every job and waits for them.
func (r *Runner[K, T]) Close() {
	r.mu.Lock()
	r.closed = true
	for key := range r.jobs {
		r.forget(key)
	}
	r.mu.Unlock()
	r.running.Wait()
}
