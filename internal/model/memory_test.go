package model_test

import (
	"runtime/debug"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

func TestTrainingThatCannotFitInMemoryIsRefused(t *testing.T) {
	const rows = 300_000
	data := &dataset.Dataset{
		Summary: dataset.Summary{Sampling: dataset.Table, Features: []solar.Feature{"X"}},
		Values:  make([]float64, rows), Labels: make([]bool, rows),
	}
	for i := range rows {
		data.Values[i], data.Labels[i] = float64(i%7), i%2 == 0
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(150 << 20))
	_, err := model.Train(t.Context(), data, model.Spec{})
	if !invalid.Is(err) || !strings.Contains(err.Error(), "raise the memory limit") {
		t.Errorf("got %v, want a refusal that names the cure", err)
	}
}
