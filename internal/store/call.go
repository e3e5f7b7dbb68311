package store

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"golang.org/x/sync/semaphore"
)

// slowestRate, in bytes a second, is what a transfer must reach to meet its deadline.
const slowestRate = 1 << 20

// An allowance starts a call's deadline afresh, with time to move so many bytes.
type allowance func(bytes int64)

var errSilent = errors.New("it did not answer in time")

// call runs work in a slot and under a deadline. It does not wait for work that overruns, since a system
// call on a dead network volume cannot be interrupted; that work keeps its slot, so it cannot pile up.
func call[T any](ctx context.Context, space Space, slots *semaphore.Weighted, key string,
	work func(context.Context, allowance) (T, error),
) (result T, err error) {
	if !space.contains(key) {
		return result, fmt.Errorf("%q is not a key, and so is %w", key, ErrMissing)
	}
	store := space.store
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	deadline := time.AfterFunc(3*store.patience, func() { cancel(errSilent) }) // a burst makes a long queue
	defer deadline.Stop()
	allow := func(bytes int64) { deadline.Reset(store.patience + time.Duration(bytes/slowestRate)*time.Second) }

	type answer struct {
		value T
		err   error
	}
	answered := make(chan answer, 1)
	if slots.Acquire(ctx, 1) == nil {
		allow(0)
		go func() {
			defer slots.Release(1)
			value, err := work(ctx, allow)
			answered <- answer{value, err}
		}()
	}
	select {
	case got := <-answered:
		if got.err == nil {
			return got.value, nil
		}
		err = store.backend.explain(got.err)
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if errors.Is(err, ErrMissing) || errors.Is(err, ErrExists) {
		return result, fmt.Errorf("%s is %w", key, err)
	}
	return result, fmt.Errorf("%w on %s: %w", ErrFailed, key, err)
}

// rootCause drops the layers of an error that name paths, addresses and requests.
func rootCause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
