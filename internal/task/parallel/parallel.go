// Package parallel spreads independent jobs over the cores.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/flare-operator/flare-operator/internal/task"
)

// For calls work once for each index below n, on up to GOMAXPROCS goroutines, the caller's among
// them. Indexes are handed out in order as goroutines come free, and calls may nest.
//
// No job starts after one has failed or ctx has ended, and For returns only when the started ones
// have. The error is that of the lowest failed index, so it does not depend on the number of cores.
// A panic in work becomes an error.
func For(ctx context.Context, n int, work func(i int) error) error {
	l := &loop{n: n, work: work}
	var others sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(func() { l.drain(ctx) })
	}
	l.drain(ctx)
	others.Wait()
	return cmp.Or(l.err, ctx.Err())
}

type loop struct {
	n    int
	work func(i int) error
	next atomic.Int64

	mu       sync.Mutex
	err      error
	failedAt int
}

func (l *loop) drain(ctx context.Context) {
	for ctx.Err() == nil {
		i := int(l.next.Add(1) - 1)
		if i >= l.n {
			return
		}
		if err := task.Guard(func() error { return l.work(i) }); err != nil {
			l.fail(i, err)
		}
	}
}

func (l *loop) fail(i int, err error) {
	l.next.Store(int64(l.n))
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil || i < l.failedAt {
		l.err, l.failedAt = err, i
	}
}

// Blocks is For on runs of size indexes, each from start up to end. The last run may be shorter.
func Blocks(ctx context.Context, n, size int, work func(start, end int)) error {
	return For(ctx, (n+size-1)/size, func(block int) error {
		work(block*size, min((block+1)*size, n))
		return nil
	})
}

// All is For on a few different jobs.
func All(ctx context.Context, jobs ...func() error) error {
	return For(ctx, len(jobs), func(i int) error { return jobs[i]() })
}
