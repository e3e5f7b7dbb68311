package resolve

import (
	"context"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task/memory"
)

// Built is a stored dataset.
type Built struct {
	Summary  v1alpha1.DatasetSummary `json:"summary"`
	Artifact store.Artifact          `json:"artifact"`
}

// BuildAndSave builds the dataset and puts it in the store. Prepare may be nil.
func (r *Recipe) BuildAndSave(ctx context.Context, space store.Space, prepare dataset.Prepare) (Built, error) {
	rows, matches, err := r.Build(ctx, prepare)
	if err != nil {
		return Built{}, err
	}
	built := Built{Summary: convert.DatasetSummary(rows.Summary)}
	built.Summary.CrossCheck = (*v1alpha1.MatchCounts)(matches)
	release, err := memory.Reserve(ctx, "the dataset", dataset.Bytes(len(rows.Labels), len(rows.Features)))
	if err != nil {
		return Built{}, err
	}
	defer release()
	built.Artifact, err = space.Save(ctx, store.Datasets, rows.Encode)
	return built, err
}
