package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

func TestNestedLoopsVisitEveryIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 2, 50} {
		visits := make([]atomic.Int32, n*n)
		err := parallel.For(t.Context(), n, func(i int) error {
			return parallel.For(t.Context(), n, func(j int) error {
				visits[i*n+j].Add(1)
				return nil
			})
		})
		if err != nil {
			t.Fatal(err)
		}
		for i := range visits {
			if got := visits[i].Load(); got != 1 {
				t.Fatalf("n=%d: index %d was visited %d times", n, i, got)
			}
		}
	}
}

func TestLowestFailureStopsTheLoop(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var started atomic.Int32
	laterFailed := make(chan struct{})
	err := parallel.For(t.Context(), 1000, func(i int) error {
		started.Add(1)
		switch i {
		case 0:
			<-laterFailed
		case 1:
			defer close(laterFailed)
		}
		return fmt.Errorf("job %d", i)
	})
	if err == nil || err.Error() != "job 0" || started.Load() > 4 {
		t.Errorf("got %v after %d jobs, want job 0's error after at most 4", err, started.Load())
	}
}

func TestPanicBecomesAnError(t *testing.T) {
	err := parallel.For(t.Context(), 8, func(int) error { panic("odd data") })
	if err == nil || !strings.Contains(err.Error(), "odd data") {
		t.Errorf("got %v, want the panic's cause", err)
	}
}

func TestEndOfContextStopsTheLoop(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var started atomic.Int32
	err := parallel.For(ctx, 1000, func(int) error {
		started.Add(1)
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || started.Load() > 4 {
		t.Errorf("got %v after %d jobs, want cancellation after at most 4", err, started.Load())
	}
}

func ExampleFor() {
	squares := make([]int, 5)
	err := parallel.For(context.Background(), len(squares), func(i int) error {
		squares[i] = i * i
		return nil
	})
	fmt.Println(squares, err)
	// Output: [0 1 4 9 16] <nil>
}
