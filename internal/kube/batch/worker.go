package batch

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/kube/resolve"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// ExitInvalid is a worker's exit code for bad input, on which its Job is not retried.
const ExitInvalid = 65

// Worker is the program in one of a Job's Pods.
type Worker struct {
	// Space is the part of the store for the object's namespace.
	Space store.Space
	// Run and Job name the order, and Shard is the Pod's index.
	Run, Job string
	Shard    int
	// Sources gives sources whose requests go to the relay with the given token.
	Sources func(token string) (*resolve.Resolver, error)
}

// Work carries out the order, and leaves its progress and its outcome in the store.
func (w Worker) Work(ctx context.Context) error {
	r := run{w.Space, w.Run}
	given, err := read[order](ctx, r, orderName(w.Job))
	if err != nil {
		return fmt.Errorf("reading the order, which needs the operator's own store: %w", err)
	}
	var step atomic.Pointer[progress.Step]
	step.Store(&progress.Step{})
	ended := make(chan error, 1)
	go func() {
		ended <- w.carryOut(progress.Listen(ctx, func(now progress.Step) { step.Store(&now) }), r, given)
	}()
	var told *progress.Step
	for ticks := time.Tick(pollInterval); ; {
		if now := step.Load(); now != told && write(ctx, r, reportName(w.Job, w.Shard), report{Step: *now}) == nil {
			told = now
		}
		select {
		case <-ticks:
		case err := <-ended:
			last := report{Step: *step.Load()}
			if err != nil {
				last.Failure, last.Invalid = err.Error(), invalid.Is(err)
			}
			if ctx.Err() == nil {
				_ = write(ctx, r, reportName(w.Job, w.Shard), last) // the exit code says the rest
			}
			return err
		}
	}
}

func (w Worker) carryOut(ctx context.Context, r run, given order) error {
	if given.Stage == stageTrain {
		trained, err := registry.Train(ctx, w.Space, *given.Training)
		if err != nil {
			return err
		}
		return write(ctx, r, resultName(given.Stage), result{Files: &trained.Files})
	}
	sources, err := w.Sources(given.Token)
	if err != nil {
		return err
	}
	recipe, err := sources.Dataset(*given.Dataset)
	if err != nil {
		return err
	}
	if given.Stage == stageMeasure {
		days, err := read[[]day](ctx, r, recordListName)
		if err != nil {
			return err
		}
		return measure(ctx, r, recipe.Maps, shardOf(days, w.Shard, given.Shards))
	}
	made, err := build(ctx, r, recipe, given.Stage)
	if err != nil {
		return err
	}
	return write(ctx, r, resultName(given.Stage), made)
}

var errUnmeasured = errors.New("the magnetograms have not been measured")

func build(ctx context.Context, r run, recipe *resolve.Recipe, at stage) (result, error) {
	var days []day
	built, err := recipe.BuildAndSave(ctx, r.space, func(ctx context.Context, records []dataset.Record) (source.Maps, error) {
		if days = daysOf(records); at == stageBuild && len(days) > 0 {
			return nil, errUnmeasured
		}
		return loadMeasured(ctx, r, days, recipe.Maps)
	})
	if errors.Is(err, errUnmeasured) {
		return result{Records: count(days), Days: len(days)}, write(ctx, r, recordListName, days)
	}
	return result{Built: &built}, err
}
