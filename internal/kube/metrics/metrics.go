// Package metrics reports objects to Prometheus. It reads them at each scrape, so that no series is stale
// or outlives its object.
package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

// Objects is a collector of one shard's objects.
type Objects struct {
	Cache client.Reader
	Shard string
	Owns  func(v1alpha1.Object) bool
	// Elected is closed once this replica leads.
	Elected <-chan struct{}
	Now     func() time.Time
}

// Describe names nothing, since the series depend on the objects.
func (Objects) Describe(chan<- *prometheus.Desc) {}

// Collect fails the scrape if the objects cannot be listed, rather than pass for an empty cluster.
func (o Objects) Collect(out chan<- prometheus.Metric) {
	select {
	case <-o.Elected:
		out <- prometheus.MustNewConstMetric(leader, prometheus.GaugeValue, 1, o.Shard)
	default:
		out <- prometheus.MustNewConstMetric(leader, prometheus.GaugeValue, 0, o.Shard)
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	for _, list := range []client.ObjectList{&v1alpha1.FlareDatasetList{}, &v1alpha1.FlareModelList{}, &v1alpha1.FlareForecastList{}} {
		if err := o.Cache.List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
			out <- prometheus.NewInvalidMetric(condition, err)
			return
		}
		for _, object := range v1alpha1.Items(list) {
			if o.Owns(object) {
				series{object: object, out: out}.write(o.Now())
			}
		}
	}
}

// Requests counts this process's requests to the solar services.
var Requests = prometheus.NewCounterVec(prometheus.CounterOpts{
	Name: "flare_upstream_requests_total", Help: "Requests to the solar services, and uses of their cache.",
}, []string{"upstream", "outcome"})

// CountRequest is for upstream.Options.
func CountRequest(service upstream.Service, outcome upstream.RequestResult) {
	Requests.WithLabelValues(string(service), string(outcome)).Inc()
}
