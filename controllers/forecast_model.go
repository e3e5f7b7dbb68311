package controllers

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task"
)

type pin struct {
	history registry.Promotions
	digest  store.Digest
}

// model returns the FlareModel that a forecast names. It is the cache's own copy, and so read-only.
func (s *forecastSteps) model(ctx context.Context, object *v1alpha1.FlareForecast) (*v1alpha1.FlareModel, error) {
	key, trained := client.ObjectKey{Namespace: object.Namespace, Name: object.Spec.ModelRef.Name}, &v1alpha1.FlareModel{}
	err := s.Client.Get(ctx, key, trained, client.UnsafeDisableDeepCopy)
	if apierrors.IsNotFound(err) {
		err = fmt.Errorf("FlareModel %s does not exist in this namespace; create it or correct spec.modelRef", key.Name)
	}
	return trained, err
}

// revisionInUse is the pinned revision, or else the serving one.
func (s *forecastSteps) revisionInUse(ctx context.Context, object *v1alpha1.FlareForecast) (v1alpha1.Revision, error) {
	trained, err := s.model(ctx, object)
	switch pinned := store.Digest(object.Spec.ModelRef.Digest); {
	case err != nil:
		return v1alpha1.Revision{}, err
	case pinned != "":
		return s.pinned(ctx, registry.Promotions{Space: s.Store.Namespace(object.Namespace), Name: trained.Name}, pinned)
	case trained.Status.Serving == nil:
		return v1alpha1.Revision{}, fmt.Errorf("FlareModel %s has no revision to serve; see its status", trained.Name)
	}
	return *trained.Status.Serving, nil
}

// pinned accepts only what was once promoted, so that a pin is no way around the gate, and is still in the store.
func (s *forecastSteps) pinned(ctx context.Context, history registry.Promotions, digest store.Digest) (v1alpha1.Revision, error) {
	found, err := s.pins.Get(ctx, task.Request[pin]{Key: pin{history, digest}}, func(ctx context.Context) (v1alpha1.Revision, int, error) {
		promotion, err := history.Find(ctx, digest)
		if err != nil {
			return v1alpha1.Revision{}, 0, err
		}
		return convert.Revision(promotion), 0, nil
	})
	if store.Lost(err) {
		err = fmt.Errorf("FlareModel %s has never promoted revision %s; pin one from its status.history", history.Name, digest.Short())
	}
	if err != nil {
		return found, err
	}
	// A store that is merely down is for the run to report.
	if err := history.Space.Check(ctx, store.Models, store.Digest(found.Digest)); store.Lost(err) {
		return found, fmt.Errorf("revision %s of FlareModel %s was pruned or lost (%w); pin one from its status.history, or restore the store",
			digest.Short(), history.Name, err)
	}
	return found, nil
}
