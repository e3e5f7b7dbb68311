package registry

import (
	"context"
	"sync"

	"k8s.io/utils/lru"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/store"
)

// Cache holds decoded models, so that many forecasts share one.
type Cache struct {
	mu     sync.Mutex
	models *lru.Cache
}

// cached has a lock of its own, so that a model that is slow to load holds up only its own forecasts.
type cached struct {
	loading sync.Mutex
	model   *model.Model
}

// NewCache holds up to size models.
func NewCache(size int) *Cache { return &Cache{models: lru.New(size)} }

// Load reads a model from a namespace's part of the store.
func (c *Cache) Load(ctx context.Context, space store.Space, digest store.Digest) (*model.Model, error) {
	// The space is part of the key, or knowing a digest would be enough to use another tenant's model.
	key := struct {
		store.Space
		store.Digest
	}{space, digest}
	c.mu.Lock()
	found, ok := c.models.Get(key)
	if !ok {
		found = &cached{}
		c.models.Add(key, found)
	}
	c.mu.Unlock()

	entry := found.(*cached)
	entry.loading.Lock()
	defer entry.loading.Unlock()
	if entry.model == nil {
		loaded, err := store.Load(ctx, space, store.Models, digest, model.Decode)
		if err != nil {
			return nil, err
		}
		entry.model = loaded
	}
	return entry.model, nil
}
