// Package batch runs dataset builds and trainings as Kubernetes Jobs. The operator and its workers exchange
// orders and results through the store, so either can restart without the other.
package batch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/resolve"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// stage is what one Job does.
type stage string

const (
	// stageBuild builds a dataset, but stops at listing the records if it needs their magnetograms.
	stageBuild stage = "build"
	// stageMeasure computes those records' features, one slice of time in each Pod.
	stageMeasure stage = "measure"
	// stageAssemble builds the dataset with them.
	stageAssemble stage = "assemble"
	stageTrain    stage = "train"
)

// order tells a Job's Pods what to do.
type order struct {
	Stage    stage                      `json:"stage"`
	Shards   int                        `json:"shards"`
	Dataset  *v1alpha1.FlareDatasetSpec `json:"dataset,omitempty"`
	Training *registry.Order            `json:"training,omitempty"`
	// Token opens the relay while the Job runs. It is empty if the work needs no service.
	Token string `json:"token,omitempty"`
}

// result is what a stage came to.
type result struct {
	Built *resolve.Built  `json:"built,omitempty"`
	Files *registry.Files `json:"files,omitempty"`
	// Records and Days count what is left to measure.
	Records int `json:"records,omitempty"`
	Days    int `json:"days,omitempty"`
}

// report is how one Pod is doing.
type report struct {
	Step    progress.Step `json:"step"`
	Failure string        `json:"failure,omitempty"`
	Invalid bool          `json:"invalid,omitempty"`
}

const runsFolder = "jobs/"

// run is the folder of one build or training, in its object's namespace. Its name does not depend on
// spec.job, so finished work outlasts any one Job.
type run struct {
	space store.Space
	name  string
}

func (r run) key(name string) string { return runsFolder + r.name + "/" + name }

func orderName(job string) string             { return job + "/order.json" }
func reportName(job string, shard int) string { return fmt.Sprintf("%s/report-%d.json", job, shard) }
func resultName(of stage) string              { return string(of) + ".json" }

func read[T any](ctx context.Context, r run, name string) (T, error) {
	return store.Records[T]{Space: r.space, Format: 1}.Read(ctx, r.key(name))
}

func write[T any](ctx context.Context, r run, name string, record T) error {
	return store.Records[T]{Space: r.space, Format: 1}.Replace(ctx, r.key(name), record)
}

// clear removes the folder, unless some of it was written since the given time.
func (r run) clear(ctx context.Context, unlessSince time.Time) error {
	keys, err := r.space.ListOlder(ctx, r.key(""), unlessSince)
	if err != nil {
		return err
	}
	if all, err := r.space.List(ctx, r.key("")); err != nil || len(all) > len(keys) {
		return err
	}
	for _, key := range keys {
		if _, err := r.space.Prune(ctx, key, unlessSince); err != nil {
			return err
		}
	}
	return nil
}

// nameOf is a short name that differs whenever one of its parts does.
func nameOf(parts ...any) string {
	encoded, _ := json.Marshal(parts) // each is a string or came from JSON
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:10])
}
