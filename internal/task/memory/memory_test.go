package memory_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/memory"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

const mebibyte = 1 << 20

func ExampleAdmit() {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(300 * mebibyte))
	fmt.Println(memory.Admit("the table", 200*mebibyte))
	fmt.Printf("%.59s\n", memory.Admit("the table", 201*mebibyte))
	// Output:
	// <nil>
	// the table would need more than the 200 MiB of memory that o
}

func TestLargeWorkTakesTurnsAndSmallWorkPasses(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(300 * mebibyte))
	release, err := memory.Reserve(t.Context(), "first", 200*mebibyte)
	if err != nil {
		t.Fatal(err)
	}
	waited := false
	ctx := progress.Listen(t.Context(), func(progress.Step) {
		waited = true
		if err := new(memory.Meter).Add(t.Context(), "small", 2*mebibyte); err != nil {
			t.Error(err)
		}
		release()
	})
	second, err := memory.Reserve(ctx, "second", 200*mebibyte)
	if err != nil || !waited {
		t.Fatalf("got %v, waited: %v", err, waited)
	}
	defer second()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := memory.Reserve(ended, "third", 200*mebibyte); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func TestMemoryInUseCountsAndGarbageDoesNot(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(300 * mebibyte))
	held := make([]byte, 200*mebibyte)
	_, reserveErr := memory.Reserve(t.Context(), "work", 90*mebibyte)
	for _, err := range []error{reserveErr, memory.Check("work", 90*mebibyte), new(memory.Meter).Add(t.Context(), "work", 90*mebibyte)} {
		if !errors.Is(err, memory.ErrFull) || invalid.Is(err) {
			t.Errorf("got %v, want an error that is worth retrying", err)
		}
	}
	runtime.KeepAlive(held)
	if err := memory.Check("work", 90*mebibyte); err != nil {
		t.Error(err)
	}
}
