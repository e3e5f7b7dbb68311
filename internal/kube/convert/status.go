package convert

import (
	"math"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

// Limits that keep a status small.
const (
	maxGaps        = 20
	maxNotes       = 20
	maxRegions     = 100
	maxWithDrivers = 2
)

func first[T any](items []T, limit int) []T { return items[:min(limit, len(items))] }

// Time gives a time as a status holds it, or nil for the zero time.
func Time(t time.Time) *metav1.Time {
	if t.IsZero() {
		return nil
	}
	return &metav1.Time{Time: t.UTC().Truncate(time.Second)}
}

// When reverses Time.
func When(t *metav1.Time) time.Time {
	if t == nil {
		return time.Time{}
	}
	return t.UTC()
}

func span(period solar.Period) *v1alpha1.Span {
	if period.Start.IsZero() || period.End.IsZero() {
		return nil
	}
	return &v1alpha1.Span{Start: *Time(period.Start), End: *Time(period.End)}
}

// Artifact describes a stored file.
func Artifact(artifact store.Artifact) *v1alpha1.Artifact {
	return &v1alpha1.Artifact{Digest: string(artifact.Digest), Size: artifact.Size}
}

// score rounds to three decimals. Adding zero turns -0 into 0.
func score(value float64) float64 { return math.Round(value*1000)/1000 + 0 }

var probability = solar.RoundProbability
