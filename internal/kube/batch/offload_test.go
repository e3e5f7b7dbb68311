package batch

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) *store.Store {
	kept, err := store.Open(t.Context(), t.TempDir())
	check(t, err)
	t.Cleanup(func() { check(t, kept.Close()) })
	return kept
}

// risingSun has one more region each day.
func risingSun(length int) []day {
	var records []dataset.Record
	for harp := range length {
		for date := harp; date < length; date++ {
			records = append(records, dataset.Record{HARP: solar.HARP(harp), Time: solar.Instant(1_300_000_000 + date*86400)})
		}
	}
	return daysOf(records)
}

func TestSlicesAreConsecutiveAndEven(t *testing.T) {
	for length := 1; length < 40; length++ {
		days := risingSun(length)
		for shards := 1; shards <= length; shards++ {
			var joined []day
			for shard := range shards {
				own := shardOf(days, shard, shards)
				if count(own) > count(days)/shards+length {
					t.Errorf("%d days: shard %d of %d has %d of %d records", length, shard, shards, count(own), count(days))
				}
				joined = append(joined, own...)
			}
			if !slices.EqualFunc(joined, days, slices.Equal) {
				t.Fatalf("%d shards of %d days join up as %v", shards, length, joined)
			}
		}
	}
}

// countedMaps has no maps for HARP 1, and fails from a time on, if that is set.
type countedMaps struct {
	calls    atomic.Int64
	failFrom solar.Instant
}

func (m *countedMaps) Features(_ context.Context, harp solar.HARP, at solar.Instant) (map[solar.Feature]float64, error) {
	m.calls.Add(1)
	switch {
	case m.failFrom != 0 && at >= m.failFrom:
		return nil, errors.New("JSOC is down")
	case harp == 1:
		return nil, source.ErrNoMaps
	}
	return map[solar.Feature]float64{"TOTBSQ": float64(at) / 3, "VTWIST": math.NaN()}, nil
}

func TestFinishedDaysSurviveAFailure(t *testing.T) {
	r, days := run{newStore(t).Namespace("a"), "run"}, risingSun(6)
	if err := measure(t.Context(), r, &countedMaps{failFrom: days[3][0].Time}, days[:5]); err == nil {
		t.Fatal("the failure went unnoticed")
	}
	second, rest := &countedMaps{}, &countedMaps{}
	check(t, measure(t.Context(), r, second, days[:5]))
	stored, err := loadMeasured(t.Context(), r, days, rest)
	check(t, err)
	for _, record := range slices.Concat(days...) {
		got, want := fmt.Sprint(stored.Features(t.Context(), record.HARP, record.Time)), fmt.Sprint(new(countedMaps).Features(t.Context(), record.HARP, record.Time))
		if got != want {
			t.Errorf("%v gave %s, want %s", record, got, want)
		}
	}
	if second.calls.Load() != 4+5 || rest.calls.Load() != 6 {
		t.Errorf("the retry measured %d records and the assembly %d, want those of days 4 and 5, and of day 6", second.calls.Load(), rest.calls.Load())
	}
}

func TestOnlyAbandonedWorkIsCleared(t *testing.T) {
	kept := newStore(t)
	d := &Dispatcher{options: Options{Store: kept}}
	d.queue.claim(&ticket{run: "running"})
	for _, name := range []string{"abandoned", "running"} {
		check(t, write(t.Context(), run{kept.Namespace("a"), name}, recordListName, []day{}))
	}
	for _, step := range []struct {
		limit time.Duration
		left  string
	}{{-time.Hour, "[jobs/abandoned/wanted.json jobs/running/wanted.json]"}, {time.Hour, "[jobs/running/wanted.json]"}} {
		check(t, d.clearAbandoned(t.Context(), time.Now().Add(step.limit)))
		if left, err := kept.Namespace("a").List(t.Context(), ""); fmt.Sprint(left) != step.left {
			t.Errorf("%v, %v, want %s", left, err, step.left)
		}
	}
}

func TestWishesMeetThePolicy(t *testing.T) {
	template, err := ParseTemplate([]byte(`{metadata: {namespace: home}, template: {spec: {nodeSelector: {zone: a},
  containers: [{name: worker, image: flare, resources: {requests: {cpu: 1}, limits: {cpu: 2}}}]}}}`))
	check(t, err)
	policy := Policy{Template: template, Max: corev1.ResourceList{"cpu": resource.MustParse("8"), "memory": resource.MustParse("1G")}}
	for text, want := range map[string]string{
		"{}":                                 "cpu 1 to 2, memory 1G, GOMEMLIMIT 900000000",
		"resources: {requests: {cpu: 8}}":    "cpu 8 to 8,",
		"resources: {limits: {cpu: 500m}}":   "cpu 500m to 500m,",
		"resources: {limits: {memory: 10M}}": "memory 10M, GOMEMLIMIT 9000000",
		"resources: {limits: {cpu: 8001m}}":  "at most 8",
		"resources: {limits: {memory: 0}}":   "more than 0",
		"resources: {requests: {cpu: -1}}":   "more than 0",
		"nodeSelector: {zone: b}":            "has fixed zone",
		"tolerations: [{operator: Exists}]":  "not among those allowed",

		"resources: {requests: {cpu: 4}, limits: {cpu: 3}}": "above its limit",
	} {
		var settings v1alpha1.Job
		check(t, yaml.UnmarshalStrict([]byte(text), &settings))
		pod, err := policy.pod(settings)
		got := fmt.Sprint(err)
		if !invalid.Is(err) {
			worker := pod.Spec.Containers[0]
			got = fmt.Sprintf("cpu %s to %s, memory %s, GOMEMLIMIT %s", worker.Resources.Requests.Cpu(), worker.Resources.Limits.Cpu(), worker.Resources.Limits.Memory(), worker.Env[0].Value)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gave %q, want %q", text, got, want)
		}
	}
}
