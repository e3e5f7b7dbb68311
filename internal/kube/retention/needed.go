package retention

import (
	"context"
	"encoding/json"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/store"
)

var digestPattern = regexp.MustCompile(`sha256:([0-9a-f]{64})`)

// needed holds the names, less their extension, of the files that must stay.
type needed map[string]bool

// keepDigests looks at every field, so that one added later cannot be forgotten here.
func keepDigests[T any](names needed, value T) error {
	text, err := json.Marshal(value)
	for _, match := range digestPattern.FindAllSubmatch(text, -1) {
		names[string(match[1])] = true
	}
	return err
}

func findNeeded(ctx context.Context, space store.Space, objects []v1alpha1.Object) (needed, error) {
	names := needed{}
	var pins []store.Digest // which may be cut short
	for _, object := range objects {
		if forecast, ok := object.(*v1alpha1.FlareForecast); ok {
			pins = append(pins, store.Digest(forecast.Spec.ModelRef.Digest))
		}
		names[object.Common().Inputs] = true // a model's training record is named after its inputs
		if err := keepDigests(names, object); err != nil {
			return nil, err
		}
	}
	models, err := space.Folders(ctx, "promotions/")
	if err != nil {
		return nil, err
	}
	for _, name := range models {
		promotions, err := registry.Promotions{Space: space, Name: name}.Latest(ctx, math.MaxInt)
		for i, promotion := range promotions {
			if err == nil && (i == 0 || slices.ContainsFunc(pins, promotion.Is) || names[strings.TrimPrefix(string(promotion.Model.Digest), "sha256:")]) {
				err = keepDigests(names, promotion) // with its report and study
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return names, nil
}

func unusedArtifacts(ctx context.Context, space store.Space, objects []v1alpha1.Object, before time.Time) (keys []string, err error) {
	names, err := findNeeded(ctx, space, objects)
	if err != nil {
		return nil, err
	}
	for _, folder := range append([]store.Kind{"trainings"}, store.Kinds...) {
		old, err := space.ListOlder(ctx, string(folder)+"/", before)
		if err != nil {
			return nil, err
		}
		for _, key := range old {
			if !names[strings.TrimSuffix(path.Base(key), path.Ext(key))] {
				keys = append(keys, key)
			}
		}
	}
	return keys, nil
}
