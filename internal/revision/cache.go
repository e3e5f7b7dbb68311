package revision

import (
	"context"
	"sync"

	"k8s.io/utils/lru"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/store"
)

// Cache holds decoded models, so that many forecasts share one.
type Cache struct {
	loading sync.Mutex
	models  *lru.Cache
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
	c.loading.Lock()
	defer c.loading.Unlock()
	if cached, ok := c.models.Get(key); ok {
		return cached.(*model.Model), nil
	}
	loaded, err := store.Load(ctx, space, store.Models, digest, model.Decode)
	if err == nil {
		c.models.Add(key, loaded)
	}
	return loaded, err
}
