package controllers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	fluxconditions "github.com/fluxcd/pkg/runtime/conditions"
	"github.com/fluxcd/pkg/runtime/conditions/check"
	"github.com/go-logr/logr"
	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlreconcile "sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/yaml"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/embedded/apiserver"
	"github.com/flare-operator/flare-operator/internal/kube/notify"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/kube/resolve"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

var (
	api        client.Client
	namespaces atomic.Int64

	// The simulated Sun spans both of New York's clock changes in 2025, and is written once to sunDir.
	sun    = simulate.New(0, solar.Period{Start: at("2023-06-01"), End: at("2025-12-01")})
	sunDir string
)

func TestMain(m *testing.M) {
	ctrl.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	if err := withServer(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withServer(m *testing.M) error {
	server, err := apiserver.Start(context.Background(), "")
	if err != nil {
		return err
	}
	defer server.Close()
	if sunDir, err = os.MkdirTemp("", "sun"); err != nil {
		return err
	}
	defer os.RemoveAll(sunDir)
	scheme := runtime.NewScheme()
	if err := errors.Join(v1alpha1.AddToScheme(scheme), sun.WriteFiles(sunDir)); err != nil {
		return err
	}
	if api, err = client.New(server.Config, client.Options{Scheme: scheme}); err != nil {
		return err
	}
	m.Run()
	return nil
}

func at(text string) time.Time {
	parsed, err := v1alpha1.Timestamp(text).Parse()
	if err != nil {
		panic(err)
	}
	return parsed
}

// harness drives the reconcilers by hand, on a stopped clock, against a real API server.
// Every service is a fake on loopback.
type harness struct {
	*testing.T
	namespace         string
	dataDir, storeDir string
	// receivers is the file of them, if there is one.
	receivers   string
	services    *fakesun.Server
	env         Environment
	controllers *Controllers
	objects     []v1alpha1.Object

	mu     sync.Mutex
	now    time.Time
	events []string
}

func newHarness(t *testing.T, now string) *harness {
	h := &harness{T: t, namespace: fmt.Sprint("test-", namespaces.Add(1)), dataDir: t.TempDir(), storeDir: t.TempDir(), now: at(now)}
	h.must(os.CopyFS(h.dataDir, os.DirFS(sunDir)))
	h.services = fakesun.Start(t, fakesun.Data{Definitive: sun.Archive, NearRealTime: sun.Archive, Flares: sun.List})
	h.services.SetClock(h.clock)
	h.restart()
	t.Cleanup(func() { h.controllers.Close() })
	return h
}

func (h *harness) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *harness) clock() time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.now
}

// restart loses all that the operator holds in memory.
func (h *harness) restart() { h.useServices(h.services.Options()) }

// useServices restarts the operator with other settings for its client.
func (h *harness) useServices(options upstream.Options) {
	if h.controllers != nil {
		h.controllers.Close()
	}
	kept, err := store.Open(h.Context(), h.storeDir)
	h.must(err)
	dir, err := datadir.Open(h.dataDir)
	h.must(err)
	url := h.services.URL
	options.Cache = store.Cache{Space: kept.Shared()}
	h.env = Environment{
		Client: api, Store: kept, Now: h.clock,
		Sources: resolve.New(dir, upstream.New(options), resolve.URLs{JSOC: url, HEK: url, SWPC: url, NCEI: url, NCEILegacy: url}),
		Notify: func(object v1alpha1.Object, event reconcile.Event) {
			h.events = append(h.events, v1alpha1.KindOf(object)+" "+event.Condition+" "+event.Reason)
		},
	}
	h.env.Receivers, err = notify.Load(h.receivers)
	h.must(err)
	h.controllers = New(h.env)
}

// apply sends a spec, given as YAML, and returns an object that settle keeps up to date.
func apply[O any, T interface {
	*O
	v1alpha1.Object
}](h *harness, name, spec string) T {
	h.Helper()
	object := T(new(O))
	object.SetNamespace(h.namespace)
	object.SetName(name)
	h.must(h.send(object, spec))
	h.objects = append(h.objects, object)
	return object
}

func (h *harness) send(object v1alpha1.Object, spec string) error {
	body := fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {%s}}",
		v1alpha1.GroupVersion, v1alpha1.KindOf(object), object.GetName(), spec)
	return api.Patch(h.Context(), object, client.RawPatch(types.ApplyPatchType, []byte(body)), client.FieldOwner("test"), client.ForceOwnership)
}

// change merges YAML into an object, and settles.
func (h *harness) change(object v1alpha1.Object, patch string) {
	h.Helper()
	body, err := yaml.YAMLToJSON([]byte(patch))
	h.must(err)
	h.must(api.Patch(h.Context(), object, client.RawPatch(types.MergePatchType, body)))
	h.settle()
}

// loseStatus replaces an object by a new one with the same spec, as a restore from Git does.
func (h *harness) loseStatus(object v1alpha1.Object) {
	h.Helper()
	h.must(api.Delete(h.Context(), object))
	whole, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	h.must(err)
	spec, err := json.Marshal(whole["spec"])
	h.must(err)
	h.must(h.send(object, string(spec[1:len(spec)-1])))
}

const fromFiles = "sharp: {files: [sharp.csv]}, flares: {files: [flares.csv]}"

// trainedModel applies a dataset and a model that pass the gate.
func (h *harness) trainedModel() (*v1alpha1.FlareDataset, *v1alpha1.FlareModel) {
	return apply[v1alpha1.FlareDataset](h, "rows", fromFiles+", end: '2025-03-01', cadence: 6h"),
		apply[v1alpha1.FlareModel](h, "model", "datasetRef: {name: rows}, tuning: {c: [1]}")
}

// forecast applies and settles a forecast, with a model behind it.
func (h *harness) forecast(spec string) *v1alpha1.FlareForecast {
	h.Helper()
	h.trainedModel()
	object := apply[v1alpha1.FlareForecast](h, "forecast", "modelRef: {name: model}, "+spec)
	h.settle()
	return object
}

// moveTo sets the clock and settles.
func (h *harness) moveTo(now time.Time) {
	h.Helper()
	h.setClock(now)
	h.settle()
}

func (h *harness) watchers() *watchers {
	return h.controllers.forecasts.Steps.(*forecastSteps).watchers
}

// readFeeds has each watcher read its feeds as of the clock, which it would otherwise do within half a minute.
// It returns how many there are.
func (h *harness) readFeeds() int {
	w := h.watchers()
	for ; ; time.Sleep(time.Millisecond) {
		w.mu.Lock()
		behind, watchers := false, len(w.feeds)
		for _, feed := range w.feeds {
			if !feed.news.ReadAt.Equal(h.clock()) {
				if behind = true; len(feed.prompt) == 0 {
					feed.prompt <- struct{}{}
				}
			}
		}
		if w.mu.Unlock(); !behind {
			return watchers
		}
	}
}

func (h *harness) reconcile(object v1alpha1.Object) time.Duration {
	h.Helper()
	reconciler := map[string]ctrlreconcile.Reconciler{
		v1alpha1.KindDataset: h.controllers.datasets, v1alpha1.KindModel: h.controllers.models, v1alpha1.KindForecast: h.controllers.forecasts,
	}[v1alpha1.KindOf(object)]
	result, err := reconciler.Reconcile(h.Context(), ctrl.Request{NamespacedName: client.ObjectKeyFromObject(object)})
	h.must(err)
	return result.RequeueAfter
}

// settle reconciles every object, in the order of their kinds, until none has work under way.
func (h *harness) settle() {
	h.Helper()
	for _, kind := range v1alpha1.Kinds {
		ofKind := slices.DeleteFunc(slices.Clone(h.objects), func(object v1alpha1.Object) bool { return v1alpha1.KindOf(object) != kind })
		for busy, deadline := slices.Clone(ofKind), time.Now().Add(2*time.Minute); len(busy) > 0; time.Sleep(2 * time.Millisecond) {
			busy = slices.DeleteFunc(busy, func(object v1alpha1.Object) bool {
				watchers := h.readFeeds()
				return h.reconcile(object) > reconcile.ProgressInterval && h.readFeeds() == watchers
			})
			if time.Now().After(deadline) {
				h.Fatalf("%s %s does not settle", kind, busy[0].GetName())
			}
		}
		for _, object := range ofKind {
			h.must(api.Get(h.Context(), client.ObjectKeyFromObject(object), object))
			h.checkKstatus(object)
		}
	}
}

func (h *harness) checkKstatus(object v1alpha1.Object) {
	h.Helper()
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	h.must(err)
	checker := check.NewChecker(api, &check.Conditions{NegativePolarity: []string{v1alpha1.ConditionStalled, v1alpha1.ConditionReconciling}})
	checker.DisableFetch = true
	if broken, _ := checker.Check(h.Context(), fluxconditions.UnstructuredGetter(&unstructured.Unstructured{Object: content})); broken != nil {
		h.Errorf("%s %s breaks kstatus: %v", v1alpha1.KindOf(object), object.GetName(), broken)
	}
}

// want checks a condition, written as Type=Status/Reason, and words in its message.
func (h *harness) want(object v1alpha1.Object, condition string, words ...string) {
	h.Helper()
	conditionType, _, _ := strings.Cut(condition, "=")
	got := v1alpha1.Condition(object, conditionType)
	lacks := func(word string) bool { return !strings.Contains(got.Message, word) }
	if summary := fmt.Sprintf("%s=%s/%s", got.Type, got.Status, got.Reason); summary != condition || slices.ContainsFunc(words, lacks) {
		h.Fatalf("%s %s has %s: %s\nwant %s with %q", v1alpha1.KindOf(object), object.GetName(), summary, got.Message, condition, words)
	}
}

func (h *harness) wantTime(what string, got *metav1.Time, want string) {
	h.Helper()
	if got == nil || !got.Time.Equal(at(want)) {
		h.Errorf("%s is %v, want %s", what, got, want)
	}
}

func wantEqual[T any](h *harness, what string, got, want T) {
	h.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		h.Errorf("%s differs (-want +got):\n%s", what, diff)
	}
}

// stored is the path of something in the test's namespace of the store.
func (h *harness) stored(key string) string {
	return filepath.Join(h.storeDir, "namespaces", h.namespace, key)
}

func (h *harness) damage(key string) {
	h.Helper()
	h.must(os.Truncate(h.stored(key), 80))
}

func (h *harness) write(name, content string) {
	h.Helper()
	h.must(os.WriteFile(filepath.Join(h.dataDir, name), []byte(content), 0o600))
}

// on gives a harness that only checks, and reports to a subtest.
func (h *harness) on(t *testing.T) *harness { return &harness{T: t} }
