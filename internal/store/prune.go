package store

import (
	"context"
	"errors"
	"time"
)

// use keeps Prune from an artifact. If Prune has begun already, use waits, so that the caller finds the
// artifact missing now rather than later.
func (s Space) use(key string) {
	s.store.mu.Lock()
	s.store.used[s.prefix+key] = time.Now()
	removed := s.store.removing[s.prefix+key]
	s.store.mu.Unlock()
	if removed != nil {
		<-removed
	}
}

// Prune deletes a key, unless anyone has written it, or this process has used it, since the given time.
func (s Space) Prune(ctx context.Context, key string, before time.Time) (pruned bool, err error) {
	store, whole, removed := s.store, s.prefix+key, make(chan struct{})
	store.mu.Lock()
	if !store.used[whole].Before(before) || store.removing[whole] != nil {
		store.mu.Unlock()
		return false, nil
	}
	store.removing[whole] = removed
	delete(store.used, whole)
	store.verified.Delete(whole)
	store.mu.Unlock()
	defer func() {
		store.mu.Lock()
		delete(store.removing, whole)
		store.mu.Unlock()
		close(removed)
	}()

	pruned, err = call(ctx, s, store.writers, key, func(ctx context.Context, _ allowance) (bool, error) {
		current, err := store.backend.stat(ctx, whole)
		if err != nil || !current.modified.Before(before) {
			return false, err
		}
		return true, store.backend.remove(ctx, whole)
	})
	if errors.Is(err, ErrMissing) {
		return false, nil
	}
	return pruned, err
}

// Temporary returns the part that holds writes under way, and what a crash left of them. A bucket has none.
func (s *Store) Temporary() Space { return Space{store: s, prefix: temporaryFolder} }
