package scale

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/notify"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
	"github.com/flare-operator/flare-operator/internal/testutil/testreceiver"
)

// clearOnes is how many of the forecasts have an all-clear to lose.
const clearOnes = 50

// BenchmarkFlareBetweenSlots times an X flare from the watcher's read to the statuses, and to each kind of receiver.
// The other forecasts have a limit that nothing meets, so that their answer stays NotClear.
func BenchmarkFlareBetweenSlots(b *testing.B) {
	s, receivers := newBench(b), testreceiver.Start(b)
	receivers.StartAlertmanager()
	quiet := time.Date(2025, time.September, 3, 12, 2, 0, 0, time.UTC)
	sun := simulate.New(0, solar.Period{Start: time.Date(2023, time.June, 1, 0, 0, 0, 0, time.UTC), End: quiet.AddDate(0, 3, 0)})
	data := fakesun.Data{NearRealTime: sun.Archive, Flares: sun.List}
	data.Flares.Flares = sun.List.Flares.Within(solar.Period{End: quiet.Add(-2 * time.Hour)})
	s.fake.SetData(data)
	s.each(*schedules, func(ctx context.Context, i int) error {
		forecast := &v1alpha1.FlareForecast{ObjectMeta: named(fmt.Sprint("strict-", i))}
		forecast.Spec.ModelRef.Name, forecast.Spec.AllClearBelow = "model", 1e-6
		if i < clearOnes {
			forecast.Name, forecast.Spec.AllClearBelow = fmt.Sprint("clear-", i), 0.5
		}
		if i == 0 {
			forecast.Spec.Notify = []v1alpha1.ReceiverName{"hook", "slack", "pager"}
		}
		return s.api.Create(ctx, forecast)
	})
	_, due := s.startOperator(slot.Sub(quiet), "--receivers", receivers.File("default"))
	s.awaitReady()
	if first := s.forecasts()[0]; !v1alpha1.Holds(&first, v1alpha1.ConditionAllClear) {
		b.Fatalf("%s has no all-clear to lose: %+v", first.Name, first.Status.Conditions)
	}

	previous := s.nextRead()
	time.Sleep(5 * time.Second) // for the rest of that reading
	now := slot.Add(time.Since(due)).Truncate(time.Minute)
	data.Flares.Flares = append(slices.Clone(data.Flares.Flares),
		solar.Flare{Start: now.Add(-time.Minute), Peak: now, End: now.Add(time.Hour), Class: 9.3 * solar.ClassX, Scale: solar.ScaleCurrent})
	s.fake.SetData(data)
	withdrawn := s.watchWithdrawals()
	read := s.nextRead()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(read.Sub(previous).Seconds(), "between-reads-s")
	testcluster.Eventually(b, "all three receivers", func() bool {
		return receivers.Firing()["FlareInProgress"] != "" &&
			slices.ContainsFunc(receivers.Texts(), func(text string) bool { return strings.Contains(text, "Flare: ") }) &&
			slices.ContainsFunc(receivers.Events(), func(event notify.Event) bool { return event.Data.Topic == v1alpha1.TopicFlare })
	})
	b.ReportMetric(time.Since(read).Seconds(), "told-s")
	last, ok := <-withdrawn
	if !ok {
		b.Fatal("the server ended the watch")
	}
	b.ReportMetric(last.at.Sub(read).Seconds(), "all-withdrawn-s")
	b.ReportMetric(float64(last.othersBefore), "others-written-before")
}

// nextRead waits for the first request of a reading.
func (s *bench) nextRead() time.Time {
	for before := len(s.fake.Requests(upstream.SWPC)); ; time.Sleep(5 * time.Millisecond) {
		if slices.ContainsFunc(s.fake.Requests(upstream.SWPC)[before:], func(path string) bool { return strings.Contains(path, "primary/xray-flares-latest") }) {
			return time.Now()
		}
	}
}

// withdrawal is when the last all-clear went, and how many other forecasts had been written by then.
type withdrawal struct {
	at           time.Time
	othersBefore int
}

func (s *bench) watchWithdrawals() <-chan withdrawal {
	var list v1alpha1.FlareForecastList
	s.must(s.api.List(s.Context(), &list, client.Limit(1)))
	watch, err := s.api.Watch(s.Context(), &list, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: list.ResourceVersion}})
	s.must(err)
	result := make(chan withdrawal, 1)
	go func() {
		defer close(result)
		defer watch.Stop()
		ended, others := map[string]bool{}, 0
		for event := range watch.ResultChan() {
			switch forecast, ok := event.Object.(*v1alpha1.FlareForecast); {
			case !ok || v1alpha1.Condition(forecast, v1alpha1.ConditionAllClear).Reason != v1alpha1.ReasonFlareInProgress:
			case strings.HasPrefix(forecast.Name, "clear-"):
				ended[forecast.Name] = true
			default:
				others++
			}
			if len(ended) == clearOnes {
				result <- withdrawal{time.Now(), others}
				return
			}
		}
	}()
	return result
}
