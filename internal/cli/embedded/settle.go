package embedded

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

// Settle applies manifests and returns their objects once each has succeeded or failed. It calls observe
// with every object that it is still waiting for.
//
// It takes one kind at a time, so that a forecast is made by this run's model rather than by one that an
// earlier run left in the store, and so that an object which waits for another has waited long enough.
func (i *Installation) Settle(ctx context.Context, manifests []Manifest, observe func(v1alpha1.Object)) ([]v1alpha1.Object, error) {
	seen := map[string]string{}
	for _, manifest := range manifests { // a typo in the last one should not wait for the training before it
		id := manifest.GetKind() + " " + client.ObjectKeyFromObject(manifest).String()
		if file, twice := seen[id]; twice {
			return nil, fmt.Errorf("%s is defined twice, in %s and %s; rename one", id, file, manifest.File)
		}
		seen[id] = manifest.File
		if err := Apply(ctx, i.Client, manifest, true); err != nil {
			return nil, err
		}
	}
	var objects []v1alpha1.Object
	for _, kind := range v1alpha1.Kinds {
		first := len(objects)
		for _, manifest := range manifests {
			if manifest.GetKind() != kind {
				continue
			}
			if err := Apply(ctx, i.Client, manifest, false); err != nil {
				return nil, err
			}
			typed := v1alpha1.New(kind)
			typed.SetNamespace(manifest.GetNamespace())
			typed.SetName(manifest.GetName())
			objects = append(objects, typed)
		}
		if err := i.await(ctx, slices.Clone(objects[first:]), observe); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

func (i *Installation) await(ctx context.Context, pending []v1alpha1.Object, observe func(v1alpha1.Object)) error {
	for len(pending) > 0 {
		select {
		case <-i.stopped:
			return errors.Join(context.Cause(ctx), i.failure)
		case <-time.After(10 * time.Millisecond):
		}
		for _, object := range pending {
			// This is the controllers' own cache, so what it shows is what dependent objects will see.
			err := i.Env.Client.Get(ctx, client.ObjectKeyFromObject(object), object)
			if client.IgnoreNotFound(err) != nil && !errors.As(err, new(*cache.ErrCacheNotStarted)) {
				return err
			}
			observe(object)
		}
		pending = slices.DeleteFunc(pending, settled)
	}
	return nil
}

func settled(object v1alpha1.Object) bool {
	ready := v1alpha1.Condition(object, v1alpha1.ConditionReady)
	if forecast, ok := object.(*v1alpha1.FlareForecast); ok && ready.Status == metav1.ConditionTrue && !forecast.Spec.Suspend {
		return v1alpha1.Condition(object, v1alpha1.ConditionDataFresh).Reason != v1alpha1.ReasonProgressing
	}
	return ready.Status != metav1.ConditionUnknown && ready.Reason != v1alpha1.ReasonArtifactLost
}

// Problem says why an object has not succeeded, or is nil if it has.
func Problem(object v1alpha1.Object) error {
	conditions := []string{v1alpha1.ConditionReady}
	// Sunspots can stand in for magnetograms. Flares alone cannot.
	if forecast, ok := object.(*v1alpha1.FlareForecast); ok && !slices.Contains(forecast.Status.Basis, v1alpha1.EvidenceSunspots) {
		conditions = append(conditions, v1alpha1.ConditionDataFresh)
	}
	for _, conditionType := range conditions {
		if condition := v1alpha1.Condition(object, conditionType); condition.Status != metav1.ConditionTrue {
			return fmt.Errorf("%s %s has %s=%s (%s): %s",
				v1alpha1.KindOf(object), object.GetName(), conditionType, condition.Status, condition.Reason, condition.Message)
		}
	}
	return nil
}
