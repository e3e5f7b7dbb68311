package retention_test

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/retention"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/store"
)

const day = 24 * time.Hour

type world struct {
	client.Reader
	retention.Pruner
	model    v1alpha1.FlareModel
	forecast v1alpha1.FlareForecast
	listErr  error
	// paths has every file, by what it stands for.
	paths map[string]string
}

func (w *world) List(_ context.Context, list client.ObjectList, _ ...client.ListOption) error {
	switch list := list.(type) {
	case *v1alpha1.FlareModelList:
		list.Items = append(list.Items, w.model)
	case *v1alpha1.FlareForecastList:
		list.Items = append(list.Items, w.forecast)
	}
	return w.listErr
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newWorld(t *testing.T) *world {
	dir, w := t.TempDir(), &world{paths: map[string]string{}}
	kept, err := store.Open(t.Context(), dir)
	must(t, err)
	w.Pruner = retention.Pruner{Store: kept, Reader: w, Artifacts: 90 * day, Owns: func(o v1alpha1.Object) bool { return o.GetLabels() == nil }}
	space := kept.Namespace("a")
	save := func(kind store.Kind, name string) store.Artifact {
		artifact, err := space.Save(t.Context(), kind, func() ([]byte, error) { return []byte(name), nil })
		must(t, err)
		w.paths[name] = filepath.Join(dir, "namespaces/a", kind.Key(artifact.Digest))
		return artifact
	}
	record := func(name, key string, files registry.Files) {
		must(t, store.Records[registry.Files]{Space: space, Format: 1}.Create(t.Context(), key, files))
		w.paths[name] = filepath.Join(dir, "namespaces/a", key)
	}
	pinned := save(store.Models, "pinned")
	record("promotion1", "promotions/gone/00000001.json", registry.Files{Model: pinned, Report: save(store.Reports, "pinned-report")})
	record("promotion2", "promotions/gone/00000002.json", registry.Files{Model: save(store.Models, "replaced")})
	record("promotion3", "promotions/gone/00000003.json", registry.Files{Model: save(store.Models, "serving")})
	record("training", "trainings/now.json", registry.Files{})
	record("old-training", "trainings/old.json", registry.Files{})
	record("entry", "ledger/f/2015-01/01T000000Z.json", registry.Files{})
	record("orphan-entry", "ledger/gone/2015-01/01T000000Z.json", registry.Files{})
	record("outcome", "verified/f/M1/2015-01/1.json", registry.Files{})
	save(store.Datasets, "unused")
	w.forecast.Name, w.forecast.Spec.ModelRef.Digest = "f", v1alpha1.RevisionDigest(pinned.Digest)
	w.model.Status.Inputs, w.model.Status.DatasetDigest = "now", string(save(store.Datasets, "named").Digest)
	w.model.Status.History = make([]v1alpha1.Revision, 1)
	w.model.Status.History[0].Digest = string(save(store.Models, "history").Digest)
	w.model.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue}}
	w.paths["leftover"] = filepath.Join(dir, "tmp", "leftover")
	must(t, os.WriteFile(w.paths["leftover"], nil, 0o600))
	return w
}

func TestWhatIsPruned(t *testing.T) {
	shard := map[string]string{"shard": "other"}
	for name, test := range map[string]struct {
		change func(*world)
		want   string
		fails  bool
	}{
		"defaults":          {change: func(*world) {}, want: "leftover old-training replaced unused"},
		"short pin":         {change: func(w *world) { w.forecast.Spec.ModelRef.Digest = w.forecast.Spec.ModelRef.Digest[7:19] }, want: "leftover old-training replaced unused"},
		"young":             {change: func(w *world) { w.Artifacts, w.Ledger = 101*day, 101*day }, want: "leftover"},
		"only the ledger":   {change: func(w *world) { w.Artifacts, w.Ledger = 0, day }, want: "entry leftover orphan-entry outcome"},
		"unwatched":         {change: func(w *world) { w.Namespaces, w.Ledger = []string{"b"}, day }, want: "leftover"},
		"work under way":    {change: func(w *world) { w.model.Generation++ }, want: "leftover"},
		"pin of a shard":    {change: func(w *world) { w.forecast.Labels = shard }, want: "leftover old-training replaced unused"},
		"all of a shard":    {change: func(w *world) { w.model.Labels, w.forecast.Labels, w.Ledger = shard, shard, day }, want: "leftover orphan-entry"},
		"API server down":   {change: func(w *world) { w.listErr = errors.New("down") }, fails: true},
		"damaged promotion": {change: func(w *world) { _ = os.Truncate(w.paths["promotion3"], 9) }, fails: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			test.change(w)
			count, err := w.Prune(t.Context(), time.Now().Add(100*day))
			gone := slices.DeleteFunc(slices.Sorted(maps.Keys(w.paths)), func(name string) bool {
				_, err := os.Stat(w.paths[name])
				return err == nil
			})
			if strings.Join(gone, " ") != test.want || count != len(gone) || (err != nil) != test.fails {
				t.Errorf("pruned %d, %v, %v; want %s", count, gone, err, test.want)
			}
		})
	}
}

func TestDownloadsExpireUnlessTheyAreUsed(t *testing.T) {
	dir := t.TempDir()
	kept, err := store.Open(t.Context(), dir)
	must(t, err)
	cache, secret := store.Cache{Space: kept.Shared()}, store.Records[string]{Space: kept.Shared(), Format: 1}
	must(t, errors.Join(cache.Save(t.Context(), "used", nil), cache.Save(t.Context(), "unused", nil), secret.Create(t.Context(), "secret", "s")))
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		return os.Chtimes(path, time.Time{}, time.Now().Add(-100*day))
	}))
	found := func(name string) bool {
		_, found, err := cache.Load(t.Context(), name)
		must(t, err)
		return found
	}
	found("used")

	// The pruner is in a later process than the use.
	later, err := store.Open(t.Context(), dir)
	must(t, err)
	for _, test := range []struct {
		age  time.Duration
		want int
	}{{0, 0}, {101 * day, 0}, {90 * day, 1}} {
		if pruned, err := (&retention.Pruner{Store: later, Artifacts: test.age}).Prune(t.Context(), time.Now()); pruned != test.want || err != nil {
			t.Errorf("at an age of %s, pruned %d, %v", test.age, pruned, err)
		}
	}
	if _, err := secret.Read(t.Context(), "secret"); !found("used") || found("unused") || err != nil {
		t.Errorf("used: %t, unused: %t, the secret: %v", found("used"), found("unused"), err)
	}
}
