// Package store keeps artifacts and records in a bucket. Every write is atomic and durable, and every
// read is checked against a digest.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"
	_ "gocloud.dev/blob/memblob" // mem:// keeps nothing
	"gocloud.dev/gcerrors"
	"golang.org/x/sync/semaphore"
)

// Errors that a read can wrap. Any other means that the store could not be reached.
var (
	ErrMissing = errors.New("missing from the store")
	ErrDamaged = errors.New("damaged in the store")
)

// ErrExists is wrapped when a record that is written only once is there already.
var ErrExists = errors.New("already in the store")

// Lost reports whether err says that something is missing or damaged.
func Lost(err error) bool { return errors.Is(err, ErrMissing) || errors.Is(err, ErrDamaged) }

// Store is one installation's bucket.
type Store struct {
	bucket *blob.Bucket
	// writers bounds the threads and connections used when thousands of forecasts are due at once.
	writers *semaphore.Weighted

	mu       sync.Mutex
	verified map[string]version
}

// Open opens a directory, which it creates if need be, or a blob URL.
func Open(ctx context.Context, location string) (*Store, error) {
	bucket, err := openBucket(ctx, location)
	if err != nil {
		return nil, fmt.Errorf("opening the store: %w", err)
	}
	return &Store{bucket: bucket, writers: semaphore.NewWeighted(32), verified: map[string]version{}}, nil
}

func openBucket(ctx context.Context, location string) (*blob.Bucket, error) {
	dir := strings.TrimPrefix(location, "file://")
	if strings.Contains(dir, "://") {
		return blob.OpenBucket(ctx, location)
	}
	// A temporary file beside its target makes the final rename atomic on any volume.
	return fileblob.OpenBucket(dir, &fileblob.Options{
		CreateDir: true, DirFileMode: 0o750, NoTempDir: true, Metadata: fileblob.MetadataDontWrite,
	})
}

// Close releases the bucket.
func (s *Store) Close() error { return s.bucket.Close() }

// Namespace returns the part of the store that belongs to one Kubernetes namespace.
func (s *Store) Namespace(name string) Space {
	return Space{store: s, prefix: "namespaces/" + name + "/"}
}

// Shared returns the part that belongs to no tenant.
func (s *Store) Shared() Space { return Space{store: s, prefix: "shared/"} }

// Space is a part of the store. Nothing outside it can be reached through it.
type Space struct {
	store  *Store
	prefix string
}

func (s Space) read(ctx context.Context, key string) ([]byte, error) {
	data, err := s.store.bucket.ReadAll(ctx, s.prefix+key)
	return data, describe(key, err)
}

func (s Space) write(ctx context.Context, key string, data []byte, onlyOnce bool) error {
	if err := s.store.writers.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.store.writers.Release(1)
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	// The directory driver renames without syncing, so a power cut could leave an empty file.
	var file *os.File
	writer, err := s.store.bucket.NewWriter(ctx, s.prefix+key, &blob.WriterOptions{
		ContentType: "application/octet-stream",
		IfNotExist:  onlyOnce,
		BeforeWrite: func(as func(any) bool) error { as(&file); return nil },
	})
	if err != nil {
		return describe(key, err)
	}
	if _, err = writer.Write(data); err == nil && file != nil {
		err = file.Sync()
	}
	if err != nil {
		abandon()
		_ = writer.Close() // after abandon, this only discards the partial file
		return describe(key, err)
	}
	if err = writer.Close(); err == nil && file != nil {
		err = syncDir(filepath.Dir(file.Name()))
	}
	return describe(key, err)
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// List returns the keys that start with prefix, in ascending order.
func (s Space) List(ctx context.Context, prefix string) ([]string, error) {
	var keys []string
	objects := s.store.bucket.List(&blob.ListOptions{Prefix: s.prefix + prefix})
	for {
		object, err := objects.Next(ctx)
		if errors.Is(err, io.EOF) {
			return keys, nil
		}
		if err != nil {
			return nil, describe(prefix, err)
		}
		if !strings.HasSuffix(object.Key, ".tmp") {
			keys = append(keys, strings.TrimPrefix(object.Key, s.prefix))
		}
	}
}

func describe(key string, err error) error {
	switch gcerrors.Code(err) {
	case gcerrors.OK:
		return nil
	case gcerrors.NotFound:
		return fmt.Errorf("%s is %w", key, ErrMissing)
	case gcerrors.FailedPrecondition:
		return fmt.Errorf("%s is %w", key, ErrExists)
	default:
		return fmt.Errorf("the store failed on %s: %w", key, err)
	}
}
