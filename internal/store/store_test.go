package store_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/testutil/tests3"
)

// contract is what every backend promises. Each test gets the location of an empty store.
var contract = map[string]func(t *testing.T, location string){
	"artifact is checked and repaired":   artifactIsCheckedAndRepaired,
	"large artifact comes back whole":    largeArtifactComesBackWhole,
	"namespaces are apart":               namespacesAreApart,
	"record is created once":             recordIsCreatedOnce,
	"record is checked":                  recordIsChecked,
	"listing is ordered and by prefix":   listingIsOrderedAndByPrefix,
	"long listing is complete":           longListingIsComplete,
	"damaged cache entry is not found":   damagedCacheEntryIsNotFound,
	"pruning spares the new and in use":  pruningSparesTheNewAndInUse,
	"ended context is not a missing key": endedContextIsNotAMissingKey,
}

func TestDirectoryKeepsTheContract(t *testing.T) {
	for name, test := range contract {
		t.Run(name, func(t *testing.T) { test(t, t.TempDir()+"/new/store") })
	}
}

func TestS3KeepsTheContract(t *testing.T) {
	server := tests3.Start(t)
	for name, test := range contract {
		t.Run(name, func(t *testing.T) { test(t, tests3.URL(server.Address, strings.ReplaceAll(name, " ", "-"))) })
	}
}

func open(t testing.TB, location string) *store.Store {
	t.Helper()
	opened, err := store.Open(t.Context(), location)
	must(t, err)
	t.Cleanup(func() { must(t, opened.Close()) })
	return opened
}

func must(t testing.TB, err error) {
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

// wantFailure expects an error that says nothing of the key's state, names a cause, and gives nothing away.
func wantFailure(t *testing.T, err error, cause string, secrets ...string) {
	t.Helper()
	if !errors.Is(err, store.ErrFailed) || store.Lost(err) || errors.Is(err, store.ErrExists) || !strings.Contains(err.Error(), cause) {
		t.Fatalf("got %v, want a failure with %q", err, cause)
	}
	for _, secret := range append(secrets, tests3.AccessKey, tests3.SecretKey) {
		if strings.Contains(err.Error(), secret) {
			t.Errorf("%v gives away %s", err, secret)
		}
	}
}

func numbers(space store.Space) store.Records[int] {
	return store.Records[int]{Space: space, Format: 1}
}

func save(t *testing.T, space store.Space, data []byte) store.Digest {
	t.Helper()
	artifact, err := space.Save(t.Context(), store.Models, func() ([]byte, error) { return data, nil })
	must(t, err)
	return artifact.Digest
}

func artifactIsCheckedAndRepaired(t *testing.T, location string) {
	ctx, space, weights := t.Context(), open(t, location).Namespace("a"), []byte("weights")
	wantError(t, space.Check(ctx, store.Models, store.DigestOf(weights)), store.ErrMissing)
	digest := save(t, space, weights)
	must(t, space.Check(ctx, store.Models, digest))
	for _, damage := range []string{"weight", ""} {
		must(t, space.Overwrite(ctx, store.Models.Key(digest), damage))
		wantError(t, space.Check(ctx, store.Models, digest), store.ErrDamaged)
	}
	save(t, space, weights)
	if data, err := space.Get(ctx, store.Models, digest); !bytes.Equal(data, weights) {
		t.Errorf("got %q, %v", data, err)
	}
}

func largeArtifactComesBackWhole(t *testing.T, location string) {
	space, large := open(t, location).Namespace("a"), bytes.Repeat([]byte("several parts on S3 "), 1<<20)
	if data, err := space.Get(t.Context(), store.Models, save(t, space, large)); !bytes.Equal(data, large) {
		t.Errorf("got %d bytes, %v", len(data), err)
	}
}

func namespacesAreApart(t *testing.T, location string) {
	opened := open(t, location)
	digest := save(t, opened.Namespace("a-b"), []byte("weights"))
	must(t, numbers(opened.Namespace("a")).Create(t.Context(), "r", 1))
	for _, name := range []store.Digest{digest, "../../a-b/models/" + digest[len("sha256:"):]} {
		_, err := opened.Namespace("a").Get(t.Context(), store.Models, name)
		wantError(t, err, store.ErrMissing)
		wantError(t, opened.Namespace("a").Check(t.Context(), store.Models, name), store.ErrMissing)
	}
	_, err := numbers(opened.Namespace("a-b")).Read(t.Context(), "../a/r")
	wantError(t, err, store.ErrMissing)
	if names, err := opened.Namespaces(t.Context()); !slices.Equal(names, []string{"a", "a-b"}) {
		t.Errorf("got %v, %v", names, err)
	}
}

// The slots run together, since SeaweedFS makes each loser wait a second.
func recordIsCreatedOnce(t *testing.T, location string) {
	var writers sync.WaitGroup
	var winners, winner [24]atomic.Int64
	var rivals []store.Records[int]
	for range 4 {
		rivals = append(rivals, numbers(open(t, location).Namespace("a")))
	}
	for slot := range winners {
		for i, records := range rivals {
			writers.Go(func() {
				if err := records.Create(t.Context(), fmt.Sprintf("slots/%d/entry", slot), i); err != nil {
					wantError(t, err, store.ErrExists)
					return
				}
				winners[slot].Add(1)
				winner[slot].Store(int64(i))
			})
		}
	}
	writers.Wait()
	for slot := range winners {
		stored, err := rivals[0].Read(t.Context(), fmt.Sprintf("slots/%d/entry", slot))
		if err != nil || winners[slot].Load() != 1 || int64(stored) != winner[slot].Load() {
			t.Errorf("%d writers won; read %d, %v; want %d", winners[slot].Load(), stored, err, winner[slot].Load())
		}
	}
}

func recordIsChecked(t *testing.T, location string) {
	ctx, records := t.Context(), numbers(open(t, location).Shared())
	_, err := records.Read(ctx, "r")
	wantError(t, err, store.ErrMissing)
	must(t, store.Records[string]{Space: records.Space, Format: 2}.Create(ctx, "r", "text"))
	if _, err = records.Read(ctx, "r"); err == nil || store.Lost(err) || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a later format gave %v", err)
	}
	must(t, records.Space.Overwrite(ctx, "r", `{"format":1,"record":3}`))
	_, err = records.Read(ctx, "r")
	wantError(t, err, store.ErrDamaged)
	must(t, records.Replace(ctx, "r", 4))
	if number, err := records.Read(ctx, "r"); number != 4 {
		t.Errorf("got %d, %v", number, err)
	}
}

func listingIsOrderedAndByPrefix(t *testing.T, location string) {
	records := numbers(open(t, location).Namespace("a"))
	for _, key := range []string{"l/x/2015-02/1", "l/x/2015-01/2", "l/x/2015-01/10", "l/x-y/1", "l/x.z/1", "l/x/2016-01/1", "m"} {
		must(t, records.Create(t.Context(), key, 0))
	}
	for prefix, want := range map[string]string{
		"":          "l/x-y/1 l/x.z/1 l/x/2015-01/10 l/x/2015-01/2 l/x/2015-02/1 l/x/2016-01/1 m",
		"l/x/":      "l/x/2015-01/10 l/x/2015-01/2 l/x/2015-02/1 l/x/2016-01/1",
		"l/x/2015-": "l/x/2015-01/10 l/x/2015-01/2 l/x/2015-02/1",
		"m":         "m",
		"none/":     "",
	} {
		if keys, err := records.Space.List(t.Context(), prefix); err != nil || strings.Join(keys, " ") != want {
			t.Errorf("%q: got %v, %v; want %s", prefix, keys, err, want)
		}
	}
	if names, err := records.Space.Folders(t.Context(), "l/"); !slices.Equal(names, []string{"x", "x-y", "x.z"}) {
		t.Errorf("got %v, %v", names, err)
	}
}

func longListingIsComplete(t *testing.T, location string) {
	const pastOnePage = 1010
	records := numbers(open(t, location).Namespace("a"))
	var writers sync.WaitGroup
	for i := range pastOnePage {
		writers.Go(func() { wantError(t, records.Create(t.Context(), fmt.Sprintf("l/%d/%d", i%3, i), i), nil) })
	}
	writers.Wait()
	if keys, err := records.Space.List(t.Context(), "l/"); len(keys) != pastOnePage || len(slices.Compact(keys)) != pastOnePage {
		t.Errorf("got %d keys, %v", len(keys), err)
	}
}

func damagedCacheEntryIsNotFound(t *testing.T, location string) {
	cache := store.Cache{Space: open(t, location).Shared()}
	must(t, cache.Save(t.Context(), "window", []byte("rows")))
	if data, found, err := cache.Load(t.Context(), "window"); !found || string(data) != "rows" {
		t.Fatalf("got %q, %v, %v", data, found, err)
	}
	keys, err := cache.Space.List(t.Context(), "cache/")
	must(t, err)
	must(t, cache.Space.Overwrite(t.Context(), keys[0], "ro"))
	if _, found, err := cache.Load(t.Context(), "window"); found || err != nil {
		t.Errorf("got %v, %v", found, err)
	}
}

func pruningSparesTheNewAndInUse(t *testing.T, location string) {
	ctx, user, stranger := t.Context(), open(t, location).Namespace("a"), open(t, location).Namespace("a")
	earlier := time.Now().Add(-time.Minute)
	digest := save(t, user, []byte("weights"))
	key := store.Models.Key(digest)
	time.Sleep(5 * time.Millisecond)
	later := time.Now()
	must(t, user.Check(ctx, store.Models, digest))

	for before, want := range map[time.Time]int{earlier: 0, later: 1} {
		if keys, err := user.ListOlder(ctx, "models/", before); err != nil || len(keys) != want {
			t.Errorf("got %v, %v; want %d", keys, err, want)
		}
	}
	for _, step := range []struct {
		name   string
		space  store.Space
		before time.Time
		want   bool
	}{{"new", stranger, earlier, false}, {"in use", user, later, false}, {"old", stranger, later, true}, {"gone", stranger, later, false}} {
		if pruned, err := step.space.Prune(ctx, key, step.before); err != nil || pruned != step.want {
			t.Errorf("%s: got %v, %v", step.name, pruned, err)
		}
	}
	wantError(t, user.Check(ctx, store.Models, digest), store.ErrMissing)
	must(t, user.Check(ctx, store.Models, save(t, user, []byte("weights"))))
}

func endedContextIsNotAMissingKey(t *testing.T, location string) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := numbers(open(t, location).Shared()).Read(ctx, "r")
	wantError(t, err, context.Canceled)
	wantFailure(t, err, "canceled")
}

// BenchmarkCreate writes records of a forecast's size from 32 goroutines, into 5,000 ledgers.
func BenchmarkCreate(b *testing.B) {
	run := func(b *testing.B, location string) {
		records, forecast := store.Records[string]{Space: open(b, location).Namespace("a"), Format: 1}, strings.Repeat("x", 4000)
		var next atomic.Int64
		b.Run("4kB", func(b *testing.B) {
			b.ReportAllocs()
			b.SetParallelism(16)
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					i := next.Add(1)
					if err := records.Create(b.Context(), fmt.Sprintf("ledger/%d/2015-01/%d.json", i%5000, i), forecast); err != nil {
						b.Error(err)
					}
				}
			})
		})
	}
	b.Run("directory", func(b *testing.B) { run(b, b.TempDir()) })
	b.Run("S3", func(b *testing.B) { run(b, tests3.URL(tests3.Start(b).Address, "")) })
}
