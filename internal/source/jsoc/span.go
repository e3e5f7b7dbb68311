package jsoc

import (
	"fmt"
	"math"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	slot = solar.TAI(solar.RecordCadence / time.Second)
	day  = solar.TAI(24 * 60 * 60)

	// windowSlots keeps a window under 10,000 rows with 40 HARPs on the disk, far from JSOC's cap.
	windowSlots = 240
	maxWindow   = 30 * day
	// shortSpan is the longest query that is sent as it is, rather than as cached windows.
	shortSpan = 5 * day
)

// span is the slots from first to last, both included, that are multiples of step.
type span struct{ first, last, step solar.TAI }

var anyTime = span{last: math.MaxInt64, step: slot}

// spanOf floors both ends, because JSOC would round an end up to a slot in the future.
func spanOf(period solar.Period, every time.Duration) span {
	step := slot
	if every > 0 && every%solar.RecordCadence == 0 {
		step = solar.TAI(every / time.Second)
	}
	floor := func(t time.Time) solar.TAI { return solar.InstantOf(t).TAI() / step * step }
	return span{first: floor(period.Start), last: floor(period.End), step: step}
}

func (s span) short() bool { return s.last-s.first <= shortSpan }

func (s span) contains(t solar.TAI) bool { return s.first <= t && t <= s.last }

// windows covers the span on a fixed grid, so that different periods share cached windows.
func (s span) windows() []span {
	length := s.step * max(1, min(windowSlots, maxWindow/s.step))
	var windows []span
	for first := s.first / length * length; first <= s.last; first += length {
		windows = append(windows, span{first: first, last: first + length - s.step, step: s.step})
	}
	return windows
}

func (s span) halves() [2]span {
	middle := s.first + (s.last-s.first)/s.step/2*s.step
	return [2]span{{s.first, middle, s.step}, {middle + s.step, s.last, s.step}}
}

// String gives the record-set filter for every HARP in the span.
func (s span) String() string {
	if s.step == slot {
		return fmt.Sprintf("[][%s-%s]", s.first, s.last)
	}
	return fmt.Sprintf("[][%s-%s@%dm]", s.first, s.last, s.step/60)
}
