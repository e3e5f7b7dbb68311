// Package progress lets long work say how far it is to whoever started it.
package progress

import (
	"context"
	"sync"
)

// Step is the state of one stage of long work.
type Step struct {
	// Name says what is being done, such as "fetching SHARP keywords".
	Name string
	// Done and Total count the stage's units. Total is 0 when unknown.
	Done, Total int
}

type listenerKey struct{}

// Listen returns a context whose reports go to listener, possibly from several goroutines at once.
func Listen(ctx context.Context, listener func(Step)) context.Context {
	return context.WithValue(ctx, listenerKey{}, listener)
}

// Report tells the context's listener, if there is one, that done of total units are finished.
func Report(ctx context.Context, name string, done, total int) {
	if listener, ok := ctx.Value(listenerKey{}).(func(Step)); ok {
		listener(Step{Name: name, Done: done, Total: total})
	}
}

// Counter returns a function that reports so many more units as finished. Several goroutines may call it.
func Counter(ctx context.Context, name string, total int) (advance func(units int)) {
	var mu sync.Mutex
	var done int
	return func(units int) {
		mu.Lock()
		defer mu.Unlock()
		done += units
		Report(ctx, name, done, total)
	}
}
