package upstream

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/flare-operator/flare-operator/internal/task"
)

// Cache keeps entries across restarts. Writes are atomic, and a corrupt entry reads as not found.
// Keys are free text of some hundred bytes, and include the service's URL.
type Cache interface {
	Load(ctx context.Context, key string) (data []byte, found bool, err error)
	Save(ctx context.Context, key string, data []byte) error
}

// Cached returns the value kept under key, or else runs fetch, and keeps its value if that is final.
// A cache that fails costs only a download. The key must change when T does.
func Cached[T any](ctx context.Context, c *Client, service Service, key string,
	fetch func(context.Context) (value T, final bool, err error),
) (T, error) {
	var kept T
	if err := ctx.Err(); err != nil {
		return kept, err
	}
	cache := c.options.Cache
	if cache != nil {
		data, found, err := cache.Load(ctx, key)
		if err == nil && found {
			if err = decode(data, &kept); err == nil {
				c.options.Observe(service, CacheHit)
				return kept, nil
			}
		}
		if err != nil {
			c.options.Observe(service, CacheError)
		}
	}
	return Share(ctx, c, key, func(ctx context.Context) (T, error) {
		value, final, err := fetch(ctx)
		if err == nil && final && cache != nil && save(ctx, cache, key, value) != nil {
			c.options.Observe(service, CacheError)
		}
		return value, err
	})
}

// Share runs work once for all callers that give the same key while it runs or shortly after. They get the
// same value, so it is read-only. The work is stopped only when every caller has given up.
func Share[T any](ctx context.Context, c *Client, key string, work func(context.Context) (T, error)) (value T, err error) {
	request := task.Request[string]{Key: fmt.Sprintf("%T %s", value, key), Urgent: isLive(ctx)}
	shared, err := c.shared.Get(ctx, request, func(ctx context.Context) (any, int, error) {
		value, err := work(ctx)
		return value, 0, err
	})
	value, _ = shared.(T) // zero after an error
	return value, err
}

func save[T any](ctx context.Context, cache Cache, key string, value T) error {
	var data bytes.Buffer
	packer := gzip.NewWriter(&data)
	if err := gob.NewEncoder(packer).Encode(value); err != nil {
		return err
	}
	if err := packer.Close(); err != nil {
		return err
	}
	// What has been downloaded is worth keeping even if the caller has just left.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	return cache.Save(ctx, key, data.Bytes())
}

func decode[T any](data []byte, value *T) error {
	unpacker, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return gob.NewDecoder(unpacker).Decode(value)
}
