package controllers

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/model/study"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

// releases holds, for each release that changed a format, the objects and the store that it wrote for a
// simulated Sun. They are never edited.
const releases = "../testdata/releases"

var newRelease = flag.String("write-release", "", "add what this version stores to testdata/releases, under this name")

func writeRelease(t *testing.T, folder string) {
	const sources = fromFiles + ", regions: {files: [regions.csv]}"
	h := newHarness(t, "2025-06-01")
	apply[v1alpha1.FlareDataset](h, "rows", sources+", end: '2025-03-01', cadence: 1d, features: [USFLUX, TOTUSJH, R_VALUE]")
	apply[v1alpha1.FlareModel](h, "model", "datasetRef: {name: rows}, algorithm: Best, study: true, tuning: {trees: [10]}")
	for _, algorithm := range model.Algorithms[1:] {
		apply[v1alpha1.FlareModel](h, strings.ToLower(string(algorithm)), "datasetRef: {name: rows}, algorithm: "+string(algorithm)+
			when(algorithm == model.AlgorithmForest, ", tuning: {trees: [10]}"))
	}
	apply[v1alpha1.FlareForecast](h, "forecast", "modelRef: {name: model}, schedule: '@daily', "+sources)
	for day := range 4 {
		h.moveTo(at("2025-06-01").AddDate(0, 0, day))
	}
	h.must(os.CopyFS(filepath.Join(folder, "store"), os.DirFS(h.stored(""))))
	for _, object := range h.objects {
		object.GetObjectKind().SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.KindOf(object)))
		object.SetManagedFields(nil)
		text, err := yaml.Marshal(object)
		h.must(err)
		h.must(os.WriteFile(filepath.Join(folder, object.GetName()+".yaml"), text, 0o600))
	}
}

func TestWhatEachReleaseStoredStillOpens(t *testing.T) {
	if *newRelease != "" {
		writeRelease(t, filepath.Join(releases, *newRelease))
	}
	folders, err := filepath.Glob(releases + "/v*")
	if err != nil || len(folders) == 0 {
		t.Fatalf("there is no release to open: %v", err)
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			h := newHarness(t, "2025-06-04T00:30")
			h.must(os.CopyFS(h.stored(""), os.DirFS(filepath.Join(folder, "store"))))
			h.must(fs.WalkDir(os.DirFS(h.stored("")), ".", func(key string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					h.open(key)
				}
				return err
			}))
			h.checkLedger()
			h.carryOn(folder)
		})
	}
}

func (h *harness) open(key string) {
	h.Helper()
	ctx, space := h.Context(), h.env.Store.Namespace(h.namespace)
	folder, _, _ := strings.Cut(key, "/")
	digest := store.Digest("sha256:" + strings.TrimSuffix(path.Base(key), path.Ext(key)))
	var err error
	switch kind := store.Kind(folder); kind {
	case store.Datasets:
		_, err = store.Load(ctx, space, kind, digest, dataset.Decode)
	case store.Models:
		_, err = store.Load(ctx, space, kind, digest, model.Decode)
	case store.Reports:
		_, err = store.Load(ctx, space, kind, digest, registry.DecodeCard)
	case store.Studies:
		var stored study.Study
		if _, err = store.Load(ctx, space, kind, digest, func(data []byte) (*study.Study, error) { return &stored, json.Unmarshal(data, &stored) }); err == nil && stored.Format != 1 {
			err = fmt.Errorf("the study has format %d", stored.Format)
		}
	case "promotions":
		_, err = registry.Promotions{Space: space, Name: path.Base(path.Dir(key))}.Latest(ctx, 1)
	case "trainings":
		_, err = store.Records[registry.Files]{Space: space, Format: 1}.Read(ctx, key)
	case "ledger", "verified": // checkLedger reads them all
	default:
		h.Errorf("nothing opens %s", key)
	}
	if err != nil {
		h.Errorf("%s: %v", key, err)
	}
}

// checkLedger has the stored model make the stored forecasts again.
func (h *harness) checkLedger() {
	space := h.env.Store.Namespace(h.namespace)
	book, err := export.Collect(export.Stream(h.Context(), "", ledger.Ledger{Space: space, Name: "forecast"}, solar.Period{}))
	if h.must(err); len(book.Entries) != 4 || len(book.Outcomes) == 0 || len(book.Damaged) > 0 {
		h.Fatalf("got %d entries, %d outcomes, and the damaged %v", len(book.Entries), len(book.Outcomes), book.Damaged)
	}
	for _, entry := range book.Entries {
		stored, err := store.Load(h.Context(), space, store.Models, entry.ModelDigest, model.Decode)
		h.must(err)
		wantEqual(h, "the model has an outlook", stored.HasOutlook(), entry.Outlook != nil)
		for _, issued := range entry.Predictions {
			if len(issued.Values) == 0 {
				continue // it has no patch
			}
			again := stored.Predict(issued.Values)
			if math.Abs(again.Score-issued.Score) > 1e-9 {
				h.Errorf("HARP %d was scored %g, and now gets %g", issued.HARP, issued.Score, again.Score)
			}
			// With an outlook, a region's probability also rests on its flares and sunspots.
			if entry.Outlook == nil && (again.Alarm != issued.Alarm || math.Abs(*again.Probability-*issued.Probability) > 1e-9) {
				h.Errorf("HARP %d was issued %g, and now gets %g", issued.HARP, *issued.Probability, *again.Probability)
			}
		}
	}
}

// carryOn restores the objects, and has the controllers issue the next slot with the stored revision.
func (h *harness) carryOn(folder string) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.yaml"))
	h.must(err)
	var forecast *v1alpha1.FlareForecast
	for _, path := range paths {
		object := h.restore(path)
		h.objects = append(h.objects, object)
		if found, ok := object.(*v1alpha1.FlareForecast); ok {
			forecast = found
		} else {
			// Nothing is built again, as another processor could give other digests.
			h.must(api.Patch(h.Context(), object, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"suspend":true}}`))))
		}
	}
	digest := forecast.Status.ModelDigest
	h.moveTo(at("2025-06-05"))
	h.wantTime("the next slot", forecast.Status.Slot, "2025-06-05")
	wantEqual(h, "the revision in use", forecast.Status.ModelDigest, digest)
	wantEqual(h, "the ledger", len(h.issued()), 5)
}

// restore creates an object with its status. Both the API server and the Go types must know every field.
func (h *harness) restore(path string) v1alpha1.Object {
	text, err := os.ReadFile(path)
	h.must(err)
	stored := &unstructured.Unstructured{}
	h.must(yaml.Unmarshal(text, stored))
	status := stored.Object["status"]
	stored.SetNamespace(h.namespace)
	stored.SetResourceVersion("")
	strict := client.FieldValidation("Strict")
	h.must(api.Create(h.Context(), stored, strict))
	stored.Object["status"] = status
	h.must(api.Status().Update(h.Context(), stored, strict))

	object := v1alpha1.New(stored.GetKind())
	h.must(runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(stored.Object, object, true))
	return object
}
