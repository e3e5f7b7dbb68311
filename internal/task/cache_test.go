package task

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/flare-operator/flare-operator/internal/task/progress"
)

const keepFor = time.Minute

type cache = Cache[string, any]

func get(ctx context.Context, c *cache, version, key string, work func(context.Context) (any, int, error)) (any, error) {
	return c.Get(ctx, Request[string]{Key: key, Version: version}, work)
}

// parsed reports whether asking for the key did the work.
func parsed(t *testing.T, c *cache, key, subject string, size int) (worked bool) {
	t.Helper()
	value, err := get(t.Context(), c, key, subject, func(context.Context) (any, int, error) {
		worked = true
		return key, size, nil
	})
	if value != key || err != nil {
		t.Fatalf("got %v, %v, want %s", value, err, key)
	}
	return worked
}

func TestWhatTheCacheKeeps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := &cache{Keep: keepFor, Budget: 10 << 20}
		for i, step := range []struct {
			wait         time.Duration
			key, subject string
			mebibytes    int
			wantParsed   bool
		}{
			{0, "a", "A", 4, true},
			{0, "b", "B", 4, true},
			{0, "a", "A", 4, false},
			{0, "c", "C", 4, true}, // pushes out b, which was used least recently
			{0, "a", "A", 4, false},
			{0, "b", "B", 4, true},
			{0, "huge", "H", 11, true},
			{0, "huge", "H", 11, true},
			{0, "b2", "B", 1, true}, // replaces b
			{0, "b", "B", 1, true},
			{keepFor - time.Second, "a", "A", 4, false},
			{keepFor - time.Second, "a", "A", 4, false},
			{keepFor + time.Second, "a", "A", 4, true},
		} {
			time.Sleep(step.wait)
			if got := parsed(t, c, step.key, step.subject, step.mebibytes<<20); got != step.wantParsed {
				t.Errorf("step %d: parsed is %v", i, got)
			}
		}
	})
}

func keepOne(t *testing.T, c *cache) (result weak.Pointer[[1 << 20]byte]) {
	_, _ = get(t.Context(), c, "a", "A", func(context.Context) (any, int, error) {
		value := new([1 << 20]byte)
		result = weak.Make(value)
		return value, len(value), nil
	})
	synctest.Wait()
	return result
}

func TestDroppedCacheIsFreedAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		result := keepOne(t, &cache{Keep: keepFor, Budget: 10 << 20})
		if runtime.GC(); result.Value() != nil {
			t.Error("the result outlived its cache")
		}
	})
}

func TestUnusedResultIsFreed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := &cache{Keep: keepFor, Budget: 10 << 20}
		result := keepOne(t, c)
		for _, wantKept := range []bool{true, false} {
			time.Sleep(keepFor * 2 / 3)
			runtime.GC()
			if kept := result.Value() != nil; kept != wantKept {
				t.Errorf("kept is %v, want %v", kept, wantKept)
			}
		}
		runtime.KeepAlive(c)
	})
}

func TestWorkStopsWhenTheLastCallerLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := &cache{Keep: keepFor, Budget: 10 << 20}
		var works []context.Context
		var leave []context.CancelFunc
		heard, results := make(chan progress.Step, 2), make(chan error, 2)
		for range 2 {
			ctx, cancel := context.WithCancel(progress.Listen(t.Context(), func(step progress.Step) { heard <- step }))
			leave = append(leave, cancel)
			go func() {
				_, err := get(ctx, c, "a", "A", func(ctx context.Context) (any, int, error) {
					works = append(works, ctx)
					<-ctx.Done()
					return "half of it", 0, nil
				})
				results <- err
			}()
			synctest.Wait()
		}
		progress.Report(works[0], "reading", 1, 2)
		if synctest.Wait(); len(works) != 1 || len(heard) != 2 {
			t.Errorf("%d works ran and %d callers heard of progress, want 1 and 2", len(works), len(heard))
		}
		for i, wantStopped := range []bool{false, true} {
			leave[i]()
			if err := <-results; !errors.Is(err, context.Canceled) || (works[0].Err() != nil) != wantStopped {
				t.Errorf("caller %d got %v, and the work's context has %v", i, err, works[0].Err())
			}
		}
		if synctest.Wait(); !parsed(t, c, "a", "A", 0) {
			t.Error("the result of cancelled work was kept")
		}
	})
}

func TestFailuresAreNotKept(t *testing.T) {
	c := &cache{Keep: keepFor, Budget: 10 << 20}
	_, err := get(t.Context(), c, "a", "A", func(context.Context) (any, int, error) { panic("a bug") })
	if err == nil || !strings.Contains(err.Error(), "a bug") || !parsed(t, c, "a", "A", 0) {
		t.Errorf("got %v, want the panic as an error, and then another try", err)
	}
}

func TestResultsOnAClockGoStaleHoweverOftenTheyAreUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var jump time.Duration
		c := &cache{Keep: keepFor, Clock: func() time.Time { return time.Now().Add(jump) }}
		result := keepOne(t, c)
		time.Sleep(keepFor * 2 / 3)
		if parsed(t, c, "b", "B", 0); result.Value() == nil {
			t.Error("a fresh result was dropped")
		}
		keepOne(t, c)
		time.Sleep(keepFor * 2 / 3)
		if runtime.GC(); result.Value() != nil {
			t.Error("a stale result is still held")
		}
		if jump = -time.Hour; !parsed(t, c, "b", "B", 0) {
			t.Error("a result outlasted a jump of the clock")
		}
	})
}

func TestUrgentCallersDoNotWaitForOthersWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := &cache{Keep: keepFor}
		go func() {
			_, _ = get(t.Context(), c, "", "A", func(ctx context.Context) (any, int, error) { <-ctx.Done(); return "slow", 0, nil })
		}()
		synctest.Wait()
		got, err := c.Get(t.Context(), Request[string]{Key: "A", Urgent: true}, func(context.Context) (any, int, error) { return "quick", 0, nil })
		if got != "quick" {
			t.Errorf("got %v, %v", got, err)
		}
	})
}
