package registry_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// slowSpace answers once it is released.
type slowSpace struct {
	store.Space
	asked, release chan struct{}
}

func (s slowSpace) Get(ctx context.Context, kind store.Kind, digest store.Digest) ([]byte, error) {
	close(s.asked)
	<-s.release
	return s.Space.Get(ctx, kind, digest)
}

func TestASlowModelHoldsUpNoOther(t *testing.T) {
	cache := registry.NewCache(64 << 20)
	kept, err := store.Open(t.Context(), t.TempDir())
	must(t, err)
	saved, err := kept.Namespace("mine").Save(t.Context(), store.Models, func() ([]byte, error) { return pretrained.Load("M-24h") })
	must(t, err)
	load := func(space registry.Space) <-chan error {
		ended := make(chan error, 1)
		go func() {
			_, err := cache.Load(t.Context(), space, saved.Digest)
			ended <- err
		}()
		return ended
	}
	slow := slowSpace{kept.Namespace("theirs"), make(chan struct{}), make(chan struct{})}
	defer close(slow.release)
	load(slow)
	<-slow.asked
	select {
	case err := <-load(kept.Namespace("mine")):
		must(t, err)
	case <-time.After(20 * time.Second):
		t.Fatal("mine waits for theirs")
	}
	if err := <-load(kept.Namespace("third")); !store.Lost(err) {
		t.Errorf("knowing the digest of a model in memory gave another namespace: %v", err)
	}
}

func TestCacheKeepsToItsBytes(t *testing.T) {
	const budget = 4 << 20
	kept, err := store.Open(t.Context(), t.TempDir())
	must(t, err)
	paths, err := filepath.Glob("../../../testdata/releases/v0.1.0/store/models/*")
	if must(t, err); len(paths) < 4 {
		t.Fatalf("there are %d stored models, and four algorithms", len(paths))
	}
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	for _, path := range paths {
		cache, before := registry.NewCache(budget), heap()
		for i := range 64 {
			space := kept.Namespace(fmt.Sprint("tenant-", i))
			saved, err := space.Save(t.Context(), store.Models, func() ([]byte, error) { return os.ReadFile(path) })
			must(t, err)
			first, err := cache.Load(t.Context(), space, saved.Digest)
			must(t, err)
			if again, _ := cache.Load(t.Context(), space, saved.Digest); again != first {
				t.Fatal("the model was decoded twice")
			}
		}
		held := heap() - before
		if held > budget {
			t.Errorf("%d bytes of %s are held, with a budget of %d", held, path, budget)
		}
		runtime.KeepAlive(cache)
	}
}
