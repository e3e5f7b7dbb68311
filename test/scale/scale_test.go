// Package scale measures the operator under load, on a real kube-apiserver. Run it with `make bench-scale`.
package scale

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/operator"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

var schedules = flag.Int("schedules", 5000, "how many forecasts, and how many CronJobs")

// slot comes late between two SHARP records, so that nothing is new in the minutes before it.
var slot = time.Date(2025, 6, 1, 1, 10, 0, 0, time.UTC)

type bench struct {
	*testing.B
	cluster *testcluster.Cluster
	api     client.WithWatch
	fake    *fakesun.Server
	flags   []string
	store   string
}

func newBench(b *testing.B) *bench {
	log.SetLogger(logr.Discard())
	s := &bench{B: b, cluster: testcluster.Start(b), store: b.TempDir()}
	sun := simulate.New(0, solar.Period{Start: slot.AddDate(0, -2, 0), End: slot.AddDate(0, 0, 1)})
	s.fake = fakesun.Start(b, fakesun.Data{NearRealTime: sun.Archive, Flares: sun.List})
	s.flags = append(s.fake.Flags(), "--kubeconfig", s.cluster.InstallOperatorRights(), "--store", s.store,
		"--artifacts-service", "flare-system/flare-operator:artifacts", "--artifacts-bind-address", testcluster.FreeAddress(b))

	scheme, config := operator.Scheme(), rest.CopyConfig(s.cluster.Config)
	config.QPS = -1
	s.must(batchv1.AddToScheme(scheme))
	var err error
	s.api, err = client.NewWithWatch(config, client.Options{Scheme: scheme})
	s.must(err)
	s.must(s.api.Create(b.Context(), &v1alpha1.FlareModel{
		ObjectMeta: named("model"), Spec: v1alpha1.FlareModelSpec{Pretrained: &v1alpha1.Pretrained{Name: "M-24h"}},
	}))
	return s
}

func (s *bench) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "default", Name: name} }

// each makes n requests, as many at once as the operator would.
func (s *bench) each(n int, request func(ctx context.Context, i int) error) {
	requests, ctx := errgroup.WithContext(s.Context())
	requests.SetLimit(32)
	for i := range n {
		requests.Go(func() error { return request(ctx, i) })
	}
	s.must(requests.Wait())
}

// startOperator returns once the operator runs, with the moment at which its clock will reach the slot.
func (s *bench) startOperator(beforeSlot time.Duration, flags ...string) (*testcluster.Process, time.Time) {
	binary, start := testcluster.BuildOperator(s), slot.Add(-beforeSlot)
	due := time.Now().Add(beforeSlot)
	s.fake.SetClock(func() time.Time { return slot.Add(time.Since(due)) })
	return testcluster.Run(s, exec.Command(binary, slices.Concat(s.flags, flags, []string{"--at", start.Format(time.RFC3339)})...)), due
}

func (s *bench) createForecasts(n int) {
	s.each(n, func(ctx context.Context, i int) error {
		forecast := &v1alpha1.FlareForecast{ObjectMeta: named(fmt.Sprint("forecast-", i))}
		forecast.Spec.ModelRef.Name, forecast.Spec.Schedule = "model", fmt.Sprint(slot.Minute(), " * * * *")
		return s.api.Create(ctx, forecast)
	})
}

func (s *bench) forecasts() []v1alpha1.FlareForecast {
	var list v1alpha1.FlareForecastList
	s.must(s.api.List(s.Context(), &list))
	return list.Items
}

func (s *bench) awaitReady() {
	testcluster.Eventually(s, "every first forecast", func() bool {
		time.Sleep(2 * time.Second)
		return !slices.ContainsFunc(s.forecasts(), func(f v1alpha1.FlareForecast) bool { return f.Status.IssuedAt == nil })
	})
}

// writes watches the metadata of a kind, which loads the server alike for both contenders.
type writes struct {
	count atomic.Int64
	// all gets the time at which the wanted number of objects had been written.
	all chan time.Time
}

func (s *bench) watchWrites(kind schema.GroupVersionKind, wanted int) *writes {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(kind)
	s.must(s.api.List(s.Context(), list, client.Limit(1)))
	watch, err := s.api.Watch(s.Context(), list, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: list.ResourceVersion}})
	s.must(err)
	seen := &writes{all: make(chan time.Time, 1)}
	go func() {
		defer watch.Stop()
		defer close(seen.all)
		names := map[string]bool{}
		for event := range watch.ResultChan() {
			seen.count.Add(1)
			if object, ok := event.Object.(metav1.Object); ok {
				names[object.GetName()] = true
			}
			if len(names) == wanted {
				seen.all <- time.Now()
				return
			}
		}
	}()
	return seen
}

func (s *bench) since(due time.Time, seen *writes) float64 {
	done, ok := <-seen.all
	if !ok {
		s.Fatal("the server ended the watch")
	}
	return done.Sub(due).Seconds()
}

var forecastList = v1alpha1.GroupVersion.WithKind("FlareForecastList")

func BenchmarkManySchedules(b *testing.B) {
	s := newBench(b)
	ours := s.issueAll()
	bare := s.writeStatuses()
	theirs := s.startJobs()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours, "forecasts-s")
	b.ReportMetric(theirs, "cronjobs-s")
	b.ReportMetric(bare, "bare-writes-s")
	b.ReportMetric(theirs/ours, "x-cronjob")
	b.ReportMetric(bare/ours, "of-bare-rate")
}

func (s *bench) issueAll() (seconds float64) {
	s.createForecasts(*schedules)
	// With a longer gap between the operators every lease would lapse, and the slot would wait behind their renewal.
	first, _ := s.startOperator(6 * time.Minute)
	s.awaitReady()
	s.ReportMetric(s.peakMiB(first), "first-MiB")
	first.Stop(syscall.SIGTERM)

	// The second operator has time to look at every object before the slot, and should find nothing to write.
	idle := s.watchWrites(forecastList, *schedules)
	process, due := s.startOperator(30 * time.Second)
	time.Sleep(time.Until(due) - time.Second)
	s.ReportMetric(float64(idle.count.Load()), "idle-writes")
	seen, requests := s.watchWrites(forecastList, *schedules), s.requests()
	seconds = s.since(due, seen)
	s.ReportMetric(s.ledgerComplete().Sub(due).Seconds(), "ledger-s")
	s.ReportMetric(float64(s.requests()-requests), "upstream-requests")
	s.ReportMetric(s.peakMiB(process), "slot-MiB")
	process.Stop(syscall.SIGTERM)

	for _, forecast := range s.forecasts() {
		if status := forecast.Status; status.Slot == nil || !status.Slot.Time.Equal(slot) || status.Probability == nil {
			s.Fatalf("%s was written, but without the slot's forecast: %+v", forecast.Name, status)
		}
	}
	return seconds
}

// ledgerComplete is when the last of the slot's entries was written.
func (s *bench) ledgerComplete() (last time.Time) {
	entries, err := filepath.Glob(filepath.Join(s.store, "namespaces/default/ledger/*", slot.Format("2006-01/02T150405Z")+".json"))
	if s.must(err); len(entries) != *schedules {
		s.Fatalf("the ledger has %d entries for the slot", len(entries))
	}
	for _, entry := range entries {
		info, err := os.Stat(entry)
		if s.must(err); info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}

func (s *bench) requests() int {
	return len(s.fake.Requests(upstream.JSOC)) + len(s.fake.Requests(upstream.SWPC))
}

func (s *bench) peakMiB(process *testcluster.Process) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Process.Pid))
	s.must(err)
	kibibytes, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	s.must(err)
	return kibibytes / 1024
}

// writeStatuses is the limit: the same statuses written again, with no work behind them.
func (s *bench) writeStatuses() float64 {
	forecasts := s.forecasts()
	seen, began := s.watchWrites(forecastList, len(forecasts)), time.Now()
	s.each(len(forecasts), func(ctx context.Context, i int) error {
		forecast := &forecasts[i]
		forecast.ManagedFields = nil
		forecast.Status.MissedSlots++
		return s.api.Status().Update(ctx, forecast)
	})
	return s.since(began, seen)
}

// startJobs times Kubernetes' CronJob controller, with its default five workers and no client rate limit.
func (s *bench) startJobs() float64 {
	due := time.Now().Add(time.Minute + time.Duration(*schedules)*10*time.Millisecond).Truncate(time.Minute).UTC()
	s.each(*schedules, func(ctx context.Context, i int) error {
		cron := &batchv1.CronJob{ObjectMeta: named(fmt.Sprint("cron-", i))}
		cron.Spec.Schedule, cron.Spec.TimeZone = fmt.Sprintf("%d * * * *", due.Minute()), new("UTC")
		cron.Spec.JobTemplate.Spec.Template.Spec = corev1.PodSpec{
			RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "main", Image: "never-pulled"}},
		}
		return s.api.Create(ctx, cron)
	})
	seen := s.watchWrites(batchv1.SchemeGroupVersion.WithKind("JobList"), *schedules)
	testcluster.Run(s, exec.Command(testcluster.Tool(s, "kube-controller-manager"), "--kubeconfig", s.cluster.Kubeconfig,
		"--secure-port=0", "--leader-elect=false", "--controllers=cronjob", "--kube-api-qps=100000", "--kube-api-burst=100000"))
	if time.Until(due) < 10*time.Second {
		s.Fatal("creating the CronJobs took too long to leave their controller time to start")
	}
	return s.since(due, seen)
}

// BenchmarkForecastBesideStudy reports how late a forecast is while the paper's study takes every core.
func BenchmarkForecastBesideStudy(b *testing.B) {
	data, s := realdata.Path(b, "data"), newBench(b)
	s.createForecasts(1)
	_, due := s.startOperator(12*time.Second, "--data-dir", data)
	s.awaitReady()
	time.Sleep(time.Until(due) - 4*time.Second)
	s.cluster.Kubectl("apply", "-f", realdata.Path(b, "manifests", "study.yaml"))
	late := s.since(due, s.watchWrites(forecastList, 1))
	if step := s.cluster.Kubectl("get", "flaremodel", "study", "-o", "jsonpath={.status.progress.step}"); step == "" {
		b.Fatal("the study was not running at the slot")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(late, "late-s")
}
