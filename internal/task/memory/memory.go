// Package memory keeps large work within the process's memory limit, which is GOMEMLIMIT. Without a limit it admits everything.
//
// Work that could never fit is an invalid error. Work that does not fit just now waits, or fails with ErrFull.
package memory

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// ErrFull is worth retrying.
var ErrFull = errors.New("other work is using the memory that this needs; if that lasts, raise the memory limit")

// Limit returns the limit in bytes, which is math.MaxInt64 if there is none.
func Limit() int { return int(debug.SetMemoryLimit(-1)) }

// Admit refuses work that needs over two thirds of the limit. The rest is for the program, its caches and its garbage.
// The subject begins a sentence, such as "the table".
func Admit(subject string, bytes int) error {
	if most := Limit() / 3 * 2; bytes > most {
		return invalid.Errorf("%s would need more than the %d MiB of memory that one object may use; use fewer rows or columns, or raise the memory limit (resources.limits.memory, or GOMEMLIMIT)",
			subject, most>>20)
	}
	return nil
}

// Check is for memory that is about to be allocated at once. It does not wait.
func Check(subject string, bytes int) error {
	if err := Admit(subject, bytes); err != nil || fits(bytes) {
		return err
	}
	return ErrFull
}

// reservations is the memory promised to running work. It may count some that the work has allocated by now.
var reservations = struct {
	sync.Mutex
	bytes int
	// ended is closed and replaced whenever a reservation ends.
	ended chan struct{}
}{ended: make(chan struct{})}

// Reserve waits until so many more bytes fit. Call release when the work is done, and before reserving again.
func Reserve(ctx context.Context, subject string, bytes int) (release func(), err error) {
	if err := Admit(subject, bytes); err != nil {
		return nil, err
	}
	return reserve(ctx, bytes, bytes)
}

// reserve lets small work pass those who hold reservations, so that a forecast does not wait for a training.
func reserve(ctx context.Context, bytes, wholeWork int) (release func(), err error) {
	for small := wholeWork < Limit()/32; ; {
		reservations.Lock()
		others, ended := reservations.bytes, reservations.ended
		if small {
			others = 0
		}
		if fits(others + bytes) {
			reservations.bytes += bytes
			reservations.Unlock()
			return sync.OnceFunc(func() { unreserve(bytes) }), nil
		}
		reservations.Unlock()
		if others == 0 {
			return nil, ErrFull
		}
		progress.Report(ctx, "waiting for memory", 0, 0)
		select {
		case <-ended:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func unreserve(bytes int) {
	if bytes == 0 {
		return
	}
	reservations.Lock()
	defer reservations.Unlock()
	reservations.bytes -= bytes
	close(reservations.ended)
	reservations.ended = make(chan struct{})
}

// fits leaves a tenth of the limit for garbage, and collects that before it says no.
func fits(more int) bool {
	room := func() bool {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		metrics.Read(heap)
		return int(heap[0].Value.Uint64())+more <= Limit()/10*9
	}
	if room() {
		return true
	}
	runtime.GC()
	return room()
}

// Meter counts what a reader keeps of input whose size is not known beforehand. It is safe for concurrent use.
type Meter struct{ bytes atomic.Int64 }

// Add counts bytes that are about to be kept, or freed ones if negative. It admits half of what Admit does, since
// whatever is read gets copied once.
func (m *Meter) Add(ctx context.Context, subject string, bytes int) error {
	total := int(m.bytes.Add(int64(bytes)))
	const lookEvery = 1 << 20
	if err := Admit(subject, 2*total); err != nil || total/lookEvery <= (total-bytes)/lookEvery {
		return err
	}
	release, err := reserve(ctx, bytes, total)
	if err == nil {
		release()
	}
	return err
}
