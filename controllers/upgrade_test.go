package controllers

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/config"
	"github.com/flare-operator/flare-operator/internal/kube/resolve"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/store"
)

const firstRelease = releases + "/v0.1.0"

// The API server fills a default into stored objects as it reads them, and the specs are hashed as they are read.
func TestNoFieldSinceTheFirstReleaseHasADefaultInItsCRD(t *testing.T) {
	for name, want := range map[string][]string{
		"flaredatasets.flare-operator.io": {".cadence", ".job.shards", ".maxAngle", ".sampling", ".target", ".target.class", ".target.horizon"},
		"flaremodels.flare-operator.io":   {".algorithm", ".thresholds", ".thresholds.minBSS", ".thresholds.minCSW", ".thresholds.minSSW", ".thresholds.minTSS"},
	} {
		var crd apiextensionsv1.CustomResourceDefinition
		if err := yaml.Unmarshal(config.CRDs()[name], &crd); err != nil {
			t.Fatal(err)
		}
		var walk func(path string, schema apiextensionsv1.JSONSchemaProps)
		walk = func(path string, schema apiextensionsv1.JSONSchemaProps) {
			if path != "" && schema.Default != nil && !slices.Contains(want, path) {
				t.Errorf("the default of spec%s would redo the work of all %s on upgrade; apply it in code instead", path, name)
			}
			if schema.Items != nil {
				walk(path, *schema.Items.Schema)
			}
			for field, nested := range schema.Properties {
				walk(path+"."+field, nested)
			}
		}
		walk("", crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"])
	}
}

// upgraded restores the first release's store, dataset and models.
func upgraded(t *testing.T) (h *harness, rows *v1alpha1.FlareDataset, models []*v1alpha1.FlareModel) {
	h = newHarness(t, "2025-06-04T00:30")
	h.must(os.CopyFS(h.stored(""), os.DirFS(firstRelease+"/store")))
	rows = h.restore(firstRelease + "/rows.yaml").(*v1alpha1.FlareDataset)
	for _, name := range []string{"model", "knn", "svm", "randomforest"} {
		models = append(models, h.restore(filepath.Join(firstRelease, name+".yaml")).(*v1alpha1.FlareModel))
	}
	return h, rows, models
}

func TestUpgradeRebuildsRetrainsAndPromotesNothing(t *testing.T) {
	h, rows, models := upgraded(t)
	// The stored hash covers the times of files that are gone, so it is made here as 0.1.0 made it, from its JSON.
	recipe, err := h.env.Sources.Dataset(rows.Spec)
	h.must(err)
	rows.Status.Inputs = hash(rawJSON(`{"sharp":{"files":["sharp.csv"]},"flares":{"files":["flares.csv"]},"end":"2025-03-01",`+
		`"target":{"class":"M1.0","horizon":"24h"},"sampling":"Operational","cadence":"1d","maxAngle":70,"features":["USFLUX","TOTUSJH","R_VALUE"]}`),
		recipe.Fingerprint)
	h.must(api.Status().Update(t.Context(), rows))
	h.objects = append(h.objects, rows)
	for _, model := range models {
		h.objects = append(h.objects, model)
	}
	stored := func() []string {
		keys, err := h.env.Store.Namespace(h.namespace).List(t.Context(), "")
		h.must(err)
		return keys
	}
	before := stored()
	h.settle()
	wantEqual(h, "the store", stored(), before)
	wantEqual(h, "events", h.events, nil)
	h.wantTime("the build", rows.Status.BuiltAt, "2025-06-01")
}

type rawJSON string

func (r rawJSON) MarshalJSON() ([]byte, error) { return []byte(r), nil }

func TestRevisionOfTheFirstReleaseIsStillChallenged(t *testing.T) {
	h, rows, models := upgraded(t)
	knn := models[1]
	h.objects = append(h.objects, rows, knn)
	h.dropFlares(3, "2024-06")
	h.change(knn, "spec: {study: true, thresholds: {minTSS: -1, minSSW: -1, minCSW: -1, minBSS: -9}}")
	if verdict := knn.Status.Verdict; !verdict.Passed || verdict.Challenge == nil {
		t.Errorf("there was no challenge: %+v", verdict)
	}
}

func TestBuiltInModelPinnedByItsDigestOutlastsAnUpgrade(t *testing.T) {
	h, _, models := upgraded(t)
	// One of the stored models stands in for what an earlier release had built in.
	digest := models[0].Status.Serving.Digest
	history := registry.Promotions{Space: h.env.Store.Namespace(h.namespace), Name: "built-in"}
	encoded, err := history.Space.Get(t.Context(), store.Models, store.Digest(digest))
	h.must(err)
	source := new(resolve.Resolver).Pretrained(v1alpha1.Pretrained{Name: "M-24h"}).Source
	earlier, err := registry.Import(t.Context(), history.Space, registry.Order{Origin: registry.Origin{Sources: []string{source}}}, encoded)
	h.must(err)
	h.must(history.Conclude(t.Context(), earlier, time.Now()))

	model := apply[v1alpha1.FlareModel](h, "built-in", "pretrained: {name: M-24h, digest: '"+digest+"'}")
	h.settle()
	h.want(model, "Ready=True/GatePassed")
	wantEqual(h, "the serving revision", model.Status.Serving.Digest, digest)
	h.change(model, "spec: {pretrained: {name: X-24h}}")
	h.want(model, "Stalled=True/InvalidInput", "digest")
	h.change(model, "spec: {pretrained: {name: M-24h, digest: null}}")
	h.want(model, "Ready=True/GatePassed")
	wantEqual(h, "this release's model serves", model.Status.Serving.Digest != digest, true)
}
