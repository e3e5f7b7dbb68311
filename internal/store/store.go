// Package store keeps artifacts and records in a directory or an S3 bucket. Every write is atomic and
// durable, every read is checked against a digest, and every call has a deadline.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// Errors that a read can wrap.
var (
	ErrMissing = errors.New("missing from the store")
	ErrDamaged = errors.New("damaged in the store")
)

// ErrExists is wrapped when a record that is written only once is there already.
var ErrExists = errors.New("already in the store")

// ErrFailed is wrapped when the store is unreachable, full or refuses a call. A later call may work.
var ErrFailed = errors.New("the store failed")

// Lost reports whether err says that something is missing or damaged.
func Lost(err error) bool { return errors.Is(err, ErrMissing) || errors.Is(err, ErrDamaged) }

// entry is a line of a listing.
type entry struct {
	key      string
	modified time.Time
}

// version tells one write of a key from another.
type version struct {
	size     int64
	modified time.Time
	tag      string
}

// backend is a place for bytes.
type backend interface {
	open(ctx context.Context, key string) (content io.ReadCloser, size int64, err error)
	stat(ctx context.Context, key string) (version, error)
	write(ctx context.Context, key string, data []byte, onlyOnce bool) error
	remove(ctx context.Context, key string) error
	// list visits the files whose keys start with prefix or, if folders is set, the folders directly in it.
	list(ctx context.Context, prefix string, folders bool, visit func(entry)) error
	// explain turns an error into ErrMissing, ErrExists, or a cause that any tenant may read.
	explain(err error) error
	io.Closer
}

// Store is one installation's directory or bucket.
type Store struct {
	backend  backend
	patience time.Duration
	// These bound the threads and connections used when thousands of forecasts are due at once.
	readers, writers *semaphore.Weighted

	// verified has the version of each key that Check last found whole.
	verified sync.Map

	mu       sync.Mutex
	used     map[string]time.Time
	removing map[string]chan struct{}
}

// Open opens a directory, which it creates if need be, or an s3:// or mem:// URL. It refuses a place in which
// a record could not be created exactly once.
func Open(ctx context.Context, location string) (*Store, error) {
	s, err := connect(ctx, location)
	if err != nil {
		return nil, err
	}
	if dir, ok := s.backend.(*directory); ok {
		err = dir.checkHardLinks(ctx)
	} else {
		err = s.checkCreateOnce(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening the store: %w", err), s.Close())
	}
	return s, nil
}

// OpenToRead opens a store that exists, such as a backup, and writes nothing to check it.
func OpenToRead(ctx context.Context, location string) (*Store, error) {
	if dir, ok := directoryOf(location); ok {
		if _, err := os.Stat(dir); err != nil {
			return nil, fmt.Errorf("opening the store: %w", err)
		}
	}
	return connect(ctx, location)
}

func directoryOf(location string) (dir string, ok bool) {
	dir = strings.TrimPrefix(location, "file://")
	return dir, !strings.Contains(dir, "://")
}

func connect(ctx context.Context, location string) (s *Store, err error) {
	s = &Store{
		patience: 10 * time.Second, readers: semaphore.NewWeighted(64), writers: semaphore.NewWeighted(32),
		used: map[string]time.Time{}, removing: map[string]chan struct{}{},
	}
	if dir, ok := directoryOf(location); ok {
		s.backend, err = openDirectory(dir)
	} else {
		s.backend, err = openBucket(ctx, location)
	}
	if err != nil {
		return nil, fmt.Errorf("opening the store: %w", err)
	}
	return s, nil
}

// checkCreateOnce refuses a server that lets a key be created twice.
func (s *Store) checkCreateOnce(ctx context.Context) error {
	for range 2 {
		err := s.Shared().write(ctx, "create-once-check", []byte("Shows that this server refuses to create a key twice.\n"), true)
		if errors.Is(err, ErrExists) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return errors.New("this server ignores If-None-Match, so a forecast could be issued twice or overwritten; " +
		"use a server or a version with conditional writes, or a directory")
}

// Close releases the store.
func (s *Store) Close() error { return s.backend.Close() }

const namespacesFolder = "namespaces/"

// Namespace returns the part of the store that belongs to one Kubernetes namespace.
func (s *Store) Namespace(name string) Space {
	return Space{store: s, prefix: namespacesFolder + name + "/"}
}

// Namespaces names those that have a part, in ascending order.
func (s *Store) Namespaces(ctx context.Context) ([]string, error) {
	return Space{store: s}.Folders(ctx, namespacesFolder)
}

// Shared returns the part that belongs to no tenant.
func (s *Store) Shared() Space { return Space{store: s, prefix: "shared/"} }

// Space is a part of the store. Nothing outside it can be reached through it.
type Space struct {
	store  *Store
	prefix string
}

func (s Space) read(ctx context.Context, key string) ([]byte, error) {
	return call(ctx, s, s.store.readers, key, func(ctx context.Context, allow allowance) ([]byte, error) {
		content, size, err := s.store.backend.open(ctx, s.prefix+key)
		if err != nil {
			return nil, err
		}
		defer content.Close()
		if size < 0 || size > maxSize {
			return nil, fmt.Errorf("it has %d bytes, and the limit is %d", size, int64(maxSize))
		}
		allow(size)
		data := make([]byte, size)
		_, err = io.ReadFull(content, data)
		return data, err
	})
}

// stream reads a key bit by bit. The deadline runs while the store is awaited, and not while the reader is.
func (s Space) stream(ctx context.Context, key string) io.ReadCloser {
	reader, pipe := io.Pipe()
	go func() {
		_, err := call(ctx, s, s.store.readers, key, func(ctx context.Context, allow allowance) (int64, error) {
			content, _, err := s.store.backend.open(ctx, s.prefix+key)
			if err != nil {
				return 0, err
			}
			defer content.Close()
			return io.Copy(patientWriter{pipe, allow}, content)
		})
		pipe.CloseWithError(err)
	}()
	return reader
}

type patientWriter struct {
	io.Writer
	allow allowance
}

func (w patientWriter) Write(data []byte) (int, error) {
	w.allow(maxSize)
	defer w.allow(0)
	return w.Writer.Write(data)
}

// maxSize keeps a stray file, or a false length, from exhausting memory.
const maxSize = 4 << 30

func (s Space) stat(ctx context.Context, key string) (version, error) {
	return call(ctx, s, s.store.readers, key, func(ctx context.Context, _ allowance) (version, error) {
		return s.store.backend.stat(ctx, s.prefix+key)
	})
}

func (s Space) write(ctx context.Context, key string, data []byte, onlyOnce bool) error {
	_, err := call(ctx, s, s.store.writers, key, func(ctx context.Context, allow allowance) (struct{}, error) {
		allow(int64(len(data)))
		return struct{}{}, s.store.backend.write(ctx, s.prefix+key, data, onlyOnce)
	})
	return err
}

// List returns the keys that start with prefix, in ascending order.
func (s Space) List(ctx context.Context, prefix string) ([]string, error) {
	return s.list(ctx, prefix, false, func(entry) bool { return true })
}

// ListOlder is List for what was last written before the given time.
func (s Space) ListOlder(ctx context.Context, prefix string, before time.Time) ([]string, error) {
	return s.list(ctx, prefix, false, func(file entry) bool { return file.modified.Before(before) })
}

// Folders names the folders directly in one that is given with its final slash, in ascending order.
func (s Space) Folders(ctx context.Context, folder string) ([]string, error) {
	names, err := s.list(ctx, folder, true, func(entry) bool { return true })
	for i, key := range names {
		names[i] = strings.TrimSuffix(strings.TrimPrefix(key, folder), "/")
	}
	slices.Sort(names)
	return names, err
}

func (s Space) list(ctx context.Context, prefix string, folders bool, wanted func(entry) bool) ([]string, error) {
	return call(ctx, s, s.store.readers, prefix, func(ctx context.Context, allow allowance) (keys []string, err error) {
		err = s.store.backend.list(ctx, s.prefix+prefix, folders, func(file entry) {
			allow(0)
			if wanted(file) {
				keys = append(keys, strings.TrimPrefix(file.key, s.prefix))
			}
		})
		slices.Sort(keys)
		return keys, err
	})
}

func (s Space) contains(key string) bool { return fs.ValidPath(strings.TrimSuffix(s.prefix+key, "/")) }
