package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/flare-operator/flare-operator/internal/store"
)

func open(t *testing.T) (*store.Store, string) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "new", "store")
	opened, err := store.Open(t.Context(), dir)
	must(t, err)
	t.Cleanup(func() { must(t, opened.Close()) })
	return opened, dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func saveWeights(t *testing.T, space store.Space) store.Digest {
	t.Helper()
	artifact, err := space.Save(t.Context(), store.Models, func() ([]byte, error) { return []byte("weights"), nil })
	must(t, err)
	return artifact.Digest
}

func TestArtifactIsCheckedAndRepaired(t *testing.T) {
	opened, dir := open(t)
	ctx, space := t.Context(), opened.Namespace("a")
	digest := saveWeights(t, space)
	must(t, space.Check(ctx, store.Models, digest))
	path := filepath.Join(dir, "namespaces", "a", store.Models.Key(digest))

	must(t, os.WriteFile(path, []byte("weight"), 0o600))
	wantError(t, space.Check(ctx, store.Models, digest), store.ErrDamaged)
	must(t, os.Remove(path))
	wantError(t, space.Check(ctx, store.Models, digest), store.ErrMissing)

	saveWeights(t, space)
	if data, err := space.Get(ctx, store.Models, digest); string(data) != "weights" {
		t.Errorf("got %q, %v", data, err)
	}
}

func TestNamespacesAreApart(t *testing.T) {
	opened, _ := open(t)
	digest := saveWeights(t, opened.Namespace("a"))
	for _, name := range []store.Digest{digest, "../../a/models/" + digest[len("sha256:"):]} {
		_, err := opened.Namespace("b").Get(t.Context(), store.Models, name)
		wantError(t, err, store.ErrMissing)
	}
}

func TestRecordIsCreatedOnce(t *testing.T) {
	opened, _ := open(t)
	records := store.Records[int]{Space: opened.Namespace("a"), Format: 1}
	var winners, winner atomic.Int64
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			if err := records.Create(t.Context(), "slots/1", i); err != nil {
				wantError(t, err, store.ErrExists)
				return
			}
			winners.Add(1)
			winner.Store(int64(i))
		})
	}
	writers.Wait()
	stored, err := records.Read(t.Context(), "slots/1")
	if err != nil || winners.Load() != 1 || int64(stored) != winner.Load() {
		t.Errorf("%d writers won; read %d, %v; want %d", winners.Load(), stored, err, winner.Load())
	}
}

func TestRecordOfLaterFormatIsRefused(t *testing.T) {
	opened, _ := open(t)
	must(t, store.Records[string]{Space: opened.Shared(), Format: 2}.Create(t.Context(), "r", "text"))
	_, err := store.Records[int]{Space: opened.Shared(), Format: 1}.Read(t.Context(), "r")
	if err == nil || store.Lost(err) || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}

func TestListSkipsUnfinishedWrites(t *testing.T) {
	opened, dir := open(t)
	records := store.Records[int]{Space: opened.Shared(), Format: 1}
	must(t, records.Create(t.Context(), "slots/2", 2))
	must(t, records.Create(t.Context(), "slots/1", 1))
	must(t, os.WriteFile(filepath.Join(dir, "shared", "slots", "3.abc.tmp"), nil, 0o600))
	keys, err := opened.Shared().List(t.Context(), "slots/")
	if err != nil || !slices.Equal(keys, []string{"slots/1", "slots/2"}) {
		t.Errorf("got %v, %v", keys, err)
	}
}

func TestDamagedCacheEntryIsNotFound(t *testing.T) {
	opened, dir := open(t)
	cache := store.Cache{Space: opened.Shared()}
	must(t, cache.Save(t.Context(), "window", []byte("rows")))
	if data, found, err := cache.Load(t.Context(), "window"); !found || string(data) != "rows" {
		t.Fatalf("got %q, %v, %v", data, found, err)
	}
	paths, err := filepath.Glob(filepath.Join(dir, "shared", "cache", "*", "*"))
	must(t, err)
	must(t, os.Truncate(paths[0], 74))
	if _, found, err := cache.Load(t.Context(), "window"); found || err != nil {
		t.Errorf("got %v, %v", found, err)
	}
}
