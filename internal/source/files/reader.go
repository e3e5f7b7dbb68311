// Package files reads SHARP records, flare lists, sunspot reports and labelled tables from the data directory.
package files

import (
	"context"
	"fmt"
	"slices"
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

// matching is the files that some patterns match, as a source of any kind.
type matching struct {
	reader   *Reader
	patterns []string
	options  FlareOptions
}

// loader reads one kind of file: each into a part P, and then all the parts into a T.
type loader[P, T any] struct {
	// step names the work in reports of progress.
	step    string
	maxRows int
	read    func(context.Context, *input) (P, error)
	join    func([]P) (T, error)
	// bytes is the memory that a result takes.
	bytes func(T) int
}

// load reads the matching files, unless the result is in the cache. The key must tell apart the loaders of a T.
func (l loader[P, T]) load(ctx context.Context, r *Reader, key string, patterns []string) (result T, err error) {
	fingerprint, err := r.dir.Fingerprint(patterns)
	if err != nil {
		return result, err
	}
	request := task.Request[string]{Key: fmt.Sprintf("%T %s %q %q", result, key, patterns, r.layout), Version: fingerprint}
	cached, err := r.cache.Get(ctx, request, func(ctx context.Context) (any, int, error) {
		parts, err := l.readAll(ctx, r, patterns)
		if err != nil {
			return nil, 0, err
		}
		joined, err := l.join(parts)
		if err != nil {
			return nil, 0, err
		}
		return joined, l.bytes(joined), nil
	})
	result, _ = cached.(T) // zero after an error
	return result, err
}

// loadOne reads a single file, which need not be in the data directory.
func (l loader[P, T]) loadOne(ctx context.Context, in *input) (none T, err error) {
	in.quota = tabular.NewQuota(l.maxRows)
	part, err := l.read(ctx, in)
	if err != nil {
		return none, err
	}
	return l.join([]P{part})
}

// readAll reads the matching files side by side, and returns the parts in order of name.
func (l loader[P, T]) readAll(ctx context.Context, r *Reader, patterns []string) ([]P, error) {
	names, err := r.dir.LargestFirst(patterns)
	if err != nil {
		return nil, err
	}
	if len(names) > maxFiles {
		return nil, invalid.Errorf("%.200q matches more than the limit of %d files; join them, or match fewer", patterns, maxFiles)
	}
	byName := slices.Sorted(slices.Values(names))
	parts, quota := make([]P, len(names)), tabular.NewQuota(l.maxRows)
	advance := progress.Counter(ctx, l.step, len(names))
	advance(0)
	before, _ := r.dir.Fingerprint(names)
	err = parallel.For(ctx, len(names), func(i int) error {
		file, err := r.dir.Open(names[i])
		if err != nil {
			return err
		}
		defer file.Close()
		place, _ := slices.BinarySearch(byName, names[i])
		parts[place], err = l.read(ctx, &input{name: names[i], file: file, layout: r.layout, quota: quota})
		advance(1)
		return err
	})
	// A file that is still being copied looks cut off or, worse, complete. One that came meanwhile is for the next read.
	if after, _ := r.dir.Fingerprint(names); after != before {
		return nil, fmt.Errorf("%q changed while being read", patterns)
	}
	return parts, err
}
