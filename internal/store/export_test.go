package store

import (
	"context"
	"time"
)

// SetPatience shortens every deadline.
func (s *Store) SetPatience(patience time.Duration) { s.patience = patience }

// Overwrite damages a key as a stranger would.
func (s Space) Overwrite(ctx context.Context, key, text string) error {
	return s.write(ctx, key, []byte(text), false)
}
