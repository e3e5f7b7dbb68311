package apiserver

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/config"
)

// installKinds applies the CRDs, which also upgrades those of an earlier release, and waits until they are served.
func installKinds(ctx context.Context, access *rest.Config) error {
	discover, err := discovery.NewDiscoveryClientForConfig(access)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	until := func(done func() bool) error {
		return wait.PollUntilContextCancel(ctx, 5*time.Millisecond, true, func(context.Context) (bool, error) { return done(), nil })
	}
	api := discover.RESTClient()
	if err := until(func() bool { return api.Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error() == nil }); err != nil {
		return err
	}

	definitions := config.CRDs()
	var applying errgroup.Group
	for name, manifest := range definitions {
		applying.Go(func() error {
			return api.Patch(types.ApplyPatchType).AbsPath("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", name).
				Param("fieldManager", "flare").Param("force", "true").Body(manifest).Do(ctx).Error()
		})
	}
	if err := applying.Wait(); err != nil {
		return err
	}
	return until(func() bool {
		served, err := discover.ServerResourcesForGroupVersion(v1alpha1.GroupVersion.String())
		return err == nil && len(served.APIResources) == 2*len(definitions) // each kind and its status
	})
}
