package controllers

import (
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

func TestAPIServerRefuses(t *testing.T) {
	const table, dataset = "table: {files: [t.csv], labelColumn: flared}, ", "datasetRef: {name: d}, "
	h := &harness{T: t}
	for _, test := range []struct{ kind, spec, want string }{
		{v1alpha1.KindDataset, table + "sharp: {}", "labelled already"},
		{v1alpha1.KindDataset, table + "start: '2015-01-01'", "no times"},
		{v1alpha1.KindDataset, "end: '2015-01-01', refresh: '@daily'", "remove end or refresh"},
		{v1alpha1.KindDataset, "sharp: {files: [a], series: b}", "apply to JSOC"},
		{v1alpha1.KindDataset, "sharp: {files: []}", "at least 1"},
		{v1alpha1.KindDataset, "flares: {files: [a], service: HEK}", "cannot be combined"},
		{v1alpha1.KindDataset, "flares: {scale: Current}", "a service knows its own"},
		{v1alpha1.KindDataset, "target: {class: Z1}", "GOES class"},
		{v1alpha1.KindDataset, "target: {horizon: '24'}", "with a unit"},
		{v1alpha1.KindDataset, "start: 01/02/2015", "must be a date"},
		{v1alpha1.KindDataset, "maxAngle: 100", "90"},
		{v1alpha1.KindModel, dataset + "thresholds: {minTSS: 75}", "less than or equal to 1"},
		{v1alpha1.KindModel, dataset + "thresholds: {minTss: 0.9}", "not declared"},
		{v1alpha1.KindModel, dataset + "selection: {method: FScore}", "count is needed"},
		{v1alpha1.KindModel, dataset + "selection: {method: FScore, count: 2, maxCorrelation: 0.5}", "only to method Correlation"},
		{v1alpha1.KindModel, dataset + "validation: {testFrom: '2015-01-01', splits: 3}", "set one"},
		{v1alpha1.KindModel, dataset + "pretrained: {name: M-24h}", "one of datasetRef and pretrained"},
		{v1alpha1.KindModel, "algorithm: SVM", "one of datasetRef and pretrained"},
		{v1alpha1.KindModel, "pretrained: {name: M-24h}, algorithm: SVM", "is finished"},
		{v1alpha1.KindModel, "pretrained: {file: m.json}", "needs its digest"},
		{v1alpha1.KindForecast, "modelRef: {name: m, digest: abc}", "64 hexadecimal"},
		{v1alpha1.KindForecast, "modelRef: {name: m}, allClearBelow: 5", "0.5"},
		{v1alpha1.KindForecast, "schedule: '@daily'", "modelRef"},
	} {
		object := v1alpha1.New(test.kind)
		object.SetNamespace("validation")
		object.SetName("refused")
		if err := h.send(object, test.spec); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s {%s}: got %v, want %q", test.kind, test.spec, err, test.want)
		}
	}
}

func TestDefaults(t *testing.T) {
	h := &harness{T: t, namespace: "defaults"}
	wantEqual(h, "a dataset's spec", apply[v1alpha1.FlareDataset](h, "d", "").Spec, v1alpha1.FlareDatasetSpec{
		Target: v1alpha1.Target{Class: "M1.0", Horizon: "24h"}, Sampling: "Operational", Cadence: "1h", MaxAngle: 70,
	})
	model := apply[v1alpha1.FlareModel](h, "m", "datasetRef: {name: d}")
	wantEqual(h, "the gate", model.Spec.Thresholds, v1alpha1.Thresholds{MinTSS: new(0.5)})
	wantEqual(h, "observedGeneration, which keeps kstatus from calling a new object current", model.Status.ObservedGeneration, -1)
}
