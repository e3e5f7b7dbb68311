// Package retention prunes what is old and no longer needed from the store.
package retention

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/store"
)

const (
	// firstRound lets a new leader catch up on its objects first.
	firstRound = 10 * time.Minute
	interval   = 6 * time.Hour
	// leftoverAge is longer than any write can take.
	leftoverAge = 24 * time.Hour
)

// ledgerFolders each have a folder for every FlareForecast.
var ledgerFolders = []string{"ledger/", "verified/"}

// Pruner is a manager's Runnable, and so runs only in the leader.
type Pruner struct {
	Store *store.Store
	// Reader must not be a cache, which may be stale.
	Reader client.Reader
	// Artifacts and Ledger are the ages at which things are pruned. Zero keeps them. Cached downloads count as artifacts.
	Artifacts, Ledger time.Duration
	// Namespaces is empty for all.
	Namespaces []string
	// Owns picks this shard's objects. What has no object belongs to whoever owns one with no labels.
	Owns func(v1alpha1.Object) bool
	Log  logr.Logger
}

// Start prunes now and then, until the context ends.
func (p *Pruner) Start(ctx context.Context) error {
	for wait := firstRound; ; wait = interval {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(wait):
		}
		if pruned, err := p.Prune(ctx, time.Now()); err != nil {
			p.Log.Error(err, "Cannot prune the store; it will be tried again", "pruned", pruned)
		} else if pruned > 0 {
			p.Log.Info("Pruned the store", "files", pruned)
		}
	}
}

// batch is keys that may go unless they have been written or used since a time.
type batch struct {
	space  store.Space
	keys   []string
	before time.Time
}

// Prune makes one round. It deletes nothing until it has read all that it needs.
func (p *Pruner) Prune(ctx context.Context, now time.Time) (pruned int, err error) {
	batches, err := p.plan(ctx, now)
	if err != nil {
		return 0, err
	}
	for _, batch := range batches {
		for _, key := range batch.keys {
			gone, err := batch.space.Prune(ctx, key, batch.before)
			if err != nil {
				return pruned, err
			}
			if gone {
				pruned++
			}
		}
	}
	return pruned, nil
}

// plan puts artifacts first, since what is known of their use grows stale while a long ledger is pruned.
func (p *Pruner) plan(ctx context.Context, now time.Time) ([]batch, error) {
	leftovers := batch{space: p.Store.Temporary(), before: now.Add(-leftoverAge)}
	namespaces, err := p.Store.Namespaces(ctx)
	if err == nil {
		leftovers.keys, err = leftovers.space.ListOlder(ctx, "", leftovers.before)
	}
	downloads := batch{space: p.Store.Shared(), before: now.Add(-p.Artifacts)}
	if err == nil && p.Artifacts > 0 {
		downloads.keys, err = store.Cache{Space: downloads.space}.Unused(ctx, downloads.before)
	}
	if err != nil {
		return nil, err
	}
	first, last := []batch{leftovers}, []batch{downloads}
	for _, name := range namespaces {
		if len(p.Namespaces) > 0 && !slices.Contains(p.Namespaces, name) {
			continue
		}
		space := p.Store.Namespace(name)
		artifacts, ledger := batch{space: space, before: now.Add(-p.Artifacts)}, batch{space: space, before: now.Add(-p.Ledger)}
		objects, err := p.objects(ctx, name)
		if err == nil && p.Artifacts > 0 && p.tends(objects) {
			artifacts.keys, err = unusedArtifacts(ctx, space, objects, artifacts.before)
		}
		if err == nil && p.Ledger > 0 {
			ledger.keys, err = p.oldEntries(ctx, space, objects, ledger.before)
		}
		if err != nil {
			return nil, fmt.Errorf("namespace %s: %w", name, err)
		}
		first, last = append(first, artifacts), append(last, ledger)
	}
	return append(first, last...), nil
}

func (p *Pruner) objects(ctx context.Context, namespace string) (objects []v1alpha1.Object, err error) {
	for _, list := range []client.ObjectList{&v1alpha1.FlareDatasetList{}, &v1alpha1.FlareModelList{}, &v1alpha1.FlareForecastList{}} {
		if err := p.Reader.List(ctx, list, client.InNamespace(namespace)); err != nil {
			return nil, err
		}
		objects = append(objects, v1alpha1.Items(list)...)
	}
	return objects, nil
}

// tends reports whether a namespace's artifacts are this shard's to prune now. A dataset or model under way
// may be about to reuse an old artifact, perhaps in another process.
func (p *Pruner) tends(objects []v1alpha1.Object) bool {
	if len(objects) == 0 {
		return p.Owns(&v1alpha1.FlareDataset{})
	}
	return slices.ContainsFunc(objects, p.Owns) && !slices.ContainsFunc(objects, func(object v1alpha1.Object) bool {
		return v1alpha1.KindOf(object) != v1alpha1.KindForecast &&
			v1alpha1.Condition(object, v1alpha1.ConditionReady).Reason == v1alpha1.ReasonProgressing
	})
}

func (p *Pruner) oldEntries(ctx context.Context, space store.Space, objects []v1alpha1.Object, before time.Time) (keys []string, err error) {
	owned := map[string]bool{}
	for _, object := range objects {
		if v1alpha1.KindOf(object) == v1alpha1.KindForecast {
			owned[object.GetName()] = p.Owns(object)
		}
	}
	for _, folder := range ledgerFolders {
		names, err := space.Folders(ctx, folder)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if ours, exists := owned[name]; ours || !exists && p.Owns(&v1alpha1.FlareForecast{}) {
				old, err := space.ListOlder(ctx, folder+name+"/", before)
				if err != nil {
					return nil, err
				}
				keys = append(keys, old...)
			}
		}
	}
	return keys, nil
}
