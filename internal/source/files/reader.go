// Package files reads SHARP records, flare lists, sunspot reports and labelled tables from the data directory.
package files

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
	"github.com/flare-operator/flare-operator/internal/task"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/memory"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// cacheBytes bounds what a Reader keeps, as does the memory limit. It holds a solar cycle of 12-minute records of numbered regions.
const cacheBytes = 320 << 20

const maxFiles = 50_000

// Reader parses files once for all who ask, until the files change or nobody has asked for a minute.
// It is safe for concurrent use. What it returns is shared, and must not be changed.
type Reader struct {
	dir    *datadir.Dir
	cache  *task.Cache[string, any]
	layout tabular.Layout
}

// NewReader reads from dir, which may be nil if there is no data directory.
func NewReader(dir *datadir.Dir) *Reader {
	return &Reader{dir: dir, cache: &task.Cache[string, any]{Keep: time.Minute, Budget: min(cacheBytes, memory.Limit()/6)}}
}

// With returns a Reader for files of the given layout, which shares this one's cache.
func (r *Reader) With(layout tabular.Layout) *Reader {
	return &Reader{dir: r.dir, cache: r.cache, layout: layout}
}

// load returns the cached result of parse, which also gives the result's size in bytes.
func load[T any](ctx context.Context, r *Reader, kind string, patterns []string, parse func(context.Context) (T, int, error)) (T, error) {
	var none T
	fingerprint, err := r.dir.Fingerprint(patterns)
	if err != nil {
		return none, err
	}
	request := task.Request[string]{Key: fmt.Sprintf("%s %q %q", kind, patterns, r.layout), Version: fingerprint}
	value, err := r.cache.Get(ctx, request, func(ctx context.Context) (any, int, error) {
		return parse(ctx)
	})
	if err != nil {
		return none, err
	}
	return value.(T), nil
}

// eachFile reads the matching files side by side, and returns the results in order of name.
func eachFile[T any](ctx context.Context, dir *datadir.Dir, patterns []string, step string,
	read func(name string, file tabular.File) (T, error),
) ([]T, error) {
	names, err := dir.LargestFirst(patterns)
	if err != nil {
		return nil, err
	}
	if len(names) > maxFiles {
		return nil, invalid.Errorf("%.200q matches more than the limit of %d files; join them, or match fewer", patterns, maxFiles)
	}
	byName := slices.Sorted(slices.Values(names))
	results := make([]T, len(names))
	var done atomic.Int64
	progress.Report(ctx, step, 0, len(names))
	before, _ := dir.Fingerprint(names)
	err = parallel.For(ctx, len(names), func(i int) error {
		file, err := dir.Open(names[i])
		if err != nil {
			return err
		}
		defer file.Close()
		place, _ := slices.BinarySearch(byName, names[i])
		results[place], err = read(names[i], file)
		progress.Report(ctx, step, int(done.Add(1)), len(names))
		return err
	})
	// A file that is still being copied looks cut off or, worse, complete. One that came meanwhile is for the next read.
	if after, _ := dir.Fingerprint(names); after != before {
		return nil, fmt.Errorf("%q changed while being read", patterns)
	}
	return results, err
}
