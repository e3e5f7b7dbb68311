package solar

import (
	"math"
	"slices"
	"testing"
	"time"
)

func TestATraceKeepsPeaksAndGaps(t *testing.T) {
	end := time.Date(2025, time.March, 1, 12, 0, 0, 0, time.UTC)
	ago := func(minutes time.Duration) time.Time { return end.Add(-minutes * time.Minute) }
	series := []XRayFlux{{ClassX, ago(400)}, {ClassB, ago(21)}, {ClassC, ago(4)}, {2.1 * ClassX, ago(2)}, {ClassM, end}}
	got, want := slices.Collect(TraceOf(series).Backward()), []XRayFlux{{2.1 * ClassX, end}, {ClassB, ago(20)}}
	if !slices.EqualFunc(got, want, func(a, b XRayFlux) bool { return a.At.Equal(b.At) && math.Abs(float64(a.Class/b.Class)-1) < 0.012 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}
