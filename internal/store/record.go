package store

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A record is found by name rather than by digest, so it carries its digest on its first line.
func seal(data []byte) []byte { return slices.Concat([]byte(DigestOf(data)), []byte("\n"), data) }

func (s Space) unseal(ctx context.Context, key string) ([]byte, error) {
	sealed, err := s.read(ctx, key)
	if err != nil {
		return nil, err
	}
	digest, data, _ := bytes.Cut(sealed, []byte("\n"))
	if Digest(digest) != DigestOf(data) {
		return nil, s.damaged(key)
	}
	return data, nil
}

// Records is a typed view of JSON records that are written in one format.
type Records[T any] struct {
	Space Space
	// Format is written with each record. A record of a later format is refused.
	Format int
}

type envelope[T any] struct {
	Format int `json:"format"`
	Record T   `json:"record"`
}

// Create writes a record that must never change. If there is one already, the error wraps ErrExists.
func (r Records[T]) Create(ctx context.Context, key string, record T) error {
	return r.write(ctx, key, record, true)
}

// Replace writes a record whether or not there is one.
func (r Records[T]) Replace(ctx context.Context, key string, record T) error {
	return r.write(ctx, key, record, false)
}

func (r Records[T]) write(ctx context.Context, key string, record T, onlyOnce bool) error {
	data, err := json.Marshal(envelope[T]{Format: r.Format, Record: record})
	if err != nil {
		return fmt.Errorf("encoding %s: %w", key, err)
	}
	return r.Space.write(ctx, key, seal(data), onlyOnce)
}

// Read returns a checked record.
func (r Records[T]) Read(ctx context.Context, key string) (T, error) {
	var stored envelope[T]
	data, err := r.Space.unseal(ctx, key)
	if err != nil {
		return stored.Record, err
	}
	err = json.Unmarshal(data, &stored)
	if stored.Format > r.Format {
		err = fmt.Errorf("it has format %d, which only a later release can read; upgrade", stored.Format)
	}
	if err != nil {
		return stored.Record, fmt.Errorf("reading %s: %w", key, err)
	}
	return stored.Record, nil
}

// Cache keeps downloads, which can be fetched again if they are lost.
type Cache struct{ Space Space }

const cacheFolder = "cache/"

// renewAfter is the age at which an entry is written again when it is read. Its age then tells any process,
// to within this much, how long it has gone unused.
const renewAfter = 30 * 24 * time.Hour

func cacheKey(name string) string {
	hash := strings.TrimPrefix(string(DigestOf([]byte(name))), "sha256:")
	return cacheFolder + hash[:2] + "/" + hash[2:]
}

// Load returns what was saved under a name. A damaged entry counts as not found.
func (c Cache) Load(ctx context.Context, name string) (data []byte, found bool, err error) {
	data, err = c.Space.unseal(ctx, cacheKey(name))
	if Lost(err) {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	if kept, err := c.Space.stat(ctx, cacheKey(name)); err == nil && time.Since(kept.modified) > renewAfter {
		_ = c.Save(ctx, name, data) // at worst it expires, and is fetched again
	}
	return data, true, nil
}

// Unused lists the keys of the entries that have not been saved or renewed since the given time.
func (c Cache) Unused(ctx context.Context, since time.Time) ([]string, error) {
	return c.Space.ListOlder(ctx, cacheFolder, since)
}

// Save keeps data under a name.
func (c Cache) Save(ctx context.Context, name string, data []byte) error {
	return c.Space.write(ctx, cacheKey(name), seal(data), false)
}
