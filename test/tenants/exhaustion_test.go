package tenants

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

// grid is the longest that the API takes.
func grid(first int) string {
	var values []string
	for i := range 64 {
		values = append(values, fmt.Sprint(first+i))
	}
	return "[" + strings.Join(values, ", ") + "]"
}

func TestAbsurdWorkIsRefused(t *testing.T) {
	s := newSite(t).up()
	dataset(s, "tenant/hours", fromFiles)
	dataset(s, "tenant/events", fromFiles+", sampling: Sinha2022, target: {class: C1.0}")
	svm := "algorithm: SVM, tuning: {folds: 50, c: " + grid(1) + ", gamma: " + grid(1) + "}"
	for i, test := range []struct{ spec, want string }{
		{"datasetRef: {name: hours}, " + svm, "times the limit"},
		{"datasetRef: {name: events}, study: true, validation: {splits: 200}, " + svm, "times the limit"},
		{"datasetRef: {name: hours}, algorithm: RandomForest, tuning: {trees: [1000000000]}", "out of range"},
		{"datasetRef: {name: events}, algorithm: RandomForest, validation: {splits: 200}, tuning: {folds: 50, trees: " + grid(4900) + "}", "times the limit"},
		{"datasetRef: {name: hours}, algorithm: KNN, tuning: {neighbors: [1000000000]}", "out of range"},
		{"datasetRef: {name: hours}, tuning: {c: [1.0e+300]}", "out of range"},
	} {
		if message := s.refusal(model(s, fmt.Sprint("tenant/model-", i), test.spec)); !strings.Contains(message, test.want) {
			t.Errorf("%s gives %q, want %q", test.spec, message, test.want)
		}
	}
}

// The neighbour's work takes minutes, and fills every queue that it can. So whatever waited for it would wait
// past the test's patience, and nothing here has to be timed.
func TestANeighboursWorkDelaysNoForecast(t *testing.T) {
	s := newSite(t)
	hanging := s.serve(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	s.up("--allow-host", hanging.host)
	dataset(s, "neighbour/hours", fromFiles)
	s.await(model(s, "neighbour/model", builtIn), v1alpha1.ConditionReady)
	var last v1alpha1.Object
	for i := range 40 {
		dataset(s, fmt.Sprint("neighbour/hanging-", i), fmt.Sprintf("sharp: {url: '%s/%d'}, flares: {files: [flares.csv]}", hanging.URL, i))
		forecast(s, fmt.Sprint("neighbour/hanging-", i), fmt.Sprintf("sharp: {url: '%s/%d'}", hanging.URL, i))
		forecast(s, fmt.Sprint("neighbour/stalled-", i), "sharp: {files: [none.csv]}")
		// The service that everyone uses answers each of these with an error.
		forecast(s, fmt.Sprint("neighbour/misspelt-", i), fmt.Sprintf("sharp: {series: hmi.none_%d}", i))
	}
	for i := range 3 {
		last = model(s, fmt.Sprint("neighbour/heavy-", i), fmt.Sprintf(
			"datasetRef: {name: hours}, algorithm: RandomForest, tuning: {folds: 50, trees: [5000]}, study: true, validation: {seed: %d}", i))
	}
	s.until(last, "at work", func() bool { return last.Common().Progress != nil })

	model(s, "tenant/model", builtIn)
	s.await(forecast(s, "tenant/files", fromFiles), v1alpha1.ConditionDataFresh)
	s.await(forecast(s, "tenant/services", ""), v1alpha1.ConditionDataFresh)
	s.await(last, v1alpha1.ConditionReconciling)
	if hanging.requests.Load() == 0 {
		t.Error("the neighbour's requests never began")
	}
}
