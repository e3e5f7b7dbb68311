package faults

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"gocloud.dev/blob"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
	"github.com/flare-operator/flare-operator/internal/testutil/testreceiver"
	"github.com/flare-operator/flare-operator/internal/testutil/tests3"
)

const (
	namespace    = "default"
	tenantFolder = "run/namespaces/" + namespace + "/"
)

// world is two replicas of the operator and all that they talk to, on loopback.
type world struct {
	*testing.T
	cluster   *testcluster.Restartable
	api       client.WithWatch
	proxy     *storeProxy
	services  *fakesun.Server
	sun       fakesun.Data
	receivers *testreceiver.Receivers
	// bucket is the namespace's part of the store, reached past the proxy.
	bucket   *blob.Bucket
	command  []string
	replicas [2]*replica
	starts   int
	// offset is the operator's clock less the real one.
	offset atomic.Int64

	random *rand.Rand
	// specs is what Git would hold, by KIND/NAME.
	specs   map[string]string
	changes int
	// orphaned is the digest of the revision that cannot be made again.
	orphaned string
	// release lets go of the request that the last strike stopped.
	release func()

	mu      sync.Mutex
	history history
	// latest is the newest version of each FlareForecast that the watch has delivered.
	latest map[string]*v1alpha1.FlareForecast
}

func day(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func newWorld(t *testing.T) *world {
	log.SetLogger(logr.Discard())
	w := &world{T: t, specs: map[string]string{}, latest: map[string]*v1alpha1.FlareForecast{}, history: history{passed: map[string]bool{}}}
	w.offset.Store(int64(time.Until(day(2025, time.September, 3)))) // the start of a quiet week, with all-clears
	w.cluster = testcluster.StartRestartable(t)
	s3 := tests3.Start(t)
	w.proxy = startProxy(t, s3.Address, w.accepted)
	bucket, err := blob.OpenBucket(t.Context(), strings.Replace(tests3.URL(s3.Address, ""), "/?", "?response_checksum_validation=when_required&", 1))
	w.must(err)
	w.bucket = blob.PrefixedBucket(bucket, tenantFolder)

	sun, dataDir := simulate.New(0, solar.Period{Start: day(2023, time.June, 1), End: day(2025, time.December, 1)}), t.TempDir()
	w.must(sun.WriteFiles(dataDir))
	w.sun, w.receivers = fakesun.Data{Definitive: sun.Archive, NearRealTime: sun.Archive, Flares: sun.List}, testreceiver.Start(t)
	w.services = fakesun.Start(t, w.sun)
	w.services.SetClock(w.now)

	// A copy, so that every restart runs the same build.
	binary := filepath.Join(t.TempDir(), "operator")
	built, err := os.ReadFile(testcluster.BuildOperator(t))
	w.must(errors.Join(err, os.WriteFile(binary, built, 0o700)))
	w.command = []string{
		binary, "--kubeconfig", w.cluster.InstallOperatorRights(), "--data-dir", dataDir, "--store", tests3.URL(w.proxy.address, "run"),
		"--leader-elect", "--leader-election-namespace", "flare-system", "--receivers", w.receivers.File(namespace),
	}
	for _, service := range []string{"jsoc", "hek", "swpc", "ncei", "ncei-legacy"} {
		w.command = append(w.command, "--"+service+"-url="+w.services.URL)
	}

	scheme := runtime.NewScheme()
	w.must(errors.Join(v1alpha1.AddToScheme(scheme), coordinationv1.AddToScheme(scheme)))
	w.api, err = client.NewWithWatch(w.cluster.Config, client.Options{Scheme: scheme})
	w.must(err)
	w.watch(&v1alpha1.FlareModelList{})
	w.watch(&v1alpha1.FlareForecastList{})
	w.revive()
	t.Cleanup(func() {
		for _, running := range w.replicas {
			running.kill()
			if text := running.printed(); t.Failed() {
				t.Logf("a replica printed:\n%s", text[max(0, len(text)-4000):])
			}
		}
	})
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// within keeps the replicas running, and reports whether something comes to hold in time.
func (w *world) within(patience time.Duration, holds func() bool) bool {
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		w.revive()
	}
	return true
}

func (w *world) eventually(what string, holds func() bool) {
	w.Helper()
	if !w.within(2*time.Minute, holds) {
		w.Fatalf("gave up waiting for %s:\n%s", what, w.table())
	}
}

func (w *world) table() string {
	return w.cluster.Kubectl("get", "flaredatasets,flaremodels,flareforecasts", "-o", "wide")
}

// object makes an empty one from KIND/NAME.
func object(id string) v1alpha1.Object {
	kind, name, _ := strings.Cut(id, "/")
	made := v1alpha1.New(kind)
	made.SetNamespace(namespace)
	made.SetName(name)
	return made
}

func (w *world) apply(id, spec string) {
	w.Helper()
	w.specs[id] = spec
	target := object(id)
	body := fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {%s}}", v1alpha1.GroupVersion, v1alpha1.KindOf(target), target.GetName(), spec)
	w.must(w.api.Patch(w.Context(), target, client.RawPatch(types.ApplyPatchType, []byte(body)), client.FieldOwner("test")))
}

func (w *world) get(id string) v1alpha1.Object {
	w.Helper()
	found := object(id)
	w.must(w.api.Get(w.Context(), client.ObjectKeyFromObject(found), found))
	return found
}

func (w *world) model(id string) v1alpha1.FlareModelStatus {
	return w.get(id).(*v1alpha1.FlareModel).Status
}

func (w *world) forecast(id string) v1alpha1.FlareForecastStatus {
	return w.get(id).(*v1alpha1.FlareForecast).Status
}

// watch records every change to a kind. It resumes where it broke off, and fails the test if it cannot.
func (w *world) watch(list client.ObjectList) {
	w.must(w.api.List(w.Context(), list))
	ctx, version := w.Context(), list.GetResourceVersion()
	var watching sync.WaitGroup
	w.Cleanup(watching.Wait)
	watching.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
			version = w.follow(ctx, list, version)
		}
	})
}

func (w *world) follow(ctx context.Context, list client.ObjectList, version string) string {
	events, err := w.api.Watch(ctx, list, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: version}})
	if err != nil {
		return version
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		switch changed := event.Object.(type) {
		case v1alpha1.Object:
			version = changed.GetResourceVersion()
			w.saw(changed, event.Type == "MODIFIED")
		case *metav1.Status:
			if changed.Reason == metav1.StatusReasonExpired {
				w.Errorf("the watch has missed events: %s", changed.Message)
			}
		}
	}
	return version
}

func (w *world) saw(changed v1alpha1.Object, modified bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch changed := changed.(type) {
	case *v1alpha1.FlareModel:
		if changed.Status.Serving != nil {
			w.history.served = append(w.history.served, changed.Status.Serving.Digest)
		}
	case *v1alpha1.FlareForecast:
		// The test's own edits repeat a status that was written under an earlier clock.
		before := w.latest[changed.Name]
		if modified && changed.Annotations[v1alpha1.ReconcileAnnotation] == before.Annotations[v1alpha1.ReconcileAnnotation] {
			w.history.see(changed.Name, changed.UID, w.now(), changed.Status)
		}
		w.latest[changed.Name] = changed
	}
}

// catchUp waits until the watch has delivered every forecast as it stands.
func (w *world) catchUp() {
	testcluster.Eventually(w, "the watch", func() bool {
		var list v1alpha1.FlareForecastList
		w.must(w.api.List(w.Context(), &list))
		w.mu.Lock()
		defer w.mu.Unlock()
		for _, stands := range list.Items {
			if seen := w.latest[stands.Name]; seen == nil || seen.ResourceVersion != stands.ResourceVersion {
				return false
			}
		}
		return true
	})
}

func (w *world) accepted(key string, body []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch folder, _, _ := strings.Cut(key, "/"); {
	case folder == "ledger" && len(body) == 0:
		w.history.wrote(key, "", ledger.Entry{})
	case folder == "ledger":
		var sealed struct{ Record ledger.Entry }
		_, record, _ := bytes.Cut(body, []byte("\n"))
		if err := json.Unmarshal(record, &sealed); err != nil {
			w.Errorf("%s: %v", key, err)
		}
		w.history.wrote(key, store.DigestOf(body), sealed.Record)
	case folder == string(store.Reports) && len(body) > 0:
		card, err := registry.DecodeCard(body)
		if err != nil {
			w.Errorf("%s: %v", key, err)
			return
		}
		// The scores are judged here, and the operator's own verdict counts for nothing.
		scores := card.Model.Validation.Scores
		w.history.passed[string(card.Digest)] = w.history.passed[string(card.Digest)] || scores.TSS.Value >= card.Gate.MinTSS && scores.BSS.Value >= card.Gate.MinBSS
	}
}

func (w *world) keys(folder string) (keys []string) {
	for listing := w.bucket.List(&blob.ListOptions{Prefix: folder}); ; {
		next, err := listing.Next(w.Context())
		if errors.Is(err, io.EOF) {
			return keys
		}
		w.must(err)
		keys = append(keys, next.Key)
	}
}

func (w *world) check() {
	w.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.history.heard = w.receivers.Events()
	w.must(w.history.check())
}

// audit is check, with every ledger read back from the store while nothing can write.
func (w *world) audit() {
	w.Helper()
	w.proxy.passing.Lock()
	defer w.proxy.passing.Unlock()
	stored := map[string]store.Digest{}
	for _, key := range w.keys("ledger/") {
		body, err := w.bucket.ReadAll(w.Context(), key)
		w.must(err)
		stored[key] = store.DigestOf(body)
	}
	w.mu.Lock()
	audited := w.history
	audited.stored, audited.passed = stored, maps.Clone(audited.passed)
	w.mu.Unlock()
	// The newest notices may still be on their way.
	w.within(aim, func() bool { audited.heard = w.receivers.Events(); return audited.changesAreTold() == nil })
	w.must(audited.check())
}
