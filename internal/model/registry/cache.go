package registry

import (
	"context"
	"time"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task"
)

// decodedPerByte allows for the memory that a decoded model takes, for each byte of its file.
const decodedPerByte = 4

// Cache holds decoded models, so that many forecasts share one.
type Cache struct {
	models task.Cache[storedModel, *model.Model]
}

// Space is a namespace's part of the store.
type Space interface {
	Get(ctx context.Context, kind store.Kind, digest store.Digest) ([]byte, error)
}

// storedModel includes the space, or knowing a digest would be enough to use another tenant's model.
type storedModel struct {
	space  Space
	digest store.Digest
}

// NewCache holds models up to so many bytes of memory, each for two days after its last use.
func NewCache(bytes int) *Cache {
	return &Cache{models: task.Cache[storedModel, *model.Model]{Keep: 48 * time.Hour, Budget: bytes}}
}

// Load reads a model from a namespace's part of the store.
func (c *Cache) Load(ctx context.Context, space Space, digest store.Digest) (*model.Model, error) {
	return c.models.Get(ctx, task.Request[storedModel]{Key: storedModel{space, digest}}, func(ctx context.Context) (*model.Model, int, error) {
		encoded, err := space.Get(ctx, store.Models, digest)
		if err != nil {
			return nil, 0, err
		}
		decoded, err := model.Decode(encoded)
		return decoded, decodedPerByte * len(encoded), err
	})
}
